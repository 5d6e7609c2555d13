"""A board that stays open for many readers at once, while its runs go on in the background."""

from collections.abc import Sequence

from citeboard.board import Board
from citeboard.board.tasks import checked_question
from citeboard.board.wiring import Location
from citeboard.board.workspace.desks import Bulletin, Desks
from citeboard.board.workspace.keepsake import Keepsake
from citeboard.board.workspace.memo import Memo
from citeboard.board.workspace.runner import Runner
from citeboard.board.workspace.watcher import Watcher
from citeboard.outputs import marked, shown, texts, work
from citeboard.records.results import Added, Hits
from citeboard.records.runs import run_name
from citeboard.records.workspace import Event, RunList, ShownParty, ShownRun, Work
from citeboard.store import journal


class Workspace:
    """Any thread may use it."""

    def __init__(self, path: Location | None, temporal: str | None = None) -> None:
        self._bulletin = Bulletin()
        self.board = Board(path, temporal=temporal, _observer=self._bulletin.observer())
        self.wiring = self.board._wiring
        self.wiring.wait_for_no_worker()
        self.store = self.wiring.store
        self.keepsake = Keepsake(self.store.location)
        self.memo = Memo(self.store)
        self.watcher = Watcher(self.wiring)
        self._desks = Desks(self.wiring, self._bulletin)
        self.runner = Runner(self.wiring, self._desks, self.keepsake)

    def close(self) -> None:
        """A run in progress stays "running", and the next workspace on this board takes it up."""
        self._desks.close()
        self.board.close()

    def event(self) -> Event:
        self.watcher.nudge()
        with self.store.read() as db:
            return Event(position=journal.head(db), progress=self._bulletin.progress, notices=self._bulletin.notices)

    # While calls are all that is written, these three read again only what a call changes.

    def runs(self) -> RunList:
        calling = self.memo.now().calls
        listed = self.memo.get("runs", lambda: marked.run_list(self.store))
        usage = {run_name(id): work.usage_of(self.store, id) for id, _ in calling}
        return RunList(runs=[run.model_copy(update={"usage": usage.get(run.run, run.usage)}) for run in listed.runs])

    def result(self, id: int) -> ShownRun:
        kept = self.memo.get(("result", id), lambda: marked.shown_run(self.store, id, shown.result_of(self.store, id)))
        return kept.model_copy(update={"usage": work.usage_of(self.store, id)})

    def work(self, id: int) -> Work:
        return work.with_jobs(self.store, id, self.memo.get(("notes", id), lambda: work.notes_of(self.store, id)))

    def upload(self, files: Sequence[tuple[str, bytes]], local_only: bool) -> Added:
        from citeboard.ingest.uploads import upload

        with self._desks.taken() as desk:
            return upload(self.store, files, desk.observer, local_only, desk.read_files)

    def search(self, query: str, limit: int) -> Hits:
        with self._desks.taken() as desk:
            corpus, searcher = desk.views.corpus()
            return texts.hits_of(self.store, corpus, searcher.search(checked_question(query, "query"), limit=limit))

    def party(self, name: str) -> ShownParty:
        from citeboard.outputs.parties import look_up

        with self._desks.taken() as desk:
            found = look_up(self.store, desk.views.corpus()[0], checked_question(name, "name"))
        return marked.shown_party(self.store, found)
