"""Tells tables of data from those that only arrange text on the page."""

import re
from collections.abc import Iterator

from citeboard.documents.builder import shifted
from citeboard.documents.readers.grid import GridCell, check_cell_count
from citeboard.documents.readers.html.items import Cell, Grid, Item, Paragraph
from citeboard.records.content import Kind

_MOST_PARAGRAPHS_IN_CELL = 12
_LABEL = re.compile(
    r"""
      [•●▪◦○■□·‣➢*†‡☐☒\uf0b7\uf0a7o-] | \*{2,3}
    | \( \w{1,5} \) | (?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5}) [.)] | \d{1,2} (?:\.\d{1,2}){1,4} \.?
    | (?i:item|section|article|note) \s [\w.]{1,8}
    """,
    re.VERBOSE,
)


def lay_out(grid: Grid) -> list[Item]:
    """The table itself if it holds data, or else its contents in reading order."""
    rows = [filled for row in grid.rows if (filled := [cell for cell in row if _shows_text(cell)])]
    if not _is_layout(grid, rows):
        return [grid]
    return [item for row in grid.rows for item in _row_as_text(row)]


def placed_cells(grid: Grid) -> Iterator[tuple[GridCell, Paragraph]]:
    """Each cell at its place, past those that reach down from the rows above."""
    taken_until: dict[int, int] = {}
    count = 0
    for number, row in enumerate(grid.rows):
        column = 0
        for cell in row:
            start = column
            while taken_until.get(column, 0) > number:
                column += 1
            if cell.rows > 1:
                taken_until.update(dict.fromkeys(range(column, column + cell.columns), number + cell.rows))
            check_cell_count(count := count + 1 + column - start + (cell.columns if cell.rows > 1 else 0))
            if cell.items:
                words = flattened(cell.items)
                yield GridCell(words.text, number, column, rows=cell.rows, columns=cell.columns), words
            column += cell.columns


def count_header_rows(grid: Grid) -> int | None:
    """How many rows the page declares to be headers, if any."""
    is_header = [all(cell.is_header for cell in row if cell.items) for row in grid.rows]
    count = is_header.index(False) if False in is_header else 0
    return count if any(cell.items for row in grid.rows[:count] for cell in row) else None


def flattened(items: list[Item], separator: str = " ") -> Paragraph:
    """A cell's contents on one line. A table inside it has commas between cells and semicolons between rows."""
    parts = []
    for item in items:
        if isinstance(item, Paragraph):
            parts.append(item)
        elif isinstance(item, Grid):
            rows: list[Item] = [flattened([flattened(cell.items) for cell in row], ", ") for row in item.rows]
            parts.append(flattened(rows, "; "))
    whole, length = Paragraph(""), 0
    texts: list[str] = []
    for part in parts:
        whole.marks += shifted(part.marks, length + len(separator) if texts and part.text else length)
        if part.text:
            length += len(part.text) + (len(separator) if texts else 0)
            texts.append(part.text.replace("\n", " "))
    whole.text = separator.join(texts)
    return whole


def _shows_text(cell: Cell) -> bool:
    return any(isinstance(item, Grid) or (isinstance(item, Paragraph) and item.text) for item in cell.items)


def _is_layout(grid: Grid, rows: list[list[Cell]]) -> bool:
    if grid.is_presentation or all(len(row) == 1 for row in rows):
        return True
    if any(cell.is_header for row in rows for cell in row):
        return False
    if all(len(row) == 1 or _is_labelled_text(row) for row in rows):
        return True
    items = [cell.items for row in rows for cell in row]
    return any(len(inside) > _MOST_PARAGRAPHS_IN_CELL or any(map(_is_page_part, inside)) for inside in items)


def _is_page_part(item: Item) -> bool:
    return isinstance(item, Grid) or (isinstance(item, Paragraph) and item.kind is Kind.HEADING)


def _is_labelled_text(row: list[Cell]) -> bool:
    """A bullet or clause number in one cell and its words in the next, as filings set their lists."""
    if len(row) != 2 or len(row[0].items) != 1:
        return False
    label, words = row[0].items[0], row[1].items[0]
    if not isinstance(label, Paragraph) or not isinstance(words, Paragraph):
        return False
    return bool(_LABEL.fullmatch(label.text)) and sum(map(str.isalpha, words.text[:60])) > 3


def _row_as_text(row: list[Cell]) -> list[Item]:
    filled = [cell for cell in row if _shows_text(cell)]
    if _is_labelled_text(filled):
        label, words = filled[0].items[0], filled[1].items.pop(0)
        assert isinstance(label, Paragraph) and isinstance(words, Paragraph)
        label.emphasised = True
        label.extend(" ", words)
    return [item for cell in row for item in cell.items]
