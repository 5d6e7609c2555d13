"""Who works on a run: the crew that the user named, less those who are frozen or have lost their reputation."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from citeboard.records.entries import Posting
from citeboard.records.observer import Observer
from citeboard.records.runs import Crew
from citeboard.runtimes.step import Conclusion, Round
from citeboard.store import conduct, entries, runs
from citeboard.store.conduct import Deed
from citeboard.store.database import Store
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.store.watch import Watch, watching
from citeboard.workers.requests import LOCAL

REPLAY = "replay"  # the runtime of a run that asks another's workers again, so that none can stand in
_UNRELIABLE, _CLEARLY_BETTER, _ENOUGH_JOBS = 0.5, 0.2, 5


class _Change(NamedTuple):
    expired: list[str]  # workers whose freeze has run its time
    crew: Crew
    deeds: list[tuple[Deed, str, str]]  # each with its worker and its reason; any makes the run start over
    pause: str = ""


def review(store: Store, run: StoredRun, round: StoredRound | None, observer: Observer) -> bool:
    """Bring a run into line with its workers' standing. Tells whether that changed anything."""
    with store.read() as db:
        if _change(store, db, run, round) is None:
            return False
    number = round.number if round else 0
    with store.write() as tx:
        runs.hold_round(tx, run, number)
        if (change := _change(store, tx.db, run, round)) is None:
            return False
        for worker in change.expired:
            conduct.release(tx, worker, "Its freeze has run its time.")
        for deed, worker, reason in change.deeds:
            conduct.act(tx, deed, reason, run=run.id, worker=worker)
        if change.deeds:
            # Any later step may have drawn on the worker's words. What others replied is stored, and costs nothing.
            if round:
                entries.retract(tx, run)
            runs.start_over(tx, run, number + 1, change.crew)
        if change.pause:
            runs.set_state(tx, run, "paused", change.pause, fence_off=True)
    for _, _, reason in () if change.pause else change.deeds:
        observer.notice(reason)
    return True


def hold(store: Store, db: Connection, run: StoredRun) -> None:
    """Stop a writer whose run has a worker that was frozen since the last review."""
    if run.admission.crew.writer != LOCAL:
        crew, since = runs.crew_in_force(db, run)
        with watching(store, db) as watch:
            if _struck(watch, run, crew, since):
                raise Overtaken


def weighed(store: Store, db: Connection, crew: Crew, step: Round | Conclusion) -> Round | Conclusion:
    """The step, with each entry's confidence scaled by its author's reliability."""
    if crew.writer == LOCAL:
        return step
    with watching(store, db) as watch:
        weights = {worker: watch.reliability(worker) for worker in crew.workers}

    def scaled(postings: Sequence[Posting]) -> list[Posting]:
        return [replace(one, confidence=round(one.confidence * weights.get(one.author, 1), 4)) for one in postings]

    step = replace(step, postings=scaled(step.postings))
    return replace(step, notes=scaled(step.notes)) if isinstance(step, Round) else step


def _change(store: Store, db: Connection, run: StoredRun, round: StoredRound | None) -> _Change | None:
    named = run.admission.crew
    if named.writer == LOCAL:
        return None
    crew, since = runs.crew_in_force(db, run)
    with watching(store, db) as watch:
        if expired := [one for one in sorted(named.workers) if one in watch.freezes and not watch.freeze_of(one)]:
            return _Change(expired, crew, [])
        frozen = {worker: freeze.reason for worker in sorted(crew.workers) if (freeze := watch.freeze_of(worker))}
        restarts: list[tuple[Deed, str, str]] = [
            ("restarted", worker, f"Run {run.name} starts over without the replies of {worker}, which was frozen.")
            for worker in _struck(watch, run, crew, since)
        ]
        free = [worker for worker in sorted(named.workers) if not watch.freeze_of(worker)]
        if frozen and (not free or run.admission.runtime == REPLAY):
            return _Change([], crew, restarts, _way_on(*next(iter(frozen.items()))))
        best = max(free, key=lambda worker: (watch.reliability(worker), worker == named.writer))
        moves: list[tuple[Deed, str, str]] = [
            ("reassigned", worker, f"{worker} is frozen, so {best} does its jobs in run {run.name}. {reason}")
            for worker, reason in frozen.items()
        ]
        for worker in (one for one in free if round is None and one not in watch.trusted):
            ours, theirs = watch.reliability(worker), watch.reliability(best)
            if watch.jobs[worker] >= _ENOUGH_JOBS and ours < min(_UNRELIABLE, theirs - _CLEARLY_BETTER):
                reason = f"The reliability of {worker} is {ours:.2f}, so {best} does its jobs in run {run.name}."
                moves.append(("rerouted", worker, reason))
    leaving = {worker for _, worker, _ in moves}
    staffed = Crew(*(best if worker in leaving else worker for worker in (crew.reader, crew.writer, crew.reviewer)))
    return _Change([], staffed, moves or restarts) if moves or restarts else None


def _struck(watch: Watch, run: StoredRun, crew: Crew, since: int) -> list[str]:
    if run.admission.runtime == REPLAY:  # it posts nothing, and its revoked replies are simply asked for again
        return []
    return [worker for worker in sorted(crew.workers) if watch.struck.get(worker, 0) > since]


def _way_on(worker: str, reason: str) -> str:
    return (
        f"{worker} is frozen, and no other worker of this run can take its jobs. {reason} "
        f"Give the command again with another --model, or first run `citeboard release {worker}`."
    )
