"""Takes a study as far as it can go, within one budget. The same command goes on from there."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from citeboard import settings
from citeboard.board import Board
from citeboard.board.wiring import Location, RunOptions
from citeboard.evaluation.crews import check_crew, take_jobs
from citeboard.evaluation.files import alone_in, resolved, writing
from citeboard.evaluation.notices import Notices
from citeboard.evaluation.purse import Purse
from citeboard.evaluation.studies import analysis, archive, baselines, forecasting, grading, reporting
from citeboard.evaluation.studies.boards import Boards
from citeboard.evaluation.studies.plan import Plan, Slot
from citeboard.evaluation.studies.results import Forecast, Progress, Study, Trial
from citeboard.evaluation.studies.trials import Attempt, Bench
from citeboard.evaluation.waybill import Member, check_none_sent
from citeboard.outputs.wording import counted
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.runs import NANO
from citeboard.store.journal import timestamp
from citeboard.workers.crew import choose_crew, is_agent, is_hosted

if TYPE_CHECKING:
    from citeboard.evaluation.convoy import Admitted, Convoy

_MOST_FAULTS = 3  # cases in a row, after which a hosted worker is left alone until the next command
_GIVEN_UP = f"It was not tried, after faults on {_MOST_FAULTS} cases in a row."


class Runner:
    def __init__(
        self,
        file: Location,
        *,
        board: Location | None = None,
        budget: float | None = None,
        concurrency: int | None = None,
        parallel: int = 4,
        temporal: str | None = None,
        observer: Observer | None = None,
    ) -> None:
        if parallel < 1:
            raise Error(f"{parallel} trials cannot be done at once. Give a number from 1 up.")
        self._observer, self._at_once, path = observer or Observer(), parallel, resolved(file)
        board = None if board is None else os.fspath(board)
        chosen = settings.load(board=board, model="local", budget=budget, concurrency=concurrency, temporal=temporal)
        self._settings, self._folder = chosen, archive.studies_folder(chosen) / (path.stem.strip(". ") or "study")
        self._convoy = convoy = self._connect()
        retrieval = (lambda: convoy.setup().retrieval) if convoy else None
        self._plan = Plan(path, self._folder.parent, chosen, self._observer, retrieval)
        self._prices = convoy.setup().prices if convoy else chosen.prices
        self._boards = Boards(self._folder, Notices(self._observer), convoy)
        self._slots, self._bench = list(self._plan.slots()), Bench(self._boards)
        self._purse = Purse(chosen.budget)
        self._attempts: dict[str, Attempt] = {}  # by the slot's key
        self._ungraded: dict[str, Attempt] = {}  # and why
        self._done = {setup.arm.name: set[str]() for setup in self._plan.setups}
        self._faults = Counter[str]()  # in a row, by arm
        self._version = 0

    def close(self) -> None:
        if self._convoy:
            self._convoy.close()

    def forecast(self) -> Forecast:
        with self._alone():
            return self._forecast()

    def run(self, accept: Callable[[Forecast], None], *, pin: bool = False) -> Study:
        """A file is no consent. `accept` is shown the forecast before any hosted model is called, and may raise."""
        plan = self._plan
        if pin and plan.baseline_file is None:
            raise Error('The study has no gate to pin a baseline for. Add [gate] with baseline = "baseline.json".')
        with self._alone():
            if recipients := self._recipients():
                accept(self._forecast())
                for worker in recipients:
                    check_crew(choose_crew(worker), self._settings, self._convoy)
            self._version = archive.version_of(self._folder, plan.digest, self._fixed())
            self._tell()
            if self._convoy:
                self._carry_trials(self._convoy)
            self._try_all()
            self._grade_all()
            study = self._concluded(pin)
            archive.note(self._folder, study)
            return study

    def _connect(self) -> "Convoy | None":
        if self._settings.temporal == "off":
            check_none_sent(self._folder)
            return None
        from citeboard.evaluation.convoy import Convoy

        return Convoy(self._folder, self._settings, self._observer)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with alone_in(self._folder), closing(self._bench):
            with writing(ignore := self._folder / ".gitignore"):
                ignore.write_text("*\n")  # it holds copies of the documents
            for slot in self._slots:
                if kept := self._bench.kept(slot):
                    self._note(slot, kept)
            self._recount()
            yield

    def _recount(self) -> int | None:
        """Afresh, since a call that was in flight has been counted at its worst. Gives what is left."""
        self._purse = Purse(self._settings.budget)
        for place, cost in self._boards.spending():
            self._purse.note(place, cost)
        return self._purse.left

    def _untried(self) -> list[Slot]:
        return [slot for slot in self._slots if slot.key not in self._attempts]

    def _to_grade(self) -> list[Slot]:
        """With those that have yet to give an answer."""
        answering = (slot for slot in self._slots if not self._attempts.get(slot.key, Attempt("done")).reason)
        return [slot for slot in answering if slot.case.key.rubric and self._grades(slot) is None]

    def _grades(self, slot: Slot) -> grading.Grades | None:
        rubric, judge = slot.case.key.rubric, self._plan.judge
        return grading.kept_grades(self._bench.place(slot), rubric, judge) if rubric and judge else None

    def _recipients(self) -> list[str]:
        workers = {worker for slot in self._untried() for worker in slot.setup.crew.workers}
        judges = [self._plan.judge] if self._plan.judge and self._to_grade() else []
        return sorted(filter(is_hosted, workers.union(judges)))

    def _forecast(self) -> Forecast:
        plan, untried, recipients = self._plan, self._untried(), self._recipients()
        lines = [
            forecasting.arm_line(self._bench, setup, [slot for slot in untried if slot.setup is setup])
            for setup in plan.setups
        ]
        if plan.judge:
            lines.append(forecasting.judge_line(plan.judge, self._to_grade(), self._prices))
        origins = {str(path) for case in plan.cases for path in case.prompt.corpus.origins}
        return Forecast(
            study=self._folder.name,
            cases=len(plan.cases),
            repetitions=plan.design.repetitions,
            lines=lines,
            cost_usd=forecasting.total(line.cost_usd for line in lines),
            spent_usd=self._purse.spent / NANO,
            budget_usd=self._settings.budget,
            recipients=recipients,
            documents=sorted(origins) if recipients else [],
        )

    def _fixed(self) -> dict[str, object]:
        plan = self._plan
        return {
            "release": plan.release,
            "file": msgspec.to_builtins(plan.design),
            "arms": [setup.arm.model_dump(mode="json") for setup in plan.setups],
            "cases": {case.id: case.digest for case in plan.cases},
        }

    def _carry_trials(self, convoy: "Convoy") -> None:
        """An agent's trials, and any that cannot be admitted or have nothing to run, are left for the ordinary way."""
        if not (slots := [slot for slot in self._untried() if not is_agent(slot.setup.crew.writer)]):
            return
        arms = {slot.key: slot.setup.arm.name for slot in slots}

        def admit() -> "Admitted":
            admitted: dict[str, list[Member]] = {key: [] for key in arms}
            for slot in self._board_by_board(slots, "Admitting"):
                with suppress(Error):
                    admitted[slot.key] = self._bench.admit(slot, convoy)
            return admitted

        def on_done(keys: list[str]) -> None:
            for key in arms.keys() & keys:
                self._done[arms[key]].add(key)
            self._tell()

        asked = [slot.key for slot in self._slots]
        carried = convoy.carry(asked, admit, self._recount, on_done, at_once=self._at_once, is_in_order=True)
        for slot in self._board_by_board([slot for slot in slots if slot.key in carried], "Fetching"):
            self._note(slot, self._bench.attempt(slot, self._limits(None), carried[slot.key]))
        convoy.received()
        self._recount()

    def _carry_grading(self, convoy: "Convoy", board: Board, slots: Sequence[Slot], judge: str) -> None:
        """The verdicts are then on the judge's board, where `grade` finds them."""

        def admit() -> "Admitted":
            admitted = {}
            for slot in slots:
                assert slot.case.key.rubric
                with suppress(Error):
                    tasks = grading.tasks(board, self._bench.place(slot), slot.case.key.rubric)
                    admitted[slot.key] = convoy.admit(board, tasks, grading.options(judge))
            return admitted

        def on_done(keys: list[str]) -> None:
            self._observer.progress("Grading", len(keys), len(slots))

        asked = judge, [(slot.key, slot.case.digest) for slot in slots]
        convoy.carry(asked, admit, self._recount, on_done, at_once=self._at_once, is_in_order=True)
        convoy.received()
        self._recount()

    def _board_by_board(self, slots: Sequence[Slot], activity: str) -> Iterator[Slot]:
        """With one open at a time, since each holds connections to the server."""
        ordered = enumerate(sorted(slots, key=lambda slot: slot.board), 1)
        for _, sharing in groupby(ordered, lambda pair: pair[1].board):
            for done, slot in sharing:
                yield slot
                self._observer.progress(activity, done, len(slots))
            self._bench.close()

    def _try_all(self) -> None:
        is_spent = False
        by_documents = sorted(self._untried(), key=lambda slot: slot.case.prompt.corpus.key)
        for _, sharing in groupby(by_documents, lambda slot: slot.case.prompt.corpus.key):
            for _, of_case in groupby(sharing, lambda slot: slot.case.id):
                paid = []
                for slot in of_case:
                    if not is_hosted(slot.setup.crew.writer):
                        self._try(slot, None)
                    elif is_spent:
                        self._attempts[slot.key] = Attempt("budget")
                    else:
                        paid.append(slot)
                # The trials of one case share all that is left, so the budget cuts short only the last of them.
                tried = self._purse.work_through(
                    paid, self._try, _is_short, at_once=self._at_once, stop=self._bench.pause
                )
                is_spent |= any(map(_is_short, tried))
                self._tell()
            self._bench.close()

    def _try(self, slot: Slot, budget: float | None) -> Attempt:
        arm = slot.setup.arm.name
        if self._faults[arm] >= _MOST_FAULTS * self._plan.design.repetitions and is_hosted(slot.setup.crew.writer):
            attempt = Attempt("fault", _GIVEN_UP)
        else:
            try:
                attempt = self._bench.attempt(slot, self._limits(budget))
            finally:
                self._purse.note(self._boards.place(slot.board), self._bench.spent(slot))
            self._faults[arm] = self._faults[arm] + 1 if attempt.state == "fault" else 0
        self._note(slot, attempt)
        return attempt

    def _note(self, slot: Slot, attempt: Attempt) -> None:
        self._attempts[slot.key] = attempt
        done = self._done[slot.setup.arm.name]
        (done.add if attempt.state == "done" else done.discard)(slot.key)

    def _grade_all(self) -> None:
        slots = [slot for slot in self._to_grade() if self._attempts[slot.key].state == "done"]
        if not (slots and (judge := self._plan.judge)):
            return
        faults = 0
        with self._boards.open(grading.BOARD) as board:
            if self._convoy and is_hosted(judge):
                self._carry_grading(self._convoy, board, slots, judge)
            for at, slot in enumerate(slots, 1):
                assert slot.case.key.rubric
                total = self._settings.budget
                left = max(total - self._purse.spent / NANO, 0) if total is not None and is_hosted(judge) else None
                graded = Attempt("fault", _GIVEN_UP)
                if faults < _MOST_FAULTS:
                    graded = grading.grade(
                        board, self._bench.place(slot), slot.case.key.rubric, judge, self._limits(left)
                    )
                    self._purse.note(self._boards.place(grading.BOARD), grading.cost(board))
                    faults = faults + 1 if graded.state == "fault" and is_hosted(judge) else 0
                if graded.state != "done":
                    self._ungraded[slot.key] = graded
                self._observer.progress("Grading", at, len(slots))

    def _limits(self, budget: float | None) -> RunOptions:
        return RunOptions(budget=budget, concurrency=self._settings.concurrency)

    def _standing(self) -> Study:
        plan, total = self._plan, len(self._plan.cases) * self._plan.design.repetitions
        return Study(
            study=self._folder.name,
            title=plan.title,
            version=self._version,
            outcome="running",
            updated=timestamp(time.time()),
            progress=[Progress(arm=arm, done=len(done), total=total) for arm, done in self._done.items()],
            cost_usd=self._purse.spent / NANO,
        )

    def _tell(self) -> None:
        archive.note(self._folder, self._standing())
        self._observer.progress("Trials", len(set(self._attempts).union(*self._done.values())), len(self._slots))

    def _concluded(self, pin: bool) -> Study:
        study = self._standing()
        waiting = [slot.board for slot in self._slots if self._attempts[slot.key].state == "waiting"]
        waiting += [grading.BOARD for graded in self._ungraded.values() if graded.state == "waiting"]
        if waiting:
            study.outcome = "waiting"
            study.gate = "unproven" if self._plan.design.gate and not pin else None  # or CI would take it for a pass
            study.next_steps = [take_jobs(self._boards.place(board)) for board in dict.fromkeys(waiting)]
            return study
        trials = list(map(self._marked, self._slots))
        report = reporting.draw_up(self._plan, self._version, trials, self._prices, with_gate=not pin)
        study.report, files = archive.freeze(self._folder, report)
        study.gate = report.gate.state if report.gate else None
        missing = Counter(trial.reason for trial in trials if trial.mark == "missing")
        study.problems = [f"{counted(count, 'trial')} missing: {reason}" for reason, count in missing.most_common()]
        study.outcome, study.files = "incomplete" if missing else "completed", list(map(str, files))
        if pin:
            self._pin(trials, study)
        return study

    def _marked(self, slot: Slot) -> Trial:
        attempt = self._attempts[slot.key]
        if ungraded := self._ungraded.get(slot.key):
            attempt = replace(attempt, state=ungraded.state, reason=ungraded.reason)
        return reporting.marked(slot, attempt, self._grades(slot))

    def _pin(self, trials: Sequence[Trial], study: Study) -> None:
        plan, arm = self._plan, self._plan.gated.arm
        scores = analysis.scores_of(arm.name, trials)
        if plan.baseline_file is None or None in scores.values():
            study.problems.insert(0, f"Nothing was pinned, since “{arm.name}” has missing trials.")
        else:
            baselines.pin(plan.baseline_file, arm, plan.design.repetitions, plan.cases, scores)
            self._observer.notice(f"Pinned “{arm.name}” in {plan.baseline_file}.")


def _is_short(attempt: Attempt) -> bool:
    return attempt.state == "budget"
