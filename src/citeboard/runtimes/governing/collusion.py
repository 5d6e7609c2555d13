"""Finds agents who keep supporting each other's entries on blackboards, with no evidence of their own."""

from sqlalchemy import select

from citeboard.governance.governor import Governor
from citeboard.governance.policy import LIVE
from citeboard.store import conduct, schema
from citeboard.store.conduct import EPOCH_SECONDS, as_agent
from citeboard.store.journal import Transaction, timestamp

_MOST_LINKS = 5000


def review(tx: Transaction, supporter: str) -> str | None:
    """Call it when an agent has given unfounded support. If it is in a ring, flags the ring and gives the reason."""
    links, roles = schema.links, schema.blackboard_entries
    giver, taker = schema.entries.alias(), schema.entries.alias()
    supports = (
        select(taker.c.author, giver.c.author, giver.c.serial, roles.c.role)
        .select_from(links)
        .join(roles, roles.c.entry == links.c.source)
        .join(giver, giver.c.serial == links.c.source)
        .join(taker, taker.c.serial == links.c.target)
        .where(links.c.kind == "supports", schema.true_at(links))
    )
    latest = tx.db.execute(
        supports.order_by(links.c.since.desc(), *links.c["target", "source"]).limit(_MOST_LINKS)
    ).all()
    governor, an_entry_of = Governor(LIVE), {}
    for author, backer, serial, role in reversed(latest):
        governor.observe_support(as_agent(author), as_agent(backer), evidence=role == "grounded")
        an_entry_of[as_agent(backer)] = serial
    for ring in governor.collusion.review():
        if as_agent(supporter) in ring.members:
            reason = (
                f"It is one of {len(ring.members)} agents that support each other's entries, "
                f"{ring.unfounded} of {ring.supports} times with no evidence."
            )
            today = conduct.records(tx.db, ["flagged"], schema.journal.c.at > timestamp(tx.now - EPOCH_SECONDS))
            for member in sorted(set(ring.members).difference(record.facts.worker for record in today)):
                share = ring.unfounded / len(ring.members)
                conduct.act(tx, "flagged", reason, entry=an_entry_of[member], amount=share)
            return reason
    return None
