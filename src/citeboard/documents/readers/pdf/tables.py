"""Finds the tables among the lines of a column by the way that their cells line up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeboard.documents.readers.pdf.cells import cells_of, unwrapped
from citeboard.documents.readers.pdf.forms import labelled_lines
from citeboard.documents.readers.pdf.grids import grid_of
from citeboard.documents.readers.pdf.headers import header_length
from citeboard.documents.readers.pdf.model import Cell, Face, Grid, Line, Page, Row
from citeboard.documents.readers.pdf.patterns import (
    PERIOD,
    ends_sentence,
    is_amount,
    is_figure,
    is_scale_note,
)

_INTRODUCTION = re.compile(r"\bas follows\b|[Tt]he following\b|\btable below\b")
_WIDEST_ROW_GAP = 4.2  # ems
_MOST_LINES_WITHOUT_CELLS = 6


def split_tables(lines: list[Line], page: Page) -> Iterator[list[Line] | Grid]:
    """The tables, and the stretches of other lines around them, in order."""
    if all(len(line.runs) == 1 for line in lines):
        yield lines
        return
    rows = [cells_of(line) for line in lines]
    underlines = page.rules.horizontal.tolist() if page.rules else []
    done = index = 0
    previous = None
    while index < len(lines):
        if not _has_columns(rows[index], lines[index].size) or _is_banner(lines, rows, index):
            index += 1
            continue
        end = _end(lines, rows, index)
        stranded = end == len(lines) and lines[-1].baseline > 0.75 * page.height and _is_header_alone(rows[index:])
        if not stranded and not _is_table(rows[index:end]):
            index += 1 + (end - index) // 10  # striding keeps a page of scattered words from taking quadratic time
            continue
        start = _start(lines, rows, index, end, done)
        if start > done:
            yield lines[done:start]
            previous = None
        top = lines[start].baseline - lines[start].size
        body = end if stranded else start + header_length(rows[start:end])
        previous = labelled_lines(rows[start:end], top) or grid_of(
            rows[start:body], unwrapped(lines[body:end], rows[body:end]), top, underlines, previous
        )
        yield previous
        done = index = end
    if done < len(lines):
        yield lines[done:]


def _has_columns(row: Row, size: float) -> bool:
    if len(row) < 2:
        return False
    return is_figure(row[-1].text) or any(after.left - cell.right > 1.3 * size for cell, after in pairwise(row))


def _is_banner(lines: list[Line], rows: list[Row], index: int) -> bool:
    """A title at the left and a name at the right, standing clear above a table."""
    if (
        len(rows[index]) != 2
        or index + 1 == len(rows)
        or not all(cell.bold and len(cell.text) > 15 for cell in rows[index])
    ):
        return False
    clear = lines[index + 1].baseline - lines[index].baseline > 1.9 * lines[index].size
    return clear and lines[index + 1].left > rows[index][0].right and not PERIOD.search(rows[index][1].text)


def _is_header_alone(rows: list[Row]) -> bool:
    """Whether these last lines of a page head a table whose rows all come on the next."""
    cells = [cell for row in rows for cell in row]
    marked = all(cell.bold for cell in cells) or all(PERIOD.search(cell.text) for cell in rows[-1][1:] or rows[-1])
    return len(rows) < 4 and marked and not any(is_amount(cell.text) or ":" in cell.text for cell in cells)


def _is_table(rows: list[Row]) -> bool:
    split = [row for row in rows if len(row) > 1]
    amounts = sum(is_amount(cell.text) for row in split[:12] for cell in row[1:])
    # One row with figures is a table: the last row of a long one may have a page to itself.
    if amounts > 1 or (amounts and len(rows) > 1):
        return True
    if len(split) == 1:  # a label, and a value that wraps
        return len(rows) > 1 and any(abs(row[0].left - cell.left) < 3 for row in rows[1:] for cell in split[0][1:])
    return 2 * sum(_line_up(row, below) for row, below in pairwise(split)) >= len(split) - 1


def _end(lines: list[Line], rows: list[Row], first: int) -> int:
    """Where the table that has a row at `first` ends."""
    last = first  # the last line that surely belongs
    second_column = rows[first][1].left
    last_column, right = rows[first][-1].left, lines[first].right
    amounts = [cell for cell in rows[first][1:] if is_amount(cell.text)]
    for index in range(first + 1, len(lines)):
        line, row = lines[index], rows[index]
        pitch = (line.baseline - lines[index - 1].baseline) / max(line.size, lines[index - 1].size)
        if pitch > _WIDEST_ROW_GAP or index - last > _MOST_LINES_WITHOUT_CELLS:
            break
        if amounts and (_is_new_header(row, amounts, pitch) or _is_prose(row, amounts)):
            break
        if len(row) > 1:
            found = [cell for cell in row[1:] if is_amount(cell.text)]
            if not found and not amounts and pitch > 3:
                break
            if len(found) >= len(amounts):
                amounts = found
            second_column, last_column = min(second_column, row[1].left), max(last_column, row[-1].left)
            right = max(right, line.right)
            last = index
        elif line.left >= second_column - line.size:
            apart = pitch > 2.6 or (not amounts and index > last + 1 and pitch > 1.6)
            if apart and (amounts or not _amounts_follow(rows, index)):
                break
            if pitch < 1.6 or is_figure(row[0].text):
                last = index
        elif (
            line.right > last_column + line.size
            and not is_scale_note(row[0].text)
            and not (row[0].text.endswith(":") and pitch < 1.9 and line.right < right - 3 * line.size)
        ) or _INTRODUCTION.search(row[0].text):
            break
        elif pitch > 1.9 and not amounts and line.face is Face.BOLD and not _amounts_follow(rows, index):
            break  # a heading
        elif last == index - 1 and pitch < 1.45 and row[0].text[0].islower():
            last = index
    return last + 1


def _line_up(row: Row, other: Row) -> bool:
    """Whether two rows have a cell, after the first, with the same left, middle or right."""
    return any(
        min(abs(lefts := cell.left - its.left), abs(rights := cell.right - its.right), abs(lefts + rights) / 2) < 4
        for cell in row[1:]
        for its in other
    )


def _is_prose(row: Row, amounts: list[Cell]) -> bool:
    """Whether words run from among the labels right across the first column of figures."""
    if len(row) > 1 and is_figure(row[-1].text):
        return False
    across = next((cell for cell in row if cell.left < amounts[0].left - 60 and cell.right > amounts[0].right), None)
    return across is not None and len(across.text) > 50 and not is_scale_note(across.text)


def _amounts_follow(rows: list[Row], index: int) -> bool:
    following = next((row for row in rows[index : index + 5] if len(row) > 1), [])
    return any(is_amount(cell.text) for cell in following[1:])


def _is_new_header(row: Row, amounts: list[Cell], pitch: float) -> bool:
    """Whether words or years stand where the rows above have amounts."""
    over = [cell for cell in row if cell.right > amounts[0].left - 10 and cell.left < amounts[-1].right]
    if not over or any(is_amount(cell.text) for cell in row[1:] or row):
        return False
    if len(row) == 1 and (row[0].left < amounts[0].left - 150 or is_scale_note(row[0].text)):
        return False
    dated = any(PERIOD.search(cell.text) for cell in over)
    unlabelled = over[0] is row[0] or is_scale_note(row[0].text)
    bold = all(cell.bold for cell in over) and any(len(cell.text) > 3 for cell in over)
    if len(row) > 1 and is_scale_note(row[0].text):
        return True
    if unlabelled and len(row) == 1 and pitch < 1.5:
        return bold and dated
    return (unlabelled and (dated or bold or pitch > 1.9)) or ((dated or bold) and pitch > 1.9) or (dated and bold)


def _start(lines: list[Line], rows: list[Row], first: int, end: int, earliest: int) -> int:
    """Take in the lines above the first row that head some of its columns."""
    split = [row for row in rows[first:end] if len(row) > 1]
    left, right = min(line.left for line in lines[first:end]), max(line.right for line in lines[first:end])
    widest = max(split, key=len)
    stub = widest[0].right if widest[0].left < left + 0.2 * (right - left) else left
    start = first
    for index in range(first - 1, max(earliest, first - 6) - 1, -1):
        line = lines[index]
        if lines[index + 1].baseline - line.baseline > 2.3 * line.size or line.size > 1.25 * lines[first].size:
            break
        centred = abs(line.left + line.right - left - right) < 3 * line.size
        if (centred and len(rows[index]) == 1) or ends_sentence(line.text):
            break
        if line.left >= stub:
            start = index
        elif line.right > widest[1].left or start > index + 1:  # one line of the labels' own header may come between
            break
    return start
