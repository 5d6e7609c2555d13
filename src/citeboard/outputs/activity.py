"""The journal in words."""

from typing import Any

import msgspec
from sqlalchemy import select

from citeboard.outputs.citing import Presenter
from citeboard.records.results import Activity
from citeboard.records.runs import run_name
from citeboard.store import runs, schema

_OF_DOCUMENTS = {"added": "Added", "changed": "New version of", "renamed": "Renamed or moved", "removed": "Removed"}
_OF_RUNS = ("completed", "incomplete", "failed", "cancelled", "undone")
_OF_WORKERS = ("frozen", "released")
_OTHERS = ("decided", "ruled", "unruled", "purged", "snapshot", "backed_up")


def activity(presenter: Presenter, *, after: int = 0, most: int | None = None) -> list[Activity]:
    """What people would care to know happened, up to the presenter's moment, oldest first."""
    journal, payloads = schema.journal, schema.payloads
    query = (
        select(*journal.c["position", "at", "kind"], payloads.c.body)
        .join(payloads, payloads.c.position == journal.c.position)
        .where(journal.c.kind.in_([*_OF_DOCUMENTS, *_OF_RUNS, *_OF_WORKERS, *_OTHERS]), journal.c.position > after)
    )
    if presenter.at is not None:
        query = query.where(journal.c.position <= presenter.at)
    rows = presenter.db.execute(query.order_by(journal.c.position.desc()).limit(most)).all()
    return [
        Activity(position=position, at=at, what=_sentence(presenter, kind, msgspec.json.decode(body)))
        for position, at, kind, body in reversed(rows)
    ]


def _sentence(presenter: Presenter, kind: str, facts: dict[str, Any]) -> str:
    if kind in _OF_DOCUMENTS:
        was_read = facts["state"] not in ("failed", "skipped")
        return f"{_OF_DOCUMENTS[kind] if was_read else 'Could not read'} {facts['name']}"
    if kind in _OF_RUNS:
        task = runs.get(presenter.db, facts["run"]).admission.task
        return f"Run {run_name(facts['run'])} {kind}: {presenter.describe(task)}"
    if kind in _OF_WORKERS:
        return f"{facts['worker']} was {kind}. {facts['reason']}"
    match kind:
        case "decided":
            return f"{facts['by']} chose to {facts['verdict']} {facts['entry']}"
        case "ruled":
            names = presenter.name(facts["document"]), presenter.name(facts["other"])
            return f"{facts['by']} ruled that {names[0]} {facts['verb']} {names[1]}"
        case "unruled":
            return f"{facts['by']} withdrew a ruling on {presenter.name(facts['document'])}"
        case "snapshot":
            return f"Snapshot {facts['label']}"
        case _:
            return "A document was purged" if kind == "purged" else "Backed up"
