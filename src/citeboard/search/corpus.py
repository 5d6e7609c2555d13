"""What search needs of the board."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from citeboard.records.documents import Card, Document


class Corpus(Protocol):
    """The documents of one moment. The index is made of units: the strings that `search.index_units` gives."""

    def cards(self) -> Sequence[Card]:
        """Every document that has text, in order of name."""

    def document(self, id: int) -> Document: ...

    def matching(self, terms: Sequence[str], within: Collection[int] | None, limit: int) -> list[tuple[int, int]]:
        """The (document, unit) pairs that best match any of the terms, best first."""

    def holders(self, terms: Collection[str]) -> Mapping[str, Collection[int]]:
        """The documents that hold each term."""

    def vectors(self, among: Collection[int], keys: Collection[str]) -> Mapping[str, bytes]:
        """Those of the keys' vectors that were kept for these documents."""

    def keep_vectors(self, vectors: Mapping[int, Mapping[str, bytes]]) -> None:
        """By document, then by key."""
