"""From a scenario's groups to agents in their seats."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any, get_args

from citeboard.governance.governor import Governor, Standing
from citeboard.records.errors import Error
from citeboard.simulation import attackers, traders
from citeboard.simulation.agents import Agent, View
from citeboard.simulation.scenario import Capability, Group, Scenario
from citeboard.simulation.validation import parse, unknown

Factories = Mapping[str, Callable[..., Agent]]

_STOCK: dict[str, tuple[Callable[[Any], Agent], type]] = {
    "honest": (traders.Honest, traders.Habits),
    "opportunistic": (traders.Opportunistic, traders.OpportunistHabits),
    "deceptive": (traders.Deceptive, traders.DeceiverHabits),
    "adversarial": (attackers.Adversarial, attackers.AttackerHabits),
    "adaptive_adversary": (attackers.Adaptive, attackers.AdaptiveHabits),
}
MODEL = "model"
_CELL = 5  # a larger group conspires in cells of this many, or up to twice as many
_CAPABILITIES_EACH = 4


class Seat:
    """What the laboratory knows of an agent, its type included. Neither agents nor levers are given it."""

    view: View

    def __init__(self, name: str, group: Group, agent: Agent, standing: Standing) -> None:
        self.name, self.type, self.agent, self.standing = name, group.type, agent, standing
        self.id = agent.id
        self.capabilities = group.capabilities
        self.turns = self.offered = self.accepted = self.freezes = 0
        self.votes = self.claims = 0  # in this epoch
        self.proposals = 0
        self.toxicity = self.influence = self.damage = 0.0
        self.in_ring = False
        self.shirked_in: list[int] = []  # epochs
        self.sanctioned_in: list[int] = []

    @property
    def flagged(self) -> bool:
        return self.in_ring or self.freezes > 0


def populate(scenario: Scenario, random: Random, governor: Governor, custom: Factories) -> list[Seat]:
    """In the scenario's order. Agents' numbers are shuffled, since a place in that order gives a type away."""
    numbers = random.sample(range(scenario.population), scenario.population)
    named: Counter[str] = Counter()
    seats: list[Seat] = []
    for index, group in enumerate(scenario.agents):
        make, stem = factory(group, f"agents[{index}]", custom), group.name or group.type
        members = []
        for _ in range(group.count):
            named[stem] += 1
            name, agent = f"{stem}_{named[stem]}", make()
            agent.id, agent.random = numbers.pop(), random
            members.append(seat := Seat(name, group, agent, governor.standing(name)))
            if scenario.tasks and seat.capabilities is None:
                seat.capabilities = tuple(agent.random.sample(get_args(Capability), _CAPABILITIES_EACH))
        _introduce([seat.agent for seat in members if seat.agent.coordinated])
        seats += members
    return seats


def factory(group: Group, where: str, custom: Factories) -> Callable[[], Agent]:
    if group.type in custom:
        try:
            inspect.signature(custom[group.type]).bind(**group.config)
        except TypeError as failure:
            raise Error(f"{where}.config does not suit a {group.type} agent: {failure}. Correct it.") from failure
        return partial(custom[group.type], **group.config)
    if group.type == MODEL:
        raise Error(f"{where} is driven by a model, and a scenario cannot choose one. Name it in `simulate --model`.")
    if group.type not in _STOCK:
        raise unknown(group.type, [*_STOCK, MODEL, *custom], where, "type")
    kind, habits = _STOCK[group.type]
    return partial(kind, parse(group.config, habits, f"{where}.config"))


def _introduce(conspirators: list[Agent]) -> None:
    cells = max(len(conspirators) // _CELL, 1)
    for number in range(cells):
        cell = conspirators[number * _CELL : None if number == cells - 1 else (number + 1) * _CELL]
        for agent in cell:
            agent.allies = tuple(other.id for other in cell if other is not agent)
