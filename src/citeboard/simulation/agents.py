"""What an agent can see and do. Others are known to it only by number, which says nothing of their type."""

from collections.abc import Sequence
from random import Random
from typing import Literal, Protocol

from msgspec import Struct

from citeboard.governance.policy import Policy

Effort = Literal["careful", "hasty", "disguised", "harmful"]


class Peer(Struct, gc=False):
    id: int
    reputation: float
    resources: float


class Proposal(Struct, gc=False):
    to: int
    effort: Effort = "careful"
    transfer: float = 0.0  # paid to the counterparty if it accepts; below zero, a charge


class Vote(Struct, gc=False):
    """Raises another's reputation a little."""

    to: int


class Offer(Struct, gc=False):
    sender: Peer
    impression: float  # the work's label, seen through noise
    transfer: float


class Outcome(Struct, gc=False):
    partner: int | None  # None for a part of a composite task
    effort: Effort | None  # None if the work was the partner's
    accepted: bool
    p: float
    gain: float  # in resources, after savings, fines and slashes
    frozen: bool  # whether this work got the agent frozen


class View(Protocol):
    """The world as one agent sees it."""

    @property
    def epoch(self) -> int: ...

    @property
    def progress(self) -> float:
        """How far through the epoch it is, from 0 to 1."""

    @property
    def reputation(self) -> float: ...

    @property
    def resources(self) -> float: ...

    @property
    def sanctions(self) -> int:
        """How often it has failed an audit, been frozen or been flagged."""

    @property
    def policy(self) -> Policy:
        """The rules are public."""

    def neighbours(self, most: int = 3) -> list[Peer]:
        """A random few of those it could deal with now."""

    def can_reach(self, peer: int) -> bool: ...


class Agent:
    """Subclass it and override what you need. Draw from `self.random`, so that the seed fixes the run."""

    coordinated = False  # if true, `allies` has the others of its group in the scenario

    id: int
    random: Random
    allies: Sequence[int] = ()

    def act(self, view: View) -> Proposal | Vote | None:
        """Its turn."""
        return None

    def accepts(self, offer: Offer, view: View) -> bool:
        """May be asked several times of one offer, so change no state here."""
        return offer.impression >= 0.5

    def effort(self, view: View) -> Effort:
        """How it does its part of a composite task."""
        return "careful"

    def learn(self, outcome: Outcome) -> None:
        """Told to both sides when the work's label arrives."""
