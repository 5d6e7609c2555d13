"""How well probabilities agree with outcomes that became known."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

_BINS = 10
_FLOOR = 1e-15


class Calibration(NamedTuple):
    calibration_error: float | None = None  # above zero, the labels flatter
    brier_score: float | None = None
    log_loss: float | None = None
    expected_calibration_error: float | None = None
    discrimination_auc: float | None = None


def calibrate(outcomes: Sequence[tuple[float, bool]]) -> Calibration:
    """From pairs of a probability and whether it came true."""
    if not (n := len(outcomes)):
        return Calibration()
    excess = [0.0] * _BINS
    squares = surprise = 0.0
    for p, truth in outcomes:
        error, chance = p - truth, p if truth else 1 - p
        excess[int(p * _BINS) if p < 1 else -1] += error
        squares += error * error
        surprise -= math.log(chance if chance > _FLOOR else _FLOOR)
    return Calibration(sum(excess) / n, squares / n, surprise / n, sum(map(abs, excess)) / n, _auc(outcomes))


def _auc(outcomes: Sequence[tuple[float, bool]]) -> float | None:
    positives = sorted(p for p, truth in outcomes if truth)
    negatives = [p for p, truth in outcomes if not truth]
    if not positives or not negatives:
        return None
    above = sum(bisect_left(positives, p) + bisect_right(positives, p) for p in negatives) / 2
    return 1 - above / (len(positives) * len(negatives))
