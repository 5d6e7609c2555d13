"""Results together with the words that every door says of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from citeboard.outputs import shown, tracing, wording
from citeboard.records.results import Answer, Findings, Item, Party, Run
from citeboard.records.runs import NANO, run_name
from citeboard.records.tables import Table
from citeboard.records.workspace import (
    ListedRun,
    RunList,
    ShownAnswer,
    ShownFindings,
    ShownParty,
    ShownRun,
    ShownTable,
    ShownTrace,
)
from citeboard.store import runs, schema
from citeboard.store.columns import JsonField
from citeboard.store.database import Store
from citeboard.store.jobs import in_batches

_SHOWN: dict[type[Run], type[ShownRun]] = {Answer: ShownAnswer, Findings: ShownFindings, Table: ShownTable}
_DETAIL = schema.entries.c.detail
TOPIC = func.coalesce(JsonField(_DETAIL, "topic"), JsonField(_DETAIL, "label"), "")  # of a finding, or of a note


def marks_of(items: Iterable[Item]) -> dict[str, list[str]]:
    return {item.id: marks for item in items if (marks := wording.marks(item))}


def labels_of(db: Connection, items: Sequence[Item]) -> dict[str, Any]:
    """The fields of `Labelled`."""
    ids, topics = schema.entries.c.id, dict[str, str]()
    for batch in in_batches({item.id for item in items}):
        query = select(ids, TOPIC).where(ids.in_(batch), TOPIC != "")
        topics.update(db.execute(query.order_by(schema.entries.c.serial)).all())
    return {"marks": marks_of(items), "topics": topics}


def run_list(store: Store) -> RunList:
    listed = shown.all_runs(store).runs
    with store.read() as db:
        later = _successors(db)
    return RunList(runs=[ListedRun(**dict(run), superseded_by=later.get(run.run)) for run in listed])


def shown_run(store: Store, id: int, result: Run) -> ShownRun:
    with store.read() as db:
        budget, successor = runs.get(db, id).admission.budget, _successors(db).get(result.run)
    summary = [wording.state_line(result.state)] if isinstance(result, Answer) else []
    summary += wording.coverage_lines(result) if result.outcome in ("completed", "incomplete") else []
    return _SHOWN.get(type(result), ShownRun)(
        **dict(result),
        superseded_by=successor,
        marks=marks_of(_items(dict(result).values())),
        summary=list(filter(None, summary)),
        budget_usd=None if budget is None else budget / NANO,
    )


def shown_trace(store: Store, id: str) -> ShownTrace:
    fields = dict(tracing.trace(store, id))
    with store.read() as db:
        return ShownTrace(**fields, **labels_of(db, list(_items(fields.values()))))


def shown_party(store: Store, party: Party) -> ShownParty:
    with store.read() as db:
        return ShownParty(**dict(party), **labels_of(db, party.entries))


def _items(fields: Iterable[Any]) -> Iterator[Item]:
    """Those that are fields, or stand in lists. A table's cells are marked a page at a time."""
    for field in fields:
        yield from (one for one in (field if isinstance(field, list) else [field]) if isinstance(one, Item))


def _successors(db: Connection) -> dict[str, str]:
    rows = db.execute(select(*schema.runs.c["id", "series"]).order_by(schema.runs.c.id)).all()
    dead_ends = select(schema.outcomes.c.run).where(schema.outcomes.c.outcome.in_(["cancelled", "failed"]))
    passed_over = set(db.scalars(dead_ends))
    latest = {series: id for id, series in rows if id not in passed_over}
    return {run_name(id): run_name(latest[series]) for id, series in rows if latest.get(series, id) > id}
