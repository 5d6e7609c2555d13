"""What changed between two moments."""

from collections.abc import Iterator, Mapping

from citeboard.outputs.activity import activity
from citeboard.outputs.citing import Presenter
from citeboard.records.errors import Error
from citeboard.records.results import DocumentReport, DocumentState, History, Snapshot
from citeboard.store import entries, journal, moments
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.entries import STANDING


def between(store: Store, since: str | None, until: str | None) -> History:
    with store.read() as db:
        first = 0 if since is None else moments.position_of(db, since)
        last = journal.head(db) if until is None else moments.position_of(db, until)
        if first > last:
            raise Error(f"{since} comes after {until}. Name the earlier moment first.")
        presenter = Presenter(db, last)
        before = {entry.serial: entry for entry in entries.listed(db, entries.is_standing(), at=first)}
        after = entries.listed(db, at=last)
        standing = [entry for entry in after if entry.recorded_status in STANDING]
        was_sound = {serial for serial, entry in before.items() if not entry.stale}
        ids_before, ids_after = {entry.id for entry in before.values()}, {entry.id for entry in standing}
        return History(
            since=first,
            until=last,
            documents=list(_document_changes(Presenter(db, first).documents, presenter.documents)),
            posted=[presenter.entry(entry) for entry in standing if entry.id not in ids_before],
            went_stale=[presenter.entry(entry) for entry in after if entry.stale and entry.serial in was_sound],
            withdrawn=[presenter.entry(one) for one in after if one.serial in before and one.id not in ids_after],
            activity=activity(presenter, after=first),
            snapshots=[Snapshot(label=label, position=position) for label, position in moments.snapshots(db).items()],
        )


def _document_changes(before: Mapping[int, Filed], after: Mapping[int, Filed]) -> Iterator[DocumentReport]:
    for id, new in after.items():
        old = before.get(id)
        if old is None or old.state == "removed":
            if new.state != "removed":
                yield DocumentReport(name=new.name, state="added")
        elif new.state == "removed":
            yield DocumentReport(name=new.name, state="removed")
        elif (new.version, new.name) != (old.version, old.name):
            renamed = f"It was {old.name}." if new.name != old.name else None
            state: DocumentState = "renamed" if new.version == old.version else "changed"
            yield DocumentReport(name=new.name, state=state, reason=renamed)
