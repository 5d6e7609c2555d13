"""Hands results to LAB's own scorer, and reads its scores back."""

import shutil
import subprocess
import sys
from pathlib import Path

from citeboard.board.wiring import Location
from citeboard.evaluation.files import read_object, resolved, write_object, writing
from citeboard.evaluation.judging import Verdict
from citeboard.evaluation.layout import CONFIG, METRICS, OUTPUT, SCORES
from citeboard.evaluation.marking import Attempt, attempts_in, by_type, tally, task_score
from citeboard.evaluation.results import Scores, TaskScore
from citeboard.evaluation.rubrics import Criterion, Rubric
from citeboard.evaluation.sources import TASK_FILE
from citeboard.evaluation.tasks import checked_id, folder_in
from citeboard.records.errors import Error
from citeboard.records.observer import Observer

_SCORER = "lab_core.evaluation.run_eval"


def hand_over(results: Location, bench_root: Location, observer: Observer | None = None) -> Scores:
    """The scorer runs in the benchmark's own virtual environment if it has one, with its own judges and keys."""
    root, top, observer = resolved(bench_root), resolved(results), observer or Observer()
    if not (root / f"{_SCORER.replace('.', '/')}.py").is_file():
        raise Error(f"There is no {_SCORER} in {root}. Name the folder of a checkout of LAB.")
    attempts, scores, problems = attempts_in(top), list[TaskScore](), list[str]()
    for done, attempt in enumerate(attempts, 1):
        try:
            scores.append(_scored(attempt, root, top))
        except Error as failure:
            problems.append(f"{attempt.task}: {failure}")
        observer.progress("Scoring", done, len(attempts))
    return Scores(
        outcome="incomplete" if problems or any(score.n_grading_errors for score in scores) else "completed",
        tasks=scores,
        total=tally(scores),
        by_type=by_type(scores),
        judging_cost_usd=None,
        problems=problems,
        next_steps=[],
    )


def _scored(attempt: Attempt, root: Path, top: Path) -> TaskScore:
    id = checked_id(attempt.task, attempt.folder / CONFIG)
    is_in_place = attempt.folder.is_relative_to(root / "results")
    place = attempt.folder if is_in_place else root / "results" / "citeboard" / top.name / id
    with writing(place):
        earlier = (place / SCORES).read_bytes() if (place / SCORES).is_file() else None
        (place / SCORES).unlink(missing_ok=True)  # or it could be taken for the scorer's
        if not is_in_place:
            shutil.rmtree(place / OUTPUT, ignore_errors=True)
            (place / OUTPUT).mkdir(parents=True)
            for file in (attempt.folder / CONFIG, attempt.folder / METRICS, *attempt.folder.glob(f"{OUTPUT}/*")):
                if file.is_file():
                    shutil.copyfile(file, place / file.relative_to(attempt.folder))
    pythons = (root / ".venv/bin/python", root / ".venv/Scripts/python.exe")
    python = next((str(one) for one in pythons if one.is_file()), sys.executable)
    command = [python, "-m", _SCORER, "--run-id", place.relative_to(root / "results").as_posix(), "--task", id]
    ran = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if ran.returncode or not (place / SCORES).is_file():
        said = (ran.stderr.strip() or ran.stdout.strip() or "It said nothing.").splitlines()[-1]
        if is_in_place and earlier:
            with writing(place):
                (place / SCORES).write_bytes(earlier)
        raise Error(f"LAB's scorer wrote no {SCORES}. {said}")
    write_object(attempt.folder / SCORES, theirs := read_object(place / SCORES))
    given = [one for one in theirs.get("criteria_results") or () if isinstance(one, dict)]
    if not given:
        raise Error(f"{place / SCORES} has no criteria_results, so it cannot be counted.")
    task = folder_in(root, id) / TASK_FILE
    work_type = str(read_object(task).get("work_type") or "") if task.is_file() else ""
    criteria = [Criterion(str(one.get("id", "")), str(one.get("title", "")), "") for one in given]
    verdicts = [_verdict(str(one.get("verdict")).lower(), str(one.get("reasoning", ""))) for one in given]
    return task_score(attempt, Rubric("", work_type, criteria), {str(theirs.get("judge_model") or "LAB"): verdicts})


def _verdict(word: str, reasoning: str) -> Verdict:
    return Verdict("pass" if word == "pass" else "fail" if word == "fail" else "ungraded", reasoning)
