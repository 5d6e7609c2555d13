"""Differences that are meant: a value that a later text says it changes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from citeboard.checks.conflicts.facts import Fact
from citeboard.checks.conflicts.pairing import Pair
from citeboard.checks.matters import Profile
from citeboard.records.entries import Ruling
from citeboard.store.decisions import prevailing_over

_AMENDING_TITLE = re.compile(
    r"\b(?:amendment|addendum|variation|change order|endorsement|modification)\b", re.IGNORECASE
)


class Amendments:
    def __init__(
        self, profiles: Sequence[Profile], facts: Sequence[Fact], pairs: Sequence[Pair], rulings: Sequence[Ruling]
    ) -> None:
        self._dates = {one.id: one.date for one in profiles}
        self._amending = {one.id for one in profiles if _AMENDING_TITLE.search(one.title) and not _is_mail(one)}
        self._rulings = [one for one in rulings if one.verb == "amends"]
        # A change accounts for its two values wherever they are repeated.
        self._changes: set[frozenset[object]] = set()
        changing = defaultdict(list)
        for fact in facts:
            if fact.is_change or fact.place.document in self._amending:
                changing[fact.place, fact.value.family].append(fact)
        for together in changing.values():
            self._changes.update(frozenset((a.value.key, b.value.key)) for a, b in combinations(together[:6], 2))
        self._changes.update([_values(pair) for pair in pairs if self._is_direct(pair)])

    def explain(self, pair: Pair) -> bool:
        return _values(pair) in self._changes

    def _is_direct(self, pair: Pair) -> bool:
        return self._amends(pair.first, pair.second) or self._amends(pair.second, pair.first)

    def _amends(self, new: Fact, old: Fact) -> bool:
        ours, theirs = new.place.document, old.place.document
        if ours in prevailing_over(theirs, self._rulings):
            return True
        is_earlier = bool(self._dates[ours]) and self._dates[ours] < self._dates[theirs]
        return new.is_change and not is_earlier


def _values(pair: Pair) -> frozenset[object]:
    return frozenset((pair.first.value.key, pair.second.value.key))


def _is_mail(profile: Profile) -> bool:
    return profile.name.lower().endswith((".eml", ".msg"))
