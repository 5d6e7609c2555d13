"""Finds, for each fact, its counterpart in each other document of the matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from citeboard.checks.conflicts.facts import Fact, Facts
from citeboard.checks.conflicts.likeness import Likeness
from citeboard.checks.conflicts.values import agree
from citeboard.checks.conflicts.vocabulary import BOILERPLATE, INSTRUMENTS, telling_words, words_of
from citeboard.checks.matters import (
    Profile,
    are_of_a_series,
    are_separate_contracts,
    have_other_parties,
    with_implied_parties,
)

_CONTRACT = re.compile(r"\b(?:agreement|contract|deed)\b", re.IGNORECASE)
POSSIBLE = 0.25  # worth a judge's look
_COMMONEST_WORD = 150
_MOST_TRIED = 30
_NEARLY_AS_GOOD = 0.85
_SHORT_REPORT = 30_000  # a longer one repeats its labels for each segment
_ECHOED = 0.35
_OWN_TERMS = 0.05
_FEW_FACTS = 400


class Pair(NamedTuple):
    score: float
    sides: tuple[Fact, Fact]
    is_mutual: bool  # each is the other's best match in its document

    @property
    def values(self) -> frozenset[tuple[str, str]]:
        return frozenset(side.value.key for side in self.sides)


class _Match(NamedTuple):
    score: float
    value: object  # its key
    agrees: bool


def pair_up(profiles: Sequence[Profile], found: Sequence[Facts]) -> list[Pair]:
    """The counterparts whose values differ, likeliest first."""
    facts = [fact for one in found for fact in one.facts]
    papers = {one.id: _Paper(one, its) for one, its in zip(with_implied_parties(profiles), found, strict=True)}
    likeness = Likeness(facts)
    differing = []
    matches: dict[tuple[int, int], list[_Match]] = defaultdict(list)  # for a fact, in another document
    for i, j in sorted(_neighbours(facts)):
        a, b = facts[i], facts[j]
        if not _may_meet(a, b, papers[a.place.document].profile, papers[b.place.document].profile):
            continue
        if (score := likeness(a, b)) >= POSSIBLE * _NEARLY_AS_GOOD and (agrees := agree(a.value, b.value)) is not None:
            if not b.is_replaced:
                matches[i, b.place.document].append(_Match(score, b.value.key, agrees))
            if not a.is_replaced:
                matches[j, a.place.document].append(_Match(score, a.value.key, agrees))
            if not (agrees or a.is_replaced or b.is_replaced):
                differing.append((score, i, j))
    pairs = []
    for score, i, j in differing:
        a, b = facts[i], facts[j]
        ours, theirs = papers[a.place.document], papers[b.place.document]
        rivals = matches[i, b.place.document], matches[j, a.place.document]
        odds = score / (1 - score) * _against_rivals(score, rivals[0]) * _against_rivals(score, rivals[1])
        odds *= _ECHOED ** (theirs.echoes(a) + ours.echoes(b))
        odds *= 0.4 if are_separate_contracts(ours.profile, theirs.profile) else 1
        if a.near & b.near & words_of(BOILERPLATE) and (ours.is_foreign_to(theirs) or theirs.is_foreign_to(ours)):
            odds *= _OWN_TERMS
        # The more figures two documents have, the more of them look alike by chance.
        odds *= min(1.0, (_FEW_FACTS**2 / (ours.size * theirs.size)) ** 0.25)
        if (weighed := odds / (1 + odds)) >= POSSIBLE:
            pairs.append(Pair(weighed, (a, b), all(one.score <= score for side in rivals for one in side)))
    return sorted(pairs, key=lambda pair: -pair.score)


class _Paper:
    def __init__(self, profile: Profile, found: Facts) -> None:
        self.profile, self.size = profile, len(found.facts)
        self._values = {(fact.value.family, fact.value.key[1]) for fact in found.facts if not fact.is_replaced}
        self._proper_words = found.proper_words
        title = telling_words(profile.title)
        self._instruments = words_of(INSTRUMENTS).intersection(title)
        self._words = {word for fact in found.facts for word in fact.words}.union(title)

    def is_foreign_to(self, other: "_Paper") -> bool:
        """Whether it is about a lease, say, and the other is a contract that speaks of none."""
        is_contract = bool(other._instruments or _CONTRACT.search(other.profile.title)) and not other.profile.is_mail
        return is_contract and bool(self._instruments) and self._instruments.isdisjoint(other._words)

    def echoes(self, fact: Fact) -> bool:
        """Whether it has this very value somewhere, and the value is too rare for that to be chance."""
        value = fact.value
        if value.kind == "name":
            return self._proper_words.issuperset(value.text.lower().split())
        is_rare = value.kind in ("code", "date", "money", "measure") or value.size > 100
        return is_rare and (value.family, value.key[1]) in self._values


def _against_rivals(score: float, rivals: Sequence[_Match]) -> float:
    """Given all that a fact matches in the other document."""
    if any(one.agrees and one.score >= score * _NEARLY_AS_GOOD for one in rivals):
        return 0.0
    if any(one.score > score for one in rivals):
        return 0.4
    # If several values fit as well, the words do not say which is meant.
    return 0.6 if len({one.value for one in rivals if one.score >= score * 0.93}) > 1 else 1.0


def _neighbours(facts: Sequence[Fact]) -> set[tuple[int, int]]:
    """Pairs from different documents with values of one family and words in common, from an index."""
    index = defaultdict(list)
    keys = [[(fact.value.family, word) for word in (*fact.near, *fact.subjects)] for fact in facts]
    for place, its_keys in enumerate(keys):
        for key in its_keys:
            index[key].append(place)
    pairs: set[tuple[int, int]] = set()
    for place, fact in enumerate(facts):
        shared = Counter(chain.from_iterable(index[key] for key in keys[place] if len(index[key]) <= _COMMONEST_WORD))
        others = [(-count, one) for one, count in shared.items() if facts[one].place.document != fact.place.document]
        pairs.update((min(place, one), max(place, one)) for _, one in sorted(others)[:_MOST_TRIED])
    return pairs


def _may_meet(a: Fact, b: Fact, ours: Profile, theirs: Profile) -> bool:
    """Two invoices, or two months' reports, are meant to differ: but not in the bank account, or on one period."""
    if have_other_parties(ours, theirs):
        return False
    if not are_of_a_series(ours, theirs):
        return True
    if a.value.kind == "code":
        return "account" in a.near & b.near
    is_restated = bool(a.periods and b.periods) and a.near == b.near and a.value.kind != "date"
    return is_restated and max(ours.characters, theirs.characters) <= _SHORT_REPORT
