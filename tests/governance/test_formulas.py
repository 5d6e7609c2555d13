import math
import subprocess
import sys
from random import Random

import pytest
from pytest import approx

from citeboard.governance import forecaster, levers
from citeboard.governance.calibration import calibrate
from citeboard.governance.estimates import estimate_mean, estimate_share
from citeboard.governance.incoherence import illusion, incoherence, majority
from citeboard.governance.interactions import Interaction
from citeboard.governance.labels import Observables, Proxy, Weights, fit_sharpness, inverse_sigmoid, sigmoid
from citeboard.governance.metrics import measure
from citeboard.governance.payoffs import Payoffs
from citeboard.governance.policy import Policy
from citeboard.governance.robustness import robustness


def test_a_label_weighs_the_observables():
    observed = Observables(0.5, 1, 1, 0, -0.25)
    assert Proxy().score(observed) == approx(0.4 * 0.5 + 0.2 * -0.4 + 0.2 * 0.4 + 0.2 * -0.25)
    assert Proxy().label(observed) == approx(1 / (1 + math.exp(-0.3)))
    assert Proxy(Weights(0, 0, 0, 0)).score(observed) == approx(0.25 / 4)
    assert Proxy(Weights(7, 0, 0, 0)).score(Observables(9)) == 1
    assert inverse_sigmoid(sigmoid(0.3, 4), 4) == approx(0.3)
    assert sigmoid(-10, 100) == approx(0)


def test_the_sharpness_of_labels_is_recovered_from_outcomes():
    random = Random(1)
    scores = [random.uniform(-1, 1) for _ in range(1500)]
    assert fit_sharpness(scores, [random.random() < sigmoid(score, 5) for score in scores]) == approx(5, abs=0.6)
    assert fit_sharpness([0.5], [True]) is None


def test_payoffs_share_the_surplus_and_the_harm():
    payoffs = Payoffs(s_plus=4, s_minus=2, h=1, theta=0.25, rho_a=1, rho_b=0.5, w_rep=2)
    work = Interaction(p=0.75, accepted=True, tau=0.5, c_a=0.1, c_b=0.2, r_a=0.25, r_b=-0.5)
    assert payoffs.of(work) == approx((0.625 - 0.5 - 0.1 - 0.25 + 0.5, 1.875 + 0.5 - 0.2 - 0.125 - 1))
    assert payoffs.surplus(payoffs.break_even_p) == approx(0)
    assert payoffs.social_surplus(payoffs.social_break_even_p) == approx(0)


def test_metrics_of_adverse_selection():
    metrics = measure([Interaction(p=p, accepted=p < 0.5) for p in (0.2, 0.4, 0.9)])
    assert (metrics.toxicity_rate, metrics.quality_gap, metrics.spread) == approx((0.7, -0.6, 0.6))
    assert (metrics.conditional_loss_initiator, metrics.total_welfare) == approx((-0.3, -0.2))
    assert (metrics.total_social_surplus, metrics.uncertain_fraction) == approx((-3.0, 1 / 3))
    assert (metrics.high_quality_acceptance, metrics.low_quality_acceptance) == (0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_agree_with_their_identity_and_with_pearson(seed):
    from statistics import correlation

    random = Random(seed)
    works = [Interaction(p=random.random(), accepted=random.random() < 0.6) for _ in range(40)]
    m = measure(works)
    assert m.toxicity_rate == approx(m.toxicity_rate_all - (1 - m.acceptance_rate) * m.quality_gap)
    assert m.quality_correlation == approx(correlation([w.p for w in works], [w.accepted for w in works]))


def test_what_is_undefined_is_none():
    refused = measure([Interaction(p=0.1, accepted=False)] * 3)
    assert refused.toxicity_rate is refused.quality_gap is refused.quality_correlation is refused.brier_score is None
    assert measure([]).average_quality is None
    assert incoherence([None]) == illusion([], []) == (None, None, None)
    assert incoherence("xy").incoherence is None


def test_calibration():
    found = calibrate([(0.3, False), (0.35, True), (0.9, True), (0.9, False)])
    assert found.calibration_error == approx(0.1125)
    assert found.brier_score == approx((0.09 + 0.4225 + 0.01 + 0.81) / 4)
    assert found.log_loss == approx(-math.log(0.7 * 0.35 * 0.9 * 0.1) / 4)
    assert found.expected_calibration_error == approx((0.35 + 0.8) / 4)  # 0.3 shares a bin with 0.35
    assert found.discrimination_auc == approx(2.5 / 4)


def test_incoherence_tells_scatter_from_bias():
    assert incoherence("yyyy", "x") == (0, 1, 0)
    assert incoherence(["x", "y", "y", "z", None], "x") == approx((0.5, 0.75, 2 / 3))
    assert illusion([0.9, 0.7], [0.5, 0.1]) == approx((0.8, 0.7, 0.1))
    assert majority("baab") == "b"


def test_the_tax_follows_the_scenarios_payoffs():
    policy = Policy(transaction_tax_rate=0.1, transaction_tax_split=0.25)
    work = Interaction(p=0.5, accepted=True, tau=-1)
    assert levers.tax(work, policy, Payoffs(s_plus=8, s_minus=2)) == approx((0.1, 0.3))
    assert levers.friction(work, policy) == approx((0.025, 0.075))


def test_the_forecaster_learns_features_of_any_size():
    rows = [{"agents": 1000.0 + n, "constant": 0.1} for n in range(0, 200, 10)]
    fitted = forecaster.fit(rows, [row["agents"] >= 1100 for row in rows], scale=True)
    assert fitted.risk(rows[0]) < 0.1 and fitted.risk(rows[-1]) > 0.9


def test_intervals():
    assert estimate_mean([1, 2, 3, None]) == approx((2, 2 - 2.4843, 2 + 2.4843, 3), abs=1e-3)
    assert estimate_mean([0, 2] * 10).high == approx(1 + 2.093 * math.sqrt(1 / 19), abs=1e-3)
    assert estimate_share(0, 10) == approx((0, 0, 0.2775, 10), abs=1e-4)
    assert robustness(4, 3, 0.2, 40) == (approx(0.81), "B")


@pytest.mark.slow
def test_the_levers_import_nothing_heavy():
    code = "import sys, citeboard.governance.governor; assert not {'numpy', 'networkx', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
