"""Joins passages into the pieces that are ranked: each reads on its own and is short enough to quote."""

from collections.abc import Iterable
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


class Piece(NamedTuple):
    """A sentence with its list items, or a table row; with its heading, if that comes just before."""

    document: Document
    passages: range

    @property
    def first(self) -> Passage:
        return self.document.content.passages[self.passages[0]]

    @property
    def last(self) -> Passage:
        return self.document.content.passages[self.passages[-1]]

    def reading(self) -> str:
        """Its words, each cell with its column's header."""
        content = self.document.content
        return " ".join(places.reading(content, content.passages[index]) for index in self.passages)

    def headings(self) -> list[str]:
        """What it stands under, outermost first, down to its table's caption."""
        content = self.document.content
        headings = places.heading_path(content, self.last)
        table = content.blocks[self.last.block].table
        if table is not None and (caption := content.tables[table].caption) and caption not in headings:
            headings.append(caption)
        return [heading[:_LONGEST_CONTEXT] for heading in headings]

    def lead_in(self) -> str:
        """The words before it that its sentence carries on from."""
        if self.first.lead_in is None:
            return ""
        content = self.document.content
        return places.reading(content, content.passages[self.first.lead_in])[-_LONGEST_CONTEXT:]

    def in_context(self) -> str:
        """As a model should read it."""
        reading = self.reading()
        headings = [f"{heading}." for heading in self.headings()[-2:] if heading not in reading[:_LONGEST_CONTEXT]]
        return " ".join(filter(None, [*headings, self.lead_in(), reading]))


def pieces(document: Document, passages: Iterable[int]) -> list[Piece]:
    content = document.content
    runs: list[range] = []
    for index in passages:
        if content.passages[index].kind in UNSEARCHED:
            continue
        if runs and runs[-1].stop == index and _carries_on(content, runs[-1], content.passages[index]):
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return [Piece(document, run) for run in runs]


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
