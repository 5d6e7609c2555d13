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
        excess[min(int(p * _BINS), _BINS - 1)] += p - truth
        squares += (p - truth) ** 2
        surprise -= math.log(max(p if truth else 1 - p, _FLOOR))
    return Calibration(sum(excess) / n, squares / n, surprise / n, sum(map(abs, excess)) / n, _auc(outcomes))


def _auc(outcomes: Sequence[tuple[float, bool]]) -> float | None:
    positives = [p for p, truth in outcomes if truth]
    negatives = sorted(p for p, truth in outcomes if not truth)
    if not positives or not negatives:
        return None
    below = sum(bisect_left(negatives, p) + bisect_right(negatives, p) for p in positives) / 2
    return below / (len(positives) * len(negatives))
