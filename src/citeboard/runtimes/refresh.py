"""Which tasks have stale results."""

from citeboard.records.runs import Task
from citeboard.runtimes.admission import Terms
from citeboard.store import entries, runs, schema
from citeboard.store.database import Store


def stale_tasks(store: Store, concurrency: int) -> list[tuple[Task, Terms, int]]:
    """Each with the terms that it ran on, and the run to redo."""
    with store.read() as db:
        ids = {entry.run for entry in entries.listed(db, entries.is_standing(), entries.is_stale())}
        stale = runs.listed(db, schema.runs.c.id.in_(ids))
    return [
        (
            run.admission.task,
            Terms(run.admission.crew, run.admission.budget, run.admission.deadline, concurrency),
            run.id,
        )
        for run in stale
    ]
