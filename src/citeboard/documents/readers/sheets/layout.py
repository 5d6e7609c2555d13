"""Finds the tables, forms and loose lines on a sheet, which records only where its cells are."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import groupby, pairwise

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.readers.grid import GridCell, Line, Starts, rows_of, write_grid
from citeboard.documents.readers.grid_headers import Row, all_bold, shape
from citeboard.documents.readers.sheets.addresses import Position, address

_RECENT_ROWS = 8
_DEEPEST_SPLIT = 4


def write_sheet(
    builder: ContentBuilder,
    cells: Iterable[GridCell],
    prefix: str,
    *,
    expect_header: bool,
    locate: Container[Position] = (),
) -> Starts:
    """Write the cells that hold text, and return the offsets of those in `locate`. `prefix` stands before addresses."""

    def place(row: Row) -> str:
        number = max(cell.row for cell in row)
        first, last = address(number, row[0].column), address(number, row[-1].end - 1)
        return prefix + (first if first == last else f"{first}:{last}")

    starts: Starts = {}
    above: list[Line] = []
    for region in _regions(rows_of(cells), _DEEPEST_SPLIT):
        if len(region) == len(region[0]) == 1:
            cell = region[0][0]
            above.append((cell.text, builder.add(cell.text, place=cell.place)))
            if (at := (cell.row, cell.column)) in locate:
                starts[at] = above[-1][1].start
        else:
            region_cells = (cell for row in region for cell in row)
            starts |= write_grid(
                builder, region_cells, above=above, expect_header=expect_header, place=place, locate=locate
            )
            above = []
    return starts


def _regions(rows: list[Row], depth: int) -> Iterator[list[Row]]:
    """Cut down empty columns, then across, and again within each piece."""
    for side in _side_by_side(rows):
        for piece in _stacked(side):
            if depth and 1 < len(piece) < len(side):
                yield from _regions(piece, depth - 1)
            else:
                yield piece


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables if a new one starts after it. Otherwise it is only spacing."""
    cuts: list[int] = []
    runs = _column_runs(rows)
    begins = _table_starts(rows, {start for start, _ in runs[1:]})
    width = 0
    for (start, end), (next_start, next_end) in pairwise(runs):
        width += end - start
        if width > 1 and next_end - next_start > 1 and next_start in begins:
            cuts.append(next_start)
            width = 0
    if not cuts:
        return [rows]
    sides: list[list[Row]] = [[] for _ in range(len(cuts) + 1)]
    for row in rows:
        for side, part in groupby(row, key=lambda cell: bisect_right(cuts, cell.column)):
            sides[side].append(list(part))
    return sides


def _table_starts(rows: list[Row], columns: set[int]) -> set[int]:
    """Those columns that hold labels, or whose header stands beside another table's figures."""
    labels: Counter[int] = Counter()
    found = set()
    for row in rows if columns else []:
        for index, cell in enumerate(row):
            if cell.column in columns:
                kind = shape(cell.text)
                if cell.column not in labels and kind == "words" and _has_figures(row[index - 1 : index]):
                    found.add(cell.column)
                labels[cell.column] += {"words": 1, "figure": -1, "percent": -1}.get(kind, 0)
    return found | {column for column, balance in labels.items() if balance > 1}


def _column_runs(rows: list[Row]) -> list[tuple[int, int]]:
    """The stretches of columns in use. A title across the sheet does not count."""
    runs: list[tuple[int, int]] = []
    for start, end in sorted(
        {(cell.column, cell.column + cell.columns) for row in rows if len(row) > 1 for cell in row}
    ):
        if runs and start <= runs[-1][1]:
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        else:
            runs.append((start, end))
    return runs


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    """Tables one above another, and each loose line as a region of its own."""
    table: list[Row] = []
    loose: list[Row] = []  # lone cells: labels inside the table if it goes on, and otherwise notes and titles
    for index, row in enumerate(rows):
        if len(row) == 1 and (not table or loose or not _is_lone_value(row[0], table)):
            loose.append(row)
            continue
        following = rows[index + 1] if index + 1 < len(rows) else []
        if table and (len(row) == 1 or _continues(table, row, following)):
            table += [*loose, row]
        else:
            # A lone cell right above the headers may be the first of them.
            heads = [loose.pop()] if loose and not _is_apart(loose[-1], row) else []
            yield from filter(None, [table, *([line] for line in loose)])
            table = [*heads, row]
        loose = []
    yield from filter(None, [table, *([line] for line in loose)])


def _is_apart(above: Row, row: Row) -> bool:
    return above[0].row + above[0].rows < row[0].row


def _is_lone_value(cell: GridCell, table: list[Row]) -> bool:
    recent = table[-_RECENT_ROWS:]
    left, right = min(row[0].column for row in recent), max(row[-1].end for row in recent)
    if shape(cell.text) in ("figure", "percent"):
        return left <= cell.column < right
    return left < cell.column < right and not _is_apart(table[-1], [cell])


def _has_figures(row: Row) -> bool:
    return any(shape(cell.text) in ("figure", "percent") for cell in row)


def _continues(table: list[Row], row: Row, following: Row) -> bool:
    """Accounts are full of blank rows, so a gap alone does not end a table: a new header does."""
    last = table[-1]
    apart = _is_apart(last, row)
    if not apart and len(last) > 2 and not (row[0].bold and row[-1].bold):
        return True
    recent = [other for other in table[-_RECENT_ROWS:] if len(other) > 1] or [last]
    if _has_figures(row):
        return not apart or _lines_up(row, recent + table[:2])
    if following and all_bold(row) and not all_bold(last) and len(table) > 1:
        return False
    if not apart:
        is_form = all(len(other) == 2 and other[0].end == other[1].column and other[1].columns == 1 for other in table)
        return not (is_form and len(row) > 2 and len(following) > 2)
    shapes = {(cell.column, shape(cell.text)) for other in recent for cell in other}
    if len(table) > 1 and any((cell.column, shape(cell.text)) not in shapes for cell in row):
        return False
    return len(row) == len(recent[-1]) and _lines_up(row, recent) and row[0].row - last[0].row <= 2


def _lines_up(row: Row, others: list[Row]) -> bool:
    """Whether the row's values stand under columns in use, and it is not a remark of the form "Rate: 4%"."""
    if len(row) == 2 and row[0].text.endswith(":") and row[0].end == row[1].column and len(others[-1]) > 2:
        return False
    return all(any(other[0].column <= cell.column < other[-1].end for other in others) for cell in row[1:])
