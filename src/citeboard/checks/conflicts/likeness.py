"""How likely it is that two facts give the same attribute of the same thing."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from citeboard.checks.conflicts.facts import Fact
from citeboard.checks.conflicts.values import Value
from citeboard.checks.conflicts.vocabulary import are_contrasted
from citeboard.text.quantities import Date

_NEAR = 0.6  # the weight from which a word belongs to the value itself
_ENOUGH = 1.6  # shared weight, in rare words, that leaves no doubt
_NAMES = ("person", "organisation")
_LOWER, _UPPER = ("at least", "more than"), ("at most", "less than")


class Likeness:
    """Words count for more the fewer of the matter's passages use them."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        passages = defaultdict(set)
        for fact in facts:
            passages[fact.place].update(word for word, weight in fact.words.items() if weight >= _NEAR)
        counts = Counter(word for words in passages.values() for word in words)
        total = len(passages) + 50  # in a small matter, every word is rare
        self._rarity = {word: min(1.0, math.log(total / count) / math.log(total / 3)) for word, count in counts.items()}

    def __call__(self, a: Fact, b: Fact) -> float:
        """From 0 to 1."""
        if _are_apart(a, b):
            return 0.0
        if a.value.kind in ("name", "answer"):
            return 0.7 * (a.words.keys() == b.words.keys()) * _in_step(a, b)
        shared = sum(
            math.sqrt(weight * b.words[word]) * self._rarity.get(word, 1.0)
            for word, weight in a.words.items()
            if word in b.words and max(weight, b.words[word]) >= _NEAR
        )
        bond = min(2, len(a.subjects & b.subjects)) * 0.8 if shared else 0.0
        less, more = sorted(
            (self._covered(one, other) + bond) / (self._mass(one) + bond + 1e-9) for one, other in ((a, b), (b, a))
        )
        score = more**0.65 * less**0.35 * min(1.0, (shared + bond + 0.3) / _ENOUGH) ** 0.5
        return min(1.0, score * _in_step(a, b) * _plausibility(a.value, b.value))

    def _mass(self, fact: Fact) -> float:
        return sum(
            weight**2 * self._rarity.get(word, 1.0) for word, weight in fact.words.items() if weight >= _NEAR / 1.5
        )

    def _covered(self, fact: Fact, other: Fact) -> float:
        """How much of what stands near one value is found around the other."""
        return sum(
            weight**2 * self._rarity.get(word, 1.0) * min(1.0, 0.4 + other.words[word])
            for word, weight in fact.words.items()
            if weight >= _NEAR / 1.5 and word in other.words
        )


def _are_apart(a: Fact, b: Fact) -> bool:
    """Another subject, another period, or the other side of a contrast."""
    ours, theirs = ({family for family, _ in one.subjects} for one in (a, b))
    if (ours & theirs) - {family for family, _ in a.subjects & b.subjects}:
        return True
    if a.periods and b.periods and not any(_is_same_period(x, y) for x in a.periods for y in b.periods):
        return True
    bounds = {one.value.figure.bound for one in (a, b) if one.value.figure}
    if bounds.intersection(_LOWER) and bounds.intersection(_UPPER):
        return True
    return are_contrasted(*(frozenset(word for word, weight in one.words.items() if weight >= _NEAR) for one in (a, b)))


def _is_same_period(a: Date, b: Date) -> bool:
    """A year is not one of its quarters, but is the year ended on one of its days."""
    return (a.covers(b) or b.covers(a)) and (a.quarter, a.half) == (b.quarter, b.half)


def _in_step(a: Fact, b: Fact) -> float:
    """Less if only one of the two is tied to a period or to a numbered thing: the other may be about the whole."""
    ours, theirs = (
        {family for family, _ in one.subjects if family.isalpha() and family not in _NAMES} for one in (a, b)
    )
    return (0.8 if bool(a.periods) != bool(b.periods) else 1.0) * (0.8 if ours != theirs else 1.0)


def _plausibility(a: Value, b: Value) -> float:
    """Two versions of one figure are near each other, and a slip of the pen is nearer still."""
    ours, theirs = a.figure, b.figure
    if ours is None or theirs is None:
        return 1.3 if len(a.text) == len(b.text) else 0.8
    if ours.kind == "date":
        differing = sum(x != y for x, y in zip(ours.dates[0][:3], theirs.dates[0][:3], strict=True))
        return 1.15 if differing == 1 else 1.0
    factor = 1.0 if bool(ours.per) == bool(theirs.per) else 0.85
    (unit, x), (other_unit, y) = a.key, b.key
    if unit != other_unit or x == y:
        return factor
    low, high = sorted(float(str(size).partition("/")[0]) / float(str(size).partition("/")[2] or 1) for size in (x, y))
    digits = [str(abs(one.value)).rstrip("0") for one in (ours, theirs)]
    if min(map(len, digits)) >= 3 and len(digits[0]) == len(digits[1]) and OSA.distance(*digits) == 1:
        return factor * 1.25
    return factor * (0.6 if high > 12 * low else 0.85 if high > 3 * low else 1.0)
