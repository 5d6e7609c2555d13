"""Tells a table's header from its rows, and which columns each header stands over."""

import re
from bisect import bisect_left

from citeboard.documents.readers.pdf.model import Cell, Row
from citeboard.documents.readers.pdf.patterns import PERIOD, YEAR, is_amount, is_figure, is_scale_note

Span = tuple[float, float]
Underlines = list[list[float]]  # a page's horizontal rules from the top down: position, from, to

_DEEPEST_HEADER = 14
_PLACEHOLDER = re.compile(r"(?i)n/?[am]|nil|none|tb[cd]|included|waived|yes|no|\W+")


def header_length(rows: list[Row]) -> int:
    """How many of the first rows are column headers."""
    left = min(row[0].left for row in rows)
    edge = min((row[1].left for row in rows if len(row) > 1 and row[0].left < left + 40), default=left + 40)
    edge = min(edge - 5, left + 0.5 * (edge - left) + 20)
    body = next((index for index, row in enumerate(rows) if _has_amounts(row, edge, first=not index)), None)
    split = [row for row in rows[body:] if len(row) > 1]
    if (
        body is None
        or body > _DEEPEST_HEADER
        or 3 * sum(_has_amounts(row, edge, first=False) for row in split) < len(split)
    ):
        return _worded_header_length(rows)
    length = 0
    labelled = False
    for index, row in enumerate(rows[:body]):
        has_label = row[0].left < edge and not is_scale_note(row[0].text)
        if len(row) == 1 and row[0].left < edge:
            continue
        years = all(YEAR.fullmatch(cell.text) for cell in row[1:3])
        if has_label and not row[-1].bold and not years:
            after_bold = labelled and rows[length - 1][-1].bold
            if after_bold or _is_label_and_value(row, rows[index + 1 :]) or _PLACEHOLDER.fullmatch(row[-1].text):
                break
            if labelled and row[0].runs[0].baseline - rows[index - 1][0].runs[0].baseline > 1.35 * row[0].runs[0].size:
                break
            labelled = True
        length = index + 1
    return length


def _has_amounts(row: Row, edge: float, *, first: bool) -> bool:
    values = [cell for cell in row if cell.left >= edge]
    amounts = [cell for cell in values if is_amount(cell.text)]
    if first and row[0].left >= edge and all(cell.bold and cell.text.rstrip(" *").isdigit() for cell in amounts):
        return False  # columns may be named by numbers
    if 2 * sum(YEAR.fullmatch(cell.text) is not None for cell in values) > len(values):
        return False
    if len(amounts) == 1 and len(values) > 1:  # "(1)" or "30" may be a piece of a header
        bare = amounts[0].text[0] == "(" or (amounts[0].text.isdigit() and len(amounts[0].text) < 4)
        return not (bare and (all(cell.bold for cell in values) or row[0].left >= edge or row[0].text.islower()))
    return bool(amounts)


def _is_label_and_value(row: Row, below: list[Row]) -> bool:
    if row[0].text.endswith(":"):
        return True
    values = [other[-1].text for other in below if len(other) > 1]
    return len(row) == 2 and (len(values) < 2 or not all(map(is_figure, values)))


def _worded_header_length(rows: list[Row]) -> int:
    """Without figures, only type or the number of columns can tell a header."""
    bold = next((index for index, row in enumerate(rows) if not all(cell.bold for cell in row)), len(rows))
    while bold and len(rows[bold - 1]) == 1 and rows[bold - 1][0].left <= rows[0][0].left:
        bold -= 1
    if 0 < bold < len(rows):
        return min(bold, _DEEPEST_HEADER)
    first = rows[0]
    plain = all(len(cell.text) < 40 and ":" not in cell.text and not is_amount(cell.text) for cell in first)
    mixed = len({cell.bold for cell in first}) > 1
    return int(len(rows) > 1 and len(first) > 2 and plain and not mixed)


def nearest_column(cell: Cell, columns: list[Span]) -> int:
    shared = [min(right, cell.right) - max(left, cell.left) for left, right in columns]
    return shared.index(max(shared))


def column_names(header: list[Row], columns: list[Span], underlines: Underlines) -> list[str]:
    """Headers are read from the bottom up, as what a header spans depends on those below it."""
    names = [""] * len(columns)
    lower: list[tuple[Cell, range]] = []
    for row in reversed(header):
        cells = [cell for cell in row if len(row) > 1 or not is_scale_note(cell.text) or PERIOD.search(cell.text)]
        spans = _repeating_groups(cells, columns, names) or [
            _underlined(cell, cells, columns, underlines, lower) or span
            for cell, span in zip(cells, _spans(cells, columns, names), strict=True)
        ]
        for cell, span in zip(cells, spans, strict=True):
            for column in span:
                names[column] = f"{cell.text}\n{names[column]}".strip()
        lower = [*zip(cells, spans, strict=True), *lower]
    return names


def _underlined(
    cell: Cell, row: Row, columns: list[Span], underlines: Underlines, lower: list[tuple[Cell, range]]
) -> range | None:
    """The columns that a header spans by the evidence of rules, if they give any."""
    rule = _rule_under(cell, underlines)
    if rule is None:
        # Where headers are underlined, a line that is not is the upper line of the header below it.
        beneath = [(other, span) for other, span in lower if other.left < cell.right and cell.left < other.right]
        if not beneath or not _is_stacked_on(cell, beneath[0][0]) or not _rule_under(beneath[-1][0], underlines):
            return None
        span, own = beneath[0][1], _covered(cell, columns)
        spans_dates = len(span) == 1 and (YEAR.fullmatch(cell.text) or (len(row) == 1 and PERIOD.search(cell.text)))
        return None if spans_dates or own[0] not in span or own[-1] not in span else span
    left, right = rule
    if right - left < 0.8 * (cell.right - cell.left):
        return None
    if left < columns[0][1] or any(other is not cell and left < other.right and other.left < right for other in row):
        return None
    under = [index for index, (start, end) in enumerate(columns) if left < (start + end) / 2 < right]
    return range(under[0], under[-1] + 1) if under else None


def _is_stacked_on(cell: Cell, other: Cell) -> bool:
    lefts, rights, run = cell.left - other.left, cell.right - other.right, cell.runs[0]
    close = other.runs[0].baseline - run.baseline < 1.6 * run.size
    return close and min(abs(lefts), abs(rights), abs(lefts + rights) / 2) < 0.6 * run.size


def _rule_under(cell: Cell, underlines: Underlines) -> Span | None:
    run, middle = cell.runs[0], (cell.left + cell.right) / 2
    first, last = (bisect_left(underlines, [run.baseline + depth * run.size]) for depth in (-0.1, 0.95))
    return next(((left, right) for _, left, right in underlines[first:last] if left < middle < right), None)


def _spans(cells: list[Cell], columns: list[Span], below: list[str]) -> list[range]:
    """The columns that each header of one row stands over."""
    own = [_covered(cell, columns) for cell in cells]
    if len(columns) < 3 or not cells:
        return own
    labels = int(own[0] == range(1) and cells[0].right < columns[1][0])
    heads, values = cells[labels:], range(1, len(columns))
    if len(heads) == len(values):
        return [range(1)] * labels + [range(column, column + 1) for column in values]
    if not heads or len(heads) > len(values) or not any(below[1:]):
        return own
    for index in range(labels, len(cells)):
        first = own[index - 1].stop if index else 1
        stop = own[index + 1].start if index + 1 < len(cells) else len(columns)
        own[index] = _widened(cells[index], own[index], range(first, stop), columns, below)
    return own


def _covered(cell: Cell, columns: list[Span]) -> range:
    covered = [
        index
        for index, (left, right) in enumerate(columns)
        if min(right, cell.right) - max(left, cell.left) > 0.3 * min(right - left, cell.right - cell.left)
    ]
    if len(covered) > 1 and covered[0] == 0 and cell.left > columns[0][0] + 20:
        del covered[0]
    covered = covered or [nearest_column(cell, columns)]
    return range(covered[0], covered[-1] + 1)


def _repeating_groups(cells: list[Cell], columns: list[Span], below: list[str]) -> list[range]:
    """Under "Three months" and "Six months", the columns "2023, 2022, 2023, 2022" begin again at each header."""
    own = [_covered(cell, columns) for cell in cells]
    labels = own[:1] if own[:1] == [range(1)] else []
    heads, own = cells[len(labels) :], own[len(labels) :]
    if len(heads) < 2 or len({cell.text for cell in heads}) < len(heads):
        return []
    for first in range(1, min(own[0].start + 1, len(below))):
        for width in range(2, (len(below) - first) // len(heads) + 1):
            groups = [range(start, start + width) for start in range(first, first + width * len(heads), width)]
            names = below[first : first + width]
            repeats = all(names) and all(below[group.start : group.stop] == names for group in groups)
            if repeats and all(span[len(span) // 2] in group for span, group in zip(own, groups, strict=True)):
                return labels + groups
    return []


def _widened(cell: Cell, own: range, free: range, columns: list[Span], below: list[str]) -> range:
    """The widest stretch of free columns over which a header is centred, unless it is a line of one column's name."""
    size, middle = cell.runs[0].size, (cell.left + cell.right) / 2
    years = [column for column in free if YEAR.search(below[column])]
    over_years = own.start in years or own[-1] in years
    if len(own) == 1 and not below[own.start] and own.start:  # it is the only name that its column has
        left, right = columns[own.start]
        if left < middle < right:
            return own
    if len(own) == 1 and below[own.start]:
        left, right = columns[own.start]
        in_line = min(abs(middle - (left + right) / 2), abs(cell.right - right), abs(cell.left - left)) < 1.2 * size
        if in_line and not YEAR.fullmatch(below[own.start]) and not PERIOD.search(cell.text):
            around = range(max(own.start - 1, free.start), min(own.stop + 1, free.stop))
            recurring = all(below[column] and below.count(below[column]) > 2 for column in around)
            if not recurring or len(around) < 2:
                return own
    best = own
    for start in range(max(free.start, own.start - 12), own.start + 1):
        for stop in range(own.stop, min(free.stop, own.stop + 12) + 1):
            left, right = columns[start][0], columns[stop - 1][1]
            names = below[start:stop]
            centred = abs(middle - (left + right) / 2) < 0.2 * (right - left) / len(names) + size
            if centred and len(names) > len(best) and (len(set(names)) == len(names) or len(free) == len(below) - 1):
                best = range(start, stop)
    if over_years and len(free) == len(below) - 1 and PERIOD.search(cell.text) and not YEAR.search(cell.text):
        return range(min(best.start, years[0]), max(best.stop, years[-1] + 1))
    return best
