"""Answers to questions about the document itself: its title, its date, its parties and who plays a role."""

from typing import NamedTuple

from citeboard.checks.cells.asking import subject_of
from citeboard.documents.places import passages_in
from citeboard.documents.structure.front import front_passages
from citeboard.records.content import Content, PartyMention, Passage
from citeboard.records.runs import Column
from citeboard.search import terms
from citeboard.text.quantities import find_dates

_TITLE = frozenset(terms("title name called"))
_DATE = frozenset(terms("date made signed signing executed execution entered"))
_PARTIES = frozenset(terms("party counterparty signatory"))
_NAMING = frozenset(terms("name named"))


class Stated(NamedTuple):
    value: str
    spans: list[tuple[int, int]]


def from_front_page(content: Content, column: Column) -> Stated | None:
    """None if the question is about anything else, or the front page does not say."""
    subject = subject_of(column.question)
    if not subject or column.type not in ("text", "date", "party"):
        return None
    if subject <= _TITLE:
        return _title(content)
    if column.type == "date":
        return _date(content) if subject <= _DATE else None
    if subject & _PARTIES and subject <= _PARTIES | _NAMING:
        return _introduced(content, content.parties)
    role = subject - _NAMING
    return _introduced(content, [one for one in content.parties if role in map(subject_of, one.aliases)])


def _title(content: Content) -> Stated | None:
    for passage in front_passages(content) if content.title else ():
        if content.title in " ".join(_words(content, passage).split()):
            return Stated(content.title, [(passage.start, passage.end)])
    return None


def _date(content: Content) -> Stated | None:
    for passage in front_passages(content) if content.date else ():
        for date in find_dates(_words(content, passage)):
            if str(date.value) == content.date.replace("-", ""):
                return Stated(" ".join(date.text.split()), [(passage.start, passage.end)])
    return None


def _introduced(content: Content, parties: list[PartyMention]) -> Stated | None:
    indexes = sorted({index for party in parties for index in passages_in(content, party.start, party.end)})
    spans = [(content.passages[index].start, content.passages[index].end) for index in indexes]
    return Stated("; ".join(party.name for party in parties), spans) if spans else None


def _words(content: Content, passage: Passage) -> str:
    return content.text[passage.start : passage.end]
