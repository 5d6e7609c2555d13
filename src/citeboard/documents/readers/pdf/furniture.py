"""Finds running headers and footers, page numbers and line numbers."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citeboard.documents.readers.pdf.model import Face, Line, Page, Run, line_of, lines_of
from citeboard.documents.readers.pdf.patterns import is_amount, is_scale_note

_NEIGHBOURS = 4  # pages on either side: enough for headers that alternate
_DEEPEST = 4  # lines from either edge
_MARGIN = 0.14
_NUMBER = re.compile(r"(?<![\d,.])\d{1,5}(?![\d,]|\.\d)")
_PAGE_NUMBER = re.compile(
    r"""(?: [-–—]\ ? )? (?P<named> (?i:page|p\.)\  )? (?: [A-Z]{1,3}[-–] )?
    (?: (?!(?:19|20)\d\d$) \d{1,4} | (?=[ivx]) x{0,3} (?:ix|iv|v?i{0,3}) )
    (?: \ ?(?:of|/)\ ?\d{1,5} )? (?: \ ?[-–—] )?""",
    re.VERBOSE,
)
_DIVISION = re.compile(r"(?:article|section|schedule|exhibit|annex|appendix|chapter|part|clause|note) \d", re.I)


class Sheet(NamedTuple):
    """A page with its furniture set apart."""

    page: Page
    header: list[Line]
    body: list[Line]
    footer: list[Line]


class _Edges(NamedTuple):
    page: Page
    lines: list[Line]
    top: list[set[str]]  # for each line from the edge inwards, the forms in which it could recur
    bottom: list[set[str]]


def sheets_of(pages: Iterable[Page]) -> Iterator[Sheet]:
    """Only a few pages are held at a time."""
    window: deque[_Edges] = deque(maxlen=2 * _NEIGHBOURS + 1)
    waiting: deque[_Edges] = deque()
    for page in pages:
        lines = lines_of(page.runs)
        top = [_forms(line, page) for line in lines[:_DEEPEST] if line.baseline < 0.2 * page.height]
        bottom = [
            _forms(line, page)
            for line in lines[::-1][:_DEEPEST]
            if line.baseline > 0.8 * page.height or line is lines[-1]
        ]
        window.append(_Edges(page, lines, top, bottom))
        waiting.append(window[-1])
        if len(waiting) > _NEIGHBOURS:
            yield _sheet(waiting.popleft(), window)
    for edges in waiting:
        yield _sheet(edges, window)


def _forms(line: Line, page: Page) -> set[str]:
    """Its text, and its text with each number counted from the page's, which stays the same if it is the page's."""
    text = line.text
    if len(text) > 250:
        return set()
    size = "" if page.ocr else f"{line.size:.0f} "
    forms = {size + text}
    if len(text) < 160 and not _DIVISION.match(text):
        for number in _NUMBER.finditer(text):
            forms.add(f"{size}{text[: number.start()]}<{int(number[0]) - page.number}>{text[number.end() :]}")
    return forms


def _sheet(edges: _Edges, window: Iterable[_Edges]) -> Sheet:
    page, lines = edges.page, edges.lines
    others = [other for other in window if other is not edges and other.lines]
    tops = [set().union(*other.top) for other in others]
    bottoms = [set().union(*other.bottom) for other in others]
    above = _depth(lines, edges.top, tops, [line.baseline / max(page.height, 1) for line in lines[:_DEEPEST]])
    before = [other.top for other in others if other.page.number < page.number]
    if len(before) > 1:  # where a running title first appears, it is the heading of what follows
        known = set[str]().union(*(forms for top in before for forms in top))
        new = (index for index in range(above) if lines[index].face is Face.BOLD and known.isdisjoint(edges.top[index]))
        above = next(new, above)
    rest = lines[above:][::-1]
    from_foot = [1 - line.baseline / max(page.height, 1) for line in rest[:_DEEPEST]]
    if rest and _PAGE_NUMBER.fullmatch(rest[0].text) and any(edges.bottom[0] & forms for forms in bottoms):
        from_foot[0] = 0  # printed web pages put the number wherever the text ends
    below = len(lines) - _depth(rest, edges.bottom, bottoms, from_foot)
    body, numbers = without_line_numbers(lines[above:below], page)
    return Sheet(page, lines[:above], body, [*numbers, *lines[below:]])


def _depth(lines: list[Line], forms: list[set[str]], elsewhere: list[set[str]], margins: list[float]) -> int:
    """How many lines, from an edge inwards, are furniture."""
    depth = 0
    for index, (line, own, margin) in enumerate(zip(lines, forms, margins, strict=False)):
        if margin > _MARGIN:
            break
        repeats = sum(not own.isdisjoint(other) for other in elsewhere)
        recurs = repeats > 1 or (repeats == 1 and len(elsewhere) < 4 and margin < 0.09)
        numbered = _PAGE_NUMBER.fullmatch(line.text)
        inner = lines[index + 1] if index + 1 < len(lines) else None
        if not numbered and (not recurs or is_scale_note(line.text) or _is_table_line(line, inner)):
            break
        if inner is None:
            return index + 1 if numbered or margin < 0.07 else depth
        if (numbered and (recurs or numbered["named"])) or abs(inner.baseline - line.baseline) > 1.65 * line.size:
            depth = index + 1
    return depth


def _is_table_line(line: Line, inner: Line | None) -> bool:
    """A table's header recurs from page to page too."""
    if inner is None or len(line.runs) < 2 or len(inner.runs) < 2:
        return False
    close = abs(inner.baseline - line.baseline) < 2.6 * line.size
    return close and (len(line.runs) > 2 or any(is_amount(run.text) for run in inner.runs))


def without_line_numbers(lines: list[Line], page: Page) -> tuple[list[Line], list[Line]]:
    """Take out the numbers down the margin of a transcript or pleading, and return them as one line."""
    numbers: list[Run] = []
    for line in lines:
        if line.runs[0].text == str(len(numbers) + 1):
            numbers.append(line.runs[0])
    if len(numbers) < 20 or numbers[-1].baseline - numbers[0].baseline < 0.65 * page.height:
        return lines, []
    taken = set(map(id, numbers))
    rest = [line_of(runs) for line in lines if (runs := [run for run in line.runs if id(run) not in taken])]
    if 2 * sum(len(line.runs) > 1 for line in rest) > len(rest):  # the numbered rows of a table
        return lines, []
    first = numbers[0]
    return rest, [Line(numbers, first.left, first.right, first.baseline, first.size)]
