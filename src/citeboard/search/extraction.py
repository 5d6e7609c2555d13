"""Chooses the hits that decide a question."""

from collections.abc import Sequence

from citeboard.search.results import Excerpt, Extract


def deciding(question: str, excerpts: Sequence[Excerpt]) -> Extract:
    chosen = [
        index
        for index, excerpt in enumerate(excerpts[:3])
        if sum(map(float.__mul__, excerpt.asked, excerpt.matched)) >= 0.4
    ]
    return Extract("found" if chosen else "not_found", chosen)
