"""Does trials on their boards, and keeps what came of each. It is never given what they are scored by."""

import threading
from collections.abc import Sequence, Set
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from citeboard.board import Board
from citeboard.board.tasks import Tasks
from citeboard.board.wiring import RunOptions
from citeboard.evaluation.assignment import Assignment, runs_of, spent
from citeboard.evaluation.files import read_object, write_object, writing
from citeboard.evaluation.layout import OUTPUT, Layout
from citeboard.evaluation.studies.boards import Boards
from citeboard.evaluation.studies.cases import Prompt
from citeboard.evaluation.studies.plan import Slot
from citeboard.evaluation.studies.scorers import Evidence, Reply
from citeboard.evaluation.tasks import LabTask
from citeboard.evaluation.waybill import Member
from citeboard.outputs import wording
from citeboard.records.errors import Error
from citeboard.records.results import Answer, Estimate, Run
from citeboard.records.runs import NANO
from citeboard.store import conduct, jobs, runs
from citeboard.store.watch import watching
from citeboard.workers.requests import LOCAL

if TYPE_CHECKING:
    from citeboard.evaluation.convoy import Convoy

_OWN_FAULTS = ("rounds", "stalled", "deadline", "unreadable", "cut_off")  # any other end is not the worker's doing
_HEADINGS = ("title", "heading", "subheading")
_RECORD = "trial.json"


class Attempt(Struct):
    """Only one that is `done` is kept. Any other is taken up by the next command."""

    state: Literal["done", "waiting", "budget", "fault"]
    reason: str | None = None  # for one that is done, why it has no answer
    reply: Reply = Reply()
    run: str | None = None
    calls: int = 0
    cost_usd: float = 0.0


class Bench:
    """Boards stay open until `close`, since the next case is likely to have the same documents."""

    def __init__(self, source: Boards) -> None:
        self._source, self._folder, self._observer = source, source.folder, source.observer
        self._boards: dict[str, Board] = {}
        self._opening = threading.Lock()

    def close(self) -> None:
        while self._boards:
            self._boards.popitem()[1].close()

    def place(self, slot: Slot) -> Path:
        return self._folder / "trials" / slot.key

    def kept(self, slot: Slot) -> Attempt | None:
        if not (file := self.place(slot) / _RECORD).is_file():
            return None
        try:
            return msgspec.convert(read_object(file), Attempt)
        except (Error, msgspec.ValidationError):  # its board still has the run
            return None

    def estimate(self, slot: Slot) -> Estimate:
        prompt = slot.case.prompt
        return self._board(slot).estimate(
            "ask", prompt.question, deliverables=prompt.deliverables, **slot.setup.options
        )

    def spent(self, slot: Slot) -> int:
        """On the trial's board, in all."""
        if (board := self._boards.get(slot.board)) is None:
            return 0
        with board._store.read() as db:
            return spent(db, None).cost

    def pause(self) -> None:
        for board in list(self._boards.values()):
            with board._store.read() as db:
                running = [run.name for run in runs.unfinished(db) if run.state == "running"]
            for name in running:
                with suppress(Error):
                    board.pause(name)

    def admit(self, slot: Slot, convoy: "Convoy") -> list[Member]:
        board, task = self._board(slot), self._task(slot.case.prompt, slot.key)
        if _ended_badly(board, task):
            return []
        if task.deliverables:
            wanted = self._assignment(board, task, slot).tasks(by_code=slot.setup.crew.writer == LOCAL)
        else:
            wanted = [Tasks(board._wiring).ask(task.instructions)]
        return convoy.admit(board, wanted, slot.setup.options)

    def attempt(self, slot: Slot, limits: RunOptions, carried: Sequence[Member] = ()) -> Attempt:
        """What a convoy has `carried` is taken as it is."""
        try:
            board, task = self._board(slot), self._task(slot.case.prompt, slot.key)
            convoy = self._source.convoy
            fetched = convoy.result(board, carried[-1])[0] if convoy and carried else None
            found = self._work(board, task, slot, slot.setup.options | limits, fetched)
        except Error as failure:
            return Attempt("fault", str(failure))
        with board._store.read() as db:
            found.calls = sum(jobs.tally(db, run)[0] for run in runs_of(db, task))
            found.cost_usd = spent(db, task).cost / NANO
        if found.state == "done":
            write_object(self.place(slot) / _RECORD, msgspec.to_builtins(found))
        return found

    def _work(self, board: Board, task: LabTask, slot: Slot, options: RunOptions, fetched: Run | None) -> Attempt:
        ended = fetched or _ended_badly(board, task)
        if task.deliverables:
            assignment = self._assignment(board, task, slot)
            if slot.setup.crew.writer == LOCAL:
                done = assignment.by_code(options)
            else:
                done = assignment.deliver(ended) if isinstance(ended, Answer) else assignment.by_model(options, None)
            return _attempt(done, has_answer=bool(done.files))
        answer = ended if isinstance(ended, Answer) else board.ask(task.instructions, **options)
        found = _attempt(answer, has_answer=answer.outcome == "completed" or answer.state not in (None, "unread"))
        if found.state == "done" and not found.reason:
            lines = [claim.text for claim in answer.claims if claim.style not in _HEADINGS]
            cited = tuple(Evidence(one.quote, one.document) for one in answer.citations)
            found.reply = Reply(answer.state, next(iter(lines), ""), cited)
            self._write_for_judge(slot, answer)
        return found

    def _write_for_judge(self, slot: Slot, answer: Answer) -> None:
        """Without the lines on how much was read, by which a judge could tell the arms apart."""
        lines = [wording.statement(claim) for claim in answer.claims]
        lines = lines if answer.state == "found" else [f"The answer is {answer.state}.".replace("_", " "), *lines]
        with writing(output := self.place(slot) / OUTPUT):
            output.mkdir(parents=True, exist_ok=True)
            (output / "answer.txt").write_bytes("\n\n".join(lines).encode(errors="replace"))

    def _assignment(self, board: Board, task: LabTask, slot: Slot) -> Assignment:
        return Assignment(board, task, Layout(self.place(slot).parent, slot.key), shared=True)

    def _task(self, prompt: Prompt, id: str) -> LabTask:
        sources = prompt.corpus.copied_to(self._folder / "documents")
        return LabTask(id, self._folder, id, prompt.question, "", prompt.deliverables, sources)

    def _board(self, slot: Slot) -> Board:
        with self._opening:
            if slot.board not in self._boards:
                paths = slot.case.prompt.corpus.copied_to(self._folder / "documents").paths
                with ExitStack() as unless_ready:
                    board = unless_ready.enter_context(self._source.open(slot.board, slot.setup.arm.retrieval))
                    board._wiring.views.models = slot.setup.models
                    _trust(board, slot.setup.crew.workers - {LOCAL})
                    if paths:
                        self._read(board, paths)
                    unless_ready.pop_all()
                self._boards[slot.board] = board
            return self._boards[slot.board]

    def _read(self, board: Board, paths: tuple[Path, ...]) -> None:
        reports = board.add(paths).documents
        unread = [one for one in reports if one.state in ("failed", "skipped")]
        for one in unread:
            self._observer.notice(f"{one.name} was not read. {one.reason}")
        if len(unread) == len(reports):
            raise Error("None of the case's documents could be read.")


def _ended_badly(board: Board, task: LabTask) -> Run | None:
    """To ask again would give a second chance to a run that an agent, or a killed command, had ended so."""
    with board._store.read() as db:
        last = max(runs_of(db, task), key=lambda run: run.id, default=None)
    return board.show(last.name) if last and last.ended and last.reason in _OWN_FAULTS else None


def _trust(board: Board, workers: Set[str]) -> None:
    """Or a worker that invents would be frozen, and its later cases left out or done by another."""
    with board._store.write() as tx:
        with watching(board._store, tx.db) as watch:
            untrusted = workers - watch.trusted
        for worker in sorted(untrusted):
            conduct.release(tx, worker, "A study tries it on every case.", was_frozen=False, trusted=True)


def _attempt(run: Run, *, has_answer: bool) -> Attempt:
    if run.outcome == "waiting" or run.reason == "budget":
        return Attempt("waiting" if run.outcome == "waiting" else "budget", run=run.run)
    if run.outcome == "completed" or (run.outcome in ("incomplete", "failed") and run.reason in _OWN_FAULTS):
        return Attempt("done", None if has_answer else f"It gave no answer ({run.reason or 'no file'}).", run=run.run)
    reason = run.reason if run.outcome == "paused" else wording.outcome_line(run)
    return Attempt("fault", reason, run=run.run)
