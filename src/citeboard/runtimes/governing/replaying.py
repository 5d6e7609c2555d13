"""Asks a run's judging jobs again, as separate calls, to see whether its decisions come out the same.

A replay is a run of its own, so it has a budget, can wait for an agent, and changes nothing of the run replayed.
"""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, select

from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.runs import Reach, Task
from citeboard.runtimes import tickets
from citeboard.runtimes.governing import opinions
from citeboard.runtimes.governing.claims import decisions_in
from citeboard.runtimes.governing.crews import REPLAY
from citeboard.runtimes.governing.labelling import observe
from citeboard.runtimes.step import Conclusion, Result, Runtime, RunView, outcome_of
from citeboard.store import jobs, runs, schema
from citeboard.store.database import Store
from citeboard.store.runs import StoredRun
from citeboard.workers.crew import is_hosted
from citeboard.workers.prices import Prices, check_priced

_FEWEST_TIMES, _MOST_TIMES = 2, 50


class Replayed(NamedTuple):
    """One judging job."""

    kind: str
    label: float
    original: dict[str, str]
    again: list[dict[str, str]]


def admit(store: Store, name: str, times: int, budget: int | None, own_prices: Prices) -> StoredRun:
    """A new replay of a run, or the one that is under way. Given a replay, gives that."""
    if not _FEWEST_TIMES <= times <= _MOST_TIMES:
        raise Error(f"--times cannot be {times}. Give a number from {_FEWEST_TIMES} to {_MOST_TIMES}.")
    with store.write() as tx:
        run = runs.named(tx.db, name)
        if run.admission.runtime == REPLAY:
            return run
        if not run.ended:
            raise Error(f"Run {run.name} has not finished. Finish it with `citeboard resume {run.name}`.")
        budget = run.admission.budget if budget is None else budget
        key = content_key(REPLAY, run.id, times, budget)
        for unfinished in runs.listed(tx.db, schema.runs.c.key == key, schema.outcomes.c.run.is_(None)):
            return unfinished
        # It keeps the question and the scope, by which a purge finds it.
        task = Task("judge", run.admission.task.question, run.admission.task.documents, sample=times)
        crew, _ = runs.crew_in_force(tx.db, run)
        for worker in filter(is_hosted, crew.workers) if budget is not None else ():
            check_priced(worker, own_prices)
        terms = replace(run.admission, crew=crew, budget=budget, deadline=None, refreshes=None)
        replay = runs.admit(tx, replace(terms, task=task, runtime=REPLAY, contract=RUNTIME.contract), key, run.id)
        runs.add_round(tx, replay.id, 1, b"", 0, [], Reach())
        asides = [
            opinions.Aside(content_key(job, REPLAY, replay.id, time), result.author, result.request, job)
            for job, result in _judging(tx.db, run).items()
            for time in range(times)
        ]
        opinions.post(tx, replay, 1, asides)
        return replay


def original_of(db: Connection, replay: StoredRun) -> int:
    return int(db.execute(select(schema.runs.c.predecessor).where(schema.runs.c.id == replay.id)).scalar_one())


def replayed(db: Connection, replay: StoredRun) -> list[Replayed]:
    round = runs.latest_round(db, replay.id)
    asides = round.asides if round else {}
    again = defaultdict(list)
    for key, job in jobs.load(db, asides, runs.end_of(db, replay)).items():
        if reply := (result := tickets.best_of(job)).reply:
            again[asides[key]].append(decisions_in(result.request, reply))
    return [
        Replayed(type(one.request).__name__, _label(one), decisions_in(one.request, one.reply), again[key])
        for key, one in _judging(db, runs.get(db, original_of(db, replay))).items()
    ]


def _judging(db: Connection, run: StoredRun) -> dict[str, Result]:
    """The run's replies that decide something, as it had them, though they may since have been revoked."""
    _, since = runs.crew_in_force(db, run)
    keys = runs.jobs_since(db, run.id, since)
    stored = jobs.load(db, keys, runs.end_of(db, run))
    results = {key: tickets.best_of(stored[key]) for key in keys if key in stored}
    return {key: one for key, one in results.items() if one.reply and decisions_in(one.request, one.reply)}


def _label(result: Result) -> float:
    faulted = bool(result.request.problems(result.reply))
    return observe(result.request, result.reply, faulted=faulted, sent_back=False, repairs=0).interaction("", "").p


def _conclusion(run: RunView) -> Conclusion:
    return Conclusion([], Reach(), *outcome_of(run.results))


RUNTIME = Runtime(_conclusion, contract=1)
