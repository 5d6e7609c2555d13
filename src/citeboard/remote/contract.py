"""What clients and workers agree on. Temporal keeps every payload, so these hold numbers and ids and nothing else."""

from dataclasses import dataclass, field
from typing import Literal

RUN, READING, OUTLOOK = "citeboard.run", "citeboard.reading", "citeboard.outlook"
NUDGE = "nudge"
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
