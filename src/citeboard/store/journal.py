"""The hash-chained journal, and the transaction that every change goes through."""

import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, func, insert, select, update

from citeboard.records.hashing import content_key, sha256
from citeboard.store import schema
from citeboard.store.backend import Head, on_postgres

GENESIS = "0" * 64
_ADD_LINK, _ADD_PAYLOAD, _MOVE_HEAD = insert(schema.journal), insert(schema.payloads), update(schema.board)
_IN_ONE_TRIP = """WITH
    link AS (INSERT INTO journal (position, kind, at, digest, hash)
      VALUES (%(position)s, %(kind)s, %(at)s, %(digest)s, %(hash)s)),
    payload AS (INSERT INTO payloads (position, salt, body, document, run)
      VALUES (%(position)s, %(salt)s, %(body)s, %(document)s, %(run)s))
    UPDATE board SET position = %(position)s, head = %(hash)s"""


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def _link(previous: str, position: int, kind: str, at: str, digest: str) -> str:
    return content_key(previous, position, kind, at, digest)


class Transaction:
    """Holds the board's write lock. `record` comes first; the rows written after it carry its position."""

    def __init__(self, db: Connection, now: float, head: Head) -> None:
        self.db = db
        self.now = now
        self._position, self._head = head
        self._recorded = False

    @property
    def position(self) -> int:
        if not self._recorded:
            raise RuntimeError("A change must be recorded in the journal before its rows are written.")
        return self._position

    def record(self, kind: str, *, document: int | None = None, run: int | None = None, **facts: object) -> int:
        """Append to the journal. Purging the document or the run erases the facts and leaves the chain whole."""
        self._position += 1
        self._recorded = True
        salt, at = os.urandom(16), timestamp(self.now)
        body = msgspec.json.encode({"document": document, "run": run, **facts}, order="sorted")
        digest = sha256(salt + body)
        self._head = _link(self._head, self._position, kind, at, digest)
        link = {"position": self._position, "kind": kind, "at": at, "digest": digest, "hash": self._head}
        payload = {"position": self._position, "salt": salt, "body": body, "document": document, "run": run}
        if on_postgres(self.db):
            self.db.exec_driver_sql(_IN_ONE_TRIP, link | payload)
        else:
            self.db.execute(_ADD_LINK, link)
            self.db.execute(_ADD_PAYLOAD, payload)
            self.db.execute(_MOVE_HEAD, {"position": self._position, "head": self._head})
        return self._position

    @property
    def next_position(self) -> int:
        return self._position + 1

    def add(self, table: Table, *rows: Mapping[str, Any]) -> None:
        position = self.position
        stamp = {"since": position} if "since" in table.c else {}
        if rows:
            self.db.execute(insert(table), [{**row, **stamp} for row in rows])

    def close(self, table: Table, *where: ColumnElement[bool]) -> None:
        """End the current rows that match. One that this same record added was never true, and goes."""
        self.db.execute(table.delete().where(table.c.since == self.position, *where))
        self.db.execute(update(table).where(schema.true_at(table), *where).values(until=self.position))

    def revise(self, table: Table, *where: ColumnElement[bool], **changes: object) -> None:
        """Replace the current rows that match by copies with the changes."""
        if rows := self.db.execute(select(table).where(schema.true_at(table), *where)).mappings().all():
            self.close(table, *where)
            self.add(table, *({**row, **changes} for row in rows))


def head(db: Connection) -> int:
    """The position of the latest record."""
    position: int = db.execute(select(schema.board.c.position)).scalar_one()
    return position


def facts(db: Connection, kinds: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The positions and facts of the records of these kinds, apart from erased or unreadable ones."""
    journal, payloads = schema.journal, schema.payloads
    query = select(journal.c.position, payloads.c.body).join(payloads, payloads.c.position == journal.c.position)
    for position, body in db.execute(query.where(journal.c.kind.in_(kinds)).order_by(journal.c.position)):
        try:
            yield position, msgspec.json.decode(body, type=dict[str, Any])
        except msgspec.DecodeError:
            continue  # `check_chain` reports it


def check_chain(db: Connection) -> Iterator[str]:
    """Every sign that a record was altered, removed or cut off."""
    journal, payloads = schema.journal, schema.payloads
    erased = {position for _, purge in facts(db, ["purged"]) for position in purge.get("erased", ())}
    records = select(journal, payloads.c.salt, payloads.c.body).outerjoin(
        payloads, payloads.c.position == journal.c.position
    )
    position, previous = 0, GENESIS
    for record in db.execute(records.order_by(journal.c.position)):
        if record.position != position + 1:
            yield f"Journal record {position + 1} is missing."
        elif record.hash != _link(previous, record.position, record.kind, record.at, record.digest):
            yield f"Journal record {record.position} was altered."
        if record.body is None:
            if record.position not in erased:
                yield f"The payload of journal record {record.position} is missing, and no purge erased it."
        elif sha256(as_bytes(record.salt) + as_bytes(record.body)) != record.digest:
            yield f"The payload of journal record {record.position} was altered."
        position, previous = record.position, record.hash

    stamped = [table for table in schema.metadata.tables.values() if "since" in table.c]
    latest = max(head(db), *(db.scalar(select(func.max(table.c.since))) or 0 for table in stamped))
    if position < latest:
        yield f"The journal was cut short: it ends at record {position}, and the board is at {latest}."
    elif db.scalar(select(schema.board.c.head)) != previous:
        yield f"The journal's last record, {position}, is not the one that the board last wrote."


def as_bytes(value: bytes | str) -> bytes:
    """SQLite lets an edit by hand put text in a binary column."""
    return value.encode() if isinstance(value, str) else value
