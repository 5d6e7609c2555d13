"""Our own rubric judge. Its board must be no task's board, since its runs hold the criteria."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from citeboard.board import Board
from citeboard.board.wiring import RunOptions
from citeboard.evaluation.results import Grade
from citeboard.evaluation.rubrics import Rubric
from citeboard.outputs import wording
from citeboard.records.entries import NoteDetail
from citeboard.records.results import Estimate, Run
from citeboard.records.runs import Column, Task
from citeboard.store import documents, entries, runs

_UNREADABLE = "The judge gave no verdict that could be read."


class Verdict(NamedTuple):
    grade: Grade
    reasoning: str


class Sitting(NamedTuple):
    """The criteria that are about the same files, which one run grades."""

    task: Task
    places: list[int]  # in the rubric


def sittings(board: Board, rubric: Rubric, output: Path) -> tuple[list[Sitting], dict[int, Verdict]]:
    """Reads the deliverables onto the board. A criterion none of whose files has any text fails without a call."""
    if output.is_dir():
        board.add(output)
    with board._store.read() as db:
        filed = [one for one in documents.filed(db) if one.version and one.path.is_relative_to(output)]
    groups: dict[tuple[int, ...], list[int]] = {}
    for place, criterion in enumerate(rubric.criteria):
        names = {variant.casefold() for name in criterion.files for variant in (name, f"{name}.docx")}
        ids = (one.id for one in filed if one.path.exists() and (not names or one.path.name.casefold() in names))
        groups.setdefault(tuple(sorted(ids)), []).append(place)
    unseen = {
        place: Verdict("fail", f"There is no readable {' or '.join(rubric.criteria[place].files) or 'deliverable'}.")
        for place in groups.pop((), [])
    }
    columns = [Column(criterion.text, criterion.title) for criterion in rubric.criteria]
    return [
        Sitting(Task("judge", rubric.title, ids, tuple(columns[place] for place in places)), places)
        for ids, places in groups.items()
    ], unseen


def judge(board: Board, sitting: Sitting, options: RunOptions) -> tuple[Run, dict[int, Verdict]]:
    """The run, and a verdict for each criterion by its place in the rubric."""
    run = board._wiring.perform(sitting.task, board._wiring.terms(**options))
    why = {"budget": "The budget ran out.", "stalled": _UNREADABLE, "unreadable": _UNREADABLE}.get(run.reason or "")
    verdicts = dict.fromkeys(sitting.places, Verdict("ungraded", why or run.reason or wording.outcome_line(run)))
    return run, verdicts | dict(_posted(board, run, sitting.places))


def forecast(board: Board, sitting: Sitting, options: RunOptions) -> Estimate:
    return board._wiring.forecast(sitting.task, board._wiring.terms(**options))


def _posted(board: Board, run: Run, places: Sequence[int]) -> Iterator[tuple[int, Verdict]]:
    with board._store.read() as db:
        posted = entries.listed(db, entries.of_run(runs.named(db, run.run).id))
    for entry in posted:
        if isinstance(detail := entry.detail, NoteDetail):
            yield places[int(detail.tags[0])], Verdict("pass" if detail.label == "pass" else "fail", entry.text)
