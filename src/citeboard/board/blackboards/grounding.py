"""Finds an entry's evidence in its document, and what the entry says beyond it."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from citeboard.board.blackboards.conflicts import belied
from citeboard.board.blackboards.drafts import Draft
from citeboard.board.blackboards.replies import for_agents
from citeboard.board.blackboards.sight import Sight
from citeboard.documents.places import heading_path, leans_on, passages_in, reading
from citeboard.records.content import Content
from citeboard.records.documents import Span
from citeboard.records.errors import Error
from citeboard.text.quotes import Found, locate
from citeboard.text.support import unsupported

_SECTION_WORD = re.compile(r"^(?:§|section\b|clause\b|article\b)\s*")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_MOST_PLACES = 20
_MOST_LOOKED_THROUGH = 30
_TELLING_QUOTE = 5  # words


class NotThere(Error):
    """The evidence, or its document, is not on the board as it was last synced."""


class Grounding(NamedTuple):
    span: Span | None = None
    version: int = 0
    unsupported: tuple[str, ...] = ()
    document: int | None = None  # the one that it names, with evidence or without

    @property
    def holds(self) -> bool:
        return self.span is not None and not self.unsupported


def ground(sight: Sight, draft: Draft) -> Grounding:
    source = draft.source
    if not source.document:
        if source.evidence:
            raise Error("The evidence names no document. Give source.document too.")
        return Grounding()
    try:
        document, version = sight.shelf.with_text(source.document)
    except Error as failure:
        if source.evidence:
            raise NotThere(for_agents(str(failure))) from None
        return Grounding()
    if not source.evidence:
        return Grounding(document=document.id)
    content = sight.content(version)
    try:
        start, end = _place(content, document.name, source.evidence, source.section)
    except NotThere:
        if holder := _holder(sight, source.evidence):
            raise NotThere(f"The evidence is not in {document.name}, but it is in {holder}. Cite that.") from None
        raise
    lacking = unsupported(draft.content, [content.text[start:end]], scales=[_scale(content, start)])
    if lacking:
        # The rest of the quote's sentence or row may hold it. Then that is cited too, so that a change to it shows.
        start, end = whole_passages(content, start, end)
        texts, scales = zip(*_surroundings(content, document.name, start, end), strict=True)
        # A lone letter, as in "B/L", is no name.
        lacking = [words for words in unsupported(draft.content, texts, scales=scales) if not _is_letter(words)]
    if not lacking and (reason := belied(draft.content, content, start, end)):
        start, end = whole_passages(content, start, end)
        lacking = [f"Its source says otherwise. {reason}"]
    return Grounding(Span(document.id, start, end), version, tuple(lacking), document.id)


def whole_passages(content: Content, start: int, end: int) -> tuple[int, int]:
    touched = passages_in(content, start, end)
    if not touched:
        return start, end
    return min(start, content.passages[touched[0]].start), max(end, content.passages[touched[-1]].end)


def sections_called(content: Content, name: str) -> list[tuple[int, int]]:
    """By number, heading or both."""
    wanted = section_key(name)
    return [
        (section.start, section.end)
        for section in (content.sections if wanted else ())
        if wanted in map(section_key, (section.number, section.heading, f"{section.number} {section.heading}"))
    ]


def section_key(name: str) -> str:
    return " ".join(re.findall(r"\w+", _SECTION_WORD.sub("", name.strip().casefold())))


def _place(content: Content, name: str, quote: str, section: str) -> tuple[int, int]:
    for start, end in chain(sections_called(content, section), _likely_places(content, quote)):
        if isinstance(found := locate(quote, content.text[start:end]), Found):
            return start + found.start, start + found.end
    if isinstance(found := locate(quote, content.text), Found):
        return found.start, found.end
    remedy = "Copy the words in one piece, with no ellipsis; bb_search finds them."
    advice = [remedy] if not found.nearest or _ELLIPSIS.search(quote) else []
    advice += [f"The nearest text is: “{found.nearest}”"] if found.nearest else []
    raise NotThere(f"The evidence is not in {name}. {' '.join(advice)}")


def _holder(sight: Sight, quote: str) -> str:
    """The document that has these very words, if the board is small enough to look through."""
    versions = sight.shelf.versions
    if len(versions) > _MOST_LOOKED_THROUGH or len(quote.split()) < _TELLING_QUOTE:
        return ""
    holders = (id for id, version in versions.items() if quote in sight.content(version).text)
    return next((sight.shelf.documents[id].name for id in holders), "")


def _likely_places(content: Content, quote: str) -> Iterator[tuple[int, int]]:
    """Where its very words stand. Spelling out a long document to find them would take a second."""
    if (at := content.text.find(quote)) >= 0:
        yield whole_passages(content, at, at + len(quote))
    pattern = re.compile(r"\s+".join(map(re.escape, quote.split())))
    for match in islice(pattern.finditer(content.text), _MOST_PLACES):
        yield whole_passages(content, *match.span())


def _is_letter(words: str) -> bool:
    return len(words) == 1 and words.isascii() and words.isalpha()


def _scale(content: Content, offset: int) -> str:
    touched = passages_in(content, offset, offset)
    table = content.blocks[content.passages[touched[0]].block].table if touched else None
    return "" if table is None else content.tables[table].scale


def _surroundings(content: Content, name: str, start: int, end: int) -> Iterator[tuple[str, str]]:
    """What a reader of the passages knows, each with the scale of its figures."""
    yield content.text[start:end], _scale(content, start)
    for passage in (content.passages[index] for index in passages_in(content, start, end)):
        number = "" if passage.section is None else content.sections[passage.section].number
        yield reading(content, passage), _scale(content, passage.start)
        yield " · ".join((number, *heading_path(content, passage))), ""
    for _, first, last in leans_on(content, start, end):
        yield content.text[first:last], ""
    parties = (" = ".join((party.name, *party.aliases)) for party in content.parties)
    yield "; ".join((content.title, name, *parties)), ""
