"""Recognises contents pages, whose lines look like headings and are not."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import Block, Content, Kind

_TITLE = re.compile(r"[#* ]{0,8}(?:table\s+of\s+contents|contents|index)\b(?!\s+to\s+exhibits)", re.IGNORECASE)
# A page number, with what stands before it: words or a leader, not another figure.
_PAGE = re.compile(
    r"(?:[^\W\d]|[.…)\]])(?:\s*\|\s*|\s+|(?<=\.\.))(?:[A-Z]-)?(\d{1,3})(?=\s{2}|\s*\|?\s*$|\s+(?:\d+\.|[A-Z]))"
)
_LEADER = re.compile(r"(?:\.\ ?){4}\s*\d{1,3}$|…\s*\d{1,3}$")
_LINK = re.compile(r"\]\(#[^)]*\)$")
_PROSE = re.compile(r"\b(?:shall|will|is|are|was|were|has|have|means|hereby|agrees?)\b")
_LISTS_ANNEXES = re.compile(r"(?:list of |index of )?(?:exhibits|schedules|annexes|appendices)\b", re.IGNORECASE)
_FEWEST_ENTRIES = 4
_LONGEST_ENTRY = 200
_MOST_WITHOUT_PAGES = 8  # lines in a row, before a page of contents is taken to have ended


def mark_contents(content: Content) -> None:
    blocks, text = content.blocks, content.text
    index = 0
    while index < len(blocks):
        block = blocks[index]
        end = index
        if block.kind is not Kind.CONTENTS:
            if _TITLE.match(text, block.start, block.end):
                end = _end_of_contents(content, index)
            if end == index and text[block.end - 1 : block.end].isdigit():
                end = _end_of_entries(content, index)
            if end == index:
                end = _end_of_annex_list(content, index)
        for listed in blocks[index:end]:
            if listed.kind is not Kind.FURNITURE:
                listed.kind = Kind.CONTENTS
        index = max(end, index + 1)


def _end_of_contents(content: Content, title: int) -> int:
    """Where the contents under this title end: at the last page number, or where the first entry comes again."""
    text = content.text
    pages: list[int] = []
    first_entry: tuple[str, str] | None = None
    end = title
    entries = without_pages = 0
    for index in range(title, len(content.blocks)):
        block = content.blocks[index]
        words = text[block.start : block.end]
        if _is_prose(words) or (index > title and not entries and not pages and _TITLE.match(words)):
            break
        marker = read_marker(text, block.start, block.end)
        if marker and marker.form != "bare" and block.kind is not Kind.FURNITURE:
            if (marker.word, marker.label) == first_entry:
                if entries >= _FEWEST_ENTRIES and not _are_page_numbers(pages):
                    return index
                break
            first_entry = first_entry or (marker.word, marker.label)
            entries += 1
        found = _page_numbers(text, block, marker.end if marker and marker.form != "bare" else block.start)
        if found or _LINK.search(words):
            pages += found or [0]
            end, without_pages = index + 1, 0
        elif (without_pages := without_pages + 1) > _MOST_WITHOUT_PAGES and not marker and (pages or not entries):
            break
    return end if _are_page_numbers(pages) else title


def _page_numbers(text: str, block: Block, start: int) -> list[int]:
    if block.kind is Kind.FURNITURE:
        return []
    if block.end - block.start < 4 and text[block.start : block.end].isdecimal():
        return [int(text[block.start : block.end])]
    return [int(page) for page in _PAGE.findall(text, start, block.end)]


def _are_page_numbers(pages: list[int]) -> bool:
    rising = sum(before <= after for before, after in pairwise(pages))
    return len(pages) >= _FEWEST_ENTRIES and rising >= 0.85 * (len(pages) - 1)


def _is_prose(words: str) -> bool:
    verbs = len(_PROSE.findall(words))
    return verbs > len(words) // 600 and len(words) > 60 and not words[-1].isdigit()


def _end_of_entries(content: Content, first: int) -> int:
    """The end of a run of lines that each have a leader, or a clause number, and then a page number."""
    text = content.text
    pages: list[int] = []
    end = first
    for block in _blocks_from(content.blocks, first):
        if block.end - block.start > _LONGEST_ENTRY or len(block.cells) > 3:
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
    end, names = first, 0
    for index, block in enumerate(_blocks_from(blocks, first), first):
        if block.end - block.start > _LONGEST_ENTRY or index > end + 1:
            break
        marker = read_marker(text, block.start, block.end)
        if marker and marker.form == "annex":
            end, names = index + 1, names + 1
        elif _LISTS_ANNEXES.match(text, block.start, block.end):
            end = index + 1
        elif index == first:
            break
    is_announced = (first > 0 and blocks[first - 1].kind is Kind.CONTENTS) or _LISTS_ANNEXES.match(
        text, blocks[first].start
    )
    return end if names >= (1 if is_announced else _FEWEST_ENTRIES) else first


def _blocks_from(blocks: list[Block], first: int) -> Iterator[Block]:
    return (blocks[index] for index in range(first, len(blocks)))
