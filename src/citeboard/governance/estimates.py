"""Means and intervals that are None, not zero, when there is nothing to take them of."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_Z = 1.959964
_STUDENT = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)  # by degrees of freedom, at 97.5%


class Estimate(NamedTuple):
    """With its 95% interval."""

    mean: float
    low: float | None
    high: float | None
    n: int


def mean(values: Sequence[float]) -> float | None:
    return math.fsum(values) / len(values) if values else None


def difference(a: float | None, b: float | None) -> float | None:
    return None if a is None or b is None else a - b


def estimate_mean(values: Iterable[float | None]) -> Estimate | None:
    """Student's interval, over the values that are defined."""
    known = [value for value in values if value is not None]
    centre, freedom = mean(known), len(known) - 1
    if centre is None:
        return None
    if not freedom:
        return Estimate(centre, None, None, 1)
    expansion = _Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3  # Cornish and Fisher's
    quantile = _STUDENT[freedom - 1] if freedom <= len(_STUDENT) else expansion
    reach = quantile * math.sqrt(sum((value - centre) ** 2 for value in known) / freedom / len(known))
    return Estimate(centre, centre - reach, centre + reach, len(known))


def estimate_share(hits: int, n: int) -> Estimate | None:
    """Wilson's interval, which has a width even when every trial came out the same."""
    if not n:
        return None
    centre = (hits + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
    return Estimate(hits / n, centre - reach if hits else 0.0, centre + reach if hits < n else 1.0, n)
