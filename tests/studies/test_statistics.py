"""The statistics agree with scipy, and the verdicts keep their promises."""

import math
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.studies import World, passes, wins
from citeboard.evaluation.studies import analysis, decisions, statistics
from citeboard.evaluation.studies.results import Arm, Trial


@pytest.fixture
def stats():
    from scipy import stats  # takes a second

    return stats


def paired(gains, losses, ties):
    return [Fraction(1)] * gains + [Fraction(-1)] * losses + [Fraction(0)] * ties


def scores(marks):
    return {f"c{at}": None if mark == "?" else Fraction(int(mark)) for at, mark in enumerate(marks)}


def thirds(seed, count):
    return [Fraction(int(step), 3) for step in np.random.default_rng(seed).integers(-2, 4, count)]


@pytest.mark.slow
@pytest.mark.parametrize("counts", [(1, 0, 9), (6, 0, 4), (7, 7, 0), (3, 12, 40), (60, 31, 109), (700, 610, 5)])
def test_one_repetition_is_scipys_exact_binomial_test(stats, counts):
    gains, losses, _ = counts
    assert statistics.sign_flip_test(paired(*counts)) == pytest.approx(stats.binomtest(gains, gains + losses).pvalue)
    theirs = stats.binomtest(gains, sum(counts)).proportion_ci(method="wilson")
    assert statistics.wilson_interval(gains, sum(counts)) == pytest.approx(tuple(theirs))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_repetitions_agree_with_scipys_permutation_test_and_bootstrap(stats, seed):
    few, many = thirds(seed, 12), thirds(seed, 60)
    whole = np.array([int(3 * one) for one in few])
    theirs = stats.permutation_test((whole,), np.sum, permutation_type="samples", n_resamples=np.inf)
    assert statistics.sign_flip_test(few) == pytest.approx(theirs.pvalue)
    theirs = stats.bootstrap((np.array(many, float),), np.mean, method="percentile", n_resamples=50_000, rng=seed)
    assert statistics.bootstrap_interval(many) == pytest.approx(tuple(theirs.confidence_interval), abs=1.01 / 180)


@pytest.mark.slow
@pytest.mark.parametrize("counts", [(9, 2, 30), (1, 4, 12), (40, 25, 135), (5, 0, 20)])
def test_the_score_interval_ends_where_a_likelihood_maximised_by_scipy_says(stats, counts):
    from scipy.optimize import minimize_scalar

    gains, losses, _ = counts
    for end, side in zip(statistics.score_interval(paired(*counts)), (1, -1), strict=True):
        loss = minimize_scalar(
            lambda q, end=end: -stats.multinomial.logpmf(counts, sum(counts), [q + end, q, 1 - 2 * q - end]),
            bounds=(max(0, -end), (1 - end) / 2),
            options={"xatol": 1e-10},
        ).x
        z = (gains - losses - sum(counts) * end) / math.sqrt(sum(counts) * (2 * loss + end - end**2))
        assert z == pytest.approx(side * stats.norm.ppf(0.975), abs=1e-4)


@pytest.mark.slow
def test_in_simulation_nulls_are_not_wins_gains_are_found_and_losses_do_not_pass():
    assert wins(World((0.6, 0.6)), 600)[0] <= 0.05
    assert wins(World((0.6,) * 4, cases=40, repetitions=3), 400)[0] <= 0.05
    assert wins(World((0.425, 0.575)), 300)[0] >= 0.8
    ours, shortcut = passes(World((0.99, 0.94), cases=20), 400)
    assert ours <= 0.025 < shortcut


def test_figures_that_can_be_worked_out_by_hand():
    assert statistics.sign_flip_test(paired(6, 0, 50)) == 2 / 2**6
    assert statistics.sign_flip_test(paired(0, 0, 5)) == 1
    assert statistics.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert statistics.bootstrap_interval(paired(0, 0, 20)) == (0, 0)
    assert statistics.paired_interval(paired(0, 0, 20)) == pytest.approx((-3.8415 / 23.8415, 3.8415 / 23.8415), 1e-4)
    assert statistics.paired_interval(paired(20, 0, 0))[1] == 1


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ("1" * 12, "1" * 6 + "0" * 6, "better"),
        ("1" * 6 + "0" * 6, "1" * 12, "worse"),
        ("1" * 12, "1" * 7 + "0" * 5, "inconclusive"),
        ("1" * 30, "1" * 30, "inconclusive"),
        ("1" * 80, "1" * 80, "equivalent"),
        ("1" * 9, "0" * 9, "indeterminate"),
        ("1" * 19 + "?", "0" * 20, "better"),
        ("1" * 19 + "?", "?" + "0" * 19, "indeterminate"),
    ],
)
def test_verdicts(ours, theirs, verdict):
    assert decisions.compare({"b": scores(ours)}, "a", scores(theirs), 0.05)[0].verdict == verdict


def test_a_win_among_several_arms_must_survive_holms_correction():
    arms = {"b": scores("1" * 12), "lost": scores("?" * 12)}
    found = decisions.compare(arms, "a", scores("1" * 6 + "0" * 6), 0.05)[0]
    assert (found.p, found.p_holm, found.verdict) == (1 / 32, 1 / 16, "inconclusive")


@pytest.mark.parametrize(
    ("rule", "margin", "ours", "pinned", "state"),
    [
        ("margin", 0.5, "11111", "11111", "unproven"),
        ("cases", 0.5, "11111", "11111", "unproven"),
        ("margin", 0.05, "1" * 72, "1" * 72, "unproven"),
        ("margin", 0.05, "1" * 73, "1" * 73, "passed"),
        ("margin", 0.05, "0" * 8 + "1" * 12, "1" * 20, "failed"),
        ("margin", 0.05, "?" * 11 + "1" * 189, "1" * 200, "unproven"),
        ("cases", 0.05, "1" * 11 + "0", "1" * 10 + "0", "passed"),
        ("cases", 0.05, "0" + "1" * 19, "1" * 10 + "0" * 10, "failed"),
        ("cases", 0.05, "?" + "1" * 39, "1" * 40, "unproven"),
        ("cases", 0.05, "0" * 40, "0" * 40, "unproven"),
    ],
)
def test_gates(rule, margin, ours, pinned, state):
    assert decisions.gate(rule, "b", scores(ours), scores(pinned), margin).state == state


def test_the_cheapest_model_must_be_shown_to_be_as_good_with_all_else_alike():
    arms, by_arm = [], {}
    for reader, runtime, cost, wrong in [
        ("large", "swarm", 9, 0),
        ("middling", "swarm", 5, 1),
        ("small", "swarm", 2, 5),
        ("tiny", "swarm", 1, 60),
        ("other", "single", 0, 0),
    ]:
        same = dict.fromkeys(["reviewer", "effort", "context", "deadline"]) | {"writer": "w", "retrieval": ""}
        marks = ["wrong"] * wrong + ["right"] * (200 - wrong)
        trials = [Trial(case=str(at), arm=reader, repetition=1, mark=m, cost_usd=cost) for at, m in enumerate(marks)]
        arms.append(
            analysis.arm_result(Arm(name=reader, reader=reader, runtime=runtime, **same), trials, is_priced=True)
        )
        by_arm[reader] = analysis.scores_of(reader, trials)
    (found,) = analysis.cheapest(arms, by_arm, 0.05)
    assert (found.role, found.best, found.model, found.undecided) == ("reader", "large", "middling", ["small"])
    assert arms[3].cost_per_success_usd == pytest.approx(200 / 140)
