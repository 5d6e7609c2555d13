"""A version's paragraphs, as words that spacing, numbering and page breaks leave alone."""

import re
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from citeboard.documents.passages import words_start
from citeboard.documents.structure.markers import BULLETS, read_marker
from citeboard.records.content import UNSPOKEN, Content, Kind, Passage

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+|\S")
_PLAIN = str.maketrans("‐‑‒–—−‘’ʼ“”„", "------'''\"\"\"")
_LIGATURES = str.maketrans({"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"})
_LONGEST = 6000  # a longer block has lost its line breaks, and is taken sentence by sentence
_DASHED = re.compile(r"[-–*+]\s+(?!\d)")
_DECORATION = frozenset(f"{BULLETS}|\ufeff\u00ad\u200b")
_MARKDOWN = _DECORATION | frozenset("*_#`\\")


class Token(NamedTuple):
    word: str
    start: int
    end: int


class Paragraph(NamedTuple):
    passages: tuple[Passage, ...]
    words: tuple[str, ...]  # without its number

    @property
    def start(self) -> int:
        return self.passages[0].start


def paragraphs(content: Content) -> list[Paragraph]:
    """One for each block, but a sentence that a page break cut stays in one."""
    runs: list[list[Passage]] = []
    after_break = False
    for _, grouped in groupby(content.passages, attrgetter("block")):
        block = [passage for passage in grouped if passage.kind not in UNSPOKEN]
        if block and after_break and runs and _carries_on(content, runs[-1][-1], block[0]):
            runs[-1] += block
        elif block and block[-1].end - block[0].start > _LONGEST:
            runs += ([passage] for passage in block)
        elif block:
            runs.append(block)
        after_break = not block
    made = (Paragraph(tuple(run), tuple(token.word for token in tokens(content, tuple(run)))) for run in runs)
    return [paragraph for paragraph in made if paragraph.words]


def tokens(content: Content, passages: tuple[Passage, ...]) -> list[Token]:
    ignored = _MARKDOWN if content.format == "md" else _DECORATION
    found = []
    for passage in passages:
        start = _after_number(content, passage) if passage is passages[0] else passage.start
        for match in _TOKEN.finditer(content.text[start : passage.end].translate(_PLAIN)):
            if (word := match[0]) not in ignored:
                spelled = word if word.isascii() else word.translate(_LIGATURES)
                found.append(Token(spelled, start + match.start(), start + match.end()))
    return found


def _after_number(content: Content, passage: Passage) -> int:
    start = words_start(content, passage)
    marker = read_marker(content.text, passage.start, passage.end) if start == passage.start else None
    if marker is None:
        bullet = _DASHED.match(content.text, start, passage.end)
        return bullet.end() if bullet else start
    # "(30) days" and "2.5 | per cent" open with a figure, unless the outline says that a clause starts there.
    is_clause = passage.section is not None and content.sections[passage.section].start >= passage.start
    return marker.end if is_clause or marker.word or not marker.label[0].isdigit() else start


def _carries_on(content: Content, before: Passage, after: Passage) -> bool:
    is_prose = before.kind is after.kind is Kind.PARAGRAPH
    return is_prose and after.lead_in is not None and not read_marker(content.text, after.start, after.end)
