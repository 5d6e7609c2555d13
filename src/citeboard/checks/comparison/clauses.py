"""The passages of a draft in which a term may be found, each with what frames it."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter

from citeboard.checks.comparison.excerpts import LONGEST_CITATION
from citeboard.checks.comparison.values import Value, is_firm, values_in
from citeboard.documents.passages import fold, passages_in
from citeboard.documents.places import heading_path, reading, terms_used
from citeboard.records.content import UNSPOKEN, Content, Kind

_NO_CLAUSES = UNSPOKEN | {Kind.TITLE, Kind.TABLE_HEADER}
_LONGEST_LEAD_IN = 240
_LONGEST_FOLLOWED = 2000  # a reference to a whole article leads nowhere in particular


class Clause:
    def __init__(self, content: Content, index: int) -> None:
        self._content, self.index = content, index
        self.passage = content.passages[index]
        self.start, self.end = self.passage.start, self.passage.end
        self.words = reading(content, self.passage)
        self.headings = [one.strip("“”") for one in heading_path(content, self.passage) if one != content.title]

    @cached_property
    def values(self) -> list[Value]:
        return values_in(self._content, self.start, self.end)

    @property
    def name(self) -> str:
        """What it is called: its row's first cell, else its nearest heading or the term that it defines."""
        cells = self._content.blocks[self.passage.block].cells
        first = fold(self._content.text[cells[0].start : cells[0].end]) if len(cells) > 1 else ""
        is_name = len(first) <= 60 and sum(map(str.isalpha, first)) > 3 and not any(map(str.isdigit, first))
        return first if is_name else "".join(self.headings[-1:])

    @cached_property
    def lead_in(self) -> str:
        """The opening of the sentence that it carries on."""
        passage, openings = self.passage, list[str]()
        while passage.lead_in is not None and len(openings) < 3:
            passage = self._content.passages[passage.lead_in]
            openings.append(fold(self._content.text[passage.start : passage.end])[:_LONGEST_LEAD_IN])
        return " ".join(reversed(openings))

    @cached_property
    def followed(self) -> list[int]:
        """The passages that hold the definitions it uses and the clauses it refers to."""
        content = self._content
        places = [(term.start, term.end) for term in terms_used(content, self.start, self.end)]
        first, last = (bisect_left(content.references, at, key=attrgetter("start")) for at in (self.start, self.end))
        sections = (content.sections[one.section] for one in content.references[first:last] if one.section is not None)
        places += [(section.start, section.end) for section in sections]
        near = (passages_in(content, start, end) for start, end in places if end - start <= _LONGEST_FOLLOWED)
        return list(dict.fromkeys(index for indexes in near for index in indexes if index != self.index))

    def extent(self) -> tuple[int, int]:
        """Its whole clause if that is short enough to cite, else its paragraph, else itself."""
        content, block = self._content, self._content.blocks[self.passage.block]
        wider = [(block.start, block.end)]
        if self.passage.section is not None:
            wider.insert(0, (content.sections[self.passage.section].start, content.sections[self.passage.section].end))
        fitting = (one for one in wider if one[0] <= self.start and self.end <= one[1] <= one[0] + LONGEST_CITATION)
        return next(fitting, (self.start, self.end))


def clauses_of(content: Content) -> Iterator[Clause]:
    for index, passage in enumerate(content.passages):
        if passage.kind not in _NO_CLAUSES:
            clause = Clause(content, index)
            if passage.kind is not Kind.HEADING or any(is_firm(one) and one.kind != "number" for one in clause.values):
                yield clause
