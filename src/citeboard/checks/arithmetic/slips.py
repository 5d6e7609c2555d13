"""A stated figure that is not what its parts give, and how near is near enough."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from citeboard.checks.phrasing import MOST_CITATIONS, clipped, like, written
from citeboard.checks.scan import Scan
from citeboard.records.findings import Spotted
from citeboard.text.quantities import Quantity


class Slip(NamedTuple):
    topic: str
    stated: Quantity
    computed: Fraction
    working: str  # what the computed value completes: "72,000 × 2.31 is"
    parts: Sequence[Quantity]

    @property
    def gap(self) -> Fraction:
        return self.stated.value - self.computed

    def spotted(self, scan: Scan) -> Spotted:
        computed, stated = like(self.computed, self.stated), written(self.stated)
        if self.stated.precision > 1:
            stated += f" ({like(self.stated.value, self.stated)})"
        gap = like(abs(self.gap), self.stated).replace("%", " percentage points")
        message = f"{self.working} {computed}, but {stated} is stated: {gap} too {'high' if self.gap > 0 else 'low'}."
        spans = dict.fromkeys(scan.around(figure.start, figure.end) for figure in (self.stated, *self.parts))
        return Spotted(
            "arithmetic",
            clipped(self.topic),
            message[0].upper() + message[1:],
            "high" if self.stated.kind == "money" and abs(self.gap) * 1000 > abs(self.computed) else "medium",
            tuple(spans)[:MOST_CITATIONS],
            facts={"stated": written(self.stated), "computed": computed},
        )


def rounding(figure: Quantity) -> Fraction:
    """How far the true value may lie from the written one. A count is exact."""
    return Fraction(0) if figure.kind == "number" and figure.precision == 1 else figure.precision / 2


def sum_slack(stated: Quantity, parts: Sequence[Quantity]) -> Fraction:
    return rounding(stated) + sum(map(rounding, parts))


def product_slack(stated: Quantity, computed: Fraction, factors: Sequence[Quantity]) -> Fraction:
    """The result may be rounded or cut off. Of the factors only "4.2 million" or "33.3%" is taken as rounded."""
    loose = [one for one in factors if one.value and (one.precision > 1 or (one.kind != "money" and one.precision < 1))]
    drift = sum((rounding(one) / abs(one.value) for one in loose), Fraction(0))
    return stated.precision * Fraction(99, 100) + abs(computed) * drift
