"""Statistics of paired differences. Nothing is sampled, so the same data give the same figures everywhere.

A difference is one case's rate of success in one arm less that in another: a fraction from -1 to 1.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist

import numpy as np

ALPHA = 0.05
Bounds = tuple[float, float]


def sign_flip_test(differences: Sequence[Fraction]) -> float:
    """The exact two-sided p of the paired permutation test. With one repetition it is McNemar's exact test."""
    steps = [step for step in _steps(differences)[0] if step]
    chances = np.zeros(sum(map(abs, steps)) + 1)  # of each sum of the steps that come out positive
    chances[0] = 1
    for size in map(abs, steps):
        chances[size:] += chances[:-size].copy()
        chances /= 2
    lesser = min(sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0))
    return min(1.0, 2 * float(chances[: lesser + 1].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, p_values[at] * (len(p_values) - rank)))
    return adjusted


def bootstrap_interval(differences: Sequence[Fraction], alpha: float = ALPHA) -> Bounds:
    """The percentile interval of the mean over all possible resamples, whose distribution is a convolution."""
    (steps, scale), count = _steps(differences), len(differences)
    least, size = min(steps), (max(steps) - min(steps)) * count + 1
    one_draw = np.bincount(np.array(steps) - least) / count
    cumulative = np.cumsum(np.fft.irfft(np.fft.rfft(one_draw, 2 * size) ** count)[:size])
    low, high = (int(np.argmax(cumulative >= share - 1e-12)) for share in (alpha / 2, 1 - alpha / 2))
    return (least * count + low) / (scale * count), (least * count + high) / (scale * count)


def score_interval(differences: Sequence[Fraction], alpha: float = ALPHA) -> Bounds:
    """Tango's interval for paired proportions, which allows for disagreements too rare to have been seen.

    Parts of a success are pooled into whole ones. That keeps the mean, and can only overstate the variance.
    """
    gains, losses = (float(sum(abs(one) for one in differences if sign * one > 0)) for sign in (1, -1))
    z, count = NormalDist().inv_cdf(1 - alpha / 2), len(differences)
    return _lowest(gains, losses, count, z), -_lowest(losses, gains, count, z)


def paired_interval(differences: Sequence[Fraction], alpha: float = ALPHA) -> Bounds:
    """The wider of the two at each end. A bootstrap alone has no width when all cases tie."""
    lows, highs = zip(bootstrap_interval(differences, alpha), score_interval(differences, alpha), strict=True)
    return min(lows), max(highs)


def wilson_interval(successes: float, count: int) -> Bounds:
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    middle, reach = successes + z * z / 2, z * math.sqrt(successes * (count - successes) / count + z * z / 4)
    return max(0.0, (middle - reach) / (count + z * z)), min(1.0, (middle + reach) / (count + z * z))


def _lowest(gains: float, losses: float, count: int, z: float) -> float:
    """The least true difference that the score test does not reject, by bisection."""
    low, high = -1.0, (gains - losses) / count
    for _ in range(50):
        delta = (low + high) / 2
        b, c = (2 * count - gains + losses) * delta - gains - losses, -losses * delta * (1 - delta)
        loss_rate = (math.sqrt(max(b * b - 8 * count * c, 0)) - b) / (4 * count)  # the likeliest, given delta
        spread = math.sqrt(max(count * (2 * loss_rate + delta * (1 - delta)), 0))
        low, high = (delta, high) if gains - losses - count * delta > z * spread else (low, delta)
    return low


def _steps(differences: Sequence[Fraction]) -> tuple[list[int], int]:
    """As whole numbers, and what they were multiplied by."""
    scale = math.lcm(*(one.denominator for one in differences))
    return [one.numerator * (scale // one.denominator) for one in differences], scale
