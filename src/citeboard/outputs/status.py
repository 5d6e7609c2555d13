"""What the board knows, what is in doubt, and what is worth doing next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from sqlalchemy import Connection, select

from citeboard.outputs.activity import activity
from citeboard.outputs.citing import Presenter
from citeboard.outputs.wording import counted
from citeboard.records.entries import NoteDetail, Severity
from citeboard.records.results import BoardStatus, DocumentStatus, Ruling, Rulings, Signal
from citeboard.store import blackboards, decisions, documents, entries, journal, moments, runs, schema
from citeboard.store.blackboards import FIRST_READS
from citeboard.store.database import Store

_RECENT = 8


def status_of(store: Store, missing: Sequence[str], moment: str | None) -> BoardStatus:
    with store.read() as db:
        at = None if moment is None else moments.position_of(db, moment)
        # The notes of first reads are an index to the documents, and nobody's result.
        presenter, standing = Presenter(db, at), entries.is_standing() & (schema.entries.c.inquiry != FIRST_READS)
        stale = entries.listed(db, standing, entries.is_stale(at), at=at)
        stale.sort(key=lambda entry: isinstance(entry.detail, NoteDetail))
        disputed = entries.listed(db, standing, schema.entries.c.serial.in_(presenter.contradicting), at=at)
        reopened = [said.verdict.entry for said in presenter.said.values() if said.verdict and said.verdict.reopened]
        status = BoardStatus(
            position=journal.head(db) if at is None else at,
            documents=list(_documents(presenter)),
            entries=entries.count(db, standing, at=at),
            signals=_signals(presenter),
            stale=[presenter.entry(entry) for entry in stale],
            disputed=[presenter.entry(entry) for entry in disputed if presenter.is_disputed(entry)],
            reopened=[presenter.entry(entry) for entry in _unanswered(presenter, reopened)],
            rulings=_rulings(presenter),
            missing=list(missing),
            recent=activity(presenter, most=_RECENT),
            next_steps=[],
        )
        if at is None:
            status.next_steps = [*_mending(db, stale), *_next_steps(status, runs.listed(db), _outdated(db, status))]
    return status


def rulings_of(store: Store) -> Rulings:
    with store.read() as db:
        return Rulings(rulings=_rulings(Presenter(db)))


def _rulings(presenter: Presenter) -> list[Ruling]:
    return [
        Ruling(document=presenter.name(ruling.document), verb=ruling.verb, other=presenter.name(ruling.other))
        for ruling in decisions.rulings(presenter.db, presenter.at)
    ]


def _unanswered(presenter: Presenter, serials: list[int]) -> list[entries.Entry]:
    """Those of the entries whose task nobody has decided anything about since they went stale."""
    found = entries.listed(presenter.db, schema.entries.c.serial.in_(serials), at=presenter.at)
    return [entry for entry in found if not decisions.decided_since_stale(presenter.db, entry, presenter.at)]


def _documents(presenter: Presenter) -> Iterator[DocumentStatus]:
    for document in presenter.documents.values():
        if document.state != "removed":
            yield DocumentStatus(
                name=document.name,
                state=document.state,
                reason=document.reason or None,
                version=document.version and presenter.version_numbers[document.version],
                local_only=document.local_only,
            )


def _signals(presenter: Presenter) -> list[Signal]:
    """The open ones, most pressing first. A person's verdict on its entry answers a signal."""
    table = schema.signals
    query = (
        select(*table.c["id", "kind", "priority", "text"], schema.entries.c.id.label("entry"))
        .outerjoin(schema.entries, schema.entries.c.serial == table.c.entry)
        .where(schema.true_at(table, presenter.at), table.c.status == "open")
        .order_by(table.c.entry.nulls_first(), table.c.since, table.c.id)
    )
    found = {row.entry or row.id: Signal(**row._mapping) for row in presenter.db.execute(query)}
    unanswered = [signal for id, signal in found.items() if presenter.said[id].standing is None]
    return sorted(unanswered, key=lambda signal: -get_args(Severity).index(signal.priority))


def _outdated(db: Connection, status: BoardStatus) -> list[runs.StoredRun]:
    """The latest checks, comparisons and tables that `refresh` would pass over, though their documents changed."""
    latest = {(run.admission.task.gist, run.admission.crew): run for run in runs.listed(db)}
    stale = {entry.run for entry in status.stale}
    return [
        run
        for (task, _), run in latest.items()
        if task.command != "ask"
        and run.state == "completed"
        and run.name not in stale
        and documents.changed_since(db, task.documents, run.position)
    ]


def _mending(db: Connection, stale: Sequence[entries.Entry]) -> Iterator[str]:
    """No run made a blackboard's entries, so `refresh` cannot redo them."""
    counts = Counter(entry.inquiry for entry in stale)
    for blackboard in blackboards.listed(db):
        if count := counts[blackboard.id]:
            stale_entries = counted(count, "stale entry", "stale entries")
            yield f"Have your agent supersede {stale_entries} on blackboard {blackboard.id} ({blackboard.task})."


def _next_steps(
    status: BoardStatus, all_runs: Sequence[runs.StoredRun], outdated: Sequence[runs.StoredRun]
) -> Iterator[str]:
    for folder in status.missing:
        yield f"Reconnect {folder}, or drop its documents with `citeboard remove` and that path."
    if not status.documents:
        yield "Add documents: `citeboard add FOLDER`."
    if stale := sum(entry.run is not None for entry in status.stale):
        yield f"Redo {counted(stale, 'stale entry', 'stale entries')}: `citeboard refresh`."
    for run in outdated:
        yield f"Give `citeboard {run.admission.task.command}` again: the documents of run {run.name} have changed."
    for run in all_runs:
        if run.state == "waiting":
            yield f"Have your agent take the jobs of run {run.name}: `citeboard jobs next --run {run.name}`."
        elif not run.ended:
            yield f"Finish run {run.name}: `citeboard resume {run.name}`."
    if status.reopened:
        yield f"Look again at {counted(len(status.reopened), 'decision')} whose source has changed."
    if pressing := [signal for signal in status.signals if signal.priority in ("high", "critical")]:
        first = pressing[0].entry
        yield f"Decide {counted(len(pressing), 'serious finding')}, starting with `citeboard trace {first}`."
    if unread := [document for document in status.documents if document.state != "read"]:
        yield f"Mend {counted(len(unread), 'file')} that could not be read in full, then add again."
    commands = {run.admission.task.command for run in all_runs}
    if status.documents and "ask" not in commands:
        yield 'Ask a question: `citeboard ask "…"`.'
    if status.documents and "check" not in commands:
        yield "Look for what disagrees: `citeboard check`."
