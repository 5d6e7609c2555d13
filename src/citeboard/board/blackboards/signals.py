"""A blackboard's open questions. Each is an entry of its own, which rests on those that gave rise to it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

from sqlalchemy import ColumnElement, select

from citeboard.board.blackboards.replies import Reply, clipped, filled
from citeboard.board.blackboards.sight import Sight, is_decided, on
from citeboard.records.entries import NoteDetail, Posting, Severity, SignalKind
from citeboard.records.hashing import short_id
from citeboard.store import blackboards, entries, relations, schema, signals
from citeboard.store.blackboards import Blackboard
from citeboard.store.journal import Transaction

_entries, _signals, _links = schema.entries, schema.signals, schema.links
CONTRADICTION: SignalKind = "contradiction_resolution"
_LONGEST_SHOWN = 600
_PATIENCE = 3  # iterations


class Open(NamedTuple):
    serial: int
    id: str
    kind: SignalKind
    priority: Severity
    text: str

    @property
    def blocks(self) -> bool:
        return self.kind == CONTRADICTION or self.priority in ("high", "critical")

    def shown(self) -> Reply:
        return filled(id=self.id, type=self.kind, priority=self.priority, content=clipped(self.text, _LONGEST_SHOWN))


def open_on(sight: Sight, blackboard: Blackboard, *where: ColumnElement[bool]) -> list[Open]:
    """The most pressing first. A person's verdict answers a signal, and so does rejecting a side of a contradiction."""
    query = sight.select(*_entries.c["serial", "id"], *_signals.c["kind", "priority", "text"])
    query = query.join(_signals, _signals.c.entry == _entries.c.serial).where(
        _signals.c.status == "open", schema.true_at(_signals), ~is_decided("confirm", "correct", "reject")
    )
    query = query.where(*where or [_signals.c.inquiry == blackboard.id]).order_by(_signals.c.since, _signals.c.id)
    found = [Open(*row) for row in sight.db.execute(query)]
    if any(signal.kind == CONTRADICTION for signal in found):
        rejected = select(schema.decisions.c.entry).where(
            schema.decisions.c.verdict == "reject", schema.true_at(schema.decisions)
        )
        moot = set(sight.db.scalars(select(_links.c.source).where(_links.c.target.in_(rejected))))
        found = [signal for signal in found if signal.kind != CONTRADICTION or signal.serial not in moot]
    return sorted(found, key=lambda signal: (-get_args(Severity).index(signal.priority), signal.serial))


def raise_signal(
    tx: Transaction,
    sight: Sight,
    blackboard: Blackboard,
    kind: SignalKind,
    priority: Severity,
    text: str,
    *,
    author: str,
    origins: Sequence[int] = (),
    shown: Collection[int] = (),
) -> Open:
    """The same words do not open a second signal. At a higher priority, they raise the first."""
    id = short_id("s", blackboard.id, kind, text.casefold().split())
    for known in open_on(sight, blackboard, on(blackboard), _entries.c.id == id):
        if get_args(Severity).index(priority) <= get_args(Severity).index(known.priority):
            return known
        tx.record("raised", blackboard=blackboard.id)
        tx.revise(_signals, _signals.c.entry == known.serial, priority=priority)
        return known._replace(priority=priority)
    exposed = {*shown, *(document for origin in origins for document in entries.exposed(tx.db, origin))}
    posting = Posting(
        id=id,
        kind="gap",
        text=text,
        detail=NoteDetail(iteration=blackboard.iteration, basis="judgement"),
        author=author,
        shown=tuple(exposed),
        signal=priority,
        signal_kind=kind,
    )
    (serial,) = blackboards.post(tx, blackboard.id, [(posting, "signal")], {}, sight.content)
    for origin in origins:
        relations.relate(tx, serial, "rests_on", origin)
    return Open(serial, id, kind, priority, text)


def settle_contradictions(tx: Transaction, superseder: int, superseded: int) -> None:
    about = _signals.c.entry.in_(relations.linked_to(tx.db, [superseded], "rests_on"))
    for signal in signals.listed(tx.db, about, _signals.c.kind == CONTRADICTION, _signals.c.status == "open"):
        assert signal.entry is not None
        relations.relate(tx, superseder, "addresses", signal.entry)


def expire_old(tx: Transaction, sight: Sight, blackboard: Blackboard, iteration: int) -> list[str]:
    """Only those that do not block the gate: waiting is no way to pass it."""
    expired = []
    for signal in open_on(sight, blackboard):
        detail = None if signal.blocks else sight.load([signal.serial])[0].detail
        if isinstance(detail, NoteDetail) and iteration - detail.iteration >= _PATIENCE:
            entries.supersede(tx, _entries.c.serial == signal.serial)
            expired.append(signal.id)
    return expired
