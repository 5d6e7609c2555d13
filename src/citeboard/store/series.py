"""A run together with its successors: the same work under other limits."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from citeboard.store import runs, schema
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun


def since(db: Connection, run: int) -> list[StoredRun]:
    """Oldest first. There are none if it was purged."""
    own = schema.runs.alias()
    key = select(own.c.key).where(own.c.id == run).scalar_subquery()
    return runs.listed(db, schema.runs.c.key == key, schema.runs.c.id >= run)


def can_go_on(run: StoredRun) -> bool:
    return not run.ended or run.reason == "budget"


def succeed(tx: Transaction, run: StoredRun, budget: int | None, deadline: float | None) -> StoredRun:
    """The run that does its work within these limits: itself, if it has them."""
    if (run.admission.budget, run.admission.deadline) == (budget, deadline):
        return run
    if not run.ended:
        runs.conclude(tx, run, "cancelled", "A run with other limits took over its work.")
    return runs.admit(tx, replace(run.admission, budget=budget, deadline=deadline), run.key, run.id)


def cost(db: Connection, series: Sequence[StoredRun]) -> int:
    """A call in flight counts at its worst."""
    calls = schema.calls
    return int(db.scalar(select(func.sum(calls.c.cost)).where(calls.c.run.in_([run.id for run in series]))) or 0)


def seconds(db: Connection, run: StoredRun) -> float:
    """From its first round to its last word, so without the time that it waited for its turn."""
    steps = select(schema.rounds.c.since).where(schema.rounds.c.run == run.id)
    positions = steps.union(select(schema.outcomes.c.since).where(schema.outcomes.c.run == run.id))
    stamps = db.scalars(select(schema.journal.c.at).where(schema.journal.c.position.in_(positions)))
    times = [datetime.fromisoformat(stamp).timestamp() for stamp in stamps]
    return max(times) - min(times) if times else 0
