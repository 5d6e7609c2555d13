"""What a search returns."""

from typing import Literal

from msgspec import Struct


class Excerpt(Struct, frozen=True):
    """What the local worker is told about a hit. It holds no ids or offsets, so it can go in a job's key."""

    text: str  # spacing folded, each cell with its header
    headings: tuple[str, ...]
    source: int  # the same for hits of one document, counted from 0 in order of rank
    score: float
    coverage: float  # the share of the question's words that it has, or nearly; rare words count for more
    missing: tuple[str, ...] = ()  # the question's terms that nothing searched has, nor anything like them
    similarity: float | None = None  # the embedding model's cosine
    relevance: float | None = None  # the reranker's score
    answerability: float | None = None  # the reader's score
    presence: float | None = None  # where one document was searched: the log odds that it deals with the subject


class Hit(Struct, frozen=True):
    """Whole passages of one document, next to each other."""

    document: int
    start: int
    end: int
    passages: range
    score: float
    excerpt: Excerpt


class Ranking(Struct, frozen=True):
    """Hits, best first and never overlapping."""

    hits: list[Hit]
    documents: tuple[int, ...] = ()  # those that the question named, if it named any


class Extract(Struct, frozen=True):
    """The local worker's verdict."""

    state: Literal["found", "not_found", "redacted"]
    chosen: list[int]  # indexes of excerpts, best first, at most three
