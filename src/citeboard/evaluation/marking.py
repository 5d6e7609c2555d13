"""From verdicts to a task's score, and from those to the tallies."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from citeboard.evaluation.files import read_object, resolved
from citeboard.evaluation.judging import Verdict
from citeboard.evaluation.layout import CONFIG, OUTPUT, metric
from citeboard.evaluation.results import CriterionResult, Grade, Judgement, Tally, TaskScore
from citeboard.evaluation.rubrics import Rubric
from citeboard.records.errors import Error
from citeboard.store.journal import timestamp
from citeboard.store.location import Place, is_url, place_of

_MOST_MISSES, _NEARLY_ALL = 2, 0.95
_WORST_FIRST: tuple[Grade, ...] = ("fail", "ungraded", "pass")


class Attempt(NamedTuple):
    """One task's results."""

    folder: Path
    task: str
    run_id: str
    task_dir: Path | None
    board: Place | None
    documents: frozenset[Path]  # the files and folders that it was given

    def was_given(self, file: Path) -> bool:
        return not self.documents.isdisjoint((file, *file.parents))


def attempts_in(results: Path) -> list[Attempt]:
    """Of a folder of results, or of one task in it."""
    if not results.is_dir():
        raise Error(f"There is no folder {results}. Name the --output-dir of `citeboard run`.")
    found, waiting = [], [results]
    for folder in waiting:
        config = read_object(folder / CONFIG) if (folder / CONFIG).is_file() else {}
        if is_attempt := isinstance(task := config.get("task"), str):
            origin = resolved(folder / str(config["task_dir"])) if config.get("task_dir") else None
            where = str(config.get("board") or "")
            board = place_of(where if is_url(where) else str(folder / where)) if where else None
            given = frozenset(Path(str(one)) for one in config.get("documents") or ())
            found.append(Attempt(folder, str(task), str(config.get("run_id") or task), origin, board, given))
        inner = (path for path in sorted(folder.iterdir()) if path.is_dir() and not path.is_symlink())
        waiting += [path for path in inner if not (is_attempt and path.name in (OUTPUT, "swarm", "board"))]
    if not found:
        raise Error(f"There are no results in {results}. Name the --output-dir of `citeboard run`.")
    return sorted(found, key=lambda attempt: attempt.folder)


def task_score(attempt: Attempt, rubric: Rubric, verdicts: Mapping[str, Sequence[Verdict]]) -> TaskScore:
    """`verdicts` are each judge's, in the order of the rubric."""
    judges = [_judgement(name, [verdict.grade for verdict in own]) for name, own in verdicts.items()]
    results = []
    for criterion, *given in zip(rubric.criteria, *verdicts.values(), strict=True):
        said = [f"{name} ({one.grade}): {one.reasoning}" for name, one in zip(verdicts, given, strict=True)]
        grade = min((one.grade for one in given), key=_WORST_FIRST.index)
        reasoning = "\n".join(said) if len(given) > 1 else given[0].reasoning
        results.append(CriterionResult(id=criterion.id, title=criterion.title, verdict=grade, reasoning=reasoning))
    together = _judgement(" + ".join(verdicts), [result.verdict for result in results])
    ungraded = f" {together.n_grading_errors} ungraded." if together.n_grading_errors else ""
    return TaskScore(
        **together.model_dump(exclude={"verdicts"}),
        score=fmean(judge.all_pass for judge in judges),
        summary=f"{together.n_passed}/{len(results)} criteria passed.{ungraded}",
        n_criteria=len(results),
        criteria_results=results,
        run_id=attempt.run_id,
        task=attempt.task,
        scored_at=timestamp(time.time()),
        work_type=rubric.work_type or "untyped",
        cost_usd=metric(attempt.folder, "cost_usd"),
        judges=judges,
    )


def tally(scores: Sequence[TaskScore]) -> Tally:
    def summed(field: str) -> float:
        return sum(fmean(getattr(judge, field) for judge in score.judges) for score in scores)

    cost = sum(score.cost_usd for score in scores)
    return Tally(
        tasks=len(scores),
        criteria=sum(score.n_criteria for score in scores),
        passed=summed("n_passed"),
        ungraded=summed("n_grading_errors"),
        all_pass=summed("all_pass"),
        near_pass=summed("near_pass"),
        cost_per_task_usd=cost / max(len(scores), 1),
        all_pass_per_dollar=summed("all_pass") / cost if cost else None,
    )


def by_type(scores: Sequence[TaskScore]) -> dict[str, Tally]:
    kinds = sorted({score.work_type for score in scores})
    return {kind: tally([score for score in scores if score.work_type == kind]) for kind in kinds}


def _judgement(name: str, grades: list[Grade]) -> Judgement:
    """An ungraded criterion is not a pass."""
    passed = grades.count("pass")
    return Judgement(
        judge_model=name,
        n_passed=passed,
        n_grading_errors=grades.count("ungraded"),
        all_pass=passed == len(grades),
        near_pass=passed > 0 and (len(grades) - passed <= _MOST_MISSES or passed >= _NEARLY_ALL * len(grades)),
        verdicts=grades,
    )
