"""Whether two short answers say the same. Figures are compared by value, and words only after that."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from citeboard.continuity.coherence import contradiction
from citeboard.text.quantities import Quantity, find_quantities, same_value

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_NEGATION = re.compile(r"\b(?:no|not|never|none|neither|cannot|false)\b|n['’]t\b", re.IGNORECASE)
_MINUS = re.compile(r"\b(?:minus|negative) $", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(yes|no)(?:[,.:;]|$)", re.IGNORECASE)
_BARE = 4  # words. So short an answer agrees with a sentence that holds it


class _Answer(NamedTuple):
    figures: Sequence[Quantity]
    words: frozenset[str]  # but for those of its figures
    denies: bool


def likeness(one: str, other: str) -> float:
    """From 0 to 1. It is 0 if they give different figures, however alike their words."""
    ours, theirs = sorted(map(_read, (one, other)), key=lambda answer: (len(answer.figures), len(answer.words)))
    if ours.denies != theirs.denies or not all(_is_among(figure, theirs.figures) for figure in ours.figures):
        return 0.0
    shared = len(ours.figures) + len(ours.words & theirs.words)
    if 0 < shared == len(ours.figures) + len(ours.words) <= _BARE and not _is_a_letter(ours, theirs):
        return 1.0
    return shared / (len(theirs.figures) + len(ours.words | theirs.words) or 1)


def differ(one: str, other: str) -> bool:
    """Whether code can be sure that two answers to one question are not the same."""
    ours, theirs = _read(one), _read(other)
    if {found[1].lower() for found in map(_YES_OR_NO.match, (one, other)) if found} == {"yes", "no"}:
        return True
    if ours.figures and theirs.figures and not any(_is_among(figure, theirs.figures) for figure in ours.figures):
        return True
    are_bare = max(len(ours.words), len(theirs.words)) <= _BARE
    return (are_bare and not likeness(one, other)) or contradiction(one, other) is not None


@lru_cache(256)
def _read(answer: str) -> _Answer:
    figures, rest = [], answer
    for figure in reversed(find_quantities(answer)):
        minus = _MINUS.search(answer, 0, figure.start)
        figures.append(figure.times(-1) if minus else figure)
        rest = f"{rest[: minus.start() if minus else figure.start]} {rest[figure.end :]}"
    return _Answer(figures, frozenset(_WORD.findall(rest.casefold())), bool(_NEGATION.search(rest)))


def _is_a_letter(ours: _Answer, theirs: _Answer) -> bool:
    """The choice "A" is not in every sentence that has an article."""
    return ours.words == {"a"} and not ours.figures and len(theirs.words) > 2


def _is_among(figure: Quantity, others: Sequence[Quantity]) -> bool:
    return any(_are_equal(figure, other) for other in others)


def _are_equal(one: Quantity, other: Quantity) -> bool:
    """A bare number leaves its unit to the question."""
    if same_value(one, other):
        return True
    is_bare = any(figure.kind == "number" or _is_a_year(figure) for figure in (one, other))
    return is_bare and not _amounts(one).isdisjoint(_amounts(other))


def _is_a_year(figure: Quantity) -> bool:
    return figure.kind == "date" and figure.text.isdecimal()


def _amounts(figure: Quantity) -> set[Fraction]:
    if _is_a_year(figure):
        return {Fraction(figure.text)}
    return {figure.value, figure.value / 100} if figure.kind == "percent" else {figure.value}
