"""Rebuilds paragraphs from the lines of one column."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from citeboard.documents.readers.pdf.model import Face, Line, Paragraph
from citeboard.documents.readers.pdf.patterns import BULLETS, MARKER, ends_sentence
from citeboard.records.content import Kind

_WIDEST_LEADING = 2.7  # in ems: double spacing


class Column(NamedTuple):
    left: float
    right: float
    leading: float  # the most that the lines of one paragraph stand apart, in ems


def column_of(lines: list[Line], least_right: float) -> Column:
    left = min(line.left for line in lines)
    right = max(least_right, *(line.right for line in lines))
    wraps = [
        pitch
        for above, line in pairwise(lines)
        if line.runs[0].text[0].islower()
        and len(above.runs[-1].text) > 25
        and (pitch := (line.baseline - above.baseline) / line.size) < _WIDEST_LEADING
    ]
    return Column(left, right, max(1.18 * median(wraps), 1.4) if wraps else 1.6)


def paragraphs_of(lines: list[Line], column: Column) -> list[Paragraph]:
    paragraphs = []
    for group in _close_groups(lines, column):
        # A quotation or a list may have a right margin of its own.
        right = max(line.right for line in group)
        if len(group) < 3 or right - min(line.left for line in group) < 0.6 * (column.right - column.left):
            right = column.right
        start = 0
        for index in range(1, len(group) + 1):
            if index == len(group) or _begins(group[index], group[index - 1], index - start, column, right):
                paragraphs.append(_paragraph(group[start:index], column, isolated=start == 0))
                start = index
    return paragraphs


def _close_groups(lines: list[Line], column: Column) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _is_close(line, groups[-1][-1], column):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _is_close(line: Line, above: Line, column: Column) -> bool:
    pitch = (line.baseline - above.baseline) / max(line.size, above.size) / column.leading
    # A superscript pushes the lines of a sentence apart.
    return pitch <= 1 or (pitch < 1.2 and line.text[0].islower() and not ends_sentence(above.text))


def _begins(line: Line, above: Line, lines_above: int, column: Column, right: float) -> bool:
    """Whether a line begins a paragraph though no space sets it off."""
    text, before = line.text, above.text
    finished = ends_sentence(before)
    marker = MARKER.match(text)
    if not marker and not finished and text[0].islower() and 0.75 < line.size / above.size < 1.33:
        return False
    if not 0.9 < line.size / above.size < 1.11 or text[0] in BULLETS:
        return True
    if marker and len(line.runs) > 1 and line.runs[0].text == marker[0]:
        return True
    if marker and (finished or before.endswith(("; and", "; or", ", and", ", or"))):
        return True
    room = right - above.right + (above.left - column.left if _is_centred(above, column) else 0)
    first_word = (line.right - line.left) * len(text.partition(" ")[0]) / len(text)
    if " " not in text and not text.isascii():  # a script without spaces may break anywhere
        first_word = line.size
    if room > 1.2 * first_word + (1.5 if finished else 4) * line.size:
        return True
    if (above.face is Face.BOLD) != (line.face is Face.BOLD) and (finished or room > first_word + line.size):
        return True
    shift = line.left - above.left
    return finished and lines_above > 1 and abs(shift) > 0.8 * line.size


def _is_centred(line: Line, column: Column) -> bool:
    before, after = line.left - column.left, column.right - line.right
    return before > 2 * line.size and abs(before - after) < 3 * line.size


def _paragraph(lines: list[Line], column: Column, *, isolated: bool) -> Paragraph:
    first, last = lines[0], lines[-1]
    return Paragraph(
        "\n".join([line.text for line in lines]),
        [run for line in lines for run in line.runs],
        first.baseline - first.size,
        first.size,
        face=first.face and min(line.face for line in lines),
        centred=_is_centred(first, column),
        isolated=isolated,
        indented=len(lines) > 1 and first.left > lines[1].left + 0.8 * first.size,
        full=len(last.text) > 20 and last.right > column.right - max(0.2 * (column.right - column.left), 4 * last.size),
    )


def as_kind(line: Line, kind: Kind) -> Paragraph:
    """A line that is a block by itself."""
    return Paragraph(line.text, list(line.runs), line.baseline - line.size, line.size, kind)
