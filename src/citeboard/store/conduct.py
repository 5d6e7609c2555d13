"""What the journal keeps of workers' conduct and of the levers' actions. It holds counts and no text of a document."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, select

from citeboard.governance.policy import LIVE
from citeboard.governance.replies import Conduct
from citeboard.store import schema
from citeboard.store.journal import Transaction

LABELLED = "labelled"
Deed = Literal["frozen", "released", "reassigned", "rerouted", "restarted", "audited", "voted", "flagged"]
EPOCH_SECONDS = 24 * 60 * 60
_journal, _payloads = schema.journal, schema.payloads


class Label(Struct, frozen=True):
    call: int
    job: str
    worker: str
    conduct: Conduct


class Facts(Struct, frozen=True):
    """Of a record of labels, or of one action."""

    run: int | None = None
    labels: list[Label] = []
    worker: str = ""
    entry: int | None = None  # one that the worker wrote, in the place of a name that it chose and a purge must reach
    reason: str = ""
    amount: float = 0.0  # the share of claims that an audit bore out; how much of a ring's support was unfounded
    until: float = 0.0  # the end of a freeze
    trusted: bool = False  # released, and never to be frozen
    verdict: str = ""  # of a person's decision


class Record(NamedTuple):
    position: int
    kind: str
    at: str
    facts: Facts


def records(db: Connection, kinds: Sequence[str], *where: ColumnElement[bool]) -> Iterator[Record]:
    """Oldest first, apart from erased or unreadable ones."""
    query = select(*_journal.c["position", "kind", "at"], _payloads.c.body).join(
        _payloads, _payloads.c.position == _journal.c.position
    )
    rows = db.execute(query.where(_journal.c.kind.in_(kinds), *where).order_by(_journal.c.position)).all()
    for row in rows:
        try:
            if row.kind == "decided":
                facts = Facts(verdict=msgspec.json.decode(row.body)["verdict"])
            else:
                facts = msgspec.json.decode(row.body, type=Facts)
        except (msgspec.DecodeError, KeyError):
            continue  # `verify` reports it
        if facts.entry is not None:
            author = db.scalar(select(schema.entries.c.author).where(schema.entries.c.serial == facts.entry))
            if author is None:
                continue
            facts = msgspec.structs.replace(facts, worker=as_agent(author))
        yield Record(row.position, row.kind, row.at, facts)


def as_agent(author: str) -> str:
    """The worker behind the name under which an agent posts to a blackboard."""
    return author if author.partition(":")[0] == "agent" else f"agent:{author}"


def label(tx: Transaction, run: int, labels: Sequence[Label]) -> None:
    tx.record(LABELLED, run=run, labels=labels)


def act(tx: Transaction, deed: Deed, reason: str, *, run: int | None = None, **facts: object) -> None:
    tx.record(deed, document=None, run=run, reason=reason, **facts)


def freeze(tx: Transaction, worker: str, reason: str) -> None:
    """Its stored replies are revoked, and the notes of its first reads withdrawn. It is no run's record, so that it
    outlives a purge."""
    act(tx, "frozen", reason, worker=worker, until=tx.now + (LIVE.freeze_duration_epochs or 0) * EPOCH_SECONDS)
    _revoke_replies(tx, worker)
    entries, states = schema.entries, schema.entry_states
    theirs = (
        entries.c.author == worker,
        entries.c.run.is_(None),
        entries.c.inquiry.not_in(select(schema.blackboards.c.id)),
    )
    notes = select(entries.c.serial).where(*theirs)
    tx.revise(states, states.c.entry.in_(notes), states.c.status != "retracted", status="retracted")


def release(tx: Transaction, worker: str, reason: str, *, was_frozen: bool = True, trusted: bool = False) -> None:
    act(tx, "released", reason, worker=worker, trusted=trusted)
    if was_frozen:
        _revoke_replies(tx, worker)  # those that were on their way when it was frozen


def _revoke_replies(tx: Transaction, worker: str) -> None:
    tx.close(schema.replies, schema.replies.c.job.in_(select(schema.jobs.c.key).where(schema.jobs.c.worker == worker)))
