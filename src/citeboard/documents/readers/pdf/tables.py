"""Finds the tables among the lines of a column by the way that their cells line up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeboard.documents.readers.pdf.forms import labelled_lines
from citeboard.documents.readers.pdf.grids import grid_of, overlap
from citeboard.documents.readers.pdf.headers import Underlines, header_length
from citeboard.documents.readers.pdf.model import Cell, Face, Grid, Line, Row, Run
from citeboard.documents.readers.pdf.patterns import (
    CURRENCIES,
    MARKER,
    PERIOD,
    ends_sentence,
    is_amount,
    is_figure,
    is_scale_note,
)

_SIGN = re.compile(rf"[A-Z]{{0,2}}[{CURRENCIES}] ?\(?|\(")
_TAIL = re.compile(r"\)? ?%\)?|\)|pts?|bps|years|months|days")
_FOOTNOTE_MARK = re.compile(r"(?:\(\w{1,2}\),? ?){1,3}|[*†‡]{1,3}|\d\d?")
_LOOSE_SIGN = re.compile(rf"(?<=[{CURRENCIES}(]) | (?=[)%])")
_INTRODUCTION = re.compile(r"\bas follows\b|[Tt]he following\b|\btable below\b")
_TICKS = frozenset("☐☒☑✓")
_WIDEST_ROW_GAP = 4.2  # ems
_MOST_LINES_WITHOUT_CELLS = 6


def split_tables(lines: list[Line], underlines: Underlines) -> Iterator[list[Line] | Grid]:
    """The tables, and the stretches of other lines around them, in order."""
    if all(len(line.runs) == 1 for line in lines):
        yield lines
        return
    rows = [_cells(line) for line in lines]
    done = index = 0
    previous = None
    while index < len(lines):
        if not _has_columns(rows[index], lines[index].size) or _is_banner(lines, rows, index):
            index += 1
            continue
        end = _end(lines, rows, index)
        if not _is_table(rows[index:end]):
            index += 1
            continue
        start = _start(lines, rows, index, end, done)
        if start > done:
            yield lines[done:start]
            previous = None
        previous = _grid(lines[start:end], rows[start:end], underlines, previous)
        yield previous
        done = index = end
    if done < len(lines):
        yield lines[done:]


def _cells(line: Line) -> Row:
    """The runs of a line, with signs, brackets, footnote marks and bullets joined to what they belong to."""
    cells: Row = []
    for run in line.runs:
        text = run.text
        if cells:
            last = cells[-1]
            gap = run.left - last.right
            if (
                (len(last.text) < 5 and _SIGN.fullmatch(last.text) and is_figure(text))
                or (len(text) < 7 and gap < 2 * line.size and _TAIL.fullmatch(text) and is_figure(last.text))
                or (run.size < 0.85 * last.runs[0].size and _is_footnote_mark(run, gap, line))
                or (last.text in _TICKS and gap < 2 * line.size)
                or (gap < 0.3 * line.size and text[0].isalpha())
                or (len(cells) == 1 and _is_marker(last, line) and not is_figure(text))
            ):
                last.text += f" {text}"
                last.runs.append(run)
                last.right = run.right
                continue
        cells.append(Cell(text, [run], run.left, run.right))
    for cell in cells:
        if " " in cell.text and len(cell.text) < 30 and is_figure(tight := _LOOSE_SIGN.sub("", cell.text)):
            cell.text = tight
    return cells


def _is_footnote_mark(run: Run, gap: float, line: Line) -> bool:
    raised = run.baseline < line.baseline - 0.1 * line.size
    return gap < (3 if raised else 1) * line.size and _FOOTNOTE_MARK.fullmatch(run.text) is not None


def _is_marker(cell: Cell, line: Line) -> bool:
    text = cell.text
    if len(text) > 16 or (len(line.runs) > 2 and text[-1].isdigit()):
        return False
    if text.isdigit():  # the number of a footnote or a heading
        return len(text) < 3 and (
            cell.runs[0].size < 0.85 * line.size or line.runs[1].left - cell.right < 2 * line.size
        )
    return (len(text) == 1 or MARKER.fullmatch(text) is not None) and not MARKER.fullmatch(line.runs[1].text)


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
        pitch = (line.baseline - lines[index - 1].baseline) / line.size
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


def _grid(lines: list[Line], rows: list[Row], underlines: Underlines, previous: Grid | None) -> Grid:
    top = lines[0].baseline - lines[0].size
    if form := labelled_lines(rows, top):
        return form
    length = header_length(rows)
    return grid_of(rows[:length], _unwrapped(lines[length:], rows[length:]), top, underlines, previous)


def _unwrapped(lines: list[Line], rows: list[Row]) -> list[Row]:
    """Join the lines of rows whose cells wrap."""
    pitches = [(line.baseline - above.baseline) / line.size for above, line in pairwise(lines)]
    between_rows = sorted(pitch for pitch, row in zip(pitches, rows[1:], strict=True) if len(row) > 1)
    usual = between_rows[len(between_rows) * 2 // 3] if between_rows else 0
    labels = [row[0] for row in rows if len(row) > 1]
    left = min((cell.left for cell in labels), default=0)
    edge = min((row[1].left for row in rows if len(row) > 1 and row[0].left < left + 40), default=0)
    joined = rows[:1]
    for row, pitch in zip(rows[1:], pitches, strict=True):
        if pitch < 1.55 and _carries_on(
            joined[-1], row, left, edge, tight=pitch < min(0.87 * usual, 1.3), overlaid=pitch < 0.8
        ):
            _merge(joined[-1], row)
        else:
            joined.append(row)
    return joined


def _carries_on(above: Row, row: Row, left: float, edge: float, *, tight: bool, overlaid: bool) -> bool:
    """`left` and `edge` bound the column of labels."""
    for cell in row:
        if is_figure(cell.text) and any(is_figure(other.text) and overlap(cell, other) > 0 for other in above):
            return False
    label, before = row[0], above[0]
    if overlaid:  # figures set level with the middle of a label of two lines
        return True
    if label.left >= edge - 5:
        wraps = all(any(overlap(cell, other) > 0 for other in above) for cell in row)
        return (wraps and not any(is_amount(cell.text) for cell in row)) or (len(above) == 1 and tight)
    if len(above) > 1:
        if any(is_amount(cell.text) for cell in row[1:]) and any(is_amount(cell.text) for cell in above[1:]):
            return False
        return (label.text[0].islower() and (len(row) == 1 or tight)) or (tight and len(row) < len(above))
    if before.text.endswith(":") or before.left >= edge - 5:
        return False
    if label.text[0].islower() or before.text.endswith((",", "-", " and", " of", " to", " the", " for", " in", " or")):
        return True
    last = before.runs[-1]
    first_word = (label.right - label.left) * len(label.text.partition(" ")[0]) / len(label.text)
    reaches_edge = last.right + first_word + 3 * last.size > edge and len(last.text) > 25
    return before.bold == label.bold and (reaches_edge or before.text.count("(") > before.text.count(")"))


def _merge(above: Row, row: Row) -> None:
    for cell in row:
        target = max(above, key=lambda other: overlap(cell, other))
        if overlap(cell, target) > 0 and not (is_figure(cell.text) and cell is not row[0] and target is above[0]):
            target.text += f"\n{cell.text}"
            target.runs += cell.runs
            target.left, target.right = min(target.left, cell.left), max(target.right, cell.right)
        else:
            above.append(cell)
    above.sort(key=lambda cell: cell.left)
