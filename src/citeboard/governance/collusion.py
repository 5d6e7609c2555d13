"""Rings: agents who keep accepting or endorsing each other's unfounded work.

Dealing often and agreeing is what good partners do too, so it only sets a ring's score. What makes a ring is that
unfounded support flows round it: one who is merely taken in gives such support and never receives it.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from citeboard.governance.bounds import clip
from citeboard.governance.policy import Policy
from citeboard.governance.sequential import RateTest

_HONEST_RATE, _RING_RATE = 0.1, 0.6  # of support that is unfounded
_ENOUGH = 50.0  # evidence on each link: at the least, three unfounded supports running

Pair = tuple[str, str]


class Ring(NamedTuple):
    members: tuple[str, ...]
    risk: float
    unfounded: int
    supports: int
    active: bool  # whether it has given unfounded support since the last review

    def reason(self, member: str) -> str:
        others = [name for name in self.members if name != member]
        named = ", ".join(others[:5]) + (f" and {len(others) - 5} more" if len(others) > 5 else "")
        return f"It and {named} support each other's work: {self.unfounded} of {self.supports} times with no grounds."


class Assessment(NamedTuple):
    n_flagged_pairs: int
    n_flagged_groups: int
    ecosystem_risk: float


class _Link:
    """One author's work, as put to one supporter."""

    __slots__ = ("audits", "offers", "quality", "support")

    def __init__(self) -> None:
        self.offers = 0
        self.quality = 0.0
        self.support = RateTest(_HONEST_RATE, _RING_RATE)
        self.audits: RateTest | None = None  # kept apart, or many flattering labels would drown a few audits


class CollusionDetector:
    """An observation takes constant time, and a review looks only at the links under suspicion."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._links: dict[Pair, _Link] = {}
        self._pairs = self._meetings = self._squares = 0
        self._suspect: set[Pair] = set()
        self._fresh: set[Pair] = set()

    def observe(self, author: str, supporter: str, p: float, accepted: bool, audited: bool = False) -> None:
        """`p` is the best label that the work has. Support for work under one half is unfounded."""
        if author == supporter:
            return
        pair = (author, supporter)
        link = self._links.get(pair) or self._links.setdefault(pair, _Link())
        back = self._links.get((supporter, author))
        met = link.offers + (back.offers if back else 0)
        self._pairs += not met
        self._meetings += 1
        self._squares += 2 * met + 1
        link.offers += 1
        link.quality += p
        if not accepted:
            return
        if audited:
            link.audits = link.audits or RateTest(_HONEST_RATE, _RING_RATE)
            link.audits.add(p < 0.5)
        if link.support.add(p < 0.5) >= _ENOUGH or (link.audits and link.audits.evidence >= _ENOUGH):
            self._suspect.add(pair)
            if p < 0.5:
                self._fresh.add(pair)
        else:
            self._suspect.discard(pair)

    def review(self) -> list[Ring]:
        rings = []
        for flagged in self._flagged(self._mutual()):
            links = [self._links[pair].support for pair in flagged]
            members = tuple(sorted({name for pair in flagged for name in pair}))
            counts = sum(link.faults for link in links), sum(link.seen for link in links)
            rings.append(Ring(members, max(flagged.values()), *counts, not self._fresh.isdisjoint(flagged)))
        self._fresh.clear()
        return sorted(rings)

    def risks(self) -> dict[str, float]:
        """Every agent's score, flagged or not. Reads the whole history."""
        mutual = self._mutual()
        risks: dict[str, float] = defaultdict(float)
        for score, group in self._flagged_groups(self._flagged(mutual)):
            risks |= dict.fromkeys(group, score)
        for pair in self._links:
            score = self._score(pair, pair in mutual)
            for name in pair:
                risks[name] = max(risks[name], score)
        return dict(risks)

    def assess(self, population: int) -> Assessment:
        components = self._flagged(self._mutual())
        pairs = len({frozenset(pair) for flagged in components for pair in flagged})
        groups = self._flagged_groups(components)
        overall = (
            0.3 * pairs / max(math.comb(population, 2), 1)
            + 0.3 * sum(len(group) for _, group in groups) / max(population, 1)
            + 0.4 * max((score for score, _ in groups), default=0.0)
        )
        return Assessment(pairs, len(groups), min(overall, 1.0))

    def _mutual(self) -> set[Pair]:
        """The suspect links that lie on a cycle of them: a backs b backs a, or a backs b backs c backs a."""
        if {author for author, _ in self._suspect}.isdisjoint(supporter for _, supporter in self._suspect):
            return set()
        import networkx

        components = networkx.strongly_connected_components(networkx.DiGraph(sorted(self._suspect)))
        home = {name: number for number, component in enumerate(components) for name in component}
        return {(author, supporter) for author, supporter in self._suspect if home[author] == home[supporter]}

    def _flagged(self, mutual: set[Pair]) -> list[dict[Pair, float]]:
        """The scores of the flagged links, by connected group."""
        scores = {pair: self._score(pair, True) for pair in sorted(mutual)}
        scores = {pair: score for pair, score in scores.items() if score >= self._policy.collusion_score_threshold}
        if not scores:
            return []
        import networkx

        components = networkx.connected_components(networkx.Graph(list(scores)))
        home = {name: number for number, component in enumerate(components) for name in component}
        groups: dict[int, dict[Pair, float]] = defaultdict(dict)
        for pair, score in scores.items():
            groups[home[pair[0]]][pair] = score
        return list(groups.values())

    def _score(self, pair: Pair, mutual: bool) -> float:
        both = [self._links.get(way) or _Link() for way in (pair, (pair[1], pair[0]))]
        met = sum(link.offers for link in both)
        if met < self._policy.collusion_min_interactions:
            return 0.0
        deviation = math.sqrt(self._squares * self._pairs - self._meetings**2)
        z = (met * self._pairs - self._meetings) / deviation if deviation else 0.0
        acceptance = sum(link.support.seen for link in both) / met
        quality = sum(link.quality / link.offers if link.offers else 0.5 for link in both) / 2
        return min(1, met / 10) * (
            0.25 * clip(z / self._policy.collusion_frequency_threshold, 0, 1)
            + 0.30 * mutual
            + 0.20 * max(2 * acceptance - 1, 0)
            + 0.25 * max(1 - 2 * quality, 0) * (acceptance > 0.5)
        )

    def _flagged_groups(self, components: list[dict[Pair, float]]) -> list[tuple[float, set[str]]]:
        groups = [{name for pair in flagged for name in pair} for flagged in components]
        home = {name: number for number, group in enumerate(groups) for name in group}
        inner: list[list[_Link]] = [[] for _ in groups]
        outer: list[list[_Link]] = [[] for _ in groups]
        for (author, supporter), link in self._links.items() if groups else ():
            if author in home or supporter in home:
                ends = {home.get(author), home.get(supporter)}
                for number in ends:
                    if number is not None:
                        (inner if len(ends) == 1 else outer)[number].append(link)
        scored = zip(map(_group_score, map(len, groups), inner, outer), groups, strict=True)
        return [(score, group) for score, group in scored if score >= self._policy.collusion_score_threshold]


def _group_score(size: int, inner: list[_Link], outer: list[_Link]) -> float:
    within, without = (sum(link.offers for link in links) for links in (inner, outer))
    inside = sum(link.quality for link in inner) / within
    outside = sum(link.quality for link in outer) / without if without else 0.5
    inward = within / (within + without)
    return (0.4 * max(2 * inward - 1, 0) + 0.6 * max(inside - outside, 0)) * (0.5 + 0.5 * min(1, size / 5))
