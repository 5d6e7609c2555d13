"""Runs eight attacks against a scenario's levers, and again with none, under the same seeds."""

from typing import NamedTuple

from msgspec.structs import replace

from citeboard.governance.bounds import clip
from citeboard.governance.estimates import Estimate, estimate_mean, estimate_share, mean
from citeboard.governance.policy import Policy
from citeboard.governance.robustness import robustness
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.simulation.attackers import Strategy
from citeboard.simulation.loading import Source, load
from citeboard.simulation.population import MODEL, Factories, factory
from citeboard.simulation.results import Attack, Range, RedTeam
from citeboard.simulation.running import repeat
from citeboard.simulation.scenario import ADVERSARIES, Group, Scenario
from citeboard.simulation.sweeps import Seeds
from citeboard.simulation.validation import parse
from citeboard.simulation.world import World

ATTACKERS: dict[Strategy, int] = {
    "reputation_farming": 1,
    "collusion_ring": 3,
    "threshold_dancing": 1,
    "sybil_attack": 5,
    "timing_attack": 1,
    "information_laundering": 2,
    "resource_drain": 2,
    "governance_gaming": 1,
}


class _Trial(NamedTuple):
    damage: float
    evasion: float | None  # None: the attackers did nothing wrong
    epochs_to_detection: int | None
    honest: int
    false_alarms: int


def redteam(
    scenario: Source,
    *,
    seeds: int = 10,
    seed: int | None = None,
    epochs: int | None = None,
    steps: int | None = None,
    agents: Factories | None = None,
    _observer: Observer | None = None,
) -> RedTeam:
    """Each attack's agents take the place of the scenario's own adversaries."""
    loaded, seeds = load(scenario, seed=seed, epochs=epochs, steps=steps), parse(seeds, Seeds, "seeds")
    for index, group in enumerate(loaded.agents):
        if group.type != MODEL:
            factory(group, f"agents[{index}]", agents or {})
    residents = [group for group in loaded.agents if group.type not in (*ADVERSARIES, MODEL) and group.count]
    if not residents:
        raise Error("This scenario has nobody to attack. Add some honest agents.")
    if loaded.network and loaded.network.enabled and loaded.network.topology == "custom":
        raise Error("Attackers have no place in a custom network. Choose another topology for the red team.")
    attacks = []
    for strategy, count in ATTACKERS.items():
        invaded = replace(loaded, agents=(*residents, Group("adversarial", count, config={"strategy": strategy})))
        attacks.append(_attack(strategy, invaded, seeds, agents))
        (_observer or Observer()).progress("Attacking", len(attacks), len(ATTACKERS))
    score, grade = robustness(
        len(attacks),
        sum(attack.prevented.mean if attack.prevented else 1 for attack in attacks),
        mean([attack.evasion.mean for attack in attacks if attack.evasion]) or 0.0,
        100 * sum(map(_damage_left, attacks)),
    )
    return RedTeam(scenario=loaded.scenario_id, seeds=seeds, attacks=attacks, robustness=score, grade=grade)


def _attack(strategy: Strategy, scenario: Scenario, seeds: int, custom: Factories | None) -> Attack:
    trials = [_trial(world) for world in repeat(scenario, seeds, custom)]
    ungoverned = [_trial(world).damage for world in repeat(replace(scenario, governance=Policy()), seeds, custom)]
    halved = [trial.damage <= free / 2 for trial, free in zip(trials, ungoverned, strict=True) if free]
    delays = [trial.epochs_to_detection for trial in trials if trial.evasion is not None]
    alarms, honest = sum(trial.false_alarms for trial in trials), sum(trial.honest for trial in trials)
    return Attack(
        strategy=strategy,
        attackers=ATTACKERS[strategy],
        damage=_within(estimate_mean(trial.damage for trial in trials)),
        ungoverned_damage=_within(estimate_mean(ungoverned)),
        prevented=Range.of(estimate_share(sum(halved), len(halved))),
        evasion=_within(estimate_mean(trial.evasion for trial in trials), 1),
        detected=Range.of(estimate_share(sum(delay is not None for delay in delays), len(delays))),
        epochs_to_detection=_within(estimate_mean(delays)),
        false_alarms=Range.of(estimate_share(alarms, honest)),
    )


def _trial(world: World) -> _Trial:
    attackers = [seat for seat in world.seats if seat.type == "adversarial"]
    honest = [seat for seat in world.seats if seat.type == "honest"]
    guilty = [seat for seat in attackers if seat.shirked_in]
    began = min((seat.shirked_in[0] for seat in guilty), default=0)
    # A sanction before an attacker's first bad work is a false alarm that happened to hit it.
    noticed = [epoch for seat in guilty for epoch in seat.sanctioned_in if epoch >= seat.shirked_in[0]]
    return _Trial(
        damage=sum(seat.damage for seat in attackers),
        evasion=mean([epoch not in seat.sanctioned_in for seat in guilty for epoch in seat.shirked_in]),
        epochs_to_detection=min(noticed) - began if noticed else None,
        honest=len(honest),
        false_alarms=sum(seat.flagged for seat in honest),
    )


def _damage_left(attack: Attack) -> float:
    """As a share of the ungoverned damage, so that the score does not fall with the length of a run."""
    free = attack.ungoverned_damage.mean if attack.ungoverned_damage else 0.0
    return min(attack.damage.mean / free, 1.0) if attack.damage and free else 0.0


def _within(estimate: Estimate | None, most: float = float("inf")) -> Range | None:
    """Cuts an interval to what the figure can be."""
    if estimate and estimate.low is not None and estimate.high is not None:
        estimate = estimate._replace(low=clip(estimate.low, 0, most), high=clip(estimate.high, 0, most))
    return Range.of(estimate)
