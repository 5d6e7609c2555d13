"""The notes of first reads. They belong to no run, so every later question can use them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, and_, select

from citeboard.records.documents import Span
from citeboard.records.entries import NoteDetail, Posting
from citeboard.records.runs import Task
from citeboard.store import entries, runs, schema
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction

_entries, _states, _grounds = schema.entries, schema.entry_states, schema.grounds
_READING = Task("read")
_IS_NOTE = _entries.c.inquiry == runs.inquiry_of(_READING)
_STALE = select(_grounds.c.entry).where(
    _grounds.c.entry == _entries.c.serial, _grounds.c.stale, schema.true_at(_grounds)
)
_STANDING = select(_states.c.entry).where(
    _states.c.entry == _entries.c.serial, entries.is_standing(), schema.true_at(_states)
)


class StoredNote(Struct, frozen=True):
    id: str
    topic: str
    text: str
    spans: tuple[Span, ...]


def post(tx: Transaction, postings: Sequence[Posting], versions: Mapping[int, int], position: int) -> None:
    """Add those that are not on the board already."""
    known = serials(tx.db, [posting.id for posting in postings])
    if fresh := {posting.id: posting for posting in postings if posting.id not in known}:
        tx.record("noted", count=len(fresh))
        entries.post(tx, list(fresh.values()), versions, runs.open_inquiry(tx, _READING), None, position)


def serials(db: Connection, ids: Sequence[str]) -> dict[str, int]:
    """Of those of these notes that stand and are not stale."""
    return entries.serials_of(db, ids, _IS_NOTE, _STANDING.exists(), ~_STALE.exists())


def ledger(db: Connection, author: str, versions: Sequence[int], at: int) -> list[StoredNote]:
    """One reader's notes on these versions, as of a journal position, in the order of the text."""
    decode = msgspec.json.Decoder(NoteDetail).decode
    rejected = select(schema.decisions.c.target).where(
        schema.decisions.c.verdict == "reject", schema.true_at(schema.decisions, at)
    )
    query = (
        select(*_entries.c["id", "text", "detail"], *_grounds.c["document", "start", "end"])
        .join(_grounds, and_(_grounds.c.entry == _entries.c.serial, _grounds.c.since <= at))
        .join(_states, and_(_states.c.entry == _entries.c.serial, schema.true_at(_states, at)))
        .where(_IS_NOTE, _entries.c.author == author, entries.is_standing(), _entries.c.id.not_in(rejected))
        .where(_grounds.c.role == entries.CITED, ~_grounds.c.stale)
        .order_by(*_grounds.c["number", "entry", "since"])
    )
    cited: dict[tuple[str, str, bytes], dict[Span, None]] = defaultdict(dict)
    for batch in in_batches(versions):
        for id, text, detail, *span in db.execute(query.where(_grounds.c.version.in_(batch))):
            cited[id, text, detail][Span(*span)] = None
    notes = [StoredNote(id, decode(detail).label, text, tuple(spans)) for (id, text, detail), spans in cited.items()]
    return sorted(notes, key=lambda note: (note.spans, note.text))
