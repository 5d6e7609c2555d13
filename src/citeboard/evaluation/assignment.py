"""One task, from its documents to its files."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, func, select, true

from citeboard.board import Board
from citeboard.board.saving import file_of, write_file
from citeboard.board.tasks import Tasks, checked_question
from citeboard.board.wiring import RunOptions
from citeboard.evaluation.digest import Digest, pair_of
from citeboard.evaluation.layout import Layout
from citeboard.evaluation.results import TaskEstimate, TaskRun
from citeboard.evaluation.tasks import LabTask
from citeboard.outputs.deliverables import ENDINGS
from citeboard.records.errors import Error
from citeboard.records.results import Answer, Run, Usage
from citeboard.records.runs import Task
from citeboard.store import documents, runs, schema
from citeboard.store.jobs import Receipt

_reading = threading.Lock()  # a sync uses every core, and two on one board would read the same files twice
_Maker = Callable[[str, str], tuple[bytes, list[str]]]  # given the name to write, and the one asked for


class Assignment:
    """A task on an open board, to which its documents are added. On a `shared` one it keeps to those."""

    def __init__(self, board: Board, task: LabTask, layout: Layout, *, shared: bool) -> None:
        self._board, self._store, self._task, self._layout, self._shared = board, board._store, task, layout, shared
        self._began, paths = time.monotonic(), set(task.sources.paths)
        with _reading:
            added = board.add(task.sources.paths)
        self.synced = [report for report in added.documents if report.state != "unchanged"]
        with self._store.read() as db:
            everything = documents.filed(db)
        self._filed = [one for one in everything if one.path in paths or not paths.isdisjoint(one.path.parents)]
        if not any(one.version for one in self._filed):
            raise Error(f"None of the task's documents could be read. {next((one.reason for one in self._filed), '')}")
        own = [str(path) for path in task.sources.paths if path.is_dir()]
        own += [one.name for one in self._filed if one.path in paths]
        self._scope = own if shared or len(everything) > len(self._filed) else []

    def estimate(self, options: RunOptions) -> TaskEstimate:
        task = self._task
        one = self._board.estimate(
            "ask", task.instructions, documents=self._scope, deliverables=task.deliverables, **options
        )
        return TaskEstimate(**dict(one), task=task.id, deliverables=list(task.deliverables))

    def tasks(self, *, by_code: bool) -> list[Task]:
        """What `by_code` or `by_model` would have the board do."""
        tasks, task = Tasks(self._board._wiring), self._task
        if not by_code:
            return [tasks.ask(task.instructions, documents=self._scope, deliverables=task.deliverables)]
        pair = pair_of(self._filed)
        return [*([tasks.compare(*pair)] if pair else []), tasks.check(documents=self._scope)]

    def by_code(self, options: RunOptions) -> TaskRun:
        digest = Digest(self._board, self._task, self._filed, self._scope, options)
        return self._delivered(digest.results, lambda name, _: digest.file(name))

    def by_model(self, options: RunOptions, awaited: str | None) -> TaskRun:
        """`awaited` is a run that was left to an agent. If that has ended it is taken as it is, complete or not."""
        task, answer = self._task, self._ended(awaited) if awaited else None
        answer = answer or self._board.ask(
            task.instructions, documents=self._scope, deliverables=task.deliverables, **options
        )
        return self.deliver(answer)

    def deliver(self, answer: Answer, seconds: float = 0) -> TaskRun:
        """`seconds` were spent on it elsewhere."""
        self._began -= seconds
        if answer.outcome not in ("completed", "incomplete") or (answer.outcome == "incomplete" and not answer.claims):
            done = self._reported(answer)
            if (last := self._layout.last()) and last.files:
                done.files = last.files
                done.notes.append("The files are those of an earlier run.")
            return done

        def make(name: str, wanted: str) -> tuple[bytes, list[str]]:
            claims = [one.model_copy(update={"file": name}) if one.file == wanted else one for one in answer.claims]
            return file_of(self._board._wiring, answer.model_copy(update={"claims": claims}), name)

        return self._delivered([answer], make)

    def _ended(self, run: str) -> Answer | None:
        try:
            answer = self._board.show(run)
        except Error:  # the board has been deleted since
            return None
        is_ours = answer.task == checked_question(self._task.instructions)
        if isinstance(answer, Answer) and is_ours and answer.outcome == "incomplete" and not answer.stale:
            return answer.model_copy(update={"usage": Usage(reused=answer.usage.calls + answer.usage.reused)})
        return None

    def _delivered(self, results: Sequence[Run], make: _Maker) -> TaskRun:
        self._layout.clear()
        done = self._reported(results[-1])
        for wanted in self._task.deliverables:
            name = wanted if Path(wanted).suffix.lower() in ENDINGS else f"{wanted}.docx"
            if name != wanted:
                done.missing.append(wanted)
                done.notes.append(f"{wanted}: no such file can be written, so it is in {name}. Convert that.")
            try:
                saved = write_file(self._board._wiring, self._layout.output / name, *make(name, wanted))
            except Error as failure:
                done.missing.append(wanted)
                done.notes.append(f"{wanted}: {failure}")
            else:
                done.files.append(saved.file)
                done.notes += [f"{name}: {note}" for note in saved.notes]
        with self._store.read() as db:
            self._layout.write_iterations(db, [result.run for result in results], self._filed)
        return done

    def _reported(self, result: Run) -> TaskRun:
        with self._store.read() as db:
            receipt = spent(db, self._task if self._shared else None)
        self._layout.write_metrics(result, receipt, time.monotonic() - self._began, self._filed)
        fields = {name: getattr(result, name) for name in Run.model_fields}
        kept_off = self._task.sources.kept_off
        notes = [f"Kept off the board, as they may hold the answers: {', '.join(kept_off[:10])}."] if kept_off else []
        own = {"task": self._task.id, "synced": self.synced, "board": str(self._store.location), "notes": notes}
        return TaskRun.model_validate(fields | own)


def runs_of(db: Connection, task: LabTask) -> list[runs.StoredRun]:
    question = checked_question(task.instructions)
    return [run for run in runs.listed(db) if run.admission.task.question == question]


def spent(db: Connection, task: LabTask | None) -> Receipt:
    """By all the runs of a task's instructions, or by all on the board. A call in flight counts at its worst."""
    calls = schema.calls
    own: ColumnElement[bool] = calls.c.run.in_([run.id for run in runs_of(db, task)]) if task else true()
    sums = (func.coalesce(func.sum(calls.c[field]), 0) for field in Receipt._fields)
    return Receipt(*map(int, db.execute(select(*sums).where(own)).one()))
