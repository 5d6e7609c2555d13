"""Puts a page that is set in columns into reading order."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from citeboard.documents.readers.pdf.model import Face, Line, Run, line_of, lines_of
from citeboard.documents.readers.pdf.patterns import is_amount, is_figure

_FEWEST_LINES = 3
_SHORTEST_LINE = 18  # characters
_MOST_GUTTERS_TRIED = 6


def flows_of(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    """The stretches of a page that each read from the top down, in the order in which they are read."""
    if len(lines) < _FEWEST_LINES or depth > 8:
        return [lines] if lines else []
    for edge in _column_edges(lines):
        start = 0
        for clear, group in groupby(lines, key=lambda line: _leaves_gutter(line, edge)):
            band = list(group)
            if clear and (found := _columns(band, edge)):
                skipped, left, right, used = found
                parts = lines[: start + skipped], left, right, lines[start + used :]
                return [flow for part in parts for flow in flows_of(part, depth + 1)]
            start += len(band)
    return [lines]


def _is_prose(run: Run) -> bool:
    return len(run.text) >= _SHORTEST_LINE and not is_figure(run.text)


def _column_edges(lines: list[Line]) -> list[float]:
    """The places, away from the left margin, where several lines of prose begin."""
    margin = min(line.left for line in lines)
    starts = Counter(
        round(run.left / 3) for line in lines for run in line.runs if run.left > margin + 80 and _is_prose(run)
    )
    common = starts.most_common(_MOST_GUTTERS_TRIED)
    return sorted(3.0 * start - 2 for start, count in common if count + starts[start + 1] >= _FEWEST_LINES - 1)


def _leaves_gutter(line: Line, edge: float) -> bool:
    return not any(run.left < edge - 2.5 * run.size and run.right > edge - 2 for run in line.runs)


def _columns(band: list[Line], edge: float) -> tuple[int, list[Line], list[Line], int] | None:
    """Two columns of prose on either side of the edge, and the lines of the band at which they begin and end."""
    sides = [([run for run in line.runs if run.right <= edge - 2], line.runs) for line in band]
    on_right = [index for index, (left, runs) in enumerate(sides) if len(left) < len(runs)]
    if len(on_right) < 2:
        return None
    # What stands well above the second column is not beside it.
    first = on_right[0]
    while first and band[first].baseline - band[first - 1].baseline < 1.7 * band[first].size:
        first -= 1
    left = lines_of([run for runs, _ in sides[first:] for run in runs])
    right = lines_of([run for before, runs in sides[first:] for run in runs if not before or run.right > edge - 2])
    if len(left) < _FEWEST_LINES or left[0].baseline > right[-1].baseline:
        return None
    figures = sum(any(is_amount(run.text) for run in line.runs[1:]) for line in band)
    if len(band) < 12 and (figures > 1 or all(line.face is Face.BOLD for line in right[:3])):
        return None  # the wrapped headers of a table
    # Further right there may be more columns.
    second = [line_of(line.runs[:2] if len(line.runs[0].text) < 6 else line.runs[:1]) for line in right]
    second = [line for line in second if line.left < edge + 4 * line.size]
    widths = _measure(left), _measure(second)
    if not min(widths) or not 0.4 < widths[0] / widths[1] < 2.5 or _are_rows(left, second):
        return None
    return first, left, right, len(band)


def _measure(lines: list[Line]) -> float:
    """The width of a column of wrapped prose, or 0 if these lines are not one."""
    prose = [line for line in lines if _is_prose(line.runs[-1])]
    if len(prose) < 2:
        return 0
    left = median(line.left for line in prose)
    width = sorted(line.right for line in prose)[len(prose) * 3 // 4] - left
    full = [line for line in prose if line.right - left > 0.8 * width]
    carried_on = sum(line.text[0].islower() or "\u2e80" <= line.text[0] <= "\u9fff" for line in lines)
    return width if len(full) >= max(2, 0.3 * len(lines)) and carried_on >= 0.25 * len(full) else 0


def _are_rows(left: list[Line], right: list[Line]) -> bool:
    """Whether paragraph after paragraph begins level on both sides, as the cells of a table do."""

    def beginnings(lines: list[Line]) -> set[int]:
        pairs = pairwise(lines)
        return {round(line.baseline) for above, line in pairs if line.baseline - above.baseline > 1.6 * line.size}

    ours, theirs = beginnings(left), beginnings(right)
    level = len(ours & theirs)
    uneven = len(left) != len(right)
    return uneven and 2 <= level < 0.7 * len(left) and level > 0.8 * max(len(ours), len(theirs))
