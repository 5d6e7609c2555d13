"""Plain text. Its paragraphs may be hard-wrapped, one to a line, or run together with only spaces between them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from citeboard.documents.readers.notation import PAGE_NUMBER
from citeboard.documents.readers.plain_tables import Span, add_table, aligned_rows, piped_rows, trimmed
from citeboard.documents.structure import headings
from citeboard.documents.structure.markers import BULLETS, read_marker
from citeboard.records.content import Block, Content, Kind

_LINE = re.compile(r"[^\n\f]*[\n\f]?")
_PAGE_NUMBER = re.compile(rf"{PAGE_NUMBER.pattern} | <page>\s*\d*", PAGE_NUMBER.flags)  # EDGAR's page break
_RULE = re.compile(r"[-=_*~─━ ]{3,}")
_GAP = re.compile(r"[ \t\xa0]{2,}")
_DIGITS = re.compile(r"\d+")
_CITING_WORD = re.compile(r"\b(?:sections?|articles?|clauses?|paragraphs?|and|or|of|in|to|under)$", re.IGNORECASE)
_FIELD = re.compile(r"[A-Z][\w ]{1,24}:\s")
_CLAUSE_OPENING = re.compile(r"WHEREAS|NOW,? THEREFORE|IN WITNESS|[A-Z][\w ]{1,24}:\s|(?:This|The) ")
_FULL_LINE = 50  # no margin is narrower
_WIDEST_MARGIN = 140
_LONGEST_FOOTER = 200
_FOOTER_REPEATS = 3


def read_plain(text: str) -> Content:
    content = Content(text, "txt")
    lines = [trimmed(text, *line.span()) for line in _LINE.finditer(text)]
    furniture = _furniture(text, lines)
    for is_filled, run in groupby(lines, key=lambda line: line[0] < line[1]):
        if is_filled:
            _add_lines(content, list(run), furniture)
    if "\f" in text.rstrip():
        starts = [0, *(feed.end() for feed in re.finditer("\f", text.rstrip()))]
        content.pages = [(start, page) for page, start in enumerate(starts, 1)]
    return content


def _furniture(text: str, lines: list[Span]) -> set[Span]:
    """Page numbers, and the short lines that keep coming back at the edges of pages."""
    filled = [line for line in lines if line[0] < line[1]]
    bounds = [(0, 0), *filled, (len(text), len(text))]
    gaps = [text[before[1] : after[0]] for before, after in pairwise(bounds)]
    numbers = {
        index
        for index, (start, end) in enumerate(filled)
        if end - start < 20
        and _PAGE_NUMBER.fullmatch(text, start, end)
        and any(gap.count("\n") > 1 or "\f" in gap for gap in gaps[index : index + 2])
    }
    edges = {index + step for index in numbers for step in (-1, 1)}
    for index, gap in enumerate(gaps):
        if "\f" in gap or gap.count("\n") > 3:
            edges.update((index - 1, index))
    wording = {
        index: _DIGITS.sub("#", " ".join(text[start:end].split()))
        for index, (start, end) in enumerate(filled)
        if end - start <= _LONGEST_FOOTER and not read_marker(text, start, end)
    }
    everywhere = Counter(wording.values())
    at_edges = Counter(wording[index] for index in edges if index in wording)
    repeated = {
        index
        for index, words in wording.items()
        if index in edges and at_edges[words] >= max(_FOOTER_REPEATS, 0.7 * everywhere[words])
    }
    return {filled[index] for index in numbers | repeated}


def _add_lines(content: Content, lines: list[Span], furniture: set[Span]) -> None:
    """Add a run of lines that has no blank one."""
    text = content.text
    prose: list[Span] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        is_furniture = line in furniture or bool(_RULE.fullmatch(text, *line))
        rows = [] if is_furniture else piped_rows(text, lines, index) or aligned_rows(text, lines, index)
        if is_furniture or rows:
            _add_prose(content, prose)
            prose = []
        if is_furniture:
            content.blocks.append(Block(*line, Kind.FURNITURE))
        elif rows:
            add_table(content, rows)
        else:
            prose.append(line)
        index += len(rows) or 1
    _add_prose(content, prose)


def _add_prose(content: Content, lines: list[Span]) -> None:
    text = content.text
    for start, end, is_wrapped in _paragraphs(text, lines):
        starts = [start] if is_wrapped else _collapsed_starts(text, start, end)
        for piece in pairwise([*starts, end]):
            span = trimmed(text, *piece)
            ends_page = piece[1] == end and len(starts) > 1 and _PAGE_NUMBER.fullmatch(text, *span)
            is_page_number = ends_page and text[max(start, span[0] - 20) : span[0]].rstrip().endswith(".")
            content.blocks.append(Block(*span, Kind.FURNITURE if is_page_number else Kind.PARAGRAPH))


def _paragraphs(text: str, lines: list[Span]) -> Iterator[tuple[int, int, bool]]:
    """Join the lines that a margin broke. The flag tells a paragraph that was wrapped so."""
    if not lines:
        return
    margin = max(end - start for start, end in lines)
    first = lines[0]
    for line, following in pairwise(lines):
        if not _runs_on(text, line, following, margin, is_first=line == first):
            yield first[0], line[1], line != first and margin <= _WIDEST_MARGIN
            first = following
    yield first[0], lines[-1][1], lines[-1] != first and margin <= _WIDEST_MARGIN


def _runs_on(text: str, line: Span, following: Span, margin: int, is_first: bool) -> bool:
    words, next_words = text[slice(*line)], text[slice(*following)]
    if "\f" in text[line[1] : following[0]] or next_words[0] in BULLETS or next_words[:2] in ("- ", "* "):
        return False
    if _is_only_a_number(text, *line):
        return True
    is_closed = words.rstrip("”’\"')").endswith((".", ":", ";", "?", "!", "。", "; and", "; or"))
    marker = read_marker(text, *following)
    if marker and marker.form != "bare":
        is_cited = bool(_CITING_WORD.search(words[-12:])) or next_words[marker.end - following[0] :][:1].islower()
        return not is_closed and is_cited and len(words) >= _FULL_LINE
    if next_words[0].islower():
        return True
    if len(words) < _FULL_LINE or (is_first and headings.is_title_case(words)):
        return False
    is_full = len(words) + len(next_words.split(None, 1)[0]) + 8 >= margin
    if is_closed:
        return not is_first and is_full and margin <= _WIDEST_MARGIN
    is_open = words.endswith(",") or words.rsplit(None, 1)[-1].islower()
    return (is_full or is_open) and not _FIELD.match(next_words)


def _collapsed_starts(text: str, start: int, end: int) -> list[int]:
    """Where paragraphs start in a line whose own line breaks were turned into runs of spaces."""
    starts = [start]
    number = read_marker(text, start, end)
    for gap in _GAP.finditer(text, number.end if number and number.form == "bare" else start, end):
        before, after = gap.span()
        if text[before - 1].isspace() or text[after].isspace() or _is_only_a_number(text, starts[-1], before):
            continue
        if _parts_paragraphs(text, (starts[-1], before), (after, end)):
            starts.append(after)
    return starts


def _parts_paragraphs(text: str, before: Span, after: Span) -> bool:
    """Whether a run of spaces was a paragraph break, and not the end of a wrapped line or loose typing."""
    tail = text[max(before[0], before[1] - 12) : before[1]]
    is_wide = after[0] - before[1] > 2
    is_closed = tail.rstrip("”’\"')").endswith((".", ":", ";", "; and", "; or"))
    if not is_closed and (tail.endswith((",", "$")) or _CITING_WORD.search(tail)):
        return False
    is_in_sentence = (
        not is_closed
        and before[1] - before[0] > _FULL_LINE
        and (before[1] - before[0] > headings.LONGEST or not headings.is_title_case(text[slice(*before)]))
    )
    marker = read_marker(text, *after)
    if marker and marker.form != "bare":
        is_capital = not text[marker.end : marker.end + 1].islower()
        return (is_closed and is_wide) or (is_capital and not (is_in_sentence and marker.form == "()"))
    if is_in_sentence:
        return is_wide and not tail.isupper() and _CLAUSE_OPENING.match(text, *after) is not None
    return is_wide and not text[after[0]].islower() and not tail.endswith(":")


def _is_only_a_number(text: str, start: int, end: int) -> bool:
    if end - start > 24:
        return False
    marker = read_marker(text, start, end)
    if marker:
        return marker.end == end and marker.form not in ("annex", "division")
    return end - start == 1 and text[start] in BULLETS
