"""Gives the rows of a table their columns."""

from bisect import bisect_left

from citeboard.documents.readers.pdf.headers import Span, Underlines, column_names, nearest_column
from citeboard.documents.readers.pdf.model import Cell, Grid, Row
from citeboard.documents.readers.pdf.patterns import is_figure


def grid_of(
    header: list[Row], rows: list[Row], top: float, underlines: Underlines, previous: Grid | None = None
) -> Grid:
    """`previous` is a table that ends just above, whose headers a lone subheading does not replace."""
    columns = _columns(rows, header)
    lefts = [left for left, _ in columns]
    for row in rows:
        for cell in row:
            cell.column = _column_of(cell, columns, lefts)
    for row in header:
        for cell in row:
            cell.column = nearest_column(cell, columns)
    stack = header
    if previous and previous.header and len(previous.columns) == len(columns) and all(len(row) == 1 for row in header):
        stack = [*header, *(row for row in previous.header if len(row) > 1)]
    return Grid(header, rows, columns, column_names(stack, columns, underlines) if stack else [], top)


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
            nearest = columns[nearest_column(cell, columns)] if columns else (0, 0)
            if any(min(nearest[1], other.right) > max(nearest[0], other.left) for other in lowest) or not columns:
                columns = sorted([*columns, (cell.left, cell.right)])
    return columns


def _column_of(cell: Cell, columns: list[Span], lefts: list[float]) -> int:
    last = max(bisect_left(lefts, cell.right) - 1, 0)
    if not last or columns[last - 1][1] <= cell.left or is_figure(cell.text):
        return last
    return next(index for index, (_, right) in enumerate(columns) if right > cell.left)
