"""Scores a folder of results with one judge or two, on a board of its own."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Unpack

from citeboard import settings
from citeboard.board import Board
from citeboard.board.wiring import Location, RunOptions, board_place
from citeboard.evaluation import judging
from citeboard.evaluation.assignment import spent
from citeboard.evaluation.crews import check_crew, take_jobs
from citeboard.evaluation.files import alone_in, resolved, write_object
from citeboard.evaluation.judging import Sitting, Verdict
from citeboard.evaluation.layout import OUTPUT, SCORES
from citeboard.evaluation.leads import Leads
from citeboard.evaluation.marking import Attempt, attempts_in, by_type, tally, task_score
from citeboard.evaluation.results import BatchEstimate, CriterionResult, Scores, TaskEstimate, TaskScore
from citeboard.evaluation.rubrics import Criterion, Rubric, load_rubric
from citeboard.evaluation.tasks import folder_in
from citeboard.outputs import wording
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.runs import NANO
from citeboard.store import documents
from citeboard.store.database import has_board
from citeboard.store.location import Place
from citeboard.workers.crew import choose_crew, is_hosted
from citeboard.workers.requests import LOCAL

_BOARD = "scoring-board"


class _Paper(NamedTuple):
    attempt: Attempt
    rubric: Rubric
    sittings: list[Sitting]
    verdicts: dict[str, dict[int, Verdict]]  # by judge, then by the criterion's place


class Scorer:
    """The first judge is the model of `options`. `tasks` is where the tasks are, if not where they were run from."""

    def __init__(
        self,
        results: Location,
        *,
        judge: str | None = None,
        tasks: Location | None = None,
        board: Location | None = None,
        observer: Observer | None = None,
        **options: Unpack[RunOptions],
    ) -> None:
        self._results, self._options, self._observer = resolved(results), options, observer or Observer()
        self._attempts, self._tasks = attempts_in(self._results), None if tasks is None else resolved(tasks)
        self._board = self._results / _BOARD if board is None else board_place(board)
        if any(attempt.board == self._board for attempt in self._attempts):
            raise Error(f"{self._board} is a task's board, where no rubric may be. Leave --board out, or name another.")
        self._settings = chosen = settings.load(board=str(self._board), **options)
        self._judges = [choose_crew(chosen.writer or chosen.model).writer]
        self._judges += [choose_crew(judge).writer] if judge else []
        if LOCAL in self._judges:
            raise Error("Code cannot judge a rubric. Name a model or an agent with --model, or give --bench-root.")
        if len(set(self._judges)) < len(self._judges):
            raise Error(f"Both judges are {self._judges[0]}. Name another with --judge; an agent as agent:NAME.")
        self._problems: list[str] = []

    def score(self) -> Scores:
        for name in self._judges:
            check_crew(choose_crew(name), self._settings)
        budget = self._settings.budget
        with alone_in(self._results), Board(self._board, temporal="off", _observer=self._observer) as board:
            papers, waiting = list(self._papers(board)), set[Path]()
            for paper, sitting, name in self._work(papers):
                # Each has all that is left, since a task that is half graded is of no use.
                left = None if budget is None else max(budget - _cost(board), 0)
                run, verdicts = judging.judge(board, sitting, self._options_of(name, left))
                paper.verdicts[name] |= verdicts
                if run.outcome == "waiting":
                    waiting.add(paper.attempt.folder)
                if run.outcome in ("paused", "running"):
                    self._problems.append(f"{paper.attempt.task}: {run.reason or wording.outcome_line(run)}")
            cost = _cost(board)
        scores = [self._written(paper) for paper in papers if paper.attempt.folder not in waiting]
        is_whole = not self._problems and not any(judge.n_grading_errors for one in scores for judge in one.judges)
        return Scores(
            outcome="waiting" if waiting else "completed" if is_whole else "incomplete",
            tasks=scores,
            total=tally(scores),
            by_type=by_type(scores),
            judging_cost_usd=cost,
            problems=list(dict.fromkeys(self._problems)),
            next_steps=[take_jobs(self._board)] if waiting else [],
        )

    def estimate(self) -> BatchEstimate:
        with Board(self._board, temporal="off", _observer=self._observer) as board:
            each = [
                TaskEstimate(
                    **dict(judging.forecast(board, sitting, self._options_of(name, self._settings.budget))),
                    task=paper.attempt.task,
                )
                for paper, sitting, name in self._work(list(self._papers(board)))
            ]
        return BatchEstimate.of(each, self._settings.budget, self._problems)

    def _work(self, papers: list[_Paper]) -> list[tuple[_Paper, Sitting, str]]:
        return [(paper, sitting, name) for paper in papers for sitting in paper.sittings for name in self._judges]

    def _options_of(self, judge: str, budget: float | None) -> RunOptions:
        roles: RunOptions = {"model": judge, "reader": None, "writer": None, "reviewer": None}
        return self._options | roles | {"budget": budget if is_hosted(judge) else None}

    def _papers(self, board: Board) -> Iterator[_Paper]:
        for attempt in self._attempts:
            try:
                folder = folder_in(self._tasks, attempt.task) if self._tasks else attempt.task_dir
                if folder is None or not folder.is_dir():
                    raise Error("Its task is not where it was. Say where the tasks are with --tasks.")
                rubric = load_rubric(folder)
                sittings, unseen = judging.sittings(board, rubric, attempt.folder / OUTPUT)
            except Error as failure:
                if len(self._attempts) == 1:
                    raise
                self._problems.append(f"{attempt.task}: {failure}")
            else:
                yield _Paper(attempt, rubric, sittings, {name: dict(unseen) for name in self._judges})

    def _written(self, paper: _Paper) -> TaskScore:
        attempt, rubric = paper.attempt, paper.rubric
        in_order = {name: [own[place] for place in sorted(own)] for name, own in paper.verdicts.items()}
        score = task_score(attempt, rubric, in_order)
        misses = [
            pair for pair in zip(rubric.criteria, score.criteria_results, strict=True) if pair[1].verdict == "fail"
        ]
        if misses and attempt.board:
            try:
                self._find_leads(attempt, attempt.board, rubric, misses)
            except Error as failure:  # such as a server's password, which results never hold
                self._observer.notice(f"The board of {attempt.task} was not searched for what was missed. {failure}")
        write_object(attempt.folder / SCORES, score.model_dump(mode="json"))
        return score

    def _find_leads(
        self, attempt: Attempt, place: Place, rubric: Rubric, misses: list[tuple[Criterion, CriterionResult]]
    ) -> None:
        if has_board(place):
            with (
                Board(place, temporal="off", _observer=self._observer, _create=False) as board,
                board._store.read() as db,
            ):
                own = [one.id for one in documents.filed(db, removed=True) if attempt.was_given(one.path)]
                leads = Leads(db, set(own), rubric.criteria)
            for criterion, result in misses:
                result.on_board, result.entries = leads.of(criterion)


def _cost(board: Board) -> float:
    with board._store.read() as db:
        return spent(db, None).cost / NANO
