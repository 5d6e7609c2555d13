"""What a person can do to a run."""

from citeboard.records.errors import Error
from citeboard.store import entries, runs
from citeboard.store.database import Store
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun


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


def _unfinished(tx: Transaction, name: str) -> StoredRun:
    run = runs.named(tx.db, name)
    if run.ended:
        raise Error(f"Run {run.name} has already ended ({run.state}). `citeboard show {run.name}` prints its result.")
    return run
