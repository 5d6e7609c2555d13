"""The printed pages of a filing: their running headers and numbers, and the sentences that these interrupt."""

import re
from collections import Counter
from itertools import takewhile

from citeboard.documents.readers.html.items import Grid, Item, PageBreak, Paragraph
from citeboard.documents.readers.html.tables import flattened
from citeboard.documents.readers.notation import PAGE_NUMBER, SCALE
from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import Kind

_DIGITS = re.compile(r"\d+")
_EDGE_LINES = 4
_LONGEST_LINE = 120
_REPEATS = 3


def split_pages(items: list[Item]) -> list[list[Item]]:
    """The items page by page, with furniture marked. A sentence cut by a break is joined, on the page it starts on."""
    pages: list[list[Item]] = [[]]
    has_text = False
    for item in items:
        if not isinstance(item, PageBreak):
            pages[-1].append(item)
            has_text = has_text or isinstance(item, Grid) or bool(item.text)
        elif has_text:  # a break is often stated twice, after one page and before the next
            pages.append([])
            has_text = False
    if len(pages) > 1:
        _mark_furniture(pages)
        for number in range(1, len(pages)):
            _join_across(pages[number - 1], pages[number])
    return pages


def _mark_furniture(pages: list[list[Item]]) -> None:
    for page in pages:
        for edge in {0, len(page) - 1} if page else ():
            # Footers are often set as a table of one row: the name on the left, the number on the right.
            item = page[edge]
            if isinstance(item, Grid) and sum(any(cell.items for cell in row) for row in item.rows) == 1:
                page[edge] = flattened([item for row in item.rows for cell in row for item in cell.items])
    everywhere = Counter(_wording(item) for page in pages for item in page)
    edges = [edge for page in pages for edge in (page[:_EDGE_LINES], page[: -_EDGE_LINES - 1 : -1])]
    at_edges = Counter(
        wording for page in pages for wording in {*map(_wording, page[:_EDGE_LINES] + page[-_EDGE_LINES:])}
    )

    def is_furniture(item: Item) -> bool:
        if not isinstance(item, Paragraph):
            return False
        wording = _wording(item)
        is_running = bool(wording) and at_edges[wording] >= max(_REPEATS, 0.7 * everywhere[wording])
        return is_running or not item.text or bool(PAGE_NUMBER.fullmatch(item.text))

    for edge_items in edges:
        for line in takewhile(is_furniture, edge_items):
            assert isinstance(line, Paragraph)
            line.kind = Kind.FURNITURE


def _wording(item: Item) -> str:
    """What a line would share with its like on other pages; nothing, if it cannot be a running line."""
    if not isinstance(item, Paragraph) or len(item.text) > _LONGEST_LINE or read_marker(item.text, 0, len(item.text)):
        return ""
    return "" if SCALE.search(item.text) else _DIGITS.sub("#", item.text)


def _join_across(page: list[Item], following: list[Item]) -> None:
    last = next((at for at in reversed(range(len(page))) if not _is_furniture(page[at])), None)
    first = next((at for at, item in enumerate(following) if not _is_furniture(item)), None)
    if last is None or first is None:
        return
    start, rest = page[last], following[first]
    if not isinstance(start, Paragraph) or not isinstance(rest, Paragraph) or Kind.HEADING in (start.kind, rest.kind):
        return
    if start.text.rstrip("”’\"')").endswith((".", ":", ";", "?", "!", "; and", "; or")) or not start.text:
        return
    is_open = len(start.text) > _LONGEST_LINE and start.text.rpartition(" ")[2].islower() and not rest.emphasised
    if (rest.text[:1].islower() or is_open) and not rest.automatic and not read_marker(rest.text, 0, len(rest.text)):
        start.turns_page_at = len(start.text) + 1
        start.extend(" ", rest)
        del following[first]
        page.append(page.pop(last))  # below its page's footer, so that the pages stay in order


def _is_furniture(item: Item) -> bool:
    return isinstance(item, Paragraph) and item.kind is Kind.FURNITURE
