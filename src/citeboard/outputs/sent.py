"""What went to whom, from the calls and the journal. Neither holds any of the text."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, func, select

from citeboard.outputs.citing import Presenter
from citeboard.records.runs import NANO, run_name
from citeboard.records.sent import Sent, SentCall
from citeboard.store import runs, schema
from citeboard.store.database import Store
from citeboard.store.jobs import in_batches
from citeboard.workers.outbound import leaves_machine


class _Job(NamedTuple):
    worker: str | None
    kind: str | None
    documents: list[str]


_PURGED = _Job(None, None, [])


def sent(store: Store, run: str | None) -> Sent:
    """Oldest first."""
    journal, payloads, calls = schema.journal, schema.payloads, schema.calls
    settling = journal.alias()
    query = (
        select(*journal.c["position", "at"], payloads.c.body, settling.c.hash)
        .add_columns(*calls.c["state", "expires", "cost", "input_tokens", "output_tokens"])
        .join(payloads, payloads.c.position == journal.c.position)
        .outerjoin(calls, calls.c.id == journal.c.position)
        .outerjoin(settling, settling.c.position == calls.c.settled)
        .where(journal.c.kind.in_(["leased", "withheld"]))
        .order_by(journal.c.position)
    )
    with store.read() as db:
        only = None if run is None else runs.named(db, run)
        rows = db.execute(query.where(payloads.c.run == only.id) if only else query).all()
        facts = [msgspec.json.decode(row.body, type=dict[str, Any]) for row in rows]
        jobs = _jobs(db, {one["job"] for one in facts})
    listed = [
        _call(row, one, jobs.get(one["job"], _PURGED), store.clock()) for row, one in zip(rows, facts, strict=True)
    ]
    return Sent(run=only.name if only else None, calls=listed)


def _call(row: Any, facts: dict[str, Any], job: _Job, now: float) -> SentCall:
    call = SentCall(
        id=row.position,
        at=row.at,
        run=run_name(facts["run"]),
        worker=job.worker,
        destination=facts["destination"],
        left_machine=row.state is not None and leaves_machine(facts["destination"]),
        job=job.kind,
        attempt=facts.get("attempt", 0) + 1,
        documents=job.documents,
        state="withheld",
        reason=facts.get("reason"),
        found=facts.get("found") or {},
    )
    if row.state is not None:
        call.state = row.state if row.state != "leased" else "waiting" if now < row.expires else "lost"
        call.input_tokens, call.output_tokens = row.input_tokens, row.output_tokens
        call.cost_usd = None if facts["reservation"] is None else row.cost / NANO
        call.receipt = row.hash if row.state == "answered" else None
    return call


def _jobs(db: Connection, keys: Collection[str]) -> dict[str, _Job]:
    jobs, exposures, presenter = schema.jobs, schema.job_exposures, Presenter(db)
    found, names = {}, defaultdict(set)
    for batch in in_batches(keys):
        for key, document in db.execute(select(exposures).where(exposures.c.job.in_(batch))):
            names[key].add(presenter.name(document))
        starts = select(jobs.c.key, jobs.c.worker, func.substr(jobs.c.request, 1, 80)).where(jobs.c.key.in_(batch))
        for key, worker, start in db.execute(starts):
            found[key] = _Job(worker, _kind(bytes(start)), sorted(names[key]))
    return found


def _kind(start: bytes) -> str:
    """A stored request starts with the name of its class: `{"type":"AnswerRequest"` is "answer"."""
    name = start.split(b'"')[3].decode().removesuffix("Request")
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
