"""Jobs, their stored replies, and the calls that lease and pay for them."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct
from sqlalchemy import Connection, and_, bindparam, exists, func, or_, select

from citeboard.records.hashing import sha256
from citeboard.store import runs, schema
from citeboard.store.documents import Filed
from citeboard.store.journal import Transaction
from citeboard.store.machine import this_system
from citeboard.store.runs import StoredRun

_jobs, _calls, _replies, _spending = schema.jobs, schema.calls, schema.replies, schema.spending
T = TypeVar("T")
_IN_ACTIVITY = "activity/"

# A "returned" call is an agent's whose reply was sent back: it may try again, and so may another.
CallState = Literal["leased", "returned", "answered", "cut_off", "failed", "lost"]


class StoredJob(Struct, frozen=True):
    key: str
    worker: str
    request: bytes
    replies: dict[int, bytes]  # by attempt


class Call(Struct, frozen=True):
    id: int
    job: str
    attempt: int
    run: int
    fence: int
    holder: str
    expires: float
    state: CallState
    rejections: int


class Receipt(NamedTuple):
    cost: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


# These run for every call, and building a statement takes several times as long as running it.
_JOB, _RUN = bindparam("job", type_=_jobs.c.key.type), bindparam("run", type_=_calls.c.run.type)
_STANDING = and_(_replies.c.job.in_(bindparam("keys", expanding=True)), schema.true_at(_replies))
_LOAD_JOBS = select(_jobs).where(_jobs.c.key.in_(bindparam("keys", expanding=True)))
_REPLIES = select(*_replies.c["job", "attempt", "body"]).where(_replies.c.job.in_(bindparam("keys", expanding=True)))
_LOAD_REPLIES = _REPLIES.where(schema.true_at(_replies))
_AT = bindparam("at", type_=_replies.c.since.type)
_LOAD_REPLIES_AT = _REPLIES.where(_replies.c.since <= _AT, or_(_replies.c.until.is_(None), _replies.c.until > _AT))
_ATTEMPTS = select(*_replies.c["job", "attempt"]).where(_STANDING)
_IS_KNOWN = select(exists().where(_jobs.c.key == _JOB))
_EXPOSED = select(schema.job_exposures.c.document).where(schema.job_exposures.c.job == _JOB)
_SHOWN = select(*schema.documents.c[Filed.__struct_fields__]).where(
    schema.documents.c.id.in_(_EXPOSED), schema.true_at(schema.documents)
)
_LEASED = select(*_calls.c[Call.__struct_fields__]).where(_calls.c.state == "leased")
_LEASED_OF_JOB, _LEASED_OF_RUN = _LEASED.where(_calls.c.job == _JOB), _LEASED.where(_calls.c.run == _RUN)
_COST = select(_spending.c.cost).where(_spending.c.run == _RUN)
_FENCE = select(schema.run_states.c.fence).where(schema.run_states.c.run == _RUN, schema.true_at(schema.run_states))
_IS_ANSWERED = exists().where(
    _replies.c.job == _JOB, _replies.c.attempt == bindparam("attempt"), schema.true_at(_replies)
)
# Each is one round trip under the write lock.
_MAY_LEASE = select(_FENCE.scalar_subquery(), _IS_ANSWERED, _LEASED_OF_JOB.exists(), _COST.scalar_subquery())
_WANTS_REPLY = select(and_(exists().where(_jobs.c.key == _JOB), ~_IS_ANSWERED))  # a purge may have erased the job
_SETTLE = _calls.update().where(_calls.c.id == bindparam("call"))
_COUNTED = func.coalesce(select(_calls.c.cost).where(_calls.c.id == bindparam("call")).scalar_subquery(), 0)
_RECOUNT = (
    _spending.update()
    .where(_spending.c.run == bindparam("payer"))
    .values(cost=_spending.c.cost - _COUNTED + bindparam("due", type_=_spending.c.cost.type))
)


class Taken(Exception):
    """Another holds the job's lease, or has just answered it."""


class Reserved(Taken):
    """Calls in flight hold the money, and may give some back."""


class OverBudget(Exception):
    """The reservation does not fit, and no call in flight can give money back."""


def in_batches(items: Collection[T]) -> Iterator[list[T]]:
    """Few enough at a time to be the parameters of one statement."""
    listed = list(items)
    return (listed[start : start + 500] for start in range(0, len(listed), 500))


def post(tx: Transaction, key: str, worker: str, request: bytes, shown: Collection[int]) -> None:
    """Keep a job, unless it is known, and note the documents whose text it shows."""
    if not tx.db.scalar(_IS_KNOWN, {"job": key}):
        tx.add(_jobs, {"key": key, "worker": worker, "request": request})
    known = set(exposed(tx.db, key))
    tx.add(schema.job_exposures, *({"job": key, "document": document} for document in set(shown) - known))


def exposed(db: Connection, key: str) -> Sequence[int]:
    return db.scalars(_EXPOSED, {"job": key}).all()


def shown(db: Connection, key: str) -> list[Filed]:
    """The documents whose text a job shows, as they stand now."""
    return [Filed(**row) for row in db.execute(_SHOWN, {"job": key}).mappings()]


def answered_among(db: Connection, keys: Collection[str]) -> set[str]:
    return {key for batch in in_batches(keys) for key in db.scalars(_ATTEMPTS, {"keys": batch})}


def handed_out(db: Connection, run: int) -> set[str]:
    """The jobs on which someone may still be working."""
    working = and_(_calls.c.run == run, _calls.c.state.in_(["leased", "returned"]))
    return set(db.scalars(select(_calls.c.job).where(working)))


def answered_since(db: Connection, run: int, position: int) -> list[Call]:
    answered = _calls.c.run == run, _calls.c.state == "answered", _calls.c.id > position
    query = select(*_calls.c[Call.__struct_fields__]).where(*answered)
    return [Call(*row) for row in db.execute(query.order_by(_calls.c.id))]


def last_answer(db: Connection) -> int:
    """The position at which a call was last answered."""
    return db.scalar(select(func.max(schema.journal.c.position)).where(schema.journal.c.kind == "call_answered")) or 0


def load(db: Connection, keys: Collection[str], at: int | None = None) -> dict[str, StoredJob]:
    """With the replies that stood at a journal position, or that stand now."""
    found, replies = {}, _LOAD_REPLIES if at is None else _LOAD_REPLIES_AT
    for batch in in_batches(set(keys)):
        for key, worker, request in db.execute(_LOAD_JOBS, {"keys": batch}):
            found[key] = StoredJob(key, worker, request, {})
        for key, attempt, body in db.execute(replies, {"keys": batch, "at": at}):
            found[key].replies[attempt] = body
    return found


def keep_replies(tx: Transaction, run: int, bodies: Mapping[str, bytes]) -> None:
    """Store first replies that cost nothing and so needed no lease."""
    fresh = sorted(key for key, job in load(tx.db, bodies).items() if not job.replies)
    if fresh:
        tx.record("computed", run=run, replies=sha256(b"".join(bodies[key] for key in fresh)))
        tx.add(_replies, *({"job": key, "attempt": 0, "body": bodies[key]} for key in fresh))


def revoke(tx: Transaction, key: str, reason: str) -> None:
    """The job will be asked afresh by the next run that needs it."""
    tx.record("revoked", job=key, reason=reason)
    tx.close(_replies, _replies.c.job == key)


def this_process() -> str:
    return f"{this_system()}:{os.getpid()}"


def in_activity(activity: str, attempt: int) -> str:
    """The holder that is one attempt at a Temporal activity. Temporal tells that it is gone by starting the next."""
    return f"{_IN_ACTIVITY}{activity}#{attempt}"


def take_over(tx: Transaction, run: int, holder: str) -> None:
    """Give up on the calls of earlier attempts at this holder's activity."""
    activity, _, attempt = holder.rpartition("#")
    for call in _leased(tx.db, run):
        other, _, earlier = call.holder.rpartition("#")
        if other == activity and int(earlier) < int(attempt):
            settle(tx, call, "lost", None)


def abandon(tx: Transaction, run: int, position: int) -> None:
    """Give up on the calls that activities began up to a journal position, since their workflow is no more."""
    for call in _leased(tx.db, run):
        if call.holder.startswith(_IN_ACTIVITY) and call.id <= position:
            settle(tx, call, "lost", None)


def _leased(db: Connection, run: int) -> list[Call]:
    return [Call(*row) for row in db.execute(_LEASED_OF_RUN, {"run": run})]


def lease(
    tx: Transaction,
    run: StoredRun,
    job: str,
    attempt: int,
    *,
    holder: str,
    destination: str,
    seconds: float,
    reservation: int | None = 0,
    held: int = 0,
    found: Mapping[str, int] | None = None,
) -> Call:
    """Take a job and the most that it can cost, or neither. `reservation` is None if no price is known."""
    asked = {"run": run.id, "job": job, "attempt": attempt}
    fence, is_answered, is_leased, cost = tx.db.execute(_MAY_LEASE, asked).one()
    if run.ended or fence != run.fence:
        raise runs.Overtaken
    if is_answered or (is_leased and _any_live(tx, tx.db.execute(_LEASED_OF_JOB, {"job": job}).all())):
        raise Taken
    budget = run.admission.budget
    if budget is not None and (reservation is None or cost + held + reservation > budget):
        raise Reserved if _any_live(tx, tx.db.execute(_LEASED_OF_RUN, {"run": run.id}).all()) else OverBudget
    facts = {"job": job, "attempt": attempt, "destination": destination, "reservation": reservation, "found": found}
    id = tx.record("leased", document=None, run=run.id, **facts)
    call = Call(id, job, attempt, run.id, run.fence, holder, tx.now + seconds, "leased", 0)
    fields = {field: getattr(call, field) for field in Call.__struct_fields__}
    if budget is not None:
        _recount(tx, call, reservation or 0)
    tx.add(_calls, fields | {"destination": destination} | Receipt(reservation or 0)._asdict())
    return call


def get_call(db: Connection, id: int) -> Call | None:
    row = db.execute(select(*_calls.c[Call.__struct_fields__]).where(_calls.c.id == id)).first()
    return None if row is None else Call(*row)


def settle(tx: Transaction, call: Call, state: CallState, receipt: Receipt | None, reply: bytes | None = None) -> bool:
    """End a call. With no receipt it costs its whole reservation. Tells whether the reply is now the job's."""
    tx.record(f"call_{state}", run=call.run, call=call.id, receipt=receipt, reply=reply and sha256(reply))
    changes = {"state": state, "settled": tx.position, "rejections": call.rejections + (state == "returned")}
    if receipt:
        _recount(tx, call, receipt.cost)
    tx.db.execute(_SETTLE, {"call": call.id} | changes | (receipt._asdict() if receipt else {}))
    if reply is None or not tx.db.scalar(_WANTS_REPLY, {"job": call.job, "attempt": call.attempt}):
        return False
    tx.add(_replies, {"job": call.job, "attempt": call.attempt, "body": reply})
    return True


def _recount(tx: Transaction, call: Call, cost: int) -> None:
    """Comes before the call's row is given this cost."""
    tx.db.execute(_RECOUNT, {"payer": call.run, "call": call.id, "due": cost})


def times_returned(db: Connection, call: Call) -> int:
    """How often a reply to this call's job has been sent back in its run."""
    alike = and_(_calls.c.job == call.job, _calls.c.run == call.run)
    return int(db.execute(select(func.sum(_calls.c.rejections)).where(alike)).scalar_one())


def spent(db: Connection, run: int) -> Receipt:
    sums = (func.coalesce(func.sum(_calls.c[field]), 0) for field in Receipt._fields)
    return Receipt(*map(int, db.execute(select(*sums).where(_calls.c.run == run)).one()))


def tally(db: Connection, run: StoredRun) -> tuple[int, int]:
    """How many calls a run made, and how many of its jobs others had already answered."""
    made = db.execute(select(func.count()).where(_calls.c.run == run.id, _calls.c.state != "leased")).scalar_one()
    asked = select(schema.round_jobs.c.job).where(schema.round_jobs.c.run == run.id)
    earlier = and_(_replies.c.job.in_(asked), _replies.c.attempt == 0, schema.true_at(_replies, run.position))
    return made, db.execute(select(func.count()).where(earlier)).scalar_one()


def _any_live(tx: Transaction, calls: Iterable[Sequence[Any]]) -> bool:
    return any(_is_live(tx, Call(*row)) for row in calls)


def _is_live(tx: Transaction, call: Call) -> bool:
    """Whether a reply may still come. If not, the call is settled as lost."""
    # A process's reply is kept even after its run has ended, since it is paid for.
    gone = _has_died(call.holder) if call.holder else tx.db.scalar(_FENCE, {"run": call.run}) != call.fence
    if gone or call.expires <= tx.now:
        settle(tx, call, "lost", None)
        return False
    return True


def _has_died(holder: str) -> bool:
    node, _, pid = holder.rpartition(":")
    # Elsewhere there is no harmless way to ask, so the lease has to expire.
    if holder.startswith(_IN_ACTIVITY) or node != this_system() or os.name != "posix":
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as failure:
        return isinstance(failure, ProcessLookupError)
    return False
