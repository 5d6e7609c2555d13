"""Which of the board's entries go on a map."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from citeboard.records.entries import CellDetail, ClaimDetail, NoteDetail, Relation
from citeboard.store import entries, schema
from citeboard.store.entries import Entry
from citeboard.store.jobs import in_batches

MOST_ENTRIES = 20_000
WITHHELD = "a local-only document"  # in place of its name
_DERIVING = ("rests_on", "addresses")

Link = tuple[int, Relation, int]


class Selection(NamedTuple):
    entries: list[Entry]
    links: list[Link]  # from any entry in scope, shown or not
    withheld: list[Entry]
    surplus: int  # how many did not fit


def choose(db: Connection, inquiry: str | None, withheld: Collection[int]) -> Selection:
    table = schema.links
    current = select(*table.c["source", "kind", "target"]).where(schema.true_at(table))
    links: list[Link] = [(source, kind, target) for source, kind, target in db.execute(current.order_by(*table.c))]
    found = [entry for entry in _in_scope(db, inquiry, links) if entry.recorded_status != "retracted"]
    barred = _derived_from(db, withheld, found, links)
    allowed = [entry for entry in found if entry.serial not in barred]
    kept = allowed if len(allowed) <= MOST_ENTRIES else _most_telling(allowed, links)
    return Selection(kept, links, [entry for entry in found if entry.serial in barred], len(allowed) - len(kept))


def reached(start: Iterable[int], onward: Mapping[int, Collection[int]]) -> set[int]:
    """The start, and all that can be reached from it."""
    found = set(start)
    frontier = set(found)
    while frontier := {other for one in frontier for other in onward.get(one, ())} - found:
        found |= frontier
    return found


def _onward(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    onward = defaultdict(list)
    for one, other in pairs:
        onward[one].append(other)
    return onward


def _in_scope(db: Connection, inquiry: str | None, links: list[Link]) -> list[Entry]:
    """An inquiry brings along what its entries rest on and what contradicts them, wherever that was posted."""
    if inquiry is None:
        return entries.listed(db)
    found = entries.listed(db, schema.entries.c.inquiry == inquiry)
    own = {entry.serial for entry in found}
    opposed = {source for source, relation, target in links if relation == "contradicts" and target in own}
    beneath = _onward((source, target) for source, relation, target in links if relation == "rests_on")
    for batch in in_batches(reached(own | opposed, beneath) - own):
        found += entries.listed(db, schema.entries.c.serial.in_(batch))
    return sorted(found, key=lambda entry: entry.serial)


def _derived_from(db: Connection, withheld: Collection[int], found: list[Entry], links: list[Link]) -> set[int]:
    if not withheld:
        return set()
    table, closed, exposed = schema.entry_exposures, set(withheld), set[int]()
    for batch in in_batches(closed):
        exposed.update(db.scalars(select(table.c.entry).where(table.c.document.in_(batch))))
    exposed.update(entry.serial for entry in found if not closed.isdisjoint(_subjects(entry)))
    return reached(exposed, _onward((target, source) for source, relation, target in links if relation in _DERIVING))


def _subjects(entry: Entry) -> tuple[int | None, ...]:
    """The documents that it is about, though it may quote none of them."""
    if isinstance(entry.detail, CellDetail):
        return entry.detail.row
    return (entry.detail.layout.source,) if isinstance(entry.detail, ClaimDetail) else ()


def _most_telling(found: list[Entry], links: list[Link]) -> list[Entry]:
    """Results and disputes, then what they rest on, then other notes, then the superseded; the newest of each first."""
    opposed = {end for source, relation, target in links if relation == "contradicts" for end in (source, target)}
    results = {
        entry.serial
        for entry in found
        if entry.kind != "observation" or not isinstance(entry.detail, NoteDetail) or entry.serial in opposed
    }
    beneath = reached(results, _onward((source, target) for source, kind, target in links if kind == "rests_on"))

    def rank(entry: Entry) -> tuple[bool, bool, bool, int]:
        return entry.status == "superseded", entry.serial not in results, entry.serial not in beneath, -entry.serial

    return sorted(sorted(found, key=rank)[:MOST_ENTRIES], key=lambda entry: entry.serial)
