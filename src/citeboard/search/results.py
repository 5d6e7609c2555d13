"""What a search returns."""

from typing import Literal

from msgspec import Struct


class Hit(Struct, frozen=True):
    """Whole passages of one document, next to each other."""

    document: int
    start: int
    end: int
    passages: range
    score: float


class Ranking(Struct, frozen=True):
    """Hits, best first and never overlapping."""

    hits: list[Hit]
    documents: tuple[int, ...] = ()  # those that the question named, if it named any


class Excerpt(Struct, frozen=True):
    """What the local worker is told about a hit. It holds no ids or offsets, so it can go in a job's key."""

    text: str
    score: float


class Extract(Struct, frozen=True):
    """The local worker's verdict."""

    state: Literal["found", "not_found", "redacted"]
    chosen: list[int]  # indexes of excerpts, best first, at most three
