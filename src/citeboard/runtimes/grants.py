"""Hands jobs to an outside agent and takes its replies. A grant is signed, expires, and binds job, run and fence."""

import hmac
from collections.abc import Sequence
from functools import cache

from sqlalchemy import Connection, select

from citeboard.records.observer import Observer
from citeboard.records.results import OpenJob, Submitted
from citeboard.runtimes.dispatch import hand_out
from citeboard.runtimes.governing import labelling
from citeboard.runtimes.step import UNREADABLE
from citeboard.runtimes.tickets import Ticket
from citeboard.store import jobs, runs, schema
from citeboard.store.conduct import Label
from citeboard.store.database import Store
from citeboard.store.jobs import Call, Receipt
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.store.watch import watching
from citeboard.workers import outbound, prices
from citeboard.workers.kinds import decode_request

GRANT_SECONDS = 30 * 60
_MOST_RETURNS = 2  # then a well-formed reply is taken, and what fails its checks is marked unverified
_TAKE_ANOTHER = "Take a job again with `citeboard jobs next`."


def grant_one(
    store: Store, run: StoredRun, round: StoredRound, open_tickets: Sequence[Ticket], observer: Observer | None = None
) -> OpenJob | None:
    """The first job that no other agent holds. One that an agent may be mending comes last."""
    with store.read() as db:
        taken = jobs.handed_out(db, run.id)
    notice = cache((observer or Observer()).notice)  # each is said once
    for ticket in sorted(open_tickets, key=lambda ticket: ticket.key in taken):
        prompt = ticket.request.prompt()
        try:
            call = hand_out(
                store,
                run,
                round,
                ticket,
                prompt,
                holder="",
                destination=outbound.AGENT,
                seconds=GRANT_SECONDS,
                notice=notice,
            )
        except jobs.Taken:
            continue
        if call is not None:
            with store.read() as db:
                return OpenJob(grant=_grant(db, call), prompt=prompt, schema=ticket.request.schema())
    return None


def submit(store: Store, grant: str, reply: bytes) -> Submitted:
    """A late, repeated or altered grant changes nothing. A reply that is sent back can be mended under the same one."""
    number = grant.strip().partition(".")[0].removeprefix("g")
    with store.write() as tx:
        call = jobs.get_call(tx.db, int(number)) if number.isdecimal() and len(number) < 10 else None
        if call is None or not hmac.compare_digest(
            grant.strip().encode(errors="replace"), _grant(tx.db, call).encode()
        ):
            return _refused("This board gave no such grant. Pass it exactly as it was given, with the same --board.")
        job = jobs.load(tx.db, [call.job]).get(call.job)
        run = runs.get(tx.db, call.run)
        if job is None or job.replies:
            return _refused(f"That job already has its reply, or is no longer needed. {_TAKE_ANOTHER}")
        if run.fence != call.fence:
            return _refused(f"Run {run.name} was paused, resumed or ended after this grant. {_TAKE_ANOTHER}")
        if jobs.times_returned(tx.db, call) > _MOST_RETURNS and call.state == "returned":
            return _refused(f"The run has gone on without that job. {_TAKE_ANOTHER}")
        if call.state not in ("leased", "returned") or call.expires <= tx.now:
            return _refused(f"The grant has expired. {_TAKE_ANOTHER}")
        if refusal := _frozen(store, tx, job.worker):
            return refusal

        request = decode_request(job.request)
        parsed, problems = request.read(reply)
        # An agent's tokens are not reported to us, so they are estimated from the text.
        receipt = Receipt(0, *map(prices.likely_tokens, (request.prompt(), reply.decode(errors="replace"))))
        repairs = jobs.times_returned(tx.db, call)
        if parsed is None or (problems and repairs < _MOST_RETURNS):
            accepted = False
            jobs.settle(tx, call, "returned", receipt)
        else:
            accepted = True
            jobs.settle(tx, call, "answered", receipt, parsed.model_dump_json().encode())
        round = runs.latest_round(tx.db, run.id)
        is_given_up = parsed is None and repairs >= _MOST_RETURNS
        if round and is_given_up and job.key in (*round.jobs, *round.asides):
            runs.refuse(tx, run, round.number, job.key, UNREADABLE)
            problems = [*problems, f"The run goes on without this job. {_TAKE_ANOTHER}"]
        if round and job.key in round.jobs:
            conduct = labelling.observe(
                request, parsed, faulted=bool(problems), sent_back=not accepted, repairs=repairs
            )
            labelling.record(store, tx, run.id, [Label(call.id, job.key, job.worker, conduct)])
        return _frozen(store, tx, job.worker) or Submitted(accepted=accepted, reasons=problems)


def _frozen(store: Store, tx: Transaction, worker: str) -> Submitted | None:
    with watching(store, tx.db) as watch:
        freeze = watch.freeze_of(worker)
    return _refused(f"{worker} is frozen. {freeze.reason} Tell the user, who can release it.") if freeze else None


def _refused(reason: str) -> Submitted:
    return Submitted(accepted=False, reasons=[reason])


def _grant(db: Connection, call: Call) -> str:
    secret = db.execute(select(schema.board.c.secret)).scalar_one()
    bound = f"grant {call.id} {call.job} {call.attempt} {call.run} {call.fence} {call.expires!r}"
    return f"g{call.id}.{hmac.digest(secret, bound.encode(), 'sha256').hex()[:32]}"
