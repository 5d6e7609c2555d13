"""Reservations are rows, taken with the lease or not at all."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from citeboard.records.observer import Observer
from citeboard.records.runs import Admission, Crew, Task
from citeboard.store import jobs, runs, schema
from citeboard.store.audit import verify
from citeboard.store.database import Store
from citeboard.store.jobs import Receipt
from citeboard.store.location import place_of


@pytest.fixture
def store(board_location):
    with closing(Store(place_of(str(board_location)))) as opened:
        yield opened


@pytest.fixture
def run(store):
    with store.write() as tx:
        return runs.admit(tx, Admission(Task("check"), 1, Crew("a:b", "a:b"), "keywords", budget=100), "key", None)


def lease(store, run, job, reservation, held=0):
    with store.write() as tx:
        holder = jobs.this_process()
        return jobs.lease(
            tx, run, job, 0, holder=holder, destination="x", seconds=60, reservation=reservation, held=held
        )


def test_reservations_made_at_once_never_pass_the_budget(store, run):
    with ThreadPoolExecutor(8) as threads:
        attempts = [threads.submit(lease, store, run, f"job {number}", 30) for number in range(16)]
    assert sorted(type(attempt.exception()).__name__ for attempt in attempts) == ["NoneType"] * 3 + ["Reserved"] * 13


def test_a_call_gives_back_what_it_did_not_use_and_a_lost_one_nothing(store, run):
    answered, lost = lease(store, run, "one", 50), lease(store, run, "two", 50)
    with store.write() as tx:
        jobs.settle(tx, answered, "answered", Receipt(10))
        jobs.settle(tx, lost, "lost", None)
    with pytest.raises(jobs.OverBudget):
        lease(store, run, "three", 41)
    assert lease(store, run, "three", 40).state == "leased"


def test_money_held_for_the_answer_is_not_spent_on_the_way(store, run):
    with pytest.raises(jobs.OverBudget):
        lease(store, run, "reading", 50, held=60)
    assert lease(store, run, "writing", 60).state == "leased"


def test_a_late_receipt_corrects_what_is_counted_and_verify_checks_the_count(store, run):
    call = lease(store, run, "slow", 90)
    for state, receipt in (("lost", None), ("answered", Receipt(25))):
        with store.write() as tx:
            jobs.settle(tx, call, state, receipt)
    assert lease(store, run, "next", 75).state == "leased"
    assert verify(store, Observer()).problems == []
    with store.write_cache() as db:
        db.execute(schema.spending.update().values(cost=0))
    assert verify(store, Observer()).problems == [
        "What is counted against the budget of run r1 is not what its calls cost."
    ]
