"""Erases documents and all that was derived from them. The one place where history is not kept."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

import msgspec
from sqlalchemy import ColumnElement, select, update

from citeboard.records.entries import NoteDetail
from citeboard.records.errors import Error
from citeboard.store import blackboards, decisions, documents, entries, entry_index, index, roots, runs, schema
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun

K = TypeVar("K")
V = TypeVar("V")
PARTLY_PURGED = "Part of its result was purged."
UNSWEPT = (
    "Purged text is still in the board's free pages or log. Close other processes that use its database, free twice "
    "its size on the disk, and run any command as its owner."
)
_ENTRY_COLUMNS = (
    schema.entries.c.serial,
    schema.entry_states.c.entry,
    schema.entry_exposures.c.entry,
    schema.grounds.c.entry,
    schema.searches.c.entry,
    schema.signals.c.entry,
    schema.links.c.source,
    schema.links.c.target,
    schema.decisions.c.entry,
    schema.blackboard_entries.c.entry,
)
_DOCUMENT_TABLES = (
    *(schema.versions, schema.vectors, schema.grounds, schema.searches, schema.rulings),
    *(schema.blackboard_documents, schema.readings, schema.named_sections),
)
_RUN_TABLES = (
    *(schema.run_states, schema.outcomes, schema.rounds, schema.round_jobs, schema.round_inputs),
    *(schema.calls, schema.spending),
)


class Erased(NamedTuple):
    entries: int = 0
    runs: Sequence[int] = ()
    decisions: int = 0


class Purge:
    """One erasure, inside a transaction. The documents must already have been removed."""

    def __init__(self, tx: Transaction, doomed: Sequence[Filed]) -> None:
        self._tx, self._db, self._doomed = tx, tx.db, doomed
        self._ids = {document.id for document in doomed}
        self._entries: set[int] = set()
        self._payloads: set[int] = set()
        self._decisions = 0

    def run(self, gives_away: Callable[[str], bool], repeats: Callable[[str], bool] | None = None) -> Erased:
        """`gives_away` tells whether a question holds a word that only the documents had.

        `repeats` does so for what agents wrote, since they may have read a document that the board never showed them.
        """
        tx = self._tx
        reached = [run for run in runs.listed(self._db) if self._could_see(run)]
        for run in reached:
            if not run.ended:
                runs.conclude(tx, run, "cancelled", "A document that it could see was purged.")
        shown = self._values(schema.job_exposures.c.job, schema.job_exposures.c.document, self._ids)
        derived = self._values(schema.entry_exposures.c.entry, schema.entry_exposures.c.document, self._ids)
        bereft = self._values(schema.entries.c.run, schema.entries.c.serial, derived) - {None}
        self._erase_entries(derived)
        self._erase_jobs(shown)
        self._erase_repetitions(repeats or gives_away)
        whole = self._runs_to_erase(bereft, gives_away)
        self._erase_runs(whole)
        for run in reached:
            if run.id not in whole:
                self._scrub(run, PARTLY_PURGED if run.id in bereft else None)
        self._erase_documents()
        self._db.execute(schema.transit.delete())
        self._delete(schema.payloads.c.position, self._payloads)
        position = tx.record("purged", erased=sorted(self._payloads), entries=sorted(self._entries))
        index.forget_dropped(self._db)
        entry_index.erase(self._db, self._entries)
        self._db.execute(update(schema.board).values(unswept=position))
        return Erased(len(self._entries), sorted(whole), self._decisions)

    def _could_see(self, run: StoredRun) -> bool:
        scope = run.admission.task.documents
        return not self._ids.isdisjoint(scope) if scope else run.position > min(self._ids)

    def _runs_to_erase(self, bereft: set[int], gives_away: Callable[[str], bool]) -> set[int]:
        """Those with nothing left, and every asking of a question that repeats the documents' own words."""
        left = self._values(schema.entries.c.run, schema.entries.c.run, bereft)
        whole = bereft - left
        for run in runs.listed(self._db):
            question = run.admission.task.question
            if question and gives_away(question) and not decisions.decided_in(self._db, run.inquiry):
                whole |= self._values(schema.runs.c.id, schema.runs.c.inquiry, [run.inquiry])
        return whole

    def _erase_entries(self, serials: set[int]) -> None:
        self._entries |= serials
        decided = self._values(schema.decisions.c.since, schema.decisions.c.entry, serials)
        self._payloads |= decided
        self._decisions += len(decided)
        for column in _ENTRY_COLUMNS:
            self._delete(column, serials)

    def _erase_repetitions(self, repeats: Callable[[str], bool]) -> None:
        written = select(*schema.entries.c["serial", "text", "author", "detail"]).where(entries.of_blackboards())
        decode, doomed = msgspec.json.Decoder(NoteDetail).decode, set()
        for serial, text, author, detail in self._db.execute(written):
            note = decode(detail)
            if repeats(" ".join((text, author, note.label, *note.tags))):
                doomed.add(serial)
        self._erase_entries(doomed)
        blackboards.scrub(self._db, repeats)
        snapshots = schema.snapshots
        for label, since in self._db.execute(select(snapshots)).all():
            if repeats(label):  # the moment is kept
                self._db.execute(update(snapshots).where(snapshots.c.since == since).values(label=f"purged-{since}"))
                self._payloads.add(since)

    def _erase_jobs(self, keys: Collection[str]) -> None:
        for column in (schema.jobs.c.key, schema.replies.c.job, schema.job_exposures.c.job):
            self._delete(column, keys)

    def _erase_runs(self, ids: set[int]) -> None:
        asked = self._values(schema.round_jobs.c.job, schema.round_jobs.c.run, ids)
        self._erase_entries(self._values(schema.entries.c.serial, schema.entries.c.run, ids))
        self._payloads |= self._values(schema.payloads.c.position, schema.payloads.c.run, ids)
        for column in (schema.runs.c.id, *(table.c.run for table in _RUN_TABLES)):
            self._delete(column, ids)
        self._erase_jobs(asked - self._values(schema.round_jobs.c.job, schema.round_jobs.c.job, asked))
        in_use = select(schema.runs.c.inquiry).union(select(schema.entries.c.inquiry), select(schema.blackboards.c.id))
        self._db.execute(schema.inquiries.delete().where(schema.inquiries.c.id.not_in(in_use)))

    def _scrub(self, run: StoredRun, reason: str | None) -> None:
        """A checkpoint can hold text, and so can a directive and the server's complaint that paused a run."""
        states, inputs = schema.run_states, schema.round_inputs
        directives = (inputs.c.run == run.id, inputs.c.kind == "directive")
        self._payloads.update(self._db.scalars(select(inputs.c.since).where(*directives)))
        self._db.execute(inputs.delete().where(*directives))
        paused = (states.c.run == run.id, states.c.state == "paused")
        self._payloads.update(self._db.scalars(select(states.c.since).where(*paused)))
        self._db.execute(update(states).where(*paused).values(reason=""))
        self._db.execute(update(schema.rounds).where(schema.rounds.c.run == run.id).values(checkpoint=b""))
        if reason:
            self._db.execute(update(states).where(states.c.run == run.id, schema.true_at(states)).values(reason=reason))

    def _erase_documents(self) -> None:
        ids, versions = self._ids, schema.versions
        paths = self._values(schema.documents.c.path, schema.documents.c.id, ids)
        self._payloads |= self._values(schema.payloads.c.position, schema.payloads.c.document, ids)
        own_sources = self._values(versions.c.source, versions.c.document, ids)
        self._delete(schema.contents.c.version, self._values(versions.c.id, versions.c.document, ids))
        for column in (
            schema.documents.c.id,
            schema.rulings.c.other,
            *(table.c.document for table in _DOCUMENT_TABLES),
        ):
            self._delete(column, ids)
        # The bytes of a message hold those of its attachments.
        holders = {
            holder.id
            for document in self._doomed
            for holder in documents.in_file(self._db, document.path)
            if not holder.member or document.member.startswith(f"{holder.member}/")
        }
        unshared = own_sources - self._values(versions.c.source, versions.c.source, own_sources)
        self._delete(schema.sources.c.hash, unshared | self._values(versions.c.source, versions.c.document, holders))
        emptied = paths - self._values(schema.documents.c.path, schema.documents.c.path, paths)
        self._delete(schema.files.c.path, emptied)
        abandoned = self._db.scalars(select(schema.roots.c.path).where(schema.roots.c.until.is_not(None)))
        unfollowed = {path for path in abandoned if any(one.is_relative_to(path) for one in emptied)}
        self._delete(schema.roots.c.path, emptied | (unfollowed - {root.path for root in roots.followed(self._db)}))

    def _values(self, column: ColumnElement[V], where: ColumnElement[K], among: Collection[K]) -> set[V]:
        found: set[V] = set()
        for batch in in_batches(among):
            found.update(self._db.scalars(select(column).where(where.in_(batch))))
        return found

    def _delete(self, column: ColumnElement[K], among: Collection[K]) -> None:
        for batch in in_batches(among):
            self._db.execute(column.table.delete().where(column.in_(batch)))


def sweep(store: Store) -> bool:
    """Clear what a purge left in free pages and the log. False if that cannot be done yet."""
    with store.read() as db:
        unswept = db.scalar(select(schema.board.c.unswept))
    if unswept is None:
        return True
    try:
        if not store.backend.compact():
            return False
    except Error:
        return False
    with store.write_cache() as db:
        db.execute(update(schema.board).where(schema.board.c.unswept == unswept).values(unswept=None))
    return True
