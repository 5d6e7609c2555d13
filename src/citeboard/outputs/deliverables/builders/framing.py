"""What stands before and after the body of any result, in words for a reader who has never used Citeboard."""

from collections.abc import Sequence
from datetime import date

from citeboard.outputs import wording
from citeboard.outputs.deliverables.model import Block, Deliverable
from citeboard.outputs.wording import counted
from citeboard.records.results import Item, Run

_MOST_NAMED = 50
_REASONS = {
    "budget": "its budget ran out",
    "deadline": "its deadline passed",
    "rounds": "questions were still open after the last round",
    "stalled": "some steps got no usable reply",
    "unreadable": "the model's replies could not be read",
    "removed": "a document that it needed was removed",
    "sensitive": "it would have sent credentials or personal data to a model",
    "local_only": "a document that it needed may not be sent to a model",
}


def framed(
    run: Run, title: str, blocks: Sequence[Block], items: Sequence[Item], notes: Sequence[str], rejected: int = 0
) -> Deliverable:
    closing = [*_coverage(run), *notes]
    if disputed := sum(item.disputed for item in items):
        closing.append(f"Marked disputed, as another source says otherwise: {counted(disputed, 'item')}.")
    closing += dict.fromkeys(wording.change_line(change) for item in items for change in item.changes)
    if rejected:
        closing.append(
            f"Left out, as a reviewer rejected {'it' if rejected == 1 else 'them'}: {counted(rejected, 'item')}."
        )
    return Deliverable(title, blocks, [*closing, _origin(run)], _warnings(run), run.started, run)


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def is_finished(run: Run) -> bool:
    return run.outcome == "completed" and run.reason != "undone"


def _warnings(run: Run) -> list[str]:
    found = []
    if run.reason == "undone":
        found.append("This work has been withdrawn.")
    elif run.outcome != "completed":
        reason = _REASONS.get(run.reason or "")
        found.append(f"This work is unfinished{f': {reason}' if reason else ''}. Do not take it to be complete.")
    if run.stale:
        found.append("Some of its sources have changed since it was written. What rests on them is marked stale.")
    elif run.outdated:
        found.append("Documents have been added or changed since it was written, and it does not cover that.")
    return found


def _coverage(run: Run) -> list[str]:
    if run.outcome not in ("completed", "incomplete"):
        return []
    coverage = run.coverage
    lines = wording.coverage_lines(run)[:1]
    if coverage.left:
        lines.append(f"Searched, but not read through: {listed(coverage.left)}.")
    return lines + [
        f"Not read: {', '.join(filter(None, (part.document, part.place)))}. {part.reason}" for part in coverage.unread
    ]


def _origin(run: Run) -> str:
    day = date.fromisoformat(run.started[:10])
    maker = "by search and rules: no language model wrote it" if run.model == "local" else "with a language model"
    return f"Prepared on {day.day} {day:%B %Y} {maker}. Cited words are copied from their sources, never retyped."
