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
from citeboard.checks.conflicts.vocabulary import GENERIC, QUALIFIERS, RULES, are_contrasted, words_of
from citeboard.records.documents import Span
from citeboard.text.quantities import Date

# What shared words must outweigh. A matter has dates and counts of everything, and few things measured in kilowatts.
_DOUBT = {"date": 1.0, "number": 0.8, "money": 0.6, "duration": 0.5, "percent": 0.45, "code": 0.5}
_OTHER_DOUBT = 0.25
_STRAY, _IN_LABEL, _CLAIMED = 0.06, 0.2, 0.45  # what an unshared word costs
_FEW = 10  # small counts are everywhere
_ITEM = 0.4  # what it is worth to be said of one invoice or one container
_ENDING = 4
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
            return 0.6 * (a.words.keys() == b.words.keys() and a.is_aside == b.is_aside)
        shared = sum(
            math.sqrt(weight * b.words[word]) * self._rarity.get(word, 1.0)
            for word, weight in a.words.items()
            if word in b.words and max(weight, b.words[word]) >= NEAR
        )
        is_one_item = _is_one_item(a, b)
        if is_one_item:
            shared = max(shared, _ITEM)
        if not shared:
            return 0.0
        if a.near & b.near <= words_of(GENERIC) and a.near != b.near and not is_one_item:
            shared /= 2
        shared += min(shared, sum(0.3 if family in _NAMES else 0.8 for family, _ in a.subjects & b.subjects))
        doubt = _DOUBT.get(a.value.kind, _OTHER_DOUBT) + self._against(a, b) + self._against(b, a)
        odds = shared / doubt * _in_step(a, b) * _plausibility(a.value, b.value) * self._same_sort(a, b)
        return odds / (1 + odds)

    def _same_sort(self, a: Fact, b: Fact) -> float:
        """Less for each sign that the two measure different things, however many words they share."""
        ours, theirs = a.value.counted, b.value.counted
        signs = (
            bool(ours and theirs) and ours[-1] not in theirs and theirs[-1] not in ours,
            bool(words_of(QUALIFIERS) & (a.near.difference(b.words) | b.near.difference(a.words))),
            self._takes_other_word(a, b) or self._takes_other_word(b, a),
        )
        return float(0.25 ** sum(signs))

    def _takes_other_word(self, fact: Fact, other: Fact) -> bool:
        """Its document uses both of a pair such as "upstream" and "downstream", and the two facts take one each."""
        theirs = other.near.difference(fact.words) & self._used[fact.place.document, fact.value.family]
        endings = {word[-_ENDING:] for word in theirs if len(word) > _ENDING + 1}
        return any(word[-_ENDING:] in endings for word in fact.near.difference(other.words))

    def _against(self, fact: Fact, other: Fact) -> float:
        claimed = self._used[other.place.document, other.value.family]
        return sum(
            weight**2 * self._rarity[word] * (_CLAIMED if word in claimed else _IN_LABEL if fact.label else _STRAY)
            for word, weight in fact.words.items()
            if weight >= NEAR and word not in other.words
        )


def _are_apart(a: Fact, b: Fact) -> bool:
    """Another subject, another period, the other side of a contrast, or a rule and a case that obeys it."""
    ours, theirs = ({family for family, _ in one.subjects} for one in (a, b))
    if (ours & theirs) - {family for family, _ in a.subjects & b.subjects}:
        return True
    if a.periods and b.periods and not any(_is_same_period(x, y) for x in a.periods for y in b.periods):
        return True
    bounds = {one.value.figure.bound for one in (a, b) if one.value.figure}
    if bounds.intersection(_LOWER) and bounds.intersection(_UPPER):
        return True
    return are_contrasted(a.near, b.near) or _keeps_within(a, b) or _keeps_within(b, a)


def _is_one_item(a: Fact, b: Fact) -> bool:
    """Both name it by its reference, and one says nothing else of the value: a ledger's "Amount"."""
    return not (a.near and b.near) and any(not family.isalpha() for family, _ in a.subjects & b.subjects)


def _keeps_within(outcome: Fact, rule: Fact) -> bool:
    """An average age of 62 does not contradict a limit of 75."""
    ours, limit = outcome.value, rule.value.figure
    if not (ours.is_outcome and ours.figure and limit) or ours.figure.bound or rule.value.is_outcome:
        return False
    restates_rule = not outcome.near.isdisjoint(words_of(RULES))
    return not restates_rule and limit.bound in (_UPPER if ours.size < rule.value.size else _LOWER)


def _is_same_period(a: Date, b: Date) -> bool:
    """A year is not one of its quarters, but is the year ended on one of its days."""
    if Date() in (a, b):  # a tally on an unknown day
        return False
    return (a.covers(b) or b.covers(a)) and (a.quarter, a.half) == (b.quarter, b.half)


def _in_step(a: Fact, b: Fact) -> float:
    """Less if only one is tied to a period, a numbered thing or the past: the other may mean the whole, or today."""
    ours, theirs = ({kind for kind, _ in one.subjects if kind.isalpha() and kind not in _NAMES} for one in (a, b))
    uneven = (bool(a.periods) != bool(b.periods) and not _is_one_item(a, b), ours != theirs)
    is_plan_and_outcome = a.value.is_intended != b.value.is_intended
    return 0.55 ** sum(uneven) * 0.7**is_plan_and_outcome * (0.3 if a.is_aside != b.is_aside else 1.0)


def _plausibility(a: Value, b: Value) -> float:
    """Two versions of one figure are near each other, and a slip of the pen is nearer still."""
    ours, theirs = a.figure, b.figure
    if ours is None or theirs is None:
        return 2.0 if len(a.text) == len(b.text) else 0.6
    if ours.kind == "date":
        if not (ours.dates[0].month and theirs.dates[0].month):
            return 2.0 if ours.dates[0].month == theirs.dates[0].month else 0.5
        differing = sum(x != y for x, y in zip(ours.dates[0][:3], theirs.dates[0][:3], strict=True))
        is_only_the_year = differing == 1 and ours.dates[0].day > 1 and ours.dates[0].year != theirs.dates[0].year
        if is_only_the_year:
            return 3.0
        years = [one.dates[0].year for one in (ours, theirs)]
        is_far = abs(years[0] - years[1]) > 1 if all(years) else differing == 3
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
    return factor * (0.25 if ratio > 11 else 0.5 if ratio > 2 else 1.0)
