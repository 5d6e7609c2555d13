"""Documents as the board holds them, and places in them."""

from typing import NamedTuple

from msgspec import Struct

from citeboard.records.content import Content


class Document(Struct, frozen=True):
    """One version of a document. `id` stays the same through edits and renames."""

    id: int
    name: str
    content: Content


class Card(Struct, frozen=True):
    """Enough of a document to choose it without loading it."""

    id: int
    name: str
    digest: str  # of its text: break ties by this, as ids depend on the board's history
    characters: int
    title: str
    date: str
    parties: tuple[str, ...]  # names and short names


class Span(NamedTuple):
    """A stretch of one document's canonical text."""

    document: int
    start: int
    end: int
