"""Open questions. Each belongs to an inquiry, and to the entry that raised it if there is one."""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, select

from citeboard.records.entries import Severity, SignalKind, SignalStatus
from citeboard.store import schema
from citeboard.store.journal import Transaction

_signals = schema.signals


class StoredSignal(Struct, frozen=True):
    id: str
    inquiry: str
    entry: int | None  # a purge finds a signal by its entry
    kind: SignalKind
    priority: Severity
    text: str
    status: SignalStatus = "open"


def listed(db: Connection, *where: ColumnElement[bool], at: int | None = None) -> list[StoredSignal]:
    query = select(*_signals.c[StoredSignal.__struct_fields__]).where(schema.true_at(_signals, at), *where)
    return [StoredSignal(*row) for row in db.execute(query.order_by(_signals.c.entry.nulls_first(), _signals.c.id))]


def add(tx: Transaction, signal: StoredSignal) -> None:
    tx.add(_signals, {field: getattr(signal, field) for field in StoredSignal.__struct_fields__})


def settle(tx: Transaction, status: SignalStatus, *where: ColumnElement[bool]) -> None:
    tx.revise(_signals, _signals.c.status == "open", *where, status=status)
