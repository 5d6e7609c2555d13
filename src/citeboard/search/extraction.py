"""Chooses the hits that decide a question."""

from collections.abc import Sequence

from citeboard.search.results import Excerpt, Extract


def deciding(question: str, excerpts: Sequence[Excerpt]) -> Extract:
    chosen = [index for index, excerpt in enumerate(excerpts) if excerpt.score >= 0.5][:3]
    return Extract("found" if chosen else "not_found", chosen)
