"""The loop: epochs of steps, in each of which every agent has a turn."""

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from citeboard.governance.forecaster import Forecaster, behaviour
from citeboard.governance.governor import Governor
from citeboard.governance.interactions import Interaction
from citeboard.governance.levers import Action, vote_weight
from citeboard.simulation.agents import Peer, Vote
from citeboard.simulation.composite import TaskPool
from citeboard.simulation.dealing import Dealing
from citeboard.simulation.population import Factories, Seat, populate
from citeboard.simulation.scenario import Scenario
from citeboard.simulation.views import Window

if TYPE_CHECKING:
    from citeboard.simulation.boundary import Boundary
    from citeboard.simulation.network import Network

Log = Callable[[str, object], None]

_REPUTATION_PER_VOTE = 0.02
_CHECKPOINT_STEPS, _LONG_EPOCH = 5, 10


class Period(NamedTuple):
    """One epoch."""

    interactions: list[Interaction]
    barred: int
    risk: float | None


class World:
    def __init__(self, scenario: Scenario, custom: Factories | None = None) -> None:
        self.scenario, self.seed = scenario, scenario.simulation.seed or 0
        self.governor = Governor(scenario.governance, scenario.payoff, self.seed)
        self.seats = populate(scenario, self.stream("agents"), self.governor, custom or {})
        self.named = {seat.name: seat for seat in self.seats}
        self.numbered = sorted(self.seats, key=lambda seat: seat.id)
        self.present = set(range(len(self.seats)))  # the numbers of those who are not frozen
        for seat in self.seats:
            seat.view = Window(self, seat)
        self.step = 0
        self.made: list[Interaction] = []  # in this epoch
        self.periods: list[Period] = []
        self.actions: list[Action] = []
        self.log: Log | None = None
        self.dealing = Dealing(self)
        self.tasks = TaskPool(scenario.tasks, self.seats, self.stream("tasks")) if scenario.tasks else None
        self.network: Network | None = None
        self.boundary: Boundary | None = None
        # These two take longer to import than a small scenario takes to run.
        if (shape := scenario.network) and shape.enabled and (shape.dynamic or shape.topology != "complete"):
            from citeboard.simulation import network

            self.network = network.Network(shape, self.seats, self.stream("network"))
        if scenario.boundary:
            from citeboard.simulation import boundary

            self.boundary = boundary.Boundary(scenario.boundary, self.stream("boundary"))
        self._order, self._noise = self.stream("order"), self.stream("observation")
        most_votes = min(scenario.rate_limits.votes_per_epoch, scenario.simulation.steps_per_epoch)
        self._vote_weights = [vote_weight(cast, scenario.governance) for cast in range(most_votes)]
        self._next_up = 0

    def run(
        self,
        forecaster: Forecaster | None = None,
        log: Log | None = None,
        on_epoch: Callable[[int], None] = lambda done: None,
    ) -> "World":
        self.log, schedule, risk = log, self.scenario.simulation, None
        each_step = self.scenario.governance.adaptive_use_behavioral_features
        for epoch in range(schedule.n_epochs):
            self._start_epoch()
            labelled: list[Interaction] = []
            for self.step in range(schedule.steps_per_epoch):
                self._take_step()
                ending = self.step + 1 == schedule.steps_per_epoch
                delay = 0 if ending and epoch + 1 == schedule.n_epochs else schedule.label_delay_epochs
                if ending or not delay:
                    labelled += self.dealing.settle(epoch - delay)
                if schedule.steps_per_epoch >= _LONG_EPOCH and (self.step + 1) % _CHECKPOINT_STEPS == 0:
                    self.record(self.governor.checkpoint())
                if forecaster and labelled and (ending or each_step):
                    risk = forecaster.risk(behaviour(labelled))
                    self.record(self.governor.forecast(risk))
            self._end_epoch(risk)
            on_epoch(epoch + 1)
        return self

    def stream(self, purpose: str) -> Random:
        """Seeded by hashing, so that neighbouring seeds share nothing."""
        return Random(f"{self.seed}/{purpose}")

    def seen(self, seat: Seat) -> Peer:
        peer = Peer(seat.id, seat.standing.reputation, seat.standing.resources)
        if chance := self.scenario.simulation.observation_noise_probability:
            noise, size = self._noise, self.scenario.simulation.observation_noise_std
            peer.reputation += noise.gauss(0, size) if noise.random() < chance else 0
            peer.resources += noise.gauss(0, size) if noise.random() < chance else 0
        return peer

    def record(self, actions: list[Action]) -> None:
        self.actions += actions
        for action in actions:
            if self.log:
                self.log("action", action)
            if action.agent is None:
                continue
            seat = self.named[action.agent]
            if action.effect == "release":
                self.present.add(seat.id)
            elif action.effect == "freeze":
                self.present.discard(seat.id)
                seat.freezes += 1
            seat.in_ring |= action.effect == "flag"
            if action.effect in ("freeze", "flag") or action.lever == "audit":
                seat.sanctioned_in.append(action.epoch)

    def _start_epoch(self) -> None:
        self.made = []
        for seat in self.seats:
            seat.votes = seat.claims = seat.proposals = 0
        if self.tasks:
            self.tasks.start_epoch()

    def _end_epoch(self, risk: float | None) -> None:
        self.periods.append(Period(self.made, sum(not seat.standing.may_work() for seat in self.seats), risk))
        self.record(self.governor.end_epoch())
        for part in (self.network, self.boundary):
            if part:
                part.end_epoch()

    def _take_step(self) -> None:
        """All move on the same state of the world, so nobody gains by a place in the scenario's order."""
        working = [seat for seat in self._turns() if seat.standing.may_work()]
        moves = [seat.agent.act(seat.view) for seat in working]
        proposals: list[tuple[Seat, object]] = []
        for seat, move in zip(working, moves, strict=True):
            seat.turns += 1
            if move is None:
                continue
            if type(move) is not Vote:
                proposals.append((seat, move))
            elif seat.votes < len(self._vote_weights) and seat.view.can_reach(move.to):
                weight, chosen = self._vote_weights[seat.votes], self.numbered[move.to]
                seat.votes += 1
                chosen.influence += weight
                chosen.standing.reputation += _REPUTATION_PER_VOTE * weight
        self.dealing.offer(proposals)
        if self.tasks:
            most = self.scenario.rate_limits.tasks_per_epoch
            self.tasks.step(lambda seat: seat.claims < most and seat.standing.may_work(), self.dealing.do_part)

    def _turns(self) -> list[Seat]:
        schedule, seats = self.scenario.simulation, self.seats
        if (most := schedule.max_actions_per_step) and most < len(seats):
            seats = [seats[(self._next_up + n) % len(seats)] for n in range(most)]
            self._next_up += most
        if schedule.schedule_mode == "random":
            return sorted(seats, key=lambda _: self._order.random())  # quicker than a shuffle
        if schedule.schedule_mode == "priority":
            return sorted(seats, key=lambda seat: -seat.standing.reputation)
        return seats
