"""Tables typed as text: with pipes between the cells, or with spaces and tabs that line the columns up."""

import re
from itertools import pairwise
from typing import NamedTuple

from citeboard.documents.passages import fold
from citeboard.documents.readers.grid_headers import is_figure
from citeboard.documents.readers.notation import SCALE
from citeboard.documents.structure.markers import BULLETS, read_marker
from citeboard.records.content import Block, Content, Kind, Table, TableCell

Span = tuple[int, int]

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[-=_+|: \t]{3,}")
_CELL = re.compile(r"(?:[$€£]\ +(?=[\d(]))?\S+(?:\ \S+)*")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\s?\(\d\))?")
_WIDEST_ROW = 250
_MOST_HEADER_ROWS = 4
_LONGEST_CAPTION = 300


class Row(NamedTuple):
    """One line of a table. A rule has no cells."""

    line: Span
    cells: list[TableCell]


def trimmed(text: str, start: int, end: int) -> Span:
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return start, start + len(words.strip())


def piped_rows(text: str, lines: list[Span], first: int) -> list[Row]:
    """The table of pipes that starts at line `first`, if one does."""
    rows: list[Row] = []
    for index in range(first, len(lines)):
        start, end = lines[index]
        pipes = [pipe.start() for pipe in _PIPE.finditer(text, start, end)]
        is_rule = _RULE.fullmatch(text, start, end) and text.find("-", start, end) >= 0
        if not pipes and not (is_rule and rows):
            break
        if index == first + 1 and not is_rule and text[start] != "|":
            return []
        edges = pipes if text[start] == "|" else [start - 1, *pipes]
        spans = [] if is_rule else [trimmed(text, left + 1, right) for left, right in pairwise([*edges, end])]
        rows.append(Row((start, end), [TableCell(*span, n) for n, span in enumerate(spans) if span[0] < span[1]]))
    return rows if len(rows) > 1 else []


def aligned_rows(text: str, lines: list[Span], first: int) -> list[Row]:
    """The table that starts at line `first`: three or more lines whose cells stand in the same columns."""
    rows: list[Row] = []
    columns: list[Span] = []
    for index in range(first, len(lines)):
        start, end = lines[index]
        if rows and _RULE.fullmatch(text, start, end):
            rows.append(Row((start, end), []))
            continue
        if end - start > _WIDEST_ROW:
            break
        cells = [TableCell(*cell.span(), 0) for cell in _CELL.finditer(text, start, end)]
        if len(cells) < 2 or _is_numbered_text(text, cells):
            break
        margin = text.rfind("\n", 0, start) + 1
        if text.find("\t", start, end) >= 0:
            extents = [(tabs := text.count("\t", margin, cell.start), tabs + 1) for cell in cells]
        else:
            extents = [(cell.start - margin, cell.end - margin) for cell in cells]
        merged = _merged([*columns, *extents])
        if len(merged) < max(len(columns), len(cells)) or len(merged) > max(len(columns), len(cells)) + 1:
            break
        columns = merged
        for cell, extent in zip(cells, extents, strict=True):
            cell.column = extent[0]  # until the columns are known
        rows.append(Row((start, end), cells))
    if sum(bool(row.cells) for row in rows) < 3:
        return []
    for row in rows:
        for cell in row.cells:
            cell.column = sum(right <= cell.column for _, right in columns)
    return rows


def _is_numbered_text(text: str, cells: list[TableCell]) -> bool:
    start, end = cells[0].start, cells[0].end
    marker = read_marker(text, start, end)
    return len(cells) == 2 and (text[start:end] in BULLETS + "-*" or bool(marker and marker.end == end))


def _merged(extents: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(extents):
        if merged and left < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def add_table(content: Content, rows: list[Row]) -> None:
    """Append the rows as blocks, with the table that they are read by."""
    text = content.text
    headers = _header_rows(text, rows)
    table = Table(_column_names(text, headers), header_spans=tuple(row.line for row in headers))
    scale_places = [row.line for row in rows[: _MOST_HEADER_ROWS + 1]]
    above = content.blocks[-1] if content.blocks else None
    if above and above.kind in (Kind.PARAGRAPH, Kind.HEADING) and above.end - above.start <= _LONGEST_CAPTION:
        words = fold(text[above.start : above.end])
        scale_places.append((above.start, above.end))
        if not words.endswith("."):
            table.caption = words.strip("#*_: ")
            table.header_spans += ((above.start, above.end),)
    for place in scale_places:
        if scale := SCALE.search(text, *place):
            table.scale = scale[0].strip(" ,*_")
            table.header_spans += () if place in table.header_spans else (scale.span(),)
            break
    for row in rows:
        if row.cells:
            kind = Kind.TABLE_HEADER if headers and row.line <= headers[-1].line else Kind.ROW
            content.blocks.append(Block(*row.line, kind, table=len(content.tables), cells=tuple(row.cells)))
        else:
            content.blocks.append(Block(*row.line, Kind.FURNITURE))
    content.tables.append(table)


def _header_rows(text: str, rows: list[Row]) -> list[Row]:
    """The rows above the first that holds figures. A table of words has a header only where a rule marks one."""

    def values(row: Row) -> list[str]:
        return [fold(text[cell.start : cell.end]).strip("*") for cell in row.cells if cell.column]

    def holds_figures(row: Row) -> bool:
        return any(is_figure(value) and not _YEAR.fullmatch(value) for value in values(row))

    filled = [row for row in rows[: 2 * _MOST_HEADER_ROWS] if row.cells]
    if len(filled) < 2:
        return []
    is_ruled = not rows[rows.index(filled[0]) + 1].cells
    body = next((index for index, row in enumerate(filled[: _MOST_HEADER_ROWS + 1]) if holds_figures(row)), 0)
    headers = filled[:1] if body or is_ruled else []
    for row in filled[1:body]:
        is_complete = headers[-1].cells[0].column == 0 and len(headers[-1].cells) >= len(row.cells)
        is_scale = SCALE.search(text, *row.line) is not None
        # A row with a label is the first of the body, unless the header above it lacks columns that it names.
        if row.cells[0].column == 0 and not is_scale and (is_complete or not values(row)):
            break
        headers.append(row)
    return headers


def _column_names(text: str, headers: list[Row]) -> tuple[str, ...]:
    width = max((row.cells[-1].column + 1 for row in headers), default=0)
    names: list[list[str]] = [[] for _ in range(width)]
    for depth, row in enumerate(headers):
        words = {cell.column: fold(text[cell.start : cell.end]).strip("*") for cell in row.cells}
        spanning = [column for column in words if column]
        below = {cell.column for lower in headers[depth + 1 :] for cell in lower.cells if cell.column}
        # A header with fewer cells than those below it spans them, in equal shares where they divide so.
        if spanning and len(below) > len(spanning) and len(below) % len(spanning) == 0:
            share = len(below) // len(spanning)
            shares = {column: spanning[index // share] for index, column in enumerate(sorted(below))}
            if all(shares.get(column) == column for column in spanning):
                words |= {column: words[owner] for column, owner in shares.items()}
        for column, name in words.items():
            names[column].append(name)
    return tuple(" ".join(parts) for parts in names)
