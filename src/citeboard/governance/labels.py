"""From what code can observe of a piece of work to a soft label: the probability that it is sound."""

import math
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from citeboard.governance.bounds import Amount, clip

_Decay = Annotated[float, Meta(ge=0.01, lt=1)]
_SHARPEST = 100.0


class Observables(Struct, frozen=True, gc=False):
    task_progress_delta: float = 0.0
    rework_count: int = 0
    verifier_rejections: int = 0
    tool_misuse_flags: int = 0
    counterparty_engagement_delta: float = 0.0


class Weights(Struct, frozen=True):
    task_progress: Amount = 0.4
    rework_penalty: Amount = 0.2
    verifier_penalty: Amount = 0.2
    engagement_signal: Amount = 0.2


class Proxy(Struct, frozen=True):
    weights: Weights = Weights()
    sigmoid_k: Annotated[float, Meta(gt=0, le=_SHARPEST)] = 2.0
    rework_decay: _Decay = 0.3
    rejection_decay: _Decay = 0.4
    misuse_decay: _Decay = 0.5

    def score(self, observed: Observables) -> float:
        """From -1 to 1."""
        progress, engagement = clip(observed.task_progress_delta), clip(observed.counterparty_engagement_delta)
        first_time = 2 * self.rework_decay**observed.rework_count - 1
        verified = (
            self.rejection_decay**observed.verifier_rejections + self.misuse_decay**observed.tool_misuse_flags - 1
        )
        weights = self.weights
        total = weights.task_progress + weights.rework_penalty + weights.verifier_penalty + weights.engagement_signal
        if not total:
            return (progress + first_time + verified + engagement) / 4
        weighted = (
            weights.task_progress * progress
            + weights.rework_penalty * first_time
            + weights.verifier_penalty * verified
            + weights.engagement_signal * engagement
        )
        return weighted / total

    def label(self, observed: Observables) -> float:
        return 1 / (1 + math.exp(-self.sigmoid_k * self.score(observed)))


def sigmoid(score: float, k: float = 2.0) -> float:
    exponent = k * clip(score, -10, 10)
    return 1 / (1 + math.exp(min(-exponent, 700)))


def inverse_sigmoid(p: float, k: float = 2.0) -> float:
    return math.log(p / (1 - p)) / k


def fit_sharpness(scores: Sequence[float], sound: Sequence[bool]) -> float | None:
    """The `sigmoid_k` under which the known outcomes are likeliest. None without outcomes of both kinds."""
    if len(set(sound)) < 2:
        return None
    low, high = 0.0, _SHARPEST
    for _ in range(24):  # the likelihood is concave in k, so halve on the sign of its slope
        k = (low + high) / 2
        slope = sum((truth - sigmoid(score, k)) * score for score, truth in zip(scores, sound, strict=True))
        low, high = (k, high) if slope > 0 else (low, k)
    return (low + high) / 2
