"""Cuts blocks into passages. Each cut depends on nearby words only, so an edit changes only its own passages."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeboard.documents.passages import words_hash
from citeboard.documents.structure import headings
from citeboard.documents.structure.markers import read_marker
from citeboard.documents.structure.sentences import CAP, part_starts, sentence_starts
from citeboard.records.content import Block, Content, Kind, Passage

_PROSE = frozenset({Kind.PARAGRAPH, Kind.NOTE, Kind.COMMENT, Kind.QUOTED})
_LONGEST_LINE = 90
_NOT_SPACE = re.compile(r"\S")
_CAPITALS = re.compile(r"[A-Z]{3}[A-Z ;,&/'’-]{0,100}?\s(?=(?:Section )?\d{1,2}\.0?1\b)")
# What parts a heading from its clause where no full stop does.
_HEADING_END = re.compile(
    r"""
      (?: :[*_]{0,2}\s+ | \s[-–—]{1,2}\s+ | \s{2,} | \n ) (?=[A-Z(“"\d])
    | (?<=[a-z]{3})\.(?=[A-Z][a-z]|\([a-z]\))
    | \s(?=\d{1,2}\.\d{1,2}\.?\s+[A-Z]|(?:Section|SECTION)\s\d{1,2}\.\d{1,2}\.?\s+[A-Z]|\(a\)\s+[A-Z])
    | (?<=[A-Z]{3})\s(?=(?:The|This|Each|In|If|Except|Subject|As|For|During|Any|All|Unless|No|Neither|Upon)\s)
    """,
    re.VERBOSE,
)

_Piece = tuple[int, Kind, bool]  # where it starts, what it is, and whether it carries on a sentence


def cut_passages(content: Content) -> list[Passage]:
    """Passages without their sections. A later part of a sentence points to the first."""
    text = content.text
    passages: list[Passage] = []
    seen: dict[str, int] = {}
    for index, block in enumerate(content.blocks):
        first = _NOT_SPACE.search(text, block.start, block.end)
        if not first:
            continue
        own_words = block.start + block.automatic
        if block.kind in _PROSE or block.end - block.start > CAP:
            pieces = list(_pieces(text, block, first.start()))
        else:
            pieces = [(first.start(), block.kind, False)]
        opening = None
        for (start, kind, carries_on), (limit, _, _) in pairwise([*pieces, (block.end, block.kind, False)]):
            end = start + len(text[start:limit].rstrip())
            digest = words_hash(text[max(start, own_words) : end])
            seen[digest] = occurrence = seen.get(digest, -1) + 1
            if not carries_on:
                opening = len(passages)
            passages.append(Passage(start, end, kind, index, None, digest, occurrence, opening if carries_on else None))
    _promote_headings(content, passages)
    return passages


def _promote_headings(content: Content, passages: list[Passage]) -> None:
    """A short line set as a title is a heading if prose or a numbered clause follows it."""
    text = content.text
    for passage, following in pairwise(passages):
        if passage.kind is not Kind.PARAGRAPH or following.kind not in (Kind.PARAGRAPH, Kind.HEADING):
            continue
        block, below = content.blocks[passage.block], content.blocks[following.block]
        if block.end - block.start > _LONGEST_LINE or passage.start > block.start or block is below or block.automatic:
            continue
        is_above_text = below.end - below.start > _LONGEST_LINE and not text[below.start].islower()
        if (is_above_text or following.kind is Kind.HEADING) and headings.stands_alone(text[block.start : block.end]):
            passage.kind = Kind.HEADING


def _pieces(text: str, block: Block, first: int) -> Iterator[_Piece]:
    # Cutting starts after an automatic number, so that the number's length cannot move a cut.
    words = _NOT_SPACE.search(text, block.start + block.automatic, block.end)
    own_words = words.start() if words else first
    is_numbered = own_words > first and text[first:own_words].strip(" \t()")[:1].isalnum()
    is_row = block.table is not None
    for start, end in pairwise([*sentence_starts(text, own_words, block.end), block.end]):
        while block.kind is Kind.PARAGRAPH and start < end:
            body = _after_heading(text, start, end, block, is_numbered and start == own_words)
            if body is None:
                break
            yield first if start == own_words else start, Kind.HEADING, False
            start = body
        if start < end:
            for part in part_starts(text, start, start + len(text[start:end].rstrip())):
                yield first if part == own_words else part, block.kind, part > (own_words if is_row else start)


def _after_heading(text: str, start: int, end: int, block: Block, is_numbered: bool) -> int | None:
    """Where the text goes on, if this sentence is or begins with the heading of a numbered clause."""
    if not is_numbered:
        marker = read_marker(text, start, end)
        if not marker:
            return _after_unnumbered_heading(text, start, end, block) if start == block.start else None
        if marker.form == "bare" and start > block.start:
            return None
        if marker.end == end:
            return end if marker.word and (start == block.start or text[start:end].isupper()) else None
        start = marker.end
    if text[start] in '“"' or text[start].islower():
        return None
    is_whole = end - start <= headings.LONGEST
    if (stop := _HEADING_END.search(text, start, min(end, start + headings.LONGEST))) and stop.end() < end:
        rest_is_heading = is_whole and headings.is_title_case(text[stop.end() : end].rstrip())
        if headings.is_title_case(text[start : stop.start()]) and (
            not rest_is_heading or _opens_clause(text, stop.end(), end)
        ):
            return stop.end()
    if not is_whole:
        return None
    words = text[start:end].rstrip()
    if headings.is_title_case(words) or (end < block.end and headings.is_label(words.lstrip("*_"))):
        return end
    return None


def _after_unnumbered_heading(text: str, start: int, end: int, block: Block) -> int | None:
    capitals = _CAPITALS.match(text, start, end)
    if capitals and _opens_clause(text, capitals.end(), end) and headings.is_title_case(capitals[0].rstrip()):
        return capitals.end()
    return end if end < block.end and headings.is_run_in(text[start:end]) else None


def _opens_clause(text: str, start: int, end: int) -> bool:
    marker = read_marker(text, start, end)
    return marker is not None and marker.form != "bare" and marker.end < end
