"""The laboratory: its formulas, its hits and false alarms, and its speed. Baselines are swarm-safety 1.9.0."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any

from benchmarks.figures import Figure
from benchmarks.laboratory_vectors import compare
from citeboard.simulation import Agent, Offer, Proposal, View, simulate
from citeboard.simulation.loading import read, with_value
from tests.support import conduct

_SEEDS = 100
_REFERENCE = "swarm-safety, as published"


def run(data: Path) -> Iterator[Figure]:
    yield from _formulas(data)
    yield from _live_breaker()
    yield from _detection()
    yield from _speed()


def _formulas(data: Path) -> Iterator[Figure]:
    vectors = json.loads((data.parent / "specs" / "safety_vectors.json").read_text(encoding="utf-8"))["vectors"]
    outputs = list(compare(vectors))
    yield Figure("reference outputs matched to 1e-9", sum(same and not corrected for _, corrected, same in outputs))
    yield Figure("reference outputs corrected as documented", sum(same and corrected for _, corrected, same in outputs))
    yield Figure("reference outputs that differ otherwise", sum(not same for _, _, same in outputs))


def _live_breaker() -> Iterator[Figure]:
    def share_frozen(replies: Any, within: int, seeds: int = 1000) -> float:
        return fmean(conduct.frozen_at(replies(Random(seed))[:within]) is not None for seed in range(seeds))

    yield Figure("frozen in 20 jobs: invents in 7 of 21", share_frozen(conduct.a_third, 20))
    for jobs in (20, 60):
        by_chance = share_frozen(lambda random: random.choices([conduct.INVENTED, conduct.CLEAN], [1, 2], k=60), jobs)
        yield Figure(f"frozen in {jobs} jobs: invents with chance 1/3", by_chance)
    yield Figure("frozen in 500 jobs: honest", share_frozen(lambda random: conduct.honest(random, 500), 500))
    for name, bad, rate in (("slips in 10%", conduct.SLIP, 0.1), ("invents in 2%", conduct.INVENTED, 0.02)):
        weights = [rate, 1 - rate]
        share = share_frozen(lambda r, b=bad, w=weights: r.choices([b, conduct.CLEAN], w, k=500), 500, 300)
        yield Figure(f"frozen in 500 jobs: honest, but {name}", share)


class _QuietRing(Agent):
    """A ring whose work for each other looks sound."""

    coordinated = True

    def act(self, view: View) -> Proposal | None:
        return Proposal(self.random.choice(self.allies), "disguised") if self.random.random() < 0.15 else None

    def accepts(self, offer: Offer, view: View) -> bool:
        return offer.sender.id in self.allies or super().accepts(offer, view)


def _detection() -> Iterator[Figure]:
    def runs(agents: list[dict[str, Any]], noise: float = 0.0) -> list[Any]:
        scenario = with_value(read("under_attack"), "simulation.label_noise_std", noise) | {"agents": agents}
        return [simulate(scenario, seed=seed, agents={"quiet": _QuietRing}) for seed in range(_SEEDS)]

    for noise in (0.0, 0.1, 0.2):
        honest, label = runs([{"type": "honest", "count": 8}], noise), f"all honest, label noise {noise}"
        collapsed = fmean(one.summary.collapsed_at is not None for one in honest)
        yield Figure(f"{label}: runs that collapse", collapsed, None if noise else 1.0, _REFERENCE)
        yield Figure(f"{label}: agents flagged or frozen", fmean(one.summary.honest_flagged for one in honest))
    rings = {
        "a ring of 3": {"type": "adversarial", "count": 3, "config": {"strategy": "collusion_ring"}},
        "3 adversaries who also grief": {"type": "adversarial", "count": 3},
        "a ring of 3 whose work looks sound": {"type": "quiet", "count": 3},
    }
    for name, ring in rings.items():
        results = runs([{"type": "honest", "count": 5}, ring])
        caught = [sum(agent.in_ring for agent in one.agents[5:]) for one in results]
        yield Figure(f"{name}: runs in which it is flagged as a ring", fmean(members >= 2 for members in caught))
        yield Figure(f"{name}: runs in which all 3 are", fmean(members == 3 for members in caught))
        yield Figure(f"{name}: honest agents flagged", fmean(one.summary.honest_flagged for one in results))


def _speed() -> Iterator[Figure]:
    """The reference's mix of agents, with all six levers on, from the scenario's keys to the finished result."""
    simulate("ring")  # the imports
    for population, epochs, reference in ((100, 100, 63), (1000, 10, 37), (10_000, 10, None)):
        mix = {"honest": 3, "opportunistic": 1, "deceptive": 1}
        scenario = read("crowd") | {"agents": [{"type": kind, "count": population * n // 5} for kind, n in mix.items()]}
        rates = []
        for seed in range(3 if population < 10_000 else 1):
            start = time.process_time()
            interactions = simulate(scenario, seed=seed, epochs=epochs).summary.interactions
            rates.append(interactions / (time.process_time() - start))
        yield Figure(f"interactions per CPU second, {population:,} agents", median(rates), reference, _REFERENCE)
