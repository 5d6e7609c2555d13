"""Mends the cells of a table that has no boxes: figures that are set in pieces, and text that wraps."""

import re
from itertools import pairwise

from citeboard.documents.readers.notation import CURRENCIES
from citeboard.documents.readers.pdf.model import Cell, Line, Row, Run
from citeboard.documents.readers.pdf.patterns import MARKER, is_amount, is_figure

_SIGN = re.compile(rf"[A-Z]{{0,2}}[{CURRENCIES}] ?\(?|\(")
_TAIL = re.compile(r"\)? ?%\)?|\)|pts?|bps|years|months|days")
_FOOTNOTE_MARK = re.compile(r"(?:\(\w{1,2}\),? ?){1,3}|[*†‡]{1,3}|\d\d?")
_LOOSE_SIGN = re.compile(rf"(?<=[{CURRENCIES}(]) | (?=[)%])")
_TICKS = frozenset("☐☒☑✓")


def cells_of(line: Line) -> Row:
    """The runs of a line, with signs, brackets, footnote marks and bullets joined to what they belong to."""
    cells: Row = []
    for run in line.runs:
        if cells and _belongs(run, cells[-1], line):
            cell = cells[-1]
            cell.text += f" {run.text}"
            cell.runs.append(run)
            cell.right = run.right
        else:
            cells.append(Cell(run.text, [run], run.left, run.right))
    for cell in cells:
        if " " in cell.text:
            cell.text = tightened(cell.text)
    return cells


def tightened(text: str) -> str:
    """Close up a figure: "$ (214 )" becomes "$(214)". Other text is left alone."""
    return tight if len(text) < 30 and is_figure(tight := _LOOSE_SIGN.sub("", text)) else text


def _belongs(run: Run, cell: Cell, line: Line) -> bool:
    text, gap = run.text, (run.left - cell.right) / line.size
    if len(cell.text) < 5 and _SIGN.fullmatch(cell.text) and is_figure(text):
        return True
    if gap < 2 and ((_TAIL.fullmatch(text) and is_figure(cell.text)) or cell.text in _TICKS):
        return True
    if run.size < 0.85 * cell.runs[0].size and _FOOTNOTE_MARK.fullmatch(text):
        return gap < (3 if run.baseline < line.baseline - 0.1 * line.size else 1)
    if gap < 0.3 and text[0].isalpha():
        return True
    return run is line.runs[1] and _is_marker(cell, line) and not is_figure(text)


def _is_marker(cell: Cell, line: Line) -> bool:
    text = cell.text
    if len(text) > 16 or (len(line.runs) > 2 and text[-1].isdigit()):
        return False
    if text.isdigit():  # the number of a footnote or a heading
        return len(text) < 3 and (
            cell.runs[0].size < 0.85 * line.size or line.runs[1].left - cell.right < 2 * line.size
        )
    return (len(text) == 1 or MARKER.fullmatch(text) is not None) and not MARKER.fullmatch(line.runs[1].text)


def unwrapped(lines: list[Line], rows: list[Row]) -> list[Row]:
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
        if is_figure(cell.text) and any(is_figure(other.text) and _overlap(cell, other) > 0 for other in above):
            return False
    label, before = row[0], above[0]
    if overlaid:  # figures set level with the middle of a label of two lines
        return True
    if label.left >= edge - 5:
        wraps = all(any(_overlap(cell, other) > 0 for other in above) for cell in row)
        return (wraps and not any(is_amount(cell.text) for cell in row)) or (len(above) == 1 and tight)
    if len(above) > 1:
        if not any(is_amount(cell.text) for cell in above[1:]):
            return (label.text[0].islower() and (len(row) == 1 or tight)) or (tight and len(row) < len(above))
        # Under figures, a label with a capital is as likely to head the rows that follow.
        if any(is_amount(cell.text) for cell in row[1:]) or not (tight or label.text[0].islower()):
            return False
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
        target = max(above, key=lambda other: _overlap(cell, other))
        if _overlap(cell, target) > 0 and not (is_figure(cell.text) and cell is not row[0] and target is above[0]):
            target.text += f"\n{cell.text}"
            target.runs += cell.runs
            target.left, target.right = min(target.left, cell.left), max(target.right, cell.right)
        else:
            above.append(cell)
    above.sort(key=lambda cell: cell.left)


def _overlap(cell: Cell, other: Cell) -> float:
    return min(cell.right, other.right) - max(cell.left, other.left)
