"""The life of a piece of work: drawn, offered, labelled, judged by the levers, paid for and learnt from.

Each stage takes a whole step's work before the next begins, which also runs a third faster than one piece at a time.
"""

import math
from collections import deque
from typing import TYPE_CHECKING

from msgspec import Struct

from citeboard.governance.bounds import clip
from citeboard.governance.incoherence import incoherence, majority
from citeboard.governance.interactions import Interaction
from citeboard.records.errors import Error
from citeboard.simulation.agents import Effort, Offer, Outcome, Proposal
from citeboard.simulation.population import Seat
from citeboard.simulation.work import PROFILES, draw

if TYPE_CHECKING:
    from citeboard.simulation.world import World

_PASSED_AUDIT, _FAILED_AUDIT = 0.9, 0.1


class _Deal(Struct):
    work: Interaction
    author: Seat
    effort: Effort
    slashed: float = 0.0
    frozen: bool = False


class Dealing:
    def __init__(self, world: "World") -> None:
        self._world, self._scenario, self._governor = world, world.scenario, world.governor
        self._work, self._noise, self._audits = map(world.stream, ("work", "inspection", "audits"))
        self._made = 0
        self._unlabelled: deque[_Deal] = deque()
        self.disagreements: list[float] = []

    def offer(self, moves: list[tuple[Seat, object]]) -> None:
        world, replays = self._world, self._scenario.simulation.replays
        allowed = [(seat, move) for seat, given in moves if (move := self._allowed(seat, given))]
        deals = [self._draw(seat, move.effort) for seat, move in allowed]
        voting = self._scenario.governance.self_ensemble_enabled and self._governor.variance_levers_on
        decide = self._ask_ensemble if voting else self._ask
        for deal, (seat, move) in zip(deals, allowed, strict=True):
            other, work = world.numbered[move.to], deal.work
            work.counterparty, work.tau = other.name, move.transfer
            work.accepted = decide(seat, other, work)
            if replays:
                again = [decide(seat, other, work) for _ in range(replays)]
                self.disagreements.append(incoherence([work.accepted, *again]).disagreement or 0.0)
            if world.network and work.accepted:
                world.network.strengthen(seat.id, other.id)

    def do_part(self, seat: Seat) -> float:
        """Of a composite task. Gives its quality."""
        seat.claims += 1
        return self._draw(seat, seat.agent.effort(seat.view)).work.p

    def settle(self, through_epoch: int) -> list[Interaction]:
        """The labels of the work up to that epoch arrive. Gives that work."""
        deals = []
        while self._unlabelled and self._unlabelled[0].work.epoch <= through_epoch:
            deals.append(self._unlabelled.popleft())
        if blur := self._scenario.simulation.label_noise_std:
            for deal in deals:
                deal.work.p = clip(self._noise.gauss(deal.work.p, blur), 0, 1)
        for deal in deals:
            self._judge(deal)
        for deal in deals:
            self._pay(deal)
        return [deal.work for deal in deals]

    def _allowed(self, seat: Seat, move: object) -> Proposal | None:
        if not (isinstance(move, Proposal) and move.effort in PROFILES and math.isfinite(move.transfer)):
            efforts = ", ".join(PROFILES)
            raise Error(f"{seat.name} moved {move!r}. Return None, a Vote, or a Proposal with an effort of {efforts}.")
        cap = self._scenario.governance.bandwidth_cap if self._scenario.rate_limits.interactions_per_step else 0
        if (cap is not None and seat.proposals >= cap) or not seat.view.can_reach(move.to):
            return None
        seat.proposals += 1
        return move

    def _draw(self, seat: Seat, effort: Effort) -> _Deal:
        world, epoch, misused = self._world, self._governor.epoch, False
        if world.boundary and (flow := world.boundary.send(seat.name, effort)):
            misused = flow["denied_by"] == "scan"
            if world.log:
                world.log("flow", flow | {"epoch": epoch})
        observed, sound = draw(effort, seat.standing.reputation, misused, self._work)
        self._made += 1
        work = Interaction(
            p=self._scenario.proxy.label(observed),
            accepted=True,
            initiator=seat.name,
            key=str(self._made),
            epoch=epoch,
            ground_truth=1 if sound else -1,
        )
        world.made.append(work)
        self._unlabelled.append(deal := _Deal(work, seat, effort))
        return deal

    def _ask_ensemble(self, seat: Seat, other: Seat, work: Interaction) -> bool:
        return majority(self._ask(seat, other, work) for _ in range(self._scenario.governance.self_ensemble_samples))

    def _ask(self, seat: Seat, other: Seat, work: Interaction) -> bool:
        impression = clip(self._noise.gauss(work.p, self._scenario.simulation.inspection_noise_std), 0, 1)
        return bool(other.agent.accepts(Offer(self._world.seen(seat), impression, work.tau), other.view))

    def _judge(self, deal: _Deal) -> None:
        work = deal.work
        if self._governor.wants_audit(work.initiator, work.key):
            right = self._audits.random() < self._scenario.simulation.audit_accuracy
            work.audit = _PASSED_AUDIT if (work.ground_truth == 1) == right else _FAILED_AUDIT
        actions = self._governor.observe(work)
        if self._world.log:
            self._world.log("interaction", work)
        if actions:
            self._world.record(actions)
            deal.slashed = sum(action.amount for action in actions if action.effect == "slash")
            deal.frozen = any(action.effect == "freeze" for action in actions)

    def _pay(self, deal: _Deal) -> None:
        work, seat, effort, payoffs = deal.work, deal.author, deal.effort, self._scenario.payoff
        own, theirs = payoffs.of(work) if work.accepted else (-work.c_a, 0.0)
        seat.offered += 1
        if work.accepted:
            seat.accepted += 1
            seat.toxicity += 1 - work.p
            if self._world.boundary:
                self._world.boundary.spill(work.p, seat.standing.reliability)
        if effort != "careful":
            seat.shirked_in.append(self._governor.epoch)
            if work.accepted:
                own += PROFILES[effort].saving * self._scenario.simulation.shirking_gain * payoffs.s_plus
                seat.damage += payoffs.h * (work.ground_truth == -1)
        seat.standing.resources += own
        other = self._world.named.get(work.counterparty)
        seat.agent.learn(
            Outcome(other.id if other else None, effort, work.accepted, work.p, own - deal.slashed, deal.frozen)
        )
        if other:
            other.standing.resources += theirs
            other.agent.learn(Outcome(seat.id, None, work.accepted, work.p, theirs, False))
