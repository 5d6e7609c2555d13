"""Turns the lines of one page into paragraphs and tables, in reading order."""

from collections.abc import Iterator

from citeboard.documents.readers.pdf.columns import flows_of
from citeboard.documents.readers.pdf.contents import contents_among
from citeboard.documents.readers.pdf.forms import ruled_grids
from citeboard.documents.readers.pdf.model import Grid, Item, Line, Page, lines_of
from citeboard.documents.readers.pdf.paragraphs import as_kind, column_of, paragraphs_of
from citeboard.documents.readers.pdf.tables import split_tables
from citeboard.records.content import Kind


def lay_out(page: Page, lines: list[Line]) -> list[list[Item]]:
    """The items of each column of the page. A paragraph may run on from the end of one column into the next."""
    grids: list[Grid] = []
    if page.rules and len(page.rules.vertical) and len(page.rules.horizontal) > 1 and lines:
        grids, rest = ruled_grids([run for line in lines for run in line.runs], page.rules)
        lines = lines_of(rest) if grids else lines
    flows = flows_of(lines)
    # Short lines on a page that has no others are not full ones.
    least_right = 0.7 * page.width if len(flows) == 1 else 0
    columns = []
    for flow in flows:
        left, right = min(line.left for line in flow), max(line.right for line in flow)
        inside = [grid for grid in grids if grid.top < flow[-1].baseline and _reaches(grid, left, right, len(flows))]
        grids = [grid for grid in grids if not any(grid is other for other in inside)]
        columns.append(list(_items(flow, inside, least_right, page)))
    return [*columns, list(grids)] if grids else columns


def _reaches(grid: Grid, left: float, right: float, flows: int) -> bool:
    return flows == 1 or any(cell.left < right and cell.right > left for row in grid.rows[:1] for cell in row)


def _items(lines: list[Line], grids: list[Grid], least_right: float, page: Page) -> Iterator[Item]:
    column = column_of(lines, least_right)
    for grid in [*grids, None]:
        count = sum(line.baseline < grid.top for line in lines) if grid else len(lines)
        above, lines = lines[:count], lines[count:]
        contents = contents_among(above, leaders=page.leaders)
        for part in (above[: contents.start], None, above[contents.stop :]):
            if part is None:
                yield from (as_kind(above[index], Kind.CONTENTS) for index in contents)
            elif part:
                for piece in split_tables(part, page):
                    yield from [piece] if isinstance(piece, Grid) else paragraphs_of(piece, column)
        if grid:
            yield grid
