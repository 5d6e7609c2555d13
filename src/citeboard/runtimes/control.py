"""What a person can do to a run."""

from citeboard.records.errors import Error
from citeboard.store import conduct, entries, runs
from citeboard.store.database import Store
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun
from citeboard.store.watch import watching
from citeboard.workers.requests import LOCAL


def pause(store: Store, name: str) -> int:
    with store.write() as tx:
        run = _unfinished(tx, name)
        runs.set_state(tx, run, "paused", "You paused it.", fence_off=True)
    return run.id


def resume(store: Store, name: str) -> int:
    """Whoever held the run's jobs loses them, so this also frees the jobs of an agent that has gone."""
    with store.write() as tx:
        run = runs.named(tx.db, name)
        if not run.ended:
            runs.set_state(tx, run, "running", fence_off=True)
    return run.id


def cancel(store: Store, name: str) -> int:
    with store.write() as tx:
        run = _unfinished(tx, name)
        runs.conclude(tx, run, "cancelled", "You cancelled it.")
        entries.supersede(tx, entries.of_run(run.id))
    return run.id


def steer(store: Store, name: str, directive: str) -> int:
    with store.write() as tx:
        run = _unfinished(tx, name)
        if run.admission.task.command != "ask":
            raise Error(f"Run {run.name} is no question or task, so it cannot be steered. Pause or cancel it.")
        runs.steer(tx, run, directive)
    return run.id


def undo(store: Store, name: str) -> int:
    """Retract what a run wrote. Its history and its stored replies stay."""
    with store.write() as tx:
        run = runs.named(tx.db, name)
        if not run.ended:
            raise Error(f"Run {run.name} has not finished. Cancel it instead.")
        if not runs.was_undone(tx.db, run.id):
            tx.record("undone", run=run.id)
            entries.retract(tx, run)
    return run.id


def release(store: Store, worker: str, by: str, trusted: bool) -> None:
    """Give a worker a clean slate. One that is `trusted` is not frozen again."""
    with store.write() as tx:
        with watching(store, tx.db) as watch:
            known = {*watch.governor.standings, *watch.freezes, *watch.trusted}
            was_frozen = worker in watch.freezes
        known.update(one for run in runs.listed(tx.db) for one in run.admission.crew.workers)
        if worker not in known - {LOCAL}:
            raise Error(
                f"No model or agent called {worker} has worked here. `citeboard workers` lists those that have."
            )
        reason = f"{by} released it{', and it will not be frozen again' if trusted else ''}."
        conduct.release(tx, worker, reason, was_frozen=was_frozen, trusted=trusted)


def _unfinished(tx: Transaction, name: str) -> StoredRun:
    run = runs.named(tx.db, name)
    if run.ended:
        raise Error(f"Run {run.name} has already ended ({run.state}). `citeboard show {run.name}` prints its result.")
    return run
