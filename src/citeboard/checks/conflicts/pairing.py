"""Finds, for each fact, its counterpart in each other document of the matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.conflicts.facts import Fact, Facts
from citeboard.checks.conflicts.likeness import Likeness
from citeboard.checks.conflicts.values import agree
from citeboard.checks.matters import Profile, have_other_parties

POSSIBLE = 0.25  # worth a judge's look
_COMMONEST_WORD = 150
_MOST_TRIED = 40
_NEARLY_AS_GOOD = 0.7
_NUMERALS = re.compile(r"[\W\d_]+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)


class Pair(NamedTuple):
    score: float
    first: Fact
    second: Fact


def pair_up(profiles: Sequence[Profile], found: Sequence[Facts]) -> list[Pair]:
    """The counterparts whose values differ, likeliest first."""
    facts = [fact for one in found for fact in one.facts]
    likeness = Likeness(facts)
    by_id = {one.id: one for one in profiles}
    scored = []
    for i, j in sorted(_neighbours(facts)):
        a, b = facts[i], facts[j]
        if not have_other_parties(by_id[a.place.document], by_id[b.place.document]):
            verdict = agree(a.value, b.value)
            if verdict is not None and (score := likeness(a, b)) >= POSSIBLE / 2:
                scored.append((score, i, j, verdict))

    # For a fact and another document: the best score there, and the best with the same value.
    best: dict[tuple[int, int], float] = defaultdict(float)
    best_agreeing: dict[tuple[int, int], float] = defaultdict(float)
    rivals: dict[tuple[int, int], list[tuple[float, object]]] = defaultdict(list)
    for score, i, j, agrees in scored:
        for ours, theirs in ((i, j), (j, i)):
            key = ours, facts[theirs].place.document
            best[key] = max(best[key], score)
            rivals[key].append((score, facts[theirs].value.key))
            if agrees:
                best_agreeing[key] = max(best_agreeing[key], score)

    stated = {one.id: {fact.value.key for fact in its.facts} for one, its in zip(profiles, found, strict=True)}
    proper = {one.id: its.proper_words for one, its in zip(profiles, found, strict=True)}
    pairs = []
    for score, i, j, agrees in scored:
        a, b = facts[i], facts[j]
        keys = (i, b.place.document), (j, a.place.document)
        if agrees or any(best_agreeing[key] >= score * _NEARLY_AS_GOOD for key in keys):
            continue
        unweighed = score
        for key, (ours, theirs) in zip(keys, ((a, b), (b, a)), strict=True):
            if unweighed < best[key]:
                score *= 0.7
            # Several values fit as well, so the words do not say which is meant.
            if len({value for other, value in rivals[key] if other >= best[key] * 0.9}) > 1:
                score *= 0.75
            if _is_echoed(ours, stated[theirs.place.document], proper[theirs.place.document]):
                score *= 0.6
        if _are_of_a_series(by_id[a.place.document], by_id[b.place.document]):
            score *= 0.5
        if score >= POSSIBLE:
            pairs.append(Pair(score, a, b))
    return sorted(pairs, key=lambda pair: -pair.score)


def _neighbours(facts: Sequence[Fact]) -> Iterator[tuple[int, int]]:
    """Pairs from different documents with values of one family and a word in common, from an index."""
    index = defaultdict(list)
    keys = [[(fact.value.family, word) for word in (*list(fact.words)[:12], *fact.subjects)] for fact in facts]
    for place, its_keys in enumerate(keys):
        for key in its_keys:
            index[key].append(place)
    pairs = set()
    for place, fact in enumerate(facts):
        shared: Counter[int] = Counter()
        for key in keys[place]:
            if len(index[key]) <= _COMMONEST_WORD:
                shared.update(index[key])
        others = [one for one, _ in shared.most_common() if facts[one].place.document != fact.place.document]
        pairs.update((min(place, one), max(place, one)) for one in others[:_MOST_TRIED])
    return iter(pairs)


def _is_echoed(fact: Fact, stated: set[tuple[str, object]], proper_words: frozenset[str]) -> bool:
    """Whether the other document has this very value somewhere, and the value is too rare for that to be chance."""
    value = fact.value
    if value.kind == "name":
        return proper_words.issuperset(value.text.lower().split())
    is_rare = value.kind in ("code", "date", "money") or (value.figure is not None and abs(value.figure.value) > 100)
    return is_rare and value.key in stated


def _are_of_a_series(a: Profile, b: Profile) -> bool:
    """Two invoices, or two months' reports, are meant to differ."""
    kinds = {_NUMERALS.sub("", one.title).lower() for one in (a, b)}
    return len(kinds) == 1 and kinds != {""} and (a.title != b.title or a.date != b.date)
