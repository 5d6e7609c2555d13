"""A run from the inside: its working notes, open questions, rounds of jobs and log."""

from collections import Counter
from typing import Any, get_args

import msgspec
from sqlalchemy import Connection, exists, func, select

from citeboard.outputs.citing import Presenter
from citeboard.outputs.inventory import latest
from citeboard.outputs.runs import usage
from citeboard.outputs.wording import counted
from citeboard.records.entries import NoteDetail, Severity
from citeboard.records.results import Activity, Signal, Usage
from citeboard.records.workspace import RoundOfJobs, Work
from citeboard.store import entries, runs, schema
from citeboard.store.database import Store

_MOST_ENTRIES = 200
_MOST_RECORDS = 300
_PLAIN = {
    "admitted": "Started",
    "running": "Resumed",
    "waiting": "Waiting for an agent",
    "computed": "Jobs were done locally",
    "call_failed": "A call failed, and cost nothing",
    "call_lost": "The reply to a call was lost",
    "call_returned": "A reply was sent back",
}
_ROUTINE = ("leased", "call_answered", "labelled")  # the log of calls and the workers' page have these


def notes_of(store: Store, run: int) -> Work:
    """Without its rounds and log, which `with_jobs` adds."""
    with store.read() as db:
        presenter = Presenter(db)
        return Work(
            **dict(latest(presenter, [entries.of_run(run), entries.has_detail(NoteDetail)], 0, _MOST_ENTRIES)),
            signals=_signals(presenter, run),
            directives=runs.directives(db, run),
            rounds=[],
            log=[],
        )


def with_jobs(store: Store, run: int, notes: Work) -> Work:
    with store.read() as db:
        return notes.model_copy(update={"rounds": _rounds(db, run), "log": _log(db, run)})


def usage_of(store: Store, run: int) -> Usage:
    with store.read() as db:
        return usage(db, runs.get(db, run))


def _signals(presenter: Presenter, run: int) -> list[Signal]:
    """The open ones, most pressing first."""
    table = schema.signals
    query = (
        select(*table.c["id", "kind", "priority", "text"], schema.entries.c.id.label("entry"))
        .join(schema.entries, schema.entries.c.serial == table.c.entry)
        .where(schema.true_at(table), table.c.status == "open", entries.of_run(run))
    )
    rows = presenter.db.execute(query.order_by(table.c.entry))
    unanswered = [Signal(**row._mapping) for row in rows if presenter.said[row.entry].standing is None]
    return sorted(unanswered, key=lambda signal: -get_args(Severity).index(signal.priority))


def _rounds(db: Connection, run: int) -> list[RoundOfJobs]:
    table, replies, inputs = schema.round_jobs, schema.replies, schema.round_inputs
    is_answered = exists().where(replies.c.job == table.c.job, schema.true_at(replies))
    tallies = select(table.c.round, func.count(), func.count().filter(is_answered)).where(table.c.run == run)
    refused = Counter(db.scalars(select(inputs.c.round).where(inputs.c.run == run, inputs.c.kind == "refusal")))
    rounds = {
        number: RoundOfJobs(number=number, jobs=jobs, answered=answered, refused=refused[number])
        for number, jobs, answered in db.execute(tallies.group_by(table.c.round))
    }
    return [
        rounds.get(number) or RoundOfJobs(number=number, jobs=0, answered=0, refused=0)
        for number in range(1, max(rounds, default=0) + 1)
    ]


def _log(db: Connection, run: int) -> list[Activity]:
    journal, payloads = schema.journal, schema.payloads
    query = (
        select(*journal.c["position", "at", "kind"], payloads.c.body)
        .join(payloads, payloads.c.position == journal.c.position)
        .where(payloads.c.run == run, journal.c.kind.not_in(_ROUTINE))
    )
    rows = db.execute(query.order_by(payloads.c.position.desc()).limit(_MOST_RECORDS)).all()
    return [
        Activity(position=position, at=at, what=_sentence(kind, msgspec.json.decode(body)))
        for position, at, kind, body in reversed(rows)
    ]


def _sentence(kind: str, facts: dict[str, Any]) -> str:
    match kind:
        case "round":
            return f"Round {facts['number']} began"
        case "posted":
            return f"Posted {counted(len(facts['entries']), 'entry', 'entries')}"
        case "steered":
            return f"Directive: {facts['directive']}"
        case "decided":
            return f"{facts['by']} chose to {facts['verdict']} {facts['entry']}"
        case "refused":
            return f"A job was refused: {facts['reason']}"
    happened = _PLAIN.get(kind) or kind.replace("_", " ").capitalize()
    return f"{happened}: {facts['reason']}" if facts.get("reason") else happened
