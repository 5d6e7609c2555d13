"""The gate that every job passes on its way to a model or an agent."""

from collections.abc import Callable

from citeboard.runtimes.tickets import Ticket
from citeboard.store import jobs, runs
from citeboard.store.database import Store
from citeboard.store.jobs import Call
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.store.watch import watching
from citeboard.workers import outbound


def hand_out(
    store: Store,
    run: StoredRun,
    round: StoredRound,
    ticket: Ticket,
    prompt: str,
    *,
    holder: str,
    destination: str,
    seconds: float,
    notice: Callable[[str], None],
    reservation: int | None = 0,
) -> Call | None:
    """Lease a job, or record its refusal and give None. Raises `jobs.Taken` if it is worth trying again later.

    `reservation` is None if the price is not known.
    """
    scan, deadline = run.admission.scan, run.admission.deadline
    # The scan is slow, so it comes before the write lock; the marks can change, so they are read under it.
    shared = 0 if scan == "off" else len(ticket.request.shared_prefix())
    refusal, found = outbound.clear(prompt, (), scan, destination, shared)
    call = None
    with store.write() as tx:
        with watching(store, tx.db) as watch:
            if watch.freeze_of(ticket.worker):
                raise runs.Overtaken
        shown = jobs.shown(tx.db, ticket.key)
        if outbound.withheld(shown, destination):
            refusal, found = outbound.LOCAL_ONLY, {}
        if refusal:
            facts = {"job": ticket.key, "attempt": ticket.attempt, "destination": destination, "found": found}
            tx.record("withheld", document=None, run=run.id, reason=refusal, **facts)
        elif any(document.state == "removed" for document in shown):
            refusal = "removed"
        elif deadline is not None and tx.now >= run.started + deadline:
            refusal = "deadline"
        else:
            try:
                call = jobs.lease(
                    tx,
                    run,
                    ticket.key,
                    ticket.attempt,
                    holder=holder,
                    destination=destination,
                    seconds=seconds,
                    reservation=reservation,
                    held=round.held,
                    found=found,
                )
            except jobs.OverBudget:
                refusal = "budget"
        if refusal:
            runs.refuse(tx, run, round.number, ticket.key, refusal)
    if found and (call or refusal == outbound.SENSITIVE):
        to = "the agent" if destination == outbound.AGENT else destination
        fate, kinds = f"goes to {to}" if call else f"was kept from {to}", outbound.described(found, counts=False)
        notice(f"Text that seems to hold {kinds} {fate}. `citeboard sent {run.name}` names the documents.")
    return call
