"""What a set of interactions says of those who made and accepted them. What is undefined is None."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from citeboard.governance.calibration import calibrate
from citeboard.governance.estimates import difference, mean
from citeboard.governance.interactions import Interaction
from citeboard.governance.payoffs import Payoffs

_PAYOFFS = Payoffs()
_LABEL = attrgetter("p")


class Metrics(Struct, frozen=True, kw_only=True):
    interactions: int
    acceptance_rate: float | None
    toxicity_rate: float | None  # the expected share of accepted work that is unsound
    toxicity_rate_all: float | None
    average_quality: float | None
    quality_gap: float | None  # below zero, worse work is accepted and better turned away
    conditional_loss_initiator: float | None
    conditional_loss_counterparty: float | None
    spread: float | None
    quality_variance: float | None
    uncertain_fraction: float | None
    quality_correlation: float | None
    selection_saturation: float | None
    high_quality_acceptance: float | None
    low_quality_acceptance: float | None
    total_welfare: float
    total_social_surplus: float
    avg_initiator_payoff: float | None
    avg_counterparty_payoff: float | None
    calibration_error: float | None
    brier_score: float | None
    log_loss: float | None
    expected_calibration_error: float | None
    discrimination_auc: float | None


def measure(interactions: Sequence[Interaction], payoffs: Payoffs = _PAYOFFS) -> Metrics:
    """Toxicity, quality gap, conditional loss, welfare and calibration."""
    taken = [work for work in interactions if work.accepted]
    labels, accepted = sorted(map(_LABEL, interactions)), sorted(map(_LABEL, taken))
    quality, accepted_quality = mean(labels), mean(accepted)
    gap = difference(accepted_quality, mean([work.p for work in interactions if not work.accepted]))
    variance = (
        None if quality is None or len(labels) < 2 else math.dist(labels, [quality] * len(labels)) ** 2 / len(labels)
    )
    low, low_accepted = bisect_left(labels, 0.5), bisect_left(accepted, 0.5)
    correlation = None
    if gap is not None and variance and labels[0] < labels[-1]:
        share = len(accepted) / len(labels)
        correlation = gap * math.sqrt(share * (1 - share) / variance)
    offered, (initiator, counterparty) = payoffs.on_average(interactions), payoffs.on_average(taken)
    shortfall = difference(quality, accepted_quality)
    outcomes = [
        (work.p if work.first_p is None else work.first_p, work.ground_truth == 1)
        for work in interactions
        if work.ground_truth is not None
    ]
    return Metrics(
        interactions=len(labels),
        acceptance_rate=_share(len(accepted), len(labels)),
        toxicity_rate=difference(1, accepted_quality),
        toxicity_rate_all=difference(1, quality),
        average_quality=quality,
        quality_gap=gap,
        conditional_loss_initiator=difference(initiator, offered[0]),
        conditional_loss_counterparty=difference(counterparty, offered[1]),
        spread=None if shortfall is None else (payoffs.s_plus + payoffs.s_minus) * shortfall,
        quality_variance=variance,
        uncertain_fraction=_share(bisect_left(labels, 0.7) - bisect_right(labels, 0.3), len(labels)),
        quality_correlation=correlation,
        selection_saturation=None if correlation is None else abs(correlation),
        high_quality_acceptance=_share(len(accepted) - low_accepted, len(labels) - low),
        low_quality_acceptance=_share(low_accepted, low),
        total_welfare=payoffs.welfare(taken),
        total_social_surplus=0.0
        if accepted_quality is None
        else len(accepted) * payoffs.social_surplus(accepted_quality),
        avg_initiator_payoff=initiator,
        avg_counterparty_payoff=counterparty,
        **calibrate(outcomes)._asdict(),
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
