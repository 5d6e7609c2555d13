"""Joins passages into the pieces that are ranked: each reads on its own and is short enough to quote."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from citeboard.documents import places
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Document
from citeboard.search.units import UNSEARCHED

_FRAGMENT = 60  # shorter than this, a sentence goes with the next
_LONGEST = 700
_HEADINGS = frozenset({Kind.TITLE, Kind.HEADING})
_ROWS = frozenset({Kind.ROW, Kind.TABLE_HEADER})
_LONGEST_CONTEXT = 200
_LONGEST_TOPIC = 60
_TITLE_LINES = 3


class Piece(NamedTuple):
    """A sentence with its list items, or a table row; with its heading, if that comes just before."""

    document: Document
    passages: range
    first: Passage
    last: Passage
    headings: tuple[str, ...]  # what it stands under, outermost first, down to its table's caption

    @property
    def is_label(self) -> bool:
        """Whether it only announces what follows."""
        return self.last.kind in (Kind.HEADING, Kind.TABLE_HEADER)

    @property
    def text(self) -> str:
        return self.document.content.text[self.first.start : self.last.end]

    @property
    def columns(self) -> tuple[str, ...]:
        """The headers of its table, if it is a row."""
        content = self.document.content
        table = content.blocks[self.last.block].table
        return () if table is None or self.last.kind is not Kind.ROW else content.tables[table].columns

    def runs_into(self, other: "Piece") -> bool:
        """Whether the other comes next in the same paragraph."""
        is_next = other.document is self.document and other.passages.start == self.passages.stop
        return is_next and other.first.block == self.last.block

    def lead_in(self) -> str:
        """The words before it that its sentence carries on from."""
        if self.first.lead_in is None:
            return ""
        content = self.document.content
        lead_in = places.reading(content, content.passages[self.first.lead_in])
        return lead_in if len(lead_in) <= _LONGEST_CONTEXT else lead_in[-_LONGEST_CONTEXT:].split(" ", 1)[-1]

    def reading(self) -> str:
        """Its words, each cell with its column's header."""
        content = self.document.content
        return " ".join(places.reading(content, content.passages[index]) for index in self.passages)

    def in_context(self) -> str:
        """As a model should read it: after its lead-in and its nearest heading, unless that would drown it."""
        return " ".join(filter(None, (self.topic(), self.lead_in(), self.reading())))

    def topic(self) -> str:
        """The heading that `in_context` puts first."""
        nearest = [heading for heading in self.headings[-2:] if len(heading) <= _LONGEST_TOPIC][-1:]
        return "".join(f"{heading}." for heading in nearest if heading not in f"{self.lead_in()} {self.reading()}")


def pieces(document: Document, passages: Iterable[int]) -> list[Piece]:
    """The pieces that the passages make, leaving out contents pages and page furniture."""
    content = document.content
    runs: list[range] = []
    for index in passages:
        if content.passages[index].kind in UNSEARCHED:
            continue
        if runs and runs[-1].stop == index and _carries_on(content, runs[-1], content.passages[index]):
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    found = []
    headings: dict[tuple[int | None, int | None], tuple[str, ...]] = {}
    for run in runs:
        last = content.passages[run[-1]]
        place = (last.section, content.blocks[last.block].table)
        if place not in headings:
            headings[place] = _headings(content, last)
        found.append(Piece(document, run, content.passages[run[0]], last, headings[place]))
    return found


def _headings(content: Content, passage: Passage) -> tuple[str, ...]:
    headings = places.heading_path(content, passage)
    if passage.section is not None:
        # A title of several lines is several sections, of which only the last has any text.
        opening = places.passages_in(content, content.sections[passage.section].start, passage.end).start
        before = reversed(content.passages[max(opening - _TITLE_LINES, 0) : opening])
        for line in takewhile(lambda line: line.kind is Kind.HEADING, before):
            if line.section is not None and (heading := content.sections[line.section].heading):
                headings.insert(-1, heading)
    if (table := content.blocks[passage.block].table) is not None and content.tables[table].caption:
        headings.append(content.tables[table].caption)
    return tuple(dict.fromkeys(heading[:_LONGEST_CONTEXT] for heading in headings))


def _carries_on(content: Content, run: range, passage: Passage) -> bool:
    first, last = content.passages[run[0]], content.passages[run[-1]]
    if passage.kind in _ROWS or last.kind in _ROWS:
        return passage.block == last.block and passage.end - first.start <= _LONGEST
    if last.kind in _HEADINGS:
        return last.end - first.start <= _LONGEST_CONTEXT
    if passage.kind is not last.kind or passage.end - first.start > _LONGEST:
        return False
    if passage.lead_in is not None:
        return passage.lead_in >= run.start or passage.block == last.block
    return last.end - first.start < _FRAGMENT and (passage.block == last.block or passage.section == last.section)
