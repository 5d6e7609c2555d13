"""A run as its result. Nothing is kept twice: results are made from the entries each time."""

from typing import Any

from sqlalchemy import Connection

from citeboard.outputs.citing import Presenter
from citeboard.records import results
from citeboard.records.runs import NANO
from citeboard.store import documents, jobs, runs
from citeboard.store.journal import timestamp
from citeboard.store.runs import StoredRun

_WITHHELD = "It is marked local-only, so this worker was not shown it."


def run_fields(presenter: Presenter, run: StoredRun) -> dict[str, Any]:
    """The fields of `results.Run`."""
    return {
        "run": run.name,
        "command": run.admission.task.command,
        "task": presenter.describe(run.admission.task),
        "model": run.admission.crew.writer,
        "runtime": run.admission.runtime,
        "effort": (run.reach and run.reach.effort) or run.admission.effort,
        "started": timestamp(run.started),
        "outcome": run.state,
        "reason": "undone" if runs.was_undone(presenter.db, run.id) else run.reason or None,
        "usage": usage(presenter.db, run),
        "coverage": _coverage(presenter, run),
        "stale": run.id in presenter.stale_runs,
        "outdated": documents.changed_since(presenter.db, run.admission.task.gist.documents, run.position),
    }


def usage(db: Connection, run: StoredRun) -> results.Usage:
    (calls, reused), spent = jobs.tally(db, run), jobs.spent(db, run.id)
    tokens = {"input_tokens": spent.input_tokens, "output_tokens": spent.output_tokens}
    return results.Usage(calls=calls, reused=reused, cost_usd=spent.cost / NANO, **tokens)


def _coverage(presenter: Presenter, run: StoredRun) -> results.Coverage:
    admission, reach = run.admission, run.reach or runs.reach_so_far(presenter.db, run.id)
    scope = documents.within(admission.task.documents)
    unread = []
    for document in documents.filed(presenter.db, scope, documents.lacking(admission.withheld), at=run.position):
        name = presenter.name(document.id)
        if document.id in admission.withheld or document.version is None:
            reason = _WITHHELD if document.version else document.reason
            unread.append(results.UnreadPart(document=name, place=None, reason=reason))
        else:
            parts = documents.unread_parts(presenter.db, document.version)
            unread += [results.UnreadPart(document=name, place=part.place, reason=part.reason) for part in parts]
    return results.Coverage(
        documents=documents.count_with_text(presenter.db, scope, at=run.position, but_for=admission.withheld),
        chosen=[presenter.name(document) for document in reach.chosen],
        passages=reach.passages,
        whole=reach.whole,
        retrieval=admission.retrieval,
        unread=unread,
        windows=reach.windows,
        windows_read=reach.windows_read,
        left=sorted(map(presenter.name, reach.left)),
        rounds=reach.rounds,
        stopped=reach.stopped or None,
    )
