"""The gate that every job passes on its way to a model or an agent."""

from citeboard.runtimes.tickets import Ticket
from citeboard.store import documents, jobs, runs, schema
from citeboard.store.database import Store
from citeboard.store.jobs import Call
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.workers import outbound


def hand_out(
    store: Store,
    run: StoredRun,
    round: StoredRound,
    ticket: Ticket,
    *,
    holder: str,
    destination: str,
    seconds: float,
    reservation: int = 0,
) -> Call | None:
    """Lease a job, or record its refusal and give None. Raises `jobs.Taken` if it is worth trying again later."""
    with store.write() as tx:
        shown = documents.filed(tx.db, schema.documents.c.id.in_(jobs.exposed(tx.db, ticket.key)), removed=True)
        deadline = run.admission.deadline
        if outbound.withheld(shown, destination):
            refusal = outbound.LOCAL_ONLY
        elif any(document.state == "removed" for document in shown):
            refusal = "removed"
        elif deadline is not None and tx.now >= run.started + deadline:
            refusal = "deadline"
        else:
            try:
                return jobs.lease(
                    tx,
                    run,
                    ticket.key,
                    ticket.attempt,
                    holder=holder,
                    destination=destination,
                    seconds=seconds,
                    reservation=reservation,
                    held=round.held,
                )
            except jobs.OverBudget:
                refusal = "budget"
        runs.refuse(tx, run, round.number, ticket.key, refusal)
    return None
