"""The public `Board`. It only delegates."""

from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack, cast

from citeboard.board.tasks import Names, Paths, Tasks, as_list, as_paths, checked_question, synced
from citeboard.board.wiring import Location, RunOptions, Wiring, board_place
from citeboard.ingest import sync
from citeboard.outputs import shown, texts
from citeboard.records import results
from citeboard.records.entries import Verdict
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.runs import Task, run_name
from citeboard.records.tables import Table
from citeboard.runtimes import control
from citeboard.store import runs

if TYPE_CHECKING:
    from citeboard.records.sent import Sent
    from citeboard.records.workers import Replay, Workers

_R = TypeVar("_R", bound=results.Run)
_MOST_HITS = 1000


class Board:
    """A set of documents and all that has been found in them. Get one from `citeboard.open`.

    Each method returns a pydantic model whose `model_dump(mode="json")` is its command's `--json`.
    """

    def __init__(
        self,
        path: Location | None = None,
        *,
        temporal: str | None = None,
        _observer: Observer | None = None,
        _create: bool = True,
    ):
        self._wiring = Wiring(path, _observer or Observer(), _create, temporal)
        self._store = self._wiring.store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    # Documents

    def add(self, paths: Paths, *, local_only: bool | None = None) -> results.Added:
        """Read files and folders, and follow them from now on. Adding a folder again syncs it."""
        return sync.add(self._store, as_paths(paths), self._wiring.observer, local_only, self._wiring.read_files)

    def remove(self, document: Location, *, purge: bool = False) -> results.Removed:
        """Take a document off the board. With `purge`, also erase it and all that was derived from it."""
        from citeboard.ingest.withdrawal import withdraw

        return withdraw(self._store, str(document), purge)

    def text(self, document: Location, *, version: int | None = None) -> results.Text:
        """A document's canonical text, which citations' offsets index."""
        return texts.text_of(self._store, str(document), version)

    def search(self, query: str, *, documents: Names = (), limit: int = 10) -> results.Hits:
        if not 1 <= limit <= _MOST_HITS:
            raise Error(f"The limit cannot be {limit}. Give a number from 1 to {_MOST_HITS}.")
        query, scope = checked_question(query, "query"), Tasks(self._wiring).scope(documents)
        corpus, searcher = self._wiring.views.corpus()
        within = [id for id in scope if id in corpus.versions] if scope else None
        return texts.hits_of(self._store, corpus, searcher.search(query, within=within, limit=limit))

    # Work

    def ask(
        self,
        question: str,
        paths: Paths = (),
        *,
        documents: Names = (),
        deliverables: Names = (),
        **options: Unpack[RunOptions],
    ) -> results.Answer:
        """Answer, or do a task, from the whole board or from `documents`. Adds `paths` and syncs first.

        `deliverables` names the files that a task asks for. Each claim then says which it belongs to.
        """
        return self._perform(results.Answer, "ask", options, question, paths, documents, deliverables)

    def check(self, paths: Paths = (), *, documents: Names = (), **options: Unpack[RunOptions]) -> results.Findings:
        """Find what disagrees, does not add up or is missing."""
        return self._perform(results.Findings, "check", options, paths, documents)

    def compare(self, baseline: Location, draft: Location, **options: Unpack[RunOptions]) -> results.Findings:
        """Set a draft against its baseline, term by term. Each is a file or a document's name."""
        return self._perform(results.Findings, "compare", options, baseline, draft)

    def table(
        self,
        columns: Names = (),
        paths: Paths = (),
        *,
        documents: Names = (),
        sets: Paths = (),
        sample: int | None = None,
        where: Names = (),
        **options: Unpack[RunOptions],
    ) -> Table:
        """Put each question to each document. `sets` are files of columns, or the names of those shipped."""
        from citeboard.board.tabling import tabulate

        terms, tasks, where = self._wiring.terms(**options), Tasks(self._wiring), as_list(where)
        table = tabulate(self._wiring, tasks.table(columns, paths, documents, sets, sample, where), terms, where)
        table.synced = tasks.synced
        return table

    def estimate(
        self, command: Literal["ask", "check", "compare", "table"], *arguments: Any, **options: Any
    ) -> results.Estimate:
        """What that method would cost with these arguments. No model is called."""
        terms = self._wiring.terms(**{key: options.pop(key) for key in RunOptions.__annotations__ if key in options})
        return self._wiring.forecast(getattr(Tasks(self._wiring), command)(*arguments, **options), terms)

    def refresh(self) -> results.Refreshed:
        """Sync, then redo what is stale, each task with the workers and limits that it had."""
        from citeboard.runtimes.refresh import stale_tasks

        synced(self._wiring)
        refreshed = results.Refreshed(runs=[], problems=[])
        for task, terms, run in stale_tasks(self._store, self._wiring.settings.concurrency):
            try:
                refreshed.runs.append(self._wiring.perform(task, terms, run))
            except Error as failure:  # such as a missing key, which the other tasks may not need
                refreshed.problems.append(f"Run {run_name(run)} was not redone. {failure}")
        return refreshed

    # Files

    def save(self, result: results.Run, file: Location, *, template: Location | None = None) -> results.Saved:
        """Write a result in the format of the file's ending. A template gives Word its styles, or Excel its layout."""
        from citeboard.board.saving import save

        return save(self._wiring, result, as_paths(file)[0], None if template is None else as_paths(template)[0])

    def redline(self, result: results.Run, file: Location) -> results.Saved:
        """Write a copy of a comparison's draft, with tracked changes and comments that conform it to the baseline."""
        from citeboard.board.redlining import redline

        return redline(self._wiring, result, as_paths(file)[0])

    def export(self, file: Location) -> results.Saved:
        """Write the board as an evidence map (.html), as data (.json) or as a Mermaid diagram (.mmd)."""
        from citeboard.board.exporting import export

        self._sync_if_possible()
        return export(self._wiring, as_paths(file)[0])

    # Runs

    def sent(self, run: str | None = None) -> "Sent":
        """What went to whom: every call and every job handed out, or those of one run."""
        from citeboard.outputs.sent import sent

        return sent(self._store, run)

    def runs(self) -> results.Runs:
        self._sync_if_possible()
        return shown.all_runs(self._store)

    def show(self, run: str) -> results.Run:
        """A run's result as it stands today: with what has gone stale, and what people have decided."""
        self._sync_if_possible()
        with self._store.read() as db:
            return shown.result_of(self._store, runs.named(db, run).id)

    def pause(self, run: str) -> results.Run:
        return shown.result_of(self._store, control.pause(self._store, run))

    def resume(self, run: str) -> results.Run:
        id = control.resume(self._store, run)
        self._wiring.drive(id, self._wiring.settings.concurrency)
        return shown.result_of(self._store, id)

    def steer(self, run: str, directive: str) -> results.Run:
        """Tell an unfinished run what to look into, or how to write. It takes that up at its next step."""
        return shown.result_of(self._store, control.steer(self._store, run, checked_question(directive, "directive")))

    def cancel(self, run: str) -> results.Run:
        return shown.result_of(self._store, control.cancel(self._store, run))

    def undo(self, run: str) -> results.Run:
        """Retract what a run wrote."""
        return shown.result_of(self._store, control.undo(self._store, run))

    def next_job(self, run: str | None = None) -> results.NextJob:
        """A job for an outside agent, from this run or from any that waits."""
        self._sync_if_possible()
        id, job = self._wiring.coordinator.next_job(run)
        return results.NextJob(job=job, run=None if id is None else shown.summary_of(self._store, id))

    def submit_job(self, grant: str, reply: str) -> results.Submitted:
        from citeboard.runtimes.grants import submit

        return submit(self._store, grant, reply.encode(errors="replace"))

    # Workers

    def workers(self, run: str | None = None) -> "Workers":
        """How reliable each model and agent has been, and what the levers did: on the whole board, or in one run."""
        from citeboard.outputs.workers import workers_of

        return workers_of(self._store, run)

    def release(self, worker: str, *, trust: bool = False, by: str | None = None) -> "Workers":
        """Let a frozen worker work again, with a clean slate. With `trust`, it is never frozen again."""
        control.release(self._store, worker, self._wiring.person(by), trust)
        return self.workers()

    def replay(self, run: str, *, times: int = 3, budget: float | None = None) -> "Replay":
        """Make a run's decisions again, with new calls, and measure how often they change. No result is changed."""
        from citeboard.board.replaying import replay

        return replay(self._wiring, run, times, budget)

    # People's word

    def decide(
        self, id: str, verdict: Verdict, *, value: str | None = None, note: str | None = None, by: str | None = None
    ) -> results.Entry:
        """Confirm, correct, reject or annotate a claim, finding or cell."""
        from citeboard.outputs.tracing import entry_of
        from citeboard.store.verdicts import give

        self._sync_if_possible()
        return entry_of(self._store, give(self._store, id, verdict, self._wiring.person(by), value, note))

    def rule(
        self, document: str, verb: Literal["governs", "amends", "unrelated"], other: str, *, by: str | None = None
    ) -> results.Rulings:
        """Say that one document prevails over another, or, with "unrelated", take that back."""
        from citeboard.outputs.status import rulings_of
        from citeboard.store.verdicts import rule

        rule(self._store, document, verb, other, self._wiring.person(by))
        return rulings_of(self._store)

    # Picking up again

    def status(self, *, at: str | None = None) -> results.BoardStatus:
        """What is known, stale, disputed or unread: now, or as of a snapshot, run or journal position."""
        from citeboard.outputs.status import status_of

        return status_of(self._store, self._sync_if_possible() if at is None else [], at)

    def trace(self, id: str) -> results.Trace:
        """Walk from a claim, finding or cell down to the text that it rests on."""
        from citeboard.outputs.tracing import trace

        self._sync_if_possible()
        return trace(self._store, id)

    def party(self, name: str) -> results.Party:
        """A party's names and roles, and every entry about it."""
        from citeboard.outputs.parties import look_up

        self._sync_if_possible()
        return look_up(self._store, self._wiring.views.corpus()[0], checked_question(name, "name"))

    def snapshot(self, label: str) -> results.Snapshot:
        """Give this moment a name, for `status(at=…)` and `history`."""
        from citeboard.store.moments import take_snapshot

        self._sync_if_possible()
        return take_snapshot(self._store, checked_question(label, "label"))

    def history(self, since: str | None = None, until: str | None = None) -> results.History:
        """What changed between two snapshots, runs or journal positions."""
        from citeboard.outputs.history import between

        self._sync_if_possible()
        return between(self._store, since, until)

    # Upkeep

    def verify(self) -> results.Verification:
        """Check the journal's chain, that windows cover every text, and every citation."""
        from citeboard.store.audit import verify

        return verify(self._store, self._wiring.observer)

    def backup(self, file: Location) -> results.Backup:
        """Copy the whole board to one file. Runs may go on writing meanwhile."""
        from citeboard.store.backups import back_up

        return back_up(self._store, as_paths(file)[0])

    def copy(self, target: Location) -> results.Copied:
        """Copy the whole board to a new folder or Postgres URL, and verify it there. Runs may go on meanwhile."""
        from citeboard.board.copying import copy

        return copy(self._store, board_place(target), self._wiring.observer)

    def restore(self, file: Location) -> results.Restored:
        """Replace the board by a backup, once that has verified. What was here is kept as a safety copy."""
        from citeboard.store.backups import restore

        restored = restore(self._store.location, as_paths(file)[0], self._wiring.observer)
        self.close()
        self._wiring = Wiring(self._store.location, self._wiring.observer, False, self._wiring.settings.temporal)
        self._store = self._wiring.store
        return restored

    def _perform(self, kind: type[_R], command: str, options: RunOptions, *arguments: Any, **named: Any) -> _R:
        terms, tasks = self._wiring.terms(**options), Tasks(self._wiring)
        task: Task = getattr(tasks, command)(*arguments, **named)
        result = self._wiring.perform(task, terms)
        result.synced = tasks.synced
        return cast(_R, result)

    def _sync_if_possible(self) -> list[str]:
        """A board that cannot be written can still be read. Gives the folders that are out of reach."""
        try:
            return synced(self._wiring, here=True).missing
        except Error as failure:
            self._wiring.observer.notice(f"Changes to the files are not shown. {failure}")
            return []
