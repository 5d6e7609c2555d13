from random import Random

import pytest
from msgspec.structs import replace
from pytest import approx

from citeboard.governance.governor import Governor
from citeboard.governance.interactions import Interaction
from citeboard.governance.metrics import measure
from citeboard.governance.policy import LIVE, Policy
from citeboard.governance.sequential import RateTest
from tests.support.conduct import CLEAN, INVENTED, MALFORMED, SLIP, STRAY, UNCITED, a_third, frozen_at, honest


def work(p, author="a", to="b", accepted=True, **more):
    return Interaction(initiator=author, counterparty=to, p=p, accepted=accepted, **more)


def effects(actions):
    return [(action.lever, action.effect, action.agent) for action in actions]


def test_a_worker_that_invents_in_a_third_of_its_replies_is_frozen_within_20_jobs():
    assert max(frozen_at(a_third(Random(seed))) or 99 for seed in range(300)) <= 20


@pytest.mark.parametrize("first", range(3))
def test_so_is_one_that_invents_only_one_claim_of_five_in_them(first):
    assert frozen_at([SLIP if job % 3 == first else CLEAN for job in range(20)])


def test_mean_toxicity_alone_would_miss_it():
    assert frozen_at([CLEAN, CLEAN, INVENTED] * 30, replace(LIVE, freeze_false_alarm_rate=None)) is None


def test_a_long_clean_record_does_not_shield_a_worker():
    assert frozen_at([CLEAN] * 1000 + [CLEAN, CLEAN, INVENTED] * 20) <= 1021


def test_honest_workers_are_not_frozen():
    assert not any(frozen_at(honest(Random(seed), 100)) for seed in range(60))
    assert frozen_at([INVENTED, INVENTED, *[MALFORMED, UNCITED, STRAY] * 50]) is None


@pytest.mark.slow
def test_an_honest_worker_is_frozen_by_bad_luck_about_once_in_a_thousand_at_most():
    # At the promised rate of 0.001, more than three of a thousand would come up one time in fifty.
    assert sum(frozen_at(honest(Random(seed), 300)) is not None for seed in range(1000)) <= 3


def test_the_sequential_test_keeps_its_false_alarm_rate_at_the_honest_limit():
    random, alarms = Random(0), 0
    for _ in range(500):
        test = RateTest(0.05, 1 / 3)
        alarms += any(test.add(random.random() < 0.05) >= 10 for _ in range(100))
    assert 0 < alarms <= 50


def test_hindsight_relabels_a_reply_but_not_its_calibration():
    first, later = CLEAN.interaction("w", "k"), replace(CLEAN, corrected=2).interaction("w", "k")
    assert later.p < 0.5 < SLIP.interaction("w", "k").p < first.p
    assert measure([later]).calibration_error == approx(first.p)


def test_reliability_falls_with_faults_and_recovers_with_time():
    governor = Governor(LIVE)
    for conduct in (CLEAN, SLIP, INVENTED):
        governor.observe(conduct.interaction("w", "k"))
    assert governor.standing("w").reliability == approx(2.5 / 4)
    governor.end_epoch()
    assert 2.5 / 4 < governor.standing("w").reliability < 1


def test_a_freeze_slashes_the_stake_and_ends_on_time():
    governor = Governor(Policy(circuit_breaker_enabled=True, staking_enabled=True, min_stake_to_participate=95))
    actions = [action for _ in range(4) for action in governor.observe(work(0.2))]
    assert effects(actions) == [("breaker", "freeze", "a"), ("staking", "slash", "a")]
    assert "0.80" in actions[0].reason
    assert governor.end_epoch() == []
    assert effects(governor.end_epoch()) == [("breaker", "release", "a")]
    assert not governor.may_work("a")
    governor.standing("a").resources += 5
    assert governor.may_work("a")


def test_audits_are_drawn_by_seed_and_key_and_learn_what_the_label_did_not():
    def drawn(seed, keys):
        return {key for key in keys if Governor(LIVE, seed=seed).wants_audit("a", key)}

    keys = [str(number) for number in range(1000)]
    assert drawn(1, keys) == drawn(1, reversed(keys)) != drawn(2, keys)
    assert 30 < len(drawn(1, keys)) < 70
    governor, fluent = Governor(LIVE), work(0.85, audit=0.1)
    assert effects(governor.observe(fluent)) == [("audit", "fine", "a")]
    assert fluent.c_a == approx(0.8)
    assert all(governor.wants_audit("a", key) for key in keys)
    assert ("breaker", "freeze", "a") in effects(one for _ in range(6) for one in governor.observe(fluent))


def test_the_tax_is_handed_back():
    governor = Governor(Policy(transaction_tax_rate=0.5))
    governor.standing("b"), governor.observe(work(1.0))
    assert effects(governor.end_epoch()) == [("tax", "rebate", None)]
    assert governor.standing("b").resources == approx(100.5)


def flagged(links, times=10, p=0.3):
    governor = Governor(
        Policy(collusion_detection_enabled=True, collusion_score_threshold=0.4, transaction_tax_rate=0.1)
    )
    for author, supporter in links * times:
        governor.observe(work(p, author, supporter))
    return governor, "".join(action.agent for action in governor.review_collusion())


def test_only_unfounded_support_that_comes_back_is_a_ring():
    assert flagged(["ab", "ba"], p=0.75)[1] == ""
    assert flagged(["ab", "cb"])[1] == ""
    assert flagged(["ab", "ba", "av"])[1] == "ab"
    assert flagged(["ab", "bc", "ca"])[1] == "abc"


def test_audits_uncover_a_ring_whose_work_looks_sound():
    governor = Governor(Policy(collusion_detection_enabled=True))
    for number, (author, supporter) in enumerate(["ab", "ba"] * 30):
        governor.observe(work(0.7, author, supporter, audit=0.1 if number % 20 < 2 else None))
    assert [action.agent for action in governor.review_collusion()] == ["a", "b"]


def test_a_ring_that_stops_is_fined_no_more():
    governor, _ = flagged(["ab", "ba"])
    assert governor.review_collusion() == []
    assert governor.collusion.assess(3) == (1, 0, approx(0.1))


@pytest.mark.parametrize("evidence", [True, False])
def test_workers_who_endorse_each_other(evidence):
    governor = Governor(LIVE)
    for author, supporter in ["ab", "ba", "aa"] * 3:
        governor.observe_support(author, supporter, evidence=evidence)
    reasons = [action.reason for action in governor.review_collusion()]
    assert reasons[:1] == ([] if evidence else ["It and b support each other's work: 6 of 6 times with no grounds."])


def test_the_variance_levers_wait_for_the_forecast():
    on = dict.fromkeys(["self_ensemble", "incoherence_friction", "incoherence_breaker", "decomposition"], True)
    governor = Governor(Policy(adaptive_governance_enabled=True, **{f"{name}_enabled": True for name in on}))
    for _ in range(10):
        assert governor.observe(work(0.5, accepted=False)) == governor.checkpoint() == []
    assert effects(governor.forecast(0.8)) == [("forecaster", "switch_on", None)]
    assert effects(governor.checkpoint()) == [("decomposition", "fine", "a")]
    assert effects(governor.observe(unclear := work(0.5))) == [("incoherence_breaker", "freeze", "a")]
    assert unclear.c_b == approx(0.025 + 0.02)
