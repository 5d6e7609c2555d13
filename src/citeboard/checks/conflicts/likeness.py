"""How likely it is that two facts give the same attribute of the same thing.

Words that stand near both values speak for it. A word near only one speaks against it a little, since people word
things differently, and a lot if the other document keeps that word for another value.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from citeboard.checks.conflicts.facts import NEAR, Fact
from citeboard.checks.conflicts.values import Value
from citeboard.checks.conflicts.vocabulary import are_contrasted, generic_words
from citeboard.records.documents import Span
from citeboard.text.quantities import Date

# What shared words must outweigh. A matter has dates and counts of everything, and few things measured in kilowatts.
_DOUBT = {"date": 1.0, "number": 0.8, "money": 0.6, "duration": 0.5, "percent": 0.45, "code": 0.5}
_OTHER_DOUBT = 0.25
_STRAY, _IN_LABEL, _CLAIMED = 0.06, 0.2, 0.45  # what an unshared word costs
_FEW = 10  # small counts are everywhere
_NAMES = ("person", "organisation")
_LOWER, _UPPER = ("at least", "more than"), ("at most", "less than")


class Likeness:
    """Words count for more the fewer of the matter's passages use them."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        passages: dict[Span, set[str]] = defaultdict(set)
        self._used: dict[tuple[int, str], set[str]] = defaultdict(set)
        for fact in facts:
            passages[fact.place] |= fact.near
            self._used[fact.place.document, fact.value.family] |= fact.near
        counts = Counter(word for words in passages.values() for word in words)
        total = len(passages) + 50  # in a small matter, every word is rare
        self._rarity = {word: min(1.0, math.log(total / count) / math.log(total / 3)) for word, count in counts.items()}

    def __call__(self, a: Fact, b: Fact) -> float:
        """From 0 to 1."""
        if _are_apart(a, b):
            return 0.0
        if a.value.kind in ("name", "answer"):
            return 0.6 * (a.words.keys() == b.words.keys() and a.is_past == b.is_past)
        shared = sum(
            math.sqrt(weight * b.words[word]) * self._rarity.get(word, 1.0)
            for word, weight in a.words.items()
            if word in b.words and max(weight, b.words[word]) >= NEAR
        )
        if not shared:
            return 0.0
        if a.near & b.near <= generic_words() and a.near != b.near:
            shared /= 2
        shared += min(shared, sum(0.3 if family in _NAMES else 0.8 for family, _ in a.subjects & b.subjects))
        doubt = _DOUBT.get(a.value.kind, _OTHER_DOUBT) + self._against(a, b) + self._against(b, a)
        odds = shared / doubt * _in_step(a, b) * _plausibility(a.value, b.value)
        return odds / (1 + odds)

    def _against(self, fact: Fact, other: Fact) -> float:
        claimed = self._used[other.place.document, other.value.family]
        return sum(
            weight**2 * self._rarity[word] * (_CLAIMED if word in claimed else _IN_LABEL if fact.label else _STRAY)
            for word, weight in fact.words.items()
            if weight >= NEAR and word not in other.words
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
    return are_contrasted(a.near, b.near)


def _is_same_period(a: Date, b: Date) -> bool:
    """A year is not one of its quarters, but is the year ended on one of its days."""
    return (a.covers(b) or b.covers(a)) and (a.quarter, a.half) == (b.quarter, b.half)


def _in_step(a: Fact, b: Fact) -> float:
    """Less if only one is tied to a period, a numbered thing or the past: the other may mean the whole, or today."""
    ours, theirs = ({kind for kind, _ in one.subjects if kind.isalpha() and kind not in _NAMES} for one in (a, b))
    uneven = (bool(a.periods) != bool(b.periods), ours != theirs)
    is_plan_and_outcome = a.value.is_intended != b.value.is_intended
    return 0.55 ** sum(uneven) * 0.7**is_plan_and_outcome * (0.3 if a.is_past != b.is_past else 1.0)


def _plausibility(a: Value, b: Value) -> float:
    """Two versions of one figure are near each other, and a slip of the pen is nearer still."""
    ours, theirs = a.figure, b.figure
    if ours is None or theirs is None:
        return 2.0 if len(a.text) == len(b.text) else 0.6
    if ours.kind == "date":
        if not ours.dates[0].month:
            return 2.0
        differing = sum(x != y for x, y in zip(ours.dates[0][:3], theirs.dates[0][:3], strict=True))
        is_only_the_year = differing == 1 and ours.dates[0].day > 1 and ours.dates[0].year != theirs.dates[0].year
        if is_only_the_year:
            return 3.0
        years = [one.dates[0].year for one in (ours, theirs)]
        is_far = all(years) and abs(years[0] - years[1]) > 1
        return 0.3 if is_far else 1.2 if differing == 1 else 0.8
    factor = 1.5 if ours.per and theirs.per else 0.8 if ours.per or theirs.per else 1.0
    if ours.kind == "number" and max(a.size, b.size) < _FEW:
        factor *= 0.5
    if a.size == b.size or not (a.size and b.size):
        return factor
    digits = [str(abs(one.value)).rstrip("0") for one in (ours, theirs)]
    if len(digits[0]) == len(digits[1]) >= 3 and OSA.distance(*digits) == 1:
        return factor * 2
    ratio = max(a.size, b.size) / min(a.size, b.size)
    return factor * (0.25 if ratio > 11 else 0.5 if ratio > 3 else 1.0)
