"""The rubric scorer. Its board is no arm's, and the judge is not told whose work it reads."""

from collections.abc import Sequence
from pathlib import Path

from citeboard.board import Board
from citeboard.board.wiring import RunOptions
from citeboard.evaluation import judging
from citeboard.evaluation.assignment import spent
from citeboard.evaluation.files import read_object, write_object
from citeboard.evaluation.layout import OUTPUT
from citeboard.evaluation.rubrics import Rubric
from citeboard.evaluation.studies.trials import Attempt
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.runs import NANO, Task
from citeboard.runtimes.catalogue import DEFAULT

BOARD = "boards/judge"
Grades = Sequence[str]  # "pass" or "fail" for each criterion


def kept_grades(place: Path, rubric: Rubric, judge: str) -> Grades | None:
    file = _file(place, rubric, judge)
    return [one["grade"] for one in read_object(file)["verdicts"]] if file.is_file() else None


def grade(board: Board, place: Path, rubric: Rubric, judge: str, limits: RunOptions) -> Attempt:
    """Grades the work in a trial's `place`, and keeps the verdicts there once there is one for every criterion."""
    try:
        return _grade(board, place, rubric, judge, limits)
    except Error as failure:
        return Attempt("fault", f"It was not graded. {failure}")


def _grade(board: Board, place: Path, rubric: Rubric, judge: str, limits: RunOptions) -> Attempt:
    sittings, verdicts = judging.sittings(board, rubric, place / OUTPUT)
    budget, before, ended = limits.get("budget"), cost(board), []
    for sitting in sittings:
        left = None if budget is None else max(budget - (cost(board) - before) / NANO, 0)
        run, given = judging.judge(board, sitting, limits | options(judge) | RunOptions(budget=left))
        verdicts |= given
        ended.append(run)
    if any(run.outcome == "waiting" for run in ended):
        return Attempt("waiting")
    if ungraded := [verdict for verdict in verdicts.values() if verdict.grade == "ungraded"]:
        is_short = any(run.reason == "budget" for run in ended)
        return Attempt("budget") if is_short else Attempt("fault", f"It was not graded. {ungraded[0].reasoning}")
    in_order = [{"criterion": one.text, **verdicts[at]._asdict()} for at, one in enumerate(rubric.criteria)]
    write_object(_file(place, rubric, judge), {"judge": judge, "verdicts": in_order})
    return Attempt("done")


def tasks(board: Board, place: Path, rubric: Rubric) -> list[Task]:
    """What `grade` would have the board do."""
    return [sitting.task for sitting in judging.sittings(board, rubric, place / OUTPUT)[0]]


def options(judge: str) -> RunOptions:
    return RunOptions(model=judge, runtime=DEFAULT)


def cost(board: Board) -> int:
    with board._store.read() as db:
        return spent(db, None).cost


def _file(place: Path, rubric: Rubric, judge: str) -> Path:
    return place / f"grades-{content_key(rubric, judge)[:10]}.json"
