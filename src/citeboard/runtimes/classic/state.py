"""The team, its limits, and what can be read off its board."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import field

from citeboard.runtimes.shared.state import Entry, State
from citeboard.runtimes.shared.turn import Turn

PLANNER, CRITIC, RESOLVER, CLEANER, DECIDER = "planner", "critic", "conflict resolver", "cleaner", "decider"
EVIDENCE = ("finding", "rebuttal", "resolution", "summary")  # the kinds of entry that say what is so


class Limits(NamedTuple):
    experts: int
    rounds: int
    replans: int
    reviews: bool  # a solution needs the critic's acceptance


LIMITS = {"quick": Limits(1, 2, 0, False), "standard": Limits(2, 6, 1, True), "thorough": Limits(4, 12, 2, True)}


class ClassicState(State):
    stage: Literal["", "hiring", "choosing", "working", "voting"] = ""  # that the last jobs belonged to
    hired: list[tuple[str, str]] = field(default_factory=list)  # experts and their abilities, the most needed first
    waiting: list[str] = field(default_factory=list)  # chosen for this round, and waiting for the plan
    researched: bool = False  # the experts have worked since the start, the last plan or the last directive
    criticised: int = 0  # how many entries there were when the critic last looked
    cleaned: int = 0  # and when the cleaner did
    reviewed: int = 0  # the last solution that was put to the critic
    passed: int = 0  # the last in which it found no fault
    progressed: bool = False  # this round
    recent: list[list[str]] = field(default_factory=list)  # the words of the last rounds
    judged: int = 0  # the last round that was looked at for a stall
    stalls: int = 0
    replans: int = 0
    allowed: int = 0  # rounds that the user's directives have added
    ending: str = ""  # why there are no more rounds: rounds, stalled, budget or deadline
    forced: int = 0  # how often the decider has been called since then

    @property
    def experts(self) -> dict[str, str]:
        return dict(self.hired)

    @property
    def limits(self) -> Limits:
        return LIMITS[self.effort]

    @property
    def most_rounds(self) -> int:
        return self.limits.rounds + self.allowed


ClassicTurn = Turn[ClassicState]


def of_kind(turn: ClassicTurn, *kinds: str) -> list[Entry]:
    return [entry for entry in turn.entries if entry.kind in kinds]


def numbered(turn: ClassicTurn, numbers: Sequence[int]) -> list[Entry]:
    return [turn.state.entries[number - 1] for number in numbers]


def solution(turn: ClassicTurn) -> Entry | None:
    return next(iter(of_kind(turn, "solution")), None)


def objections(turn: ClassicTurn) -> list[Entry]:
    """Open critiques of a solution. Only a new solution answers them."""
    critiques = of_kind(turn, "critique")
    return [one for one in critiques if any(entry.kind == "solution" for entry in numbered(turn, one.about))]


def owed_by(turn: ClassicTurn, expert: str) -> list[Entry]:
    """The open critiques that an expert must answer. Those of nobody's entry fall to the first expert."""
    experts, of_solutions = list(turn.state.experts), objections(turn)

    def answerer(critique: Entry) -> str:
        return next((entry.role for entry in numbered(turn, critique.about) if entry.role in experts), experts[0])

    return [one for one in of_kind(turn, "critique") if one not in of_solutions and answerer(one) == expert]
