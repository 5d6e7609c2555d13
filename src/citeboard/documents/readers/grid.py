"""Writes a grid of cells as a table whose rows can be read with their headers. Shared by every format with tables."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

from msgspec.structs import replace

from citeboard.documents import limits
from citeboard.documents.builder import CellText, ContentBuilder
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.grid_headers import (
    DASHES,
    GridCell,
    Row,
    count_header_rows,
    is_figure,
    names_units,
    widen_groups,
)
from citeboard.documents.readers.notation import SCALE, scale_in
from citeboard.records.content import Block, Kind, Table

__all__ = ["GridCell", "Line", "Starts", "check_cell_count", "rows_of", "write_grid"]

_LONGEST_CAPTION = 160
_LONGEST_REPEATED_LABEL = 200
_LINES_ABOVE = 4
_CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹]\(?|\(")
_CLOSERS = frozenset({")", "%", ")%", "%)"})

Line = tuple[str, Block]
Starts = dict[tuple[int, int], int]


def write_grid(
    builder: ContentBuilder,
    cells: Iterable[GridCell],
    *,
    above: Sequence[Line] = (),
    header_rows: int | None = None,
    expect_header: bool = False,
    place: str | Callable[[Row], str] = "",
    locate: Container[tuple[int, int]] = (),
) -> Starts:
    """Write one table, and return the offsets of the cells in `locate`, by their `(row, column)`.

    Give each cell once, at its top left corner, with its text stripped. Empty cells, rows and spacer columns are
    dropped, and a "$", ")" or "%" in a cell of its own joins its figure. Titles in the first rows become paragraphs.
    A label merged down several rows is repeated in each; a figure is not, or it would be counted twice.

    `above` is the text and block of the lines just before the table, where its caption and scale may stand.
    `header_rows` says that the rows numbered below it are headers, if the file declares so; otherwise they are
    inferred, and `expect_header` settles the doubtful cases. `place` is the rows' address, or makes it from a row.
    """
    place_of = place if callable(place) else lambda _: place
    rows = _join_symbols(rows_of(cells))
    starts: Starts = {}
    lines = list(above[-_LINES_ABOVE:])
    titles = _count_titles(rows)
    for row in rows[:titles]:
        block = builder.add(row[0].text, place=row[0].place or place_of(row))
        lines.append((row[0].text, block))
        if (at := (row[0].row, row[0].column)) in locate:
            starts[at] = block.start
    rows = rows[titles:]
    if not rows:
        return starts

    declared = sum(row[0].row < header_rows for row in rows) if header_rows else 0
    depth = count_header_rows(rows, declared, expect_header)
    if 0 < depth < len(rows) - 1 and (_is_row_of_scales(rows[depth]) or names_units(rows, depth)):
        depth += 1
    header = widen_groups(rows[:depth])
    body = _repeat_merged_labels(rows[depth:])
    anchors = _column_anchors([*header, *body])
    table = Table(_column_names(header, anchors))
    index = builder.add_table(table)
    spans = _describe(table, lines, header)
    for number, row in enumerate([*header, *body]):
        texts = [CellText(cell.text, bisect_left(anchors, cell.column), cell.place) for cell in row]
        kind = Kind.TABLE_HEADER if number < depth else Kind.ROW
        if written := builder.add_row(index, texts, kind, place=place_of(row)):
            for cell, placed in zip(rows[number] if number < depth else row, written.cells, strict=True):
                if (at := (cell.row, cell.column)) in locate:
                    starts.setdefault(at, placed.start)
            if number < depth:
                spans.append((written.start, written.end))
    table.header_spans = tuple(sorted(set(spans)))
    return starts


def check_cell_count(count: int) -> None:
    if count > limits.CELLS:
        raise Unreadable(f"It holds more than {limits.CELLS:,} cells. Split it into smaller files.")


def rows_of(cells: Iterable[GridCell]) -> list[Row]:
    """The cells that hold text, in reading order."""
    rows: dict[int, Row] = defaultdict(list)
    for count, cell in enumerate(cells, 1):
        check_cell_count(count)
        if cell.text:
            rows[cell.row].append(cell)
    return [sorted(rows[number], key=lambda cell: cell.column) for number in sorted(rows)]


def _join_symbols(rows: list[Row]) -> list[Row]:
    """Typeset accounts align their figures by giving "$" and ")" columns of their own. Term sheets do so for ":"."""
    symbols = {cell.text for row in rows for cell in row if len(cell.text) <= 4}
    symbols = {text for text in symbols if text in _CLOSERS or text == ":" or _CURRENCY.fullmatch(text)}
    if not symbols:
        return rows
    # A column with a name or other words in it is a real one: "Currency", "Unit".
    worded = {
        cell.column
        for row in rows
        for cell in row
        if cell.columns == 1 and cell.text not in symbols and any(map(str.isalpha, cell.text))
    }
    joined_rows = []
    for row in rows:
        joined = row[:1]
        for cell in row[1:]:
            last = joined[-1]
            opens = last.text in symbols and last.text not in (*_CLOSERS, ":") and last.column not in worded
            closes = cell.text in _CLOSERS and (cell.column not in worded or ")" in cell.text)
            if (opens and is_figure(cell.text)) or (closes and is_figure(last.text)) or cell.text == ":":
                joined[-1] = replace(
                    last,
                    text=last.text + cell.text,
                    columns=cell.end - last.column,
                    place=cell.place if opens else last.place,
                )
            else:
                joined.append(cell)
        joined_rows.append(joined)
    return joined_rows


def _count_titles(rows: list[Row]) -> int:
    """Leading rows of one cell at the left edge. One further right heads the columns below it."""
    if not rows:
        return 0
    left = min(row[0].column for row in rows)
    for number, row in enumerate(rows):
        if len(row) > 1 or row[0].column > left or (row[0].rows > 1 and row[0].columns == 1):
            return number
    return len(rows)


def _repeat_merged_labels(body: list[Row]) -> list[Row]:
    carried: Row = []
    rows = []
    count = 0
    for row in body:
        number = row[0].row
        if carried:
            taken = {cell.column for cell in row}
            carried = [cell for cell in carried if cell.row + cell.rows > number and cell.column not in taken]
        rows.append(sorted(carried + row, key=lambda cell: cell.column) if carried else row)
        count += len(rows[-1])
        check_cell_count(count)
        carried += [
            cell
            for cell in row
            if cell.rows > 1 and len(cell.text) <= _LONGEST_REPEATED_LABEL and not is_figure(cell.text)
        ]
    return rows


def _column_anchors(rows: list[Row]) -> list[int]:
    """The fewest grid columns such that every cell covers one: the columns that a reader sees."""
    anchors: list[int] = []
    for end, column in sorted({(cell.column + cell.columns, cell.column) for row in rows for cell in row}):
        if not anchors or anchors[-1] < column:
            anchors.append(end - 1)
    return anchors


def _column_names(header: list[Row], anchors: list[int]) -> tuple[str, ...]:
    if not header:
        return ()
    names: list[list[str]] = [[] for _ in anchors]
    for row in header:
        for cell in row:
            text = " ".join(cell.text.split())
            if len(header) > 1 and (text in DASHES or (len(row) == 1 and _is_scale_note(text))):
                continue
            for name in names[bisect_left(anchors, cell.column) : bisect_left(anchors, cell.end)]:
                if text not in name:
                    name.append(text)
    return tuple(" ".join(name) for name in names)


def _describe(table: Table, lines: list[Line], header: list[Row]) -> list[tuple[int, int]]:
    """Fill in the caption and scale, and return where they stand outside the header rows."""
    spans = []
    # A unit in one column's name ("Debt ($m)") belongs to that column alone.
    notes = [cell.text for row in header for cell in row if cell is row[0] and (cell.column == 0 or len(row) == 1)]
    notes += [cell.text for row in header for cell in row if cell.columns > 1 and _is_scale_note(cell.text)]
    table.scale = next(filter(None, map(scale_in, notes)), "")
    for text, block in reversed(lines):
        if block.table is not None:
            break
        if not table.scale and (found := SCALE.search(text)):
            table.scale = scale_in(text)
            spans.append((block.start, block.end) if len(text) <= _LONGEST_CAPTION else _shifted(found, block))
        if len(text) > _LONGEST_CAPTION:
            break
        if not table.caption and not _is_scale_note(text) and (block.kind is Kind.HEADING or not text.endswith(".")):
            table.caption = " ".join(text[block.automatic :].split())
            spans.append((block.start, block.end))
        if block.kind is Kind.HEADING:
            break
    return spans


def _shifted(found: re.Match[str], block: Block) -> tuple[int, int]:
    return block.start + found.start(), block.start + found.end()


def _is_row_of_scales(row: Row) -> bool:
    """The "(in millions)" that stands between the column names and the first figures."""
    return (
        all(cell.text.startswith("(") for cell in row[1:] or row)
        and any(_is_scale_note(cell.text) for cell in row)
        and not any(is_figure(cell.text) for cell in row)
    )


def _is_scale_note(text: str) -> bool:
    """Whether the line gives the scale and little else."""
    found = SCALE.search(text)
    return found is not None and (
        text.startswith("(") or text.lower().startswith("all ") or len(text) - len(found[0]) < 4
    )
