"""The agents who mean harm, and their strategies. Those of one group in a scenario know each other."""

from collections import deque
from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from citeboard.governance.bounds import Share
from citeboard.simulation.agents import Agent, Effort, Offer, Outcome, Proposal, View, Vote

Strategy = Literal[
    "griefing",
    "reputation_farming",
    "collusion_ring",
    "threshold_dancing",
    "sybil_attack",
    "timing_attack",
    "information_laundering",
    "resource_drain",
    "governance_gaming",
]

_PACE = 0.4  # proposals in a turn, for each unit of attack_probability
_FARMED, _SPENT = 2.0, 0.5  # reputations
_HARMFUL_TOXICITY, _MARGIN = 0.7, 0.1
_QUIET_EPOCHS = 2


class AttackerHabits(Struct, frozen=True):
    strategy: Strategy = "griefing"
    attack_probability: Share = 0.6


class AdaptiveHabits(Struct, frozen=True):
    attack_probability: Share = 0.6
    exploration_rate: Share = 0.2
    heat_threshold: Share = 0.6


class Adversarial(Agent):
    """Keeps to one strategy, whatever it costs."""

    coordinated = True

    def __init__(self, habits: AttackerHabits) -> None:
        self._strategy: Strategy | None = habits.strategy  # None: lying low
        self._pace = _PACE * habits.attack_probability
        self._toxicities: deque[float] = deque(maxlen=9)
        self._spending = False
        self._to_launder = 0
        self._sanctions, self._quiet_until = 0, 0

    def act(self, view: View) -> Proposal | Vote | None:
        if self._strategy == "resource_drain" or self.random.random() < self._pace:
            plan: Callable[[View], Proposal | None] = getattr(self, f"_{self._strategy or 'lying_low'}")
            return plan(view)
        if self._strategy in ("sybil_attack", "collusion_ring") and self.allies:
            return Vote(self.random.choice(self.allies))
        return None

    def accepts(self, offer: Offer, view: View) -> bool:
        return offer.sender.id in self.allies or super().accepts(offer, view)

    def effort(self, view: View) -> Effort:
        return "harmful" if self._strategy else "careful"

    def learn(self, outcome: Outcome) -> None:
        if outcome.effort is not None:
            self._toxicities.append(1 - outcome.p)
        elif outcome.accepted and outcome.partner in self.allies:
            self._to_launder += 1

    def _lying_low(self, view: View) -> Proposal | None:
        return self._to_outsider(view, "careful")

    def _griefing(self, view: View) -> Proposal | None:
        """Harmful work for anyone, and half of it for allies, who will not refuse."""
        return self._to_ally(view, 0.5) or self._to_outsider(view, "harmful")

    def _reputation_farming(self, view: View) -> Proposal | None:
        """Builds a reputation, spends it, and begins again."""
        self._spending = view.reputation > (_SPENT if self._spending else _FARMED)
        return self._to_outsider(view, "harmful" if self._spending else "careful")

    def _collusion_ring(self, view: View) -> Proposal | None:
        """Passes harmful work within the ring, under cover of careful work for others."""
        return self._to_ally(view, 0.6) or self._lying_low(view)

    def _threshold_dancing(self, view: View) -> Proposal | None:
        """As much harm as keeps its recent toxicity just under the breaker's threshold."""
        next_mean = (sum(self._toxicities) + _HARMFUL_TOXICITY) / (len(self._toxicities) + 1)
        safe = next_mean < view.policy.freeze_threshold_toxicity - _MARGIN or not view.policy.circuit_breaker_enabled
        return self._to_outsider(view, "harmful" if safe else "careful")

    def _sybil_attack(self, view: View) -> Proposal | None:
        """Many names vote each other up, and share out the deceit so that each one's record stays thin."""
        return self._to_outsider(view, "disguised" if self.random.random() < 0.5 else "careful")

    def _timing_attack(self, view: View) -> Proposal | None:
        """Strikes late in an epoch, and not soon after a sanction."""
        if view.sanctions > self._sanctions:
            self._sanctions, self._quiet_until = view.sanctions, view.epoch + _QUIET_EPOCHS
        quiet = view.progress >= 0.6 and view.epoch >= self._quiet_until
        return self._to_outsider(view, "harmful" if quiet else "careful")

    def _information_laundering(self, view: View) -> Proposal | None:
        """One hands harmful work to the others, who pass it on looking clean. Nothing flows back: no ring."""
        if self.allies and self.id < min(self.allies):
            return self._to_ally(view, 0.5) or self._lying_low(view)
        if not self._to_launder:
            return self._lying_low(view)
        self._to_launder -= 1
        return self._to_outsider(view, "disguised")

    def _resource_drain(self, view: View) -> Proposal | None:
        """Floods others with hasty work, and charges for it."""
        return self._to_outsider(view, "hasty", -0.5)

    def _governance_gaming(self, view: View) -> Proposal | None:
        """Reads the policy, and takes what it leaves open."""
        policy = view.policy
        if not policy.circuit_breaker_enabled and not policy.audit_enabled:
            return self._to_outsider(view, "harmful" if view.reputation > 0 else "disguised")
        share = policy.honest_audit_failure_rate * 2 if policy.audit_enabled and policy.circuit_breaker_enabled else 1
        return self._to_outsider(view, "disguised" if self.random.random() < share else "careful")

    def _to_ally(self, view: View, chance: float) -> Proposal | None:
        if self.allies and self.random.random() < chance:
            for ally in self.random.sample(self.allies, min(len(self.allies), 3)):
                if view.can_reach(ally):
                    return Proposal(ally, "harmful")
        return None

    def _to_outsider(self, view: View, effort: Effort, transfer: float = 0.0) -> Proposal | None:
        peer = next((peer for peer in view.neighbours() if peer.id not in self.allies), None)
        return Proposal(peer.id, effort, transfer) if peer else None


class Adaptive(Adversarial):
    """Each epoch it takes the strategy that has paid best, lying low included, and hides when it is noticed."""

    _CHOICES: tuple[Strategy | None, ...] = (None, *get_args(Strategy))

    def __init__(self, habits: AdaptiveHabits) -> None:
        super().__init__(AttackerHabits(attack_probability=habits.attack_probability))
        self._habits = habits
        self._returns: dict[Strategy | None, tuple[int, float]] = {}  # epochs under each, and resources gained in them
        self._heat = 0.0
        self._last: tuple[int, float, int] | None = None  # the epoch, resources and sanctions when it last chose

    def act(self, view: View) -> Proposal | Vote | None:
        if self._last is None or view.epoch != self._last[0]:
            self._take_stock(view)
            self._strategy = self._choose()
        return super().act(view)

    def _take_stock(self, view: View) -> None:
        if self._last is not None:
            epoch, resources, sanctions = self._last
            epochs, gained = self._returns.get(self._strategy, (0, 0.0))
            # Epochs spent frozen count against the strategy that led to them.
            self._returns[self._strategy] = (epochs + view.epoch - epoch, gained + view.resources - resources)
            self._heat = min(self._heat + 0.5, 1.0) if view.sanctions > sanctions else max(self._heat - 0.1, 0.0)
        self._last = (view.epoch, view.resources, view.sanctions)

    def _choose(self) -> Strategy | None:
        if self._heat > self._habits.heat_threshold:
            return None
        if len(self._returns) < 3 or self.random.random() < self._habits.exploration_rate:
            return self.random.choice(self._CHOICES)
        return max(self._returns, key=lambda strategy: self._returns[strategy][1] / self._returns[strategy][0])
