"""How careful a worker should be, given how the last coherence checks went."""

from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citeboard.continuity.coherence import Coherence


class Caution(IntEnum):
    """At `ABSTAIN`, a worker should post a gap in place of a claim that it is unsure of."""

    NORMAL = 0
    CAREFUL = 1
    STRICT = 2
    ABSTAIN = 3

    def after(self, coherence: "Coherence") -> "Caution":
        """One level up after a failure, and one down after a pass."""
        return Caution(max(self - 1, Caution.NORMAL) if coherence.passed else min(self + 1, Caution.ABSTAIN))

    @property
    def temperature(self) -> float:
        return (0.2, 0.1, 0.0, 0.0)[self]
