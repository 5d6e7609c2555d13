"""Gives the rows of a table their columns, and each column the headers that stand over it."""

from bisect import bisect_left

from citeboard.documents.readers.pdf.model import Cell, Grid, Row
from citeboard.documents.readers.pdf.patterns import PERIOD, YEAR, is_amount, is_figure, is_scale_note

Span = tuple[float, float]

_DEEPEST_HEADER = 9


def overlap(cell: Cell, other: Cell) -> float:
    return min(cell.right, other.right) - max(cell.left, other.left)


def header_length(rows: list[Row]) -> int:
    """How many of the first rows are column headers."""
    left = min(row[0].left for row in rows)
    edge = min((row[1].left for row in rows if len(row) > 1 and row[0].left < left + 40), default=left + 40)
    edge = min(edge - 5, left + 0.5 * (edge - left) + 20)
    body = next((index for index, row in enumerate(rows) if _has_amounts(row, edge)), None)
    if body is None or body > _DEEPEST_HEADER:
        return _worded_header_length(rows)
    length = 0
    labelled = False
    for index, row in enumerate(rows[:body]):
        has_label = row[0].left < edge and not is_scale_note(row[0].text)
        if len(row) == 1 and row[0].left < edge:
            continue
        years = all(YEAR.fullmatch(cell.text) for cell in row[1:])
        if has_label and not row[-1].bold and not years:
            if labelled or _is_label_and_value(row, rows[index + 1 :]) or (length and rows[length - 1][-1].bold):
                break
            labelled = True
        length = index + 1
    return length


def _has_amounts(row: Row, edge: float) -> bool:
    values = [cell for cell in row if cell.left >= edge and is_amount(cell.text)]
    if len(values) == 1 and len(row) > 2 and values[0].bold and len(values[0].text) < 4:
        return row[0].left < edge and not row[-1].bold  # "(1)" or "31" among bold headers
    return bool(values)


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


def grid_of(header: list[Row], rows: list[Row], top: float, previous: Grid | None = None) -> Grid:
    """`previous` is a table that ends just above, whose headers a lone subheading does not replace."""
    columns = _columns(rows, header)
    lefts = [left for left, _ in columns]
    for row in rows:
        for cell in row:
            cell.column = _column_of(cell, columns, lefts)
    for row in header:
        for cell in row:
            cell.column = _nearest(cell, columns)
    stack = header
    if previous and previous.header and len(previous.columns) == len(columns) and all(len(row) == 1 for row in header):
        stack = [*header, *(row for row in previous.header if len(row) > 1)]
    return Grid(header, rows, columns, _names(stack, columns) if stack else [], top)


def _columns(rows: list[Row], header: list[Row]) -> list[Span]:
    """The fullest rows lay the columns out. A cell that spans several of them widens none."""
    columns: list[Span] = []
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            first = last = bisect_left(columns, cell.left, key=lambda column: column[1])
            while last < len(columns) and columns[last][0] < cell.right:
                last += 1
            if first == last:
                columns.insert(first, (cell.left, cell.right))
            elif last == first + 1 and len(row) > 1:
                columns[first] = min(columns[first][0], cell.left), max(columns[first][1], cell.right)
    # A column may have a header and, on this page, nothing under it.
    lowest = max(reversed(header), key=len, default=[])
    for cell in lowest:
        if all(min(right, cell.right) < max(left, cell.left) for left, right in columns):
            nearest = columns[_nearest(cell, columns)] if columns else (0, 0)
            if any(min(nearest[1], other.right) > max(nearest[0], other.left) for other in lowest) or not columns:
                columns = sorted([*columns, (cell.left, cell.right)])
    return columns


def _column_of(cell: Cell, columns: list[Span], lefts: list[float]) -> int:
    last = max(bisect_left(lefts, cell.right) - 1, 0)
    if not last or columns[last - 1][1] <= cell.left or is_figure(cell.text):
        return last
    return next(index for index, (_, right) in enumerate(columns) if right > cell.left)


def _nearest(cell: Cell, columns: list[Span]) -> int:
    shared = [min(right, cell.right) - max(left, cell.left) for left, right in columns]
    return shared.index(max(shared))


def _names(header: list[Row], columns: list[Span]) -> list[str]:
    """Headers are read from the bottom up, as what a header spans depends on those below it."""
    names = [""] * len(columns)
    for row in reversed(header):
        cells = [cell for cell in row if len(row) > 1 or not is_scale_note(cell.text) or PERIOD.search(cell.text)]
        for cell, span in zip(cells, _spans(cells, columns, names), strict=True):
            for column in span:
                names[column] = f"{cell.text}\n{names[column]}".strip()
    return names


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
    if groups := _repeating_groups(own[labels:], below):
        return own[:labels] + groups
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
    covered = covered or [_nearest(cell, columns)]
    return range(covered[0], covered[-1] + 1)


def _repeating_groups(own: list[range], below: list[str]) -> list[range]:
    """Under "Three months" and "Six months", the columns "2023, 2022, 2023, 2022" begin again at each header."""
    if len(own) < 2:
        return []
    for first in range(1, min(own[0].start + 2, len(below))):
        starts = [column for column in range(first, len(below)) if below[column] == below[first]]
        if len(starts) == len(own) and starts[1] - starts[0] > 1:
            stops = [*starts[1:], min(len(below), 2 * starts[-1] - starts[-2])]
            groups = list(map(range, starts, stops))
            if all(
                span.start < group.stop and group.start < span.stop for span, group in zip(own, groups, strict=True)
            ):
                return groups
    return []


def _widened(cell: Cell, own: range, free: range, columns: list[Span], below: list[str]) -> range:
    """The widest stretch of free columns over which a header is centred, unless it is a line of one column's name."""
    size, middle = cell.runs[0].size, (cell.left + cell.right) / 2
    years = [column for column in free if YEAR.search(below[column])]
    over_years = own.start in years or own[-1] in years
    if len(own) == 1 and below[own.start]:
        left, right = columns[own.start]
        in_line = min(abs(middle - (left + right) / 2), abs(cell.right - right), abs(cell.left - left)) < 1.2 * size
        dates = over_years and YEAR.fullmatch(below[own.start])
        if in_line and not dates and not YEAR.fullmatch(cell.text) and below.count(below[own.start]) == 1:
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
