"""What clients and workers agree on. Temporal keeps every payload, so these hold numbers and ids and nothing else."""

from dataclasses import dataclass, field
from typing import Literal

RUN, READING, OUTLOOK = "citeboard.run", "citeboard.reading", "citeboard.outlook"
CONVOY = "citeboard.convoy"
NUDGE, UNDER_WAY = "nudge", "under_way"
# The types of failure after which an activity is tried again. No other words of a failure reach Temporal.
BOARD_AWAY, LATER = "BoardAway", "Later"

# After "broken", the run is paused with the reason, and going on is no use until someone has mended that.
Ending = Literal["stopped", "broken"]


@dataclass
class Order:
    """Take a run as far as it goes."""

    sibling: str  # the label of the board, if it is not the workers' own: see `Address.sibling`
    run: int
    concurrency: int  # the most calls at once, on all workers together
    position: int = 0  # of the journal when it was given: calls begun by then were an earlier workflow's
    warmed: dict[str, float] = field(default_factory=dict)  # when each shared prefix was last sent


@dataclass
class Errand:
    """Things that wait in the board's `transit` table."""

    sibling: str
    keys: list[str]


@dataclass
class Convoy:
    """Take many runs through. With a budget or a deadline, each gets a successor when its turn comes."""

    runs: list[tuple[str, int]]  # each with its sibling
    at_once: int
    concurrency: int  # calls, in each run
    free: int | None  # of the budget, in billionths of a dollar
    deadline: float | None  # of each run
    is_in_order: bool  # money goes to finishing the first runs, and not evenly to all
    started: int = 0
    short: list[int] = field(default_factory=list)  # the places of those that ran out of money, and get a second turn
    is_spent: bool = False
