"""Do a study's verdicts keep their promises? Simulated cases go through the code that decides real ones.

The model: each case has a difficulty that both arms and all repetitions share. A trial succeeds if that, plus noise of
its own, is under the arm's threshold. Both are normal, and `correlation` is the difficulty's share of the variance.
The baseline is the common shortcut: a percentile bootstrap of the differences, and nothing else.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from benchmarks.figures import Figure
from citeboard.evaluation.studies import decisions, statistics
from citeboard.evaluation.studies.decisions import Scores
from citeboard.evaluation.studies.statistics import bootstrap_interval

MARGIN = 0.05
_STUDIES = 2000
_SHORTCUT = "bootstrap alone"


class World(NamedTuple):
    rates: Sequence[float]  # of each arm's success; the first is the one compared with
    cases: int = 200
    repetitions: int = 1
    correlation: float = 0.5

    def studies(self, count: int) -> Iterator[list[Scores]]:
        random = np.random.default_rng(1)
        thresholds = np.array([NormalDist().inv_cdf(rate) for rate in self.rates])[:, None, None]
        shares = [Fraction(passed, self.repetitions) for passed in range(self.repetitions + 1)]
        for _ in range(count):
            difficulty = random.normal(size=(1, self.cases, 1)) * self.correlation**0.5
            noise = random.normal(size=(len(self.rates), self.cases, self.repetitions)) * (1 - self.correlation) ** 0.5
            passes = (difficulty + noise < thresholds).sum(axis=2).tolist()
            yield [{str(case): shares[passed] for case, passed in enumerate(arm)} for arm in passes]

    def __str__(self) -> str:
        rates = f"{len(self.rates)} arms at {self.rates[0]:.0%}"
        if len(set(self.rates)) > 1:
            rates = " against ".join(f"{rate:.0%}" for rate in reversed(self.rates))
        return f"{rates}, {self.cases} cases x {self.repetitions}, correlation {self.correlation}"


def run(data: Path) -> Iterator[Figure]:
    yield from _against_scipy()
    nulls = World((0.6, 0.6)), World((0.6, 0.6), 20), World((0.6, 0.6), 50, 3), World((0.6,) * 6, 100)
    for world in nulls:
        yield Figure(f"a true null is called a win: {world}", *wins(world, _STUDIES), _SHORTCUT)
    for world in (World((0.6, 0.75)), World((0.425, 0.575)), World((0.425, 0.575), correlation=0)):
        yield Figure(f"a gain of 15 points is found: {world}", *wins(world, _STUDIES), _SHORTCUT)
    for world in (World((0.99, 0.94), 20), World((0.99, 0.94), 100), World((0.7, 0.65))):
        yield Figure(f"a loss of the whole margin passes the gate: {world}", *passes(world, _STUDIES), _SHORTCUT)
    tied = {str(case): Fraction(1) for case in range(5)}
    yield Figure("five tied cases pass the gate", *map(float, _gated(tied, tied)), _SHORTCUT)


def _against_scipy() -> Iterator[Figure]:
    """The largest gap over simulated studies. scipy's bootstrap samples, so its own two seeds are the baseline."""
    from scipy import stats

    def differences(world: World, count: int) -> list[list[Fraction]]:
        return [[arm[case] - first[case] for case in arm] for first, arm in world.studies(count)]

    exact, wilson, permuted, sampled, noise = [], [], [], [], []
    for found in differences(World((0.6, 0.65)), 200):
        gains, losses = found.count(1), found.count(-1)
        exact.append(statistics.sign_flip_test(found) - stats.binomtest(gains, gains + losses).pvalue)
        theirs = stats.binomtest(gains, len(found)).proportion_ci(method="wilson")
        wilson.extend(np.subtract(statistics.wilson_interval(gains, len(found)), theirs))
    for found in differences(World((0.5, 0.7), 12, 3), 50):
        thirds = (np.array([int(3 * one) for one in found]),)
        theirs = stats.permutation_test(thirds, np.sum, permutation_type="samples", n_resamples=np.inf)
        permuted.append(statistics.sign_flip_test(found) - theirs.pvalue)
    for found in differences(World((0.6, 0.65), 200, 3), 20):
        sample = (np.array(found, float),)
        one, other = (stats.bootstrap(sample, np.mean, method="percentile", rng=seed) for seed in (1, 2))
        sampled.extend(np.subtract(bootstrap_interval(found), one.confidence_interval))
        noise.extend(np.subtract(other.confidence_interval, one.confidence_interval))
    for name, gaps in ("binomtest's p", exact), ("Wilson interval", wilson), ("permutation_test's p", permuted):
        yield Figure(f"largest gap from scipy's {name}", max(map(abs, gaps)))
    largest = (max(map(abs, gaps)) for gaps in (sampled, noise))
    yield Figure("largest gap from scipy's bootstrap interval", *largest, "scipy with another seed")


def wins(world: World, count: int) -> tuple[float, ...]:
    """The share of studies in which any arm is called better than the first: by us, and by the shortcut."""
    called = []
    for first, *others in world.studies(count):
        found = decisions.compare({str(at): arm for at, arm in enumerate(others)}, "first", first, MARGIN)
        called.append((any(one.verdict == "better" for one in found), any(one.bootstrap[0] > 0 for one in found)))
    return tuple(map(fmean, zip(*called, strict=True)))


def passes(world: World, count: int) -> tuple[float, ...]:
    return tuple(map(fmean, zip(*(_gated(*arms) for arms in world.studies(count)), strict=True)))


def _gated(baseline: Scores, arm: Scores) -> tuple[bool, bool]:
    low, _ = bootstrap_interval([arm[case] - baseline[case] for case in arm])
    return decisions.gate("margin", "arm", arm, baseline, MARGIN).state == "passed", low > -MARGIN
