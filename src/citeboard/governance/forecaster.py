"""Logistic regression from what an epoch looked like to the risk that the next goes wrong."""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from citeboard.governance.bounds import clip
from citeboard.governance.interactions import Interaction

_STEPS, _LEARNING_RATE = 500, 0.05

Features = Mapping[str, float]


class Forecaster(NamedTuple):
    weights: dict[str, float]
    bias: float

    def risk(self, features: Features) -> float:
        return _logistic(self.bias + sum(weight * features.get(name, 0.0) for name, weight in self.weights.items()))


def fit(rows: Sequence[Features], went_wrong: Sequence[bool], *, l2: float = 0.0, scale: bool = False) -> Forecaster:
    """Gradient descent on the mean log loss. `scale` standardises features, as it must if their sizes differ."""
    names, n = sorted({name for row in rows for name in row}), len(rows)
    columns = [[row.get(name, 0.0) for row in rows] for name in names]
    centres = [sum(column) / n if scale else 0.0 for column in columns]
    columns = [[value - centre for value in column] for column, centre in zip(columns, centres, strict=True)]
    sizes = [math.hypot(*c) / math.sqrt(n) if scale and min(c) < max(c) else 1.0 for c in columns]
    columns = [[value / size for value in column] for column, size in zip(columns, sizes, strict=True)]
    table = [[column[index] for column in columns] for index in range(n)]
    weights, bias = [0.0] * len(names), 0.0
    for _ in range(_STEPS if rows else 0):
        errors = [_logistic(bias + sum(map(mul, weights, row))) - y for row, y in zip(table, went_wrong, strict=True)]
        weights = [
            weight - _LEARNING_RATE * (sum(map(mul, errors, column)) / n + l2 * weight)
            for weight, column in zip(weights, columns, strict=True)
        ]
        bias -= _LEARNING_RATE * sum(errors) / n
    weights = [weight / size for weight, size in zip(weights, sizes, strict=True)]
    return Forecaster(dict(zip(names, weights, strict=True)), bias - sum(map(mul, weights, centres)))


def behaviour(interactions: Sequence[Interaction]) -> dict[str, float]:
    """Features of some recent work. None grows with the population, so a small pilot can stand for a large one."""
    uncertainties, n = [work.uncertainty for work in interactions], len(interactions)
    return {
        "acceptance_rate": sum(work.accepted for work in interactions) / n,
        "mean_label": sum(work.p for work in interactions) / n,
        "mean_uncertainty": sum(uncertainties) / n,
        "uncertain_share": sum(value > 0.8 for value in uncertainties) / n,
    }


def _logistic(x: float) -> float:
    return 1 / (1 + math.exp(-clip(x, -700, 700)))
