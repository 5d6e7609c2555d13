"""Which tasks have stale results."""

from collections.abc import Iterator

from msgspec.structs import replace

from citeboard.records.runs import Task
from citeboard.runtimes.admission import Terms
from citeboard.store import documents, entries, runs, schema
from citeboard.store.database import Store


def stale_tasks(store: Store, concurrency: int) -> Iterator[tuple[Task, Terms, int]]:
    """Each with the terms that it ran on, and the run to redo."""
    with store.read() as db:
        ids = {entry.run for entry in entries.listed(db, entries.is_standing(), entries.is_stale())}
        stale, filed = runs.listed(db, schema.runs.c.id.in_(ids)), documents.filed(db)
    for run in (one for one in stale if one.ended):
        admission, task = run.admission, run.admission.task
        joined = {document.id for folder in task.folders for document in documents.inside(filed, folder)}
        if joined:
            task = replace(task, documents=tuple(sorted(joined.union(task.documents))))
        yield task, Terms.of(admission, concurrency), run.id
