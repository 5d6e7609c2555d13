"""Differences that are meant: a value that a later text says it changes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from citeboard.checks.conflicts.facts import Fact
from citeboard.checks.conflicts.pairing import Pair
from citeboard.checks.matters import AMENDING_TITLE, Profile
from citeboard.records.entries import Ruling, prevailing_over

_MOST_VALUES = 6  # of one sentence


class Amendments:
    """A change accounts for its old and new value wherever they are repeated."""

    def __init__(
        self, profiles: Sequence[Profile], facts: Sequence[Fact], pairs: Sequence[Pair], rulings: Sequence[Ruling]
    ) -> None:
        self._dates = {one.id: one.date for one in profiles}
        self._amending = {one.id for one in profiles if AMENDING_TITLE.search(one.title) and not one.is_mail}
        self._rulings = [one for one in rulings if one.verb == "amends"]
        self._replaced = {fact.value.key: fact for fact in facts if fact.is_replaced}
        self._spelt_out = {fact.place for fact in facts if fact.is_replaced}
        changing = defaultdict(list)
        for fact in filter(self._is_change, facts):
            changing[fact.place, fact.value.family].append(fact.value.key)
        self._changes = {frozenset(two) for keys in changing.values() for two in combinations(keys[:_MOST_VALUES], 2)}
        self._changes |= {one.values for one in pairs if self._amends(*one.sides) or self._amends(*one.sides[::-1])}

    def explain(self, pair: Pair) -> bool:
        if any(self._is_ruled(*sides) for sides in (pair.sides, pair.sides[::-1])):
            return True
        if any(self._is_out_of_date(*sides) for sides in (pair.sides, pair.sides[::-1])):
            return False
        return pair.values in self._changes or any(map(self._is_old, pair.sides))

    def _is_change(self, fact: Fact) -> bool:
        return fact.is_change or fact.place.document in self._amending

    def _is_ruled(self, new: Fact, old: Fact) -> bool:
        return new.place.document in prevailing_over(old.place.document, self._rulings)

    def _amends(self, new: Fact, old: Fact) -> bool:
        """A sentence that names the value it replaces replaces no other."""
        is_open_change = self._is_change(new) and new.place not in self._spelt_out
        return self._is_ruled(new, old) or (is_open_change and not self._is_after(old, new))

    def _is_old(self, fact: Fact) -> bool:
        replaced = self._replaced.get(fact.value.key)
        return replaced is not None and not replaced.words.keys().isdisjoint(fact.words)

    def _is_out_of_date(self, fact: Fact, new: Fact) -> bool:
        """A document written after the change still gives the old value."""
        replaced = self._replaced.get(fact.value.key)
        is_its_change = replaced is not None and replaced.place == new.place and not new.is_replaced
        return is_its_change and self._is_after(fact, new) and not self._is_change(fact)

    def _is_after(self, a: Fact, b: Fact) -> bool:
        return self._dates[a.place.document] > self._dates[b.place.document] > ""
