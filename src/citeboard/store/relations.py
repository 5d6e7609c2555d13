"""Links between entries, and what each does to confidence, standing and signals."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, select

from citeboard.records.entries import Relation
from citeboard.store import schema, signals
from citeboard.store.journal import Transaction

_links, _states = schema.links, schema.entry_states
_SUPPORT = 0.3  # the share of the remaining doubt that one independent source removes
_CONTRADICTED = 0.6  # what is left of each side's confidence
_UNDERMINED = 0.8  # and of what rests on either


def relate(tx: Transaction, source: int, relation: Relation, target: int) -> None:
    """Link two entries, by serial. A link that is already there changes nothing."""
    if source == target or source in linked_to(tx.db, [target], relation):
        return
    match relation:
        case "supports":
            counted = _sources(tx.db, [target, *linked_to(tx.db, [target], relation)])
            if _sources(tx.db, [source]) - counted:
                _scale(tx, [target], 1 - _SUPPORT, plus=_SUPPORT)
        case "contradicts":
            tx.add(_links, {"source": target, "target": source, "kind": relation})  # it disputes both sides
            _scale(tx, [source, target], _CONTRADICTED)
            _scale(tx, _resting_on(tx.db, {source, target}), _UNDERMINED)
        case "supersedes":
            tx.revise(_states, _states.c.entry == target, _states.c.status == "active", status="superseded")
            signals.settle(tx, "expired", schema.signals.c.entry == target)
        case "addresses":
            signals.settle(tx, "addressed", schema.signals.c.entry == target)
    tx.add(_links, {"source": source, "target": target, "kind": relation})


def linked_to(db: Connection, targets: Collection[int], relation: Relation) -> set[int]:
    """The entries that stand in this relation to any of the targets."""
    where = _links.c.target.in_(targets), _links.c.kind == relation, schema.true_at(_links)
    return set(db.scalars(select(_links.c.source).where(*where)))


def links_from(
    db: Connection, sources: Collection[int], at: int | None = None
) -> dict[int, list[tuple[Relation, int]]]:
    found = defaultdict(list)
    query = select(*_links.c["source", "kind", "target"]).where(
        _links.c.source.in_(sources), schema.true_at(_links, at)
    )
    for source, relation, target in db.execute(query.order_by(_links.c.target, _links.c.kind)):
        found[source].append((relation, target))
    return found


def _sources(db: Connection, serials: Collection[int]) -> set[str]:
    """The texts that the entries cite. Two copies of one file are one source."""
    grounds, versions = schema.grounds, schema.versions
    cited = grounds.c.entry.in_(serials), grounds.c.role == "cited", schema.true_at(grounds)
    return set(db.scalars(select(versions.c.digest).join(grounds, grounds.c.version == versions.c.id).where(*cited)))


def _resting_on(db: Connection, serials: set[int]) -> set[int]:
    found, frontier = set(serials), serials
    while frontier := linked_to(db, frontier, "rests_on") - found:
        found |= frontier
    return found - serials


def _scale(tx: Transaction, serials: Iterable[int], factor: float, plus: float = 0) -> None:
    query = select(*_states.c["entry", "confidence"]).where(_states.c.entry.in_(list(serials)), schema.true_at(_states))
    for serial, confidence in tx.db.execute(query).all():
        tx.revise(_states, _states.c.entry == serial, confidence=round(confidence * factor + plus, 4))
