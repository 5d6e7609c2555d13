"""How much each model may read for one question. It never depends on what happens to be cached."""

from typing import NamedTuple


class Allowance(NamedTuple):
    pieces: int
    characters: int


class Effort(NamedTuple):
    embedded: Allowance
    reranked: Allowance
    read: Allowance


QUICK = Effort(Allowance(64, 15_000), Allowance(14, 5_000), Allowance(4, 1_200))
"""Enough to answer in about a second from a document that has never been embedded."""

THOROUGH = Effort(Allowance(600, 100_000), Allowance(40, 12_000), Allowance(12, 3_500))
"""For a question put to the whole of a small board, where later questions reuse the same embeddings."""

SMALL_BOARD = 1_000_000  # characters
