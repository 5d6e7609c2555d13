"""Checks the board against its journal, and every citation against its text."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from sqlalchemy import Connection, func, select

from citeboard.documents.windows import check_coverage, windows
from citeboard.records.content import Content
from citeboard.records.hashing import sha256
from citeboard.records.observer import Observer
from citeboard.records.results import Verification
from citeboard.records.runs import run_name
from citeboard.store import documents, entries, journal, schema
from citeboard.store.database import Store

_MOST_PROBLEMS = 200


def verify(store: Store, observer: Observer) -> Verification:
    with store.read() as db:
        problems = [f"The database is damaged: {fault}" for fault in store.backend.faults(db)]
        problems += journal.check_chain(db)
        problems += _check_versions(db, observer)
        for check in (_check_entries, _check_replies, _check_spending, _check_decisions):
            problems += check(db)
        cited = select(func.count()).where(schema.true_at(schema.grounds), schema.grounds.c.role == entries.CITED)
        return Verification(
            ok=not problems,
            problems=problems[:_MOST_PROBLEMS],
            records=journal.head(db),
            documents=len(documents.filed(db)),
            citations=db.execute(cited).scalar_one(),
        )


def _check_versions(db: Connection, observer: Observer) -> Iterator[str]:
    recorded = {position: facts for position, facts in journal.facts(db, ["added", "changed"]) if facts.get("content")}
    current = {document.version: document for document in documents.filed(db) if document.version is not None}
    resting = defaultdict(list)
    for ground in entries.grounds(db):
        resting[ground.version].append(ground)
    ids = sorted(recorded.keys() | current.keys() | resting.keys())
    for done, version in enumerate(ids, 1):
        name = recorded[version].get("name") if version in recorded else f"version {version}"
        body = db.scalar(select(schema.contents.c.body).where(schema.contents.c.version == version))
        if not isinstance(body, bytes) or version not in recorded or sha256(body) != recorded[version]["content"]:
            yield f"The stored text of {name} is not what the journal recorded."
        else:
            content = msgspec.json.decode(body, type=Content)
            if version in current:
                yield from (f"{name}: {problem}" for problem in check_coverage(content, windows(content)))
            for ground in resting[version]:
                if entries.quote_hash(content, ground.start, ground.end) != ground.quote_hash:
                    yield f"A citation of {name} at {ground.start} no longer quotes the same words."
                elif not ground.stale and version not in current:
                    yield f"A citation of {name} at {ground.start} is of an old version, and is not marked stale."
        observer.progress("Verifying", done, len(ids))


def _check_entries(db: Connection) -> Iterator[str]:
    """A purge takes entries away and says which; nothing else may change them."""
    rows = db.execute(select(*schema.entries.c["serial", "id", "text", "detail"]))
    stored = {serial: entries.fingerprint(*fields) for serial, *fields in rows}
    purged = {serial for _, facts in journal.facts(db, ["purged"]) for serial in facts.get("entries", ())}
    for position, facts in journal.facts(db, ["posted"]):
        for serial, mark in enumerate(facts.get("entries", ()), facts.get("first", 0)):
            if serial not in purged and stored.pop(serial, None) != mark:
                yield f"An entry posted at journal record {position} was altered or removed."
    if stored:
        yield "The board holds entries that the journal does not."


def _check_replies(db: Connection) -> Iterator[str]:
    recorded = {position: facts.get("reply") for position, facts in journal.facts(db, ["call_answered"])}
    for since, body in db.execute(select(*schema.replies.c["since", "body"])):
        if since in recorded and recorded[since] != sha256(journal.as_bytes(body)):
            yield f"The reply stored at journal record {since} was altered."


def _check_spending(db: Connection) -> Iterator[str]:
    calls, spending = schema.calls, schema.spending
    summed = select(func.coalesce(func.sum(calls.c.cost), 0)).where(calls.c.run == spending.c.run).scalar_subquery()
    for run in db.scalars(select(spending.c.run).where(spending.c.cost != summed).order_by(spending.c.run)):
        yield f"What is counted against the budget of run {run_name(run)} is not what its calls cost."


def _check_decisions(db: Connection) -> Iterator[str]:
    recorded = dict(journal.facts(db, ["decided"]))
    for row in db.execute(select(schema.decisions)):
        said = {"entry": row.target, "verdict": row.verdict, "by": row.by, "value": row.value, "note": row.note}
        if not said.items() <= recorded.get(row.since, {}).items():
            yield f"The decision on {row.target} is not what the journal recorded."
