"""Many tasks at once, within one budget. A finished one is skipped, and a failing one stops no other."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from msgspec.structs import replace

from citeboard import settings
from citeboard.board import Board
from citeboard.board.wiring import Location, RunOptions, board_place, board_settings
from citeboard.evaluation.assignment import Assignment, runs_of, spent
from citeboard.evaluation.crews import check_crew, take_jobs
from citeboard.evaluation.files import alone_in, resolved
from citeboard.evaluation.layout import Layout, Record
from citeboard.evaluation.notices import Notices
from citeboard.evaluation.purse import Purse
from citeboard.evaluation.results import Batch, BatchEstimate, TaskEstimate, TaskRun
from citeboard.evaluation.sources import Shelf
from citeboard.evaluation.tasks import LabTask, Listed, list_tasks, load_task
from citeboard.evaluation.waybill import check_none_sent
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.observer import Observer
from citeboard.records.results import Answer, DocumentReport, Usage
from citeboard.records.runs import NANO, Task
from citeboard.runtimes.catalogue import runtime_for
from citeboard.store.database import Store, has_board
from citeboard.store.journal import timestamp
from citeboard.store.location import Place
from citeboard.workers.crew import choose_crew, is_agent, is_hosted
from citeboard.workers.requests import LOCAL

if TYPE_CHECKING:
    from citeboard.evaluation.convoy import Admitted, Convoy

_POLL_SECONDS = 0.2
_opening = threading.Lock()


class Runner:
    """Each task has a board of its own beside its output, unless all are to share `board`.

    On Temporal their own boards are beside the workers' one: that of the settings, or `board` if they are `separate`.
    """

    def __init__(
        self,
        tasks: Location,
        results: Location,
        *,
        board: Location | None = None,
        separate: bool = False,
        temporal: str | None = None,
        observer: Observer | None = None,
        **options: Unpack[RunOptions],
    ) -> None:
        self._listed, self._results, self._options = list_tasks(tasks), resolved(results), options
        self._shared = None if board is None or separate else board_place(board)
        chosen = settings.load(board=str(self._results), temporal=temporal, **options)
        if chosen.temporal == "off" and separate:
            raise Error(
                "Without --temporal, tasks have separate boards in --output-dir. Leave out --separate and --board."
            )
        if chosen.temporal != "off":
            chosen = replace(chosen, board=board_settings(board, temporal).board)
        self._settings = chosen
        self._crew = choose_crew(chosen.model, chosen.reader, chosen.writer, chosen.reviewer)
        runtime_for(Task("ask"), chosen.runtime)
        self._observer = observer or Observer()
        self._inner = self._observer if len(self._listed) == 1 else Notices(self._observer)
        self._purse = Purse(None)
        self._convoy: Convoy | None = None
        self._carried: Admitted = {}
        self._synced: dict[str, list[DocumentReport]] = {}
        self._working: dict[str, tuple[LabTask, Board]] = {}
        self._done: dict[str, TaskRun] = {}
        self._is_stopping = False

    def run(self, at_once: int = 4) -> Batch:
        if at_once < 1:
            raise Error(f"{at_once} tasks cannot be done at once. Give a number from 1 up.")
        tasks = self._loaded()
        with self._connected():
            if self._unfinished(tasks) and not self._convoy:
                check_crew(self._crew, self._settings)
            with alone_in(self._results):
                if self._convoy and not is_agent(self._crew.writer):
                    self._carry(self._convoy, tasks, at_once)
                self._count_all(tasks)
                self._purse.work_through(
                    self._unfinished(tasks),
                    self._do,
                    lambda done: done.reason == "budget",
                    at_once=at_once,
                    stop=self._stop,
                )
        done = [self._done[listed.id] for listed in self._listed]
        steps = [take_jobs(one.board, one.run) for one in done if one.outcome == "waiting"]
        return Batch(tasks=done, cost_usd=self._purse.spent / NANO, next_steps=steps)

    def estimate(self) -> BatchEstimate:
        """The documents are read onto the boards, where the run will find them. No model is called."""
        each: list[TaskEstimate] = []
        tasks = self._loaded()
        with self._connected():
            for task in self._unfinished(tasks):
                try:
                    with self._open(task) as board:
                        each.append(self._assignment(board, task).estimate(self._options))
                except Error as failure:
                    self._done[task.id] = self._failed(task.id, str(failure))
        problems = [f"{done.task}: {done.reason}" for done in self._done.values() if done.outcome == "failed"]
        return BatchEstimate.of(each, self._settings.budget, problems)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        if self._settings.temporal == "off":
            check_none_sent(self._results)
            yield
            return
        from citeboard.evaluation.convoy import Convoy

        convoy = Convoy(self._results, self._settings, self._observer, has_siblings=not self._shared)
        with closing(convoy) as self._convoy:
            yield

    def _carry(self, convoy: "Convoy", tasks: Sequence[LabTask], at_once: int) -> None:
        """A task that cannot be admitted, or has nothing left to run, is left for the ordinary way."""
        unfinished = self._unfinished(tasks)

        def admit() -> "Admitted":
            admitted = {}
            for at, task in enumerate(unfinished):
                check_crew(self._crew, self._settings, convoy)
                self._observer.progress("Admitting", at, len(unfinished))
                with suppress(Error), self._open(task) as board:
                    assignment = self._assignment(board, task)
                    self._synced[task.id] = assignment.synced
                    wanted = assignment.tasks(by_code=self._crew.writer == LOCAL)
                    admitted[task.id] = convoy.admit(board, wanted, self._options)
            self._observer.progress("Admitting", len(unfinished), len(unfinished))
            return admitted

        def free() -> int | None:
            self._count_all(tasks)
            return self._purse.left

        def on_done(ids: list[str]) -> None:
            self._observer.progress("Tasks", len(self._done.keys() | ids), len(self._listed))

        asked = [(task.id, self._key(task)) for task in tasks]
        self._carried = convoy.carry(asked, admit, free, on_done, at_once=at_once, is_in_order=False)
        for task in unfinished:
            if task.id in self._carried:
                self._do(task, None)
        convoy.received()

    def _loaded(self) -> list[LabTask]:
        written = [
            self._results,
            *(self._results / listed.id for listed in self._listed),
            *([self._shared] if isinstance(self._shared, Path) else []),
        ]
        shelf = Shelf(set(written))
        tasks = [task for listed in self._listed if (task := self._load(listed, shelf))]
        if not self._shared and max(Counter(task.sources.stamp for task in tasks).values(), default=0) > 1:
            self._observer.notice("Some tasks have the same documents. With --board they would be read only once.")
        return tasks

    def _load(self, listed: Listed, shelf: Shelf) -> LabTask | None:
        try:
            if self._results / listed.id == listed.folder:
                raise Error("The results would be written into the task's own folder. Name another --output-dir.")
            return load_task(listed, shelf)
        except Error as failure:
            if len(self._listed) == 1:
                raise
            self._done[listed.id] = self._failed(listed.id, str(failure))
            return None

    def _unfinished(self, tasks: Sequence[LabTask]) -> list[LabTask]:
        for task in tasks:
            layout = Layout(self._results, task.id)
            last = layout.last(self._key(task))
            if last and last.outcome == "completed" and len(last.files) == len(task.deliverables):
                self._done.setdefault(task.id, last.as_skipped())
        return [task for task in tasks if task.id not in self._done]

    def _key(self, task: LabTask) -> str:
        chosen = self._settings
        terms = self._crew, chosen.runtime, chosen.effort, chosen.context, str(self._shared)
        return content_key(task.instructions, task.deliverables, task.sources.stamp, terms)

    def _do(self, task: LabTask, budget: float | None) -> TaskRun:
        layout, key = Layout(self._results, task.id), self._key(task)
        last = layout.last(key)
        if last and last.reason == "budget" and budget is not None and budget <= last.unspent_usd + 1 / NANO:
            return self._done.setdefault(task.id, last.as_skipped())  # it would stop where it did
        self._observer.progress("Tasks", min(len(self._done), len(self._listed) - 1), len(self._listed))
        try:
            layout.write_config(task, self._crew.writer, timestamp(time.time()), self._board_of(task))
            with self._open(task) as board:
                try:
                    self._working[task.id] = task, board
                    done = self._work(board, task, last, budget)
                finally:
                    del self._working[task.id]
                    self._count_spending(task, board)
            layout.keep(done, key, max((budget or 0) - done.usage.cost_usd, 0))
        except Error as failure:
            done = self._failed(task.id, str(failure))
        except Exception as failure:
            if len(self._listed) == 1:
                raise
            logging.getLogger("citeboard").exception("%s met a fault in Citeboard.", task.id)
            done = self._failed(task.id, f"It met a fault in Citeboard ({failure!r}). Please report that.")
        if earlier := self._done.get(task.id):  # its second turn
            done.usage = Usage(**{name: value + getattr(earlier.usage, name) for name, value in done.usage})
            done.synced = earlier.synced
        self._done[task.id] = done
        self._observer.progress("Tasks", len(self._done), len(self._listed))
        return done

    def _work(self, board: Board, task: LabTask, last: Record | None, budget: float | None) -> TaskRun:
        assignment = self._assignment(board, task)
        assignment.synced = self._synced.get(task.id, assignment.synced)
        if self._is_stopping:
            raise Error("It was interrupted.")
        if self._crew.writer == LOCAL:
            return assignment.by_code(self._options)
        if self._convoy and task.id in self._carried:
            answer, seconds = self._convoy.result(board, *self._carried[task.id])
            return assignment.deliver(cast(Answer, answer), seconds)
        awaited = last.run if last and last.outcome == "waiting" else None
        return assignment.by_model(self._options if budget is None else self._options | {"budget": budget}, awaited)

    def _assignment(self, board: Board, task: LabTask) -> Assignment:
        return Assignment(board, task, Layout(self._results, task.id), shared=self._shared is not None)

    def _board_of(self, task: LabTask) -> Place:
        own = self._convoy.place(task.id) if self._convoy else Layout(self._results, task.id).own_board
        return self._shared or own

    def _open(self, task: LabTask) -> Board:
        with _opening:
            if self._convoy:
                return self._convoy.open("" if self._shared else task.id, self._inner)
            return Board(self._board_of(task), temporal="off", _observer=self._inner)

    def _count_all(self, tasks: Sequence[LabTask]) -> None:
        """Afresh, since a call that was in flight has been counted at its worst."""
        self._purse = Purse(self._settings.budget if is_hosted(self._crew.writer) else None)
        for task in tasks:
            self._count_spending(task)
            if self._convoy and has_board(earlier := Layout(self._results, task.id).own_board):
                with suppress(Error), closing(Store(earlier)) as store, store.read() as db:
                    self._purse.note(earlier, spent(db, None).cost)

    def _count_spending(self, task: LabTask, board: Board | None = None) -> None:
        if board is not None:
            with board._store.read() as db:
                account = task.instructions if self._shared else task.id
                self._purse.note(account, spent(db, task if self._shared else None).cost)
        elif has_board(self._board_of(task)):
            with suppress(Error), self._open(task) as opened:  # the task will fail on it too, and say why
                self._count_spending(task, opened)

    def _stop(self) -> None:
        """Until its thread ends, since a task that is still reading has no run to pause yet."""
        self._is_stopping = True
        while working := list(self._working.values()):
            for task, board in working:
                with suppress(Error):
                    with board._store.read() as db:
                        running = [run.name for run in runs_of(db, task) if run.state == "running"]
                    for name in running:
                        board.pause(name)
            time.sleep(_POLL_SECONDS)

    def _failed(self, id: str, reason: str) -> TaskRun:
        return TaskRun.failed(id, reason, self._crew.writer, self._settings.runtime, timestamp(time.time()))
