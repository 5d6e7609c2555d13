"""Any run's result, and the list of runs."""

from collections.abc import Callable, Sequence

from citeboard.outputs import answers, findings
from citeboard.outputs.citing import Presenter
from citeboard.outputs.runs import run_fields
from citeboard.records.results import Run, Runs
from citeboard.store import entries, runs
from citeboard.store.database import Store
from citeboard.store.entries import Entry
from citeboard.store.runs import StoredRun


def _table(presenter: Presenter, run: StoredRun, posted: Sequence[Entry]) -> Run:
    from citeboard.outputs.tables import present  # it loads the readers of figures and names

    return present(presenter, run, posted)


_PRESENT: dict[str, Callable[[Presenter, StoredRun, Sequence[Entry]], Run]] = {
    "ask": answers.present,
    "check": findings.present,
    "compare": findings.present,
    "table": _table,
    "judge": lambda presenter, run, posted: Run(**run_fields(presenter, run)),
}


def result_of(store: Store, id: int) -> Run:
    with store.read() as db:
        run = runs.get(db, id)
        posted = [entry for entry in entries.listed(db, entries.of_run(id)) if entry.recorded_status != "retracted"]
        return _PRESENT[run.admission.task.command](Presenter(db), run, posted)


def summary_of(store: Store, id: int) -> Run:
    with store.read() as db:
        return Run(**run_fields(Presenter(db), runs.get(db, id)))


def all_runs(store: Store) -> Runs:
    with store.read() as db:
        presenter = Presenter(db)
        return Runs(runs=[Run(**run_fields(presenter, run)) for run in runs.listed(db)])
