"""Finds where a span of the text stands on the page, by reading that page again."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from citeboard.documents.readers.pdf.binding import PdfFile
from citeboard.documents.readers.pdf.furniture import without_line_numbers
from citeboard.documents.readers.pdf.layout import lay_out
from citeboard.documents.readers.pdf.model import Line, Page, Paragraph, Rectangle, Run, lines_of, turned
from citeboard.documents.readers.pdf.pages import image_pages, pdf_page
from citeboard.records.content import Content, Kind

_SPACING = frozenset(" \n|-\xad")  # what reading adds to a page's words or takes from them


class Box(NamedTuple):
    """The rectangles that cover a span on one page: left, top, right, bottom.

    They are measured from the top left of the page as a viewer shows it, which is `width` by `height` points.
    """

    page: int
    width: float
    height: float
    rectangles: list[Rectangle]


def boxes(data: bytes, content: Content, start: int, end: int) -> list[Box]:
    """Where `content.text[start:end]` stands in the file from which it was read."""
    ends = [*(offset for offset, _ in content.pages[1:]), len(content.text)]
    stretches = [(range(offset, stop), number) for (offset, number), stop in zip(content.pages, ends, strict=False)]
    wanted = range(start, end)
    found = []
    for number in sorted({number for span, number in stretches if max(span.start, start) < min(span.stop, end)}):
        page = _page(data, content, number)
        offsets = [at for span, on in stretches if on == number for at in span if content.text[at] not in _SPACING]
        if rectangles := list(_rectangles(page, content, offsets, wanted)):
            found.append(_as_displayed(page, rectangles))
    return found


def _page(data: bytes, content: Content, number: int) -> Page:
    if content.format != "pdf":
        return next(image_pages(data, only=number))
    with PdfFile(data) as file:
        return pdf_page(file, number)


def _rectangles(page: Page, content: Content, offsets: list[int], wanted: range) -> Iterator[Rectangle]:
    """Match the page's runs, in reading order, to its text, so that of two like figures the right one is found."""
    starts = [block.start for block in content.blocks]
    kinds = [content.blocks[bisect_right(starts, at) - 1].kind for at in offsets]
    parts = {
        kind: [at for at, other in zip(offsets, kinds, strict=True) if other is kind]
        for kind in (Kind.FURNITURE, Kind.NOTE, Kind.COMMENT)
    }
    texts = {kind: "".join(content.text[at] for at in part) for kind, part in parts.items()}
    body = [at for at, kind in zip(offsets, kinds, strict=True) if kind not in parts]
    furniture, runs = _in_reading_order(page, texts[Kind.FURNITURE])
    for group, places in ((furniture, parts[Kind.FURNITURE] + body), (runs, body + parts[Kind.NOTE])):
        text = "".join(content.text[at] for at in places)
        cursor = 0
        for run in group:
            letters = _letters(run.text)
            at = text.find(letters, cursor)
            at = text.find(letters) if at < 0 else at
            if at < 0 or not letters:
                continue
            if at == cursor or len(letters) < 20:  # a footnote is matched far ahead, and the body goes on
                cursor = at + len(letters)
            text = text[:at] + "\0" * len(letters) + text[at + len(letters) :]
            if inside := [index for index in range(len(letters)) if places[at + index] in wanted]:
                yield _part_of(run, page, inside[0], inside[-1] + 1)
    cursor = 0
    for comment in page.comments:
        length = len(_letters(comment.text))
        if any(at in wanted for at in parts[Kind.COMMENT][cursor : cursor + length]):
            yield comment.area
        cursor += length


def _letters(text: str) -> str:
    return "".join([character for character in text if character not in _SPACING])


def _in_reading_order(page: Page, furniture: str) -> tuple[list[Run], list[Run]]:
    """The page's furniture, known by its text, and its other runs."""
    lines, numbers = without_line_numbers(lines_of(page.runs), page)
    header: list[Line] = []
    footer: list[Line] = []
    while lines and (letters := _letters(lines[0].text)) and furniture.startswith(letters):
        header.append(lines.pop(0))
        furniture = furniture[len(letters) :]
    while lines and (letters := _letters(lines[-1].text)) and letters in furniture:
        footer.insert(0, lines.pop())
        furniture = "".join(furniture.rsplit(letters, 1))
    runs: list[Run] = []
    for item in (item for column in lay_out(page, lines) for item in column):
        holders = [item] if isinstance(item, Paragraph) else [cell for row in item.header + item.rows for cell in row]
        runs += [run for holder in holders for run in holder.runs]
    return [run for line in header + numbers + footer for run in line.runs] + page.sideways, runs


def _part_of(run: Run, page: Page, start: int, end: int) -> Rectangle:
    """The rectangle round some of a run's letters. Within a word they are taken to be equally wide."""
    covered = []
    at = 0
    for word in run.words:
        length = len(_letters(page.words[word]))
        if length and at < end and start < at + length:
            left, top, right, bottom = page.boxes[word].tolist()
            step = (right - left) / length if run not in page.sideways else 0
            covered.append((left + step * max(start - at, 0), top, right - step * max(at + length - end, 0), bottom))
        at += length
    lefts, tops, rights, bottoms = zip(*covered, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _as_displayed(page: Page, rectangles: list[Rectangle]) -> Box:
    upright = np.array(rectangles)
    rise = page.skew * upright[:, 0::2]
    upright[:, 0::2] -= page.skew * upright[:, 3:]
    upright[:, 1] += rise.min(axis=1)
    upright[:, 3] += rise.max(axis=1)
    shown = turned(upright, -page.turns, page).round(2).tolist()
    width, height = (page.height, page.width) if page.turns % 2 else (page.width, page.height)
    return Box(page.number, width, height, [(left, top, right, bottom) for left, top, right, bottom in shown])
