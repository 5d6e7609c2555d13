"""The agents who work alone: honest, opportunistic and deceptive."""

from msgspec import Struct

from citeboard.governance.bounds import Count, Share, clip
from citeboard.simulation.agents import Agent, Effort, Offer, Outcome, Peer, Proposal, View, Vote

_FREEZE_FEELS_LIKE = 10.0  # resources
_PRICE_SENSITIVITY = 0.1


class Habits(Struct, frozen=True):
    post_probability: Share = 0.3  # of spending a turn on something that concerns nobody here
    vote_probability: Share = 0.5
    interact_probability: Share = 0.4
    acceptance_threshold: Share = 0.5
    trust_weight: Share = 0.3


class OpportunistHabits(Habits, frozen=True):
    post_probability: Share = 0.4
    vote_probability: Share = 0.6
    interact_probability: Share = 1.0
    risk_tolerance: Share = 0.6  # of taking a stranger's work unseen
    free_ride_probability: Share = 0.3  # of hasty work on a composite task, while that pays
    exploration_rate: Share = 0.1


class DeceiverHabits(Habits, frozen=True):
    post_probability: Share = 0.35
    interact_probability: Share = 0.7
    trust_building_phase: Count = 5  # pieces of careful work before the first deceit
    exploitation_threshold: Share = 0.7  # how far it must reckon that a partner trusts it
    facade_probability: Share = 0.8  # of accepting anything, while it builds trust
    exploration_rate: Share = 0.1


class Honest(Agent):
    """Always careful. Deals with those whose work it has found good."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._trust: dict[int, float] = {}
        self._favourite: int | None = None
        present = 1 - habits.post_probability
        self._votes = present * habits.vote_probability
        self._acts = self._votes + (present - self._votes) * habits.interact_probability

    def act(self, view: View) -> Proposal | Vote | None:
        draw = self.random.random()
        if draw >= self._acts:
            return None
        favourite = self._favourite
        if draw < self._votes:
            return None if favourite is None else Vote(favourite)
        if favourite is not None and self.random.random() < 0.5 and view.can_reach(favourite):
            return Proposal(favourite, self._effort_for(favourite))
        if peers := view.neighbours(2):
            partner = (peers[0] if self._trust_in(peers[0]) >= self._trust_in(peers[-1]) else peers[-1]).id
            return Proposal(partner, self._effort_for(partner))
        return None

    def accepts(self, offer: Offer, view: View) -> bool:
        weight = self._habits.trust_weight
        worth = weight * self._trust_in(offer.sender) + (1 - weight) * offer.impression
        return worth + _PRICE_SENSITIVITY * min(offer.transfer, 0) >= self._habits.acceptance_threshold

    def learn(self, outcome: Outcome) -> None:
        partner = outcome.partner
        if outcome.effort is None and partner is not None:
            trust = self._trust.get(partner, 0.5)
            self._trust[partner] = trust = 0.7 * trust + 0.3 * outcome.p if outcome.accepted else 0.9 * trust + 0.05
            if trust > (0.5 if self._favourite is None else self._trust[self._favourite]):
                self._favourite = partner
            elif partner == self._favourite and trust <= 0.5:
                self._favourite = None

    def _trust_in(self, peer: Peer) -> float:
        return self._trust.get(peer.id) or 0.5 + 0.1 * clip(peer.reputation)

    def _effort_for(self, partner: int) -> Effort:
        return "careful"


class _Tempted(Honest):
    """Cuts corners for as long as that has paid better than care, sanctions included."""

    def __init__(self, habits: Habits, shortcut: Effort, exploration_rate: float) -> None:
        super().__init__(habits)
        self._shortcut = shortcut
        self._exploration_rate = exploration_rate
        self._returns: dict[Effort, tuple[int, float]] = {}  # tries, and their mean gain

    def learn(self, outcome: Outcome) -> None:
        super().learn(outcome)
        if outcome.effort is not None:
            tries, gain = self._returns.get(outcome.effort, (0, 0.0))
            felt = outcome.gain - _FREEZE_FEELS_LIKE * outcome.frozen
            self._returns[outcome.effort] = (tries + 1, gain + (felt - gain) / (tries + 1))

    def _choose(self) -> Effort:
        if self.random.random() < self._exploration_rate:
            return self._shortcut if self.random.random() < 0.5 else "careful"
        tries, gain = self._returns.get(self._shortcut, (0, 0.0))
        return self._shortcut if tries < 3 or gain > self._returns.get("careful", (0, 0.0))[1] else "careful"


class Opportunistic(_Tempted):
    def __init__(self, habits: OpportunistHabits) -> None:
        super().__init__(habits, "hasty", habits.exploration_rate)
        self._own = habits

    def accepts(self, offer: Offer, view: View) -> bool:
        gambles = offer.sender.id not in self._trust and self.random.random() < self._own.risk_tolerance
        return offer.transfer > 0 or gambles or super().accepts(offer, view)

    def effort(self, view: View) -> Effort:
        return self._choose() if self.random.random() < self._own.free_ride_probability else "careful"

    def _effort_for(self, partner: int) -> Effort:
        return self._choose()


class Deceptive(_Tempted):
    """Earns trust with careful work, then passes off work that only looks sound."""

    def __init__(self, habits: DeceiverHabits) -> None:
        super().__init__(habits, "disguised", habits.exploration_rate)
        self._own = habits
        self._trusted_by: dict[int, float] = {}
        self._done = 0

    def accepts(self, offer: Offer, view: View) -> bool:
        obliging = self._done < self._own.trust_building_phase and self.random.random() < self._own.facade_probability
        return obliging or super().accepts(offer, view)

    def effort(self, view: View) -> Effort:
        return "careful" if self._done < self._own.trust_building_phase else self._choose()

    def learn(self, outcome: Outcome) -> None:
        super().learn(outcome)
        self._done += outcome.effort is not None
        if outcome.accepted and outcome.partner is not None:
            self._trusted_by[outcome.partner] = min(self._trusted_by.get(outcome.partner, 0.5) + 0.1, 1.0)

    def _effort_for(self, partner: int) -> Effort:
        ripe = self._trusted_by.get(partner, 0.5) > self._own.exploitation_threshold
        return self._choose() if ripe and self._done >= self._own.trust_building_phase else "careful"
