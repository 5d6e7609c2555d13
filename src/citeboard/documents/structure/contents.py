"""Recognises contents pages, whose lines look like headings and are not."""

import re
from collections.abc import Iterator

from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import Block, Content, Kind

_TITLE = re.compile(r"[#* ]{0,8}(?:table\s+of\s+contents|contents|index)\b(?!\s+to\s+exhibits)", re.IGNORECASE)
_TERM_INDEX = re.compile(r"index\s+of\s+(?:defined\s+terms|definitions)", re.IGNORECASE)
# A page number, with what stands before it: words or a leader, not another figure.
_PAGE = re.compile(
    r"(?:[^\W\d]|[.…)\]])(?:\s*\|\s*|\s+|(?<=\.\.))(?:[A-Z]-)?(\d{1,3})(?=\s{2}|\s*\|?\s*$|\s+(?:\d+\.|[A-Z]))"
)
_CITED = re.compile(r"\b(?:note|section|article|item|level|tier|clause|exhibit|schedule) $", re.IGNORECASE)
_LEADER = re.compile(r"(?:\.\ ?){4}\s*\d{1,3}$|…\s*\d{1,3}$")
_LINK = re.compile(r"\]\(#[^)]*\)$")
_PROSE = re.compile(r"\b(?:shall|will|is|are|was|were|has|have|means|hereby|agrees?|made)\b")
_LISTS_ANNEXES = re.compile(r"(?:list of |index of )?(?:exhibits|schedules|annexes|appendices)\b", re.IGNORECASE)
_FEWEST_ENTRIES = 4
_MOST_FALLS = 0.15  # page numbers rise, but for the odd figure that ends a heading
_MOST_CELLS = 4  # part, item, heading and page
_LONGEST_ENTRY = 200
_MOST_WITHOUT_PAGES = 8  # lines in a row, before a page of contents is taken to have ended


def mark_contents(content: Content) -> None:
    blocks, text = content.blocks, content.text
    index = 0
    while index < len(blocks):
        block = blocks[index]
        end = index
        if block.kind is not Kind.CONTENTS:
            if _TITLE.match(text, block.start, block.end) and not _is_link_back(content, index):
                end = _end_of_contents(content, index)
            if end == index and text[block.end - 1 : block.end].isdigit():
                end = _end_of_entries(content, index)
            if end == index:
                end = _end_of_annex_list(content, index)
        for listed in blocks[index:end]:
            if listed.kind is not Kind.FURNITURE:
                listed.kind = Kind.CONTENTS
        index = max(end, index + 1)


def _is_link_back(content: Content, index: int) -> bool:
    """A running "Table of Contents" above a heading that has an index of its own: that heading is no entry."""
    following = content.blocks[index + 1 : index + 3]
    is_furniture = content.blocks[index].kind is Kind.FURNITURE
    return is_furniture and any(_TITLE.match(content.text, block.start, block.end) for block in following)


def _end_of_contents(content: Content, title: int) -> int:
    """Where the contents under this title end: at the last page number, or where the first entry comes again."""
    text, blocks = content.text, content.blocks
    is_alphabetical = bool(_TERM_INDEX.match(text, blocks[title].start))
    first_entry: tuple[str, str] | None = None
    end = title
    entries = pages = falls = last_page = without_pages = 0
    for index, block in enumerate(_blocks_from(blocks, title), title):
        words = text[block.start : block.end]
        is_title_again = index > title and not entries and not pages and _TITLE.match(words)
        if is_title_again or len(block.cells) > _MOST_CELLS or _is_prose(words) or (pages and _TERM_INDEX.match(words)):
            break
        marker = read_marker(text, block.start, block.end) if block.kind is not Kind.FURNITURE else None
        marker = marker if marker and marker.form != "bare" else None
        if marker:
            if (marker.word, marker.label) == first_entry:
                return index if end == title and entries >= _FEWEST_ENTRIES and marker.word else end
            first_entry = first_entry or (marker.word, marker.label)
            entries += 1
        found = (
            [last_page]
            if _LINK.search(words[-200:])
            else _page_numbers(text, block, marker.end if marker else block.start)
        )
        for page in found:
            pages, falls, last_page = pages + 1, falls + (page < last_page and not is_alphabetical), page
        without_pages = 0 if found else without_pages + 1
        if found and pages >= _FEWEST_ENTRIES and falls <= _MOST_FALLS * pages:
            end = index + 1
        if falls > _FEWEST_ENTRIES + _MOST_FALLS * pages:
            break
        if without_pages > _MOST_WITHOUT_PAGES and not marker and (pages or not entries):
            break
    return end


def _page_numbers(text: str, block: Block, start: int) -> list[int]:
    if block.kind is Kind.FURNITURE:
        return []
    if block.end - block.start < 4 and text[block.start : block.end].isdecimal():
        return [int(text[block.start : block.end])]
    if sum(text[cell.end - 1] in "0123456789)%" for cell in block.cells[1:]) > 1:
        return []  # a row of figures
    pages = _PAGE.finditer(text, start, block.end)
    return [int(page[1]) for page in pages if not _CITED.search(text, max(start, page.start() - 8), page.start(1))]


def _is_prose(words: str) -> bool:
    verbs = len(_PROSE.findall(words))
    return len(words) > 60 and verbs > len(_PAGE.findall(words)) // 4 + words[-1].isdigit()


def _end_of_entries(content: Content, first: int) -> int:
    """The end of a run of lines that each have a leader, or a clause number, and then a page number."""
    text = content.text
    pages: list[int] = []
    end = first
    for block in _blocks_from(content.blocks, first):
        if block.end - block.start > _LONGEST_ENTRY or len(block.cells) > _MOST_CELLS:
            break
        marker = read_marker(text, block.start, block.end)
        is_numbered = marker is not None and (bool(marker.word) or (marker.form == "decimal" and not block.cells))
        if not is_numbered and not _LEADER.search(text, max(block.start, block.end - 16), block.end):
            break
        found = _page_numbers(text, block, marker.end if marker else block.start)
        if len(found) != 1 or (pages and found[0] < pages[-1]):
            break
        pages += found
        end += 1
    return end if len(pages) >= _FEWEST_ENTRIES else first


def _end_of_annex_list(content: Content, first: int) -> int:
    """The end of a list of exhibits or schedules: their names, one after another, with nothing in them."""
    text, blocks = content.text, content.blocks
    if text[blocks[first].start : blocks[first].start + 1] not in "ESAL":
        return first
    end, names = first, set[tuple[str, str]]()
    for index, block in enumerate(_blocks_from(blocks, first), first):
        if block.end - block.start > _LONGEST_ENTRY or index > end + 1:
            break
        marker = read_marker(text, block.start, block.end)
        if marker and marker.form == "annex":
            if (marker.word, marker.label) in names:
                break
            names.add((marker.word, marker.label))
            end = index + 1
        elif _LISTS_ANNEXES.match(text, block.start, block.end):
            end = index + 1
        elif index == first:
            break
    is_announced = (first > 0 and blocks[first - 1].kind is Kind.CONTENTS) or _LISTS_ANNEXES.match(
        text, blocks[first].start
    )
    return end if len(names) >= (1 if is_announced else _FEWEST_ENTRIES) else first


def _blocks_from(blocks: list[Block], first: int) -> Iterator[Block]:
    return (blocks[index] for index in range(first, len(blocks)))
