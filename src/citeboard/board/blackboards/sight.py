"""The board as an agent may see it, in one transaction: without what derives from a local-only document."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, func, select, true

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.replies import some_of
from citeboard.records.content import Content
from citeboard.records.errors import Error
from citeboard.store import blackboards, documents, entries, schema
from citeboard.store.blackboards import Blackboard
from citeboard.store.documents import Filed
from citeboard.store.entries import Entry
from citeboard.store.jobs import in_batches

_entries, _states, _links, _decisions = schema.entries, schema.entry_states, schema.links, schema.decisions
_WITH_STATE = _entries.join(_states, and_(_states.c.entry == _entries.c.serial, schema.true_at(_states)))


class Sight:
    def __init__(self, desk: Desk, db: Connection) -> None:
        self.desk, self.db, self.shelf = desk, db, desk.shelf(db)

    def key(self, version: int) -> str:
        """For what is kept between calls. A restored board may give the same version another text."""
        if version not in self.shelf.hashes:
            self.shelf.hashes[version] = documents.content_hash(self.db, version)
        return self.shelf.hashes[version]

    def content(self, version: int) -> Content:
        return self.desk.contents.get(self.key(version), partial(documents.content, self.db, version))

    def blackboard(self, id: str) -> Blackboard:
        for found in blackboards.listed(self.db, schema.blackboards.c.id == id.strip().lower()):
            return found
        known = [one.id for one in blackboards.listed(self.db)]
        remedy = f"There are {some_of(known)}: see bb_list." if known else "Start one with bb_create."
        raise Error(f"There is no blackboard {id}. {remedy}")

    def scope(self, blackboard: Blackboard | None) -> list[Filed]:
        own = blackboards.scope(self.db, blackboard.id) if blackboard else None
        return [document for id, document in self.shelf.documents.items() if own is None or id in own]

    def is_visible(self) -> ColumnElement[bool]:
        if not self.shelf.withheld:
            return true()
        exposures = schema.entry_exposures
        # The sum keeps the database from looking up every withheld document for each entry.
        return ~exists().where(
            exposures.c.entry == _entries.c.serial, (exposures.c.document + 0).in_(self.shelf.withheld)
        )

    def select(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """From the visible entries, each with its present state."""
        return select(*columns).select_from(_WITH_STATE).where(self.is_visible())

    def count(self, *where: ColumnElement[bool]) -> int:
        return int(self.db.scalar(self.select(func.count()).where(*where)) or 0)

    def those(self, serials: Collection[int], *where: ColumnElement[bool]) -> dict[int, str]:
        """The ids, by serial, of those that are visible and meet the conditions."""
        query = self.select(_entries.c.serial, _entries.c.id).where(*where)
        batches = (self.db.execute(query.where(_entries.c.serial.in_(batch))) for batch in in_batches(serials))
        return {serial: id for batch in batches for serial, id in batch}

    def load(self, serials: Sequence[int]) -> list[Entry]:
        """In the order given."""
        found = {one.serial: one for one in entries.listed(self.db, _entries.c.serial.in_(serials))} if serials else {}
        return [found[serial] for serial in serials]

    def disputes(self, among: Blackboard | Sequence[int]) -> dict[int, list[str]]:
        """For each of these entries that is sound and contradicted by sound ones, their ids."""
        query = select(*_links.c["target", "source"]).where(_links.c.kind == "contradicts", schema.true_at(_links))
        if isinstance(among, Blackboard):
            members = schema.blackboard_entries
            query = query.where(exists().where(members.c.entry == _links.c.target, members.c.blackboard == among.id))
        else:
            query = query.where(_links.c.target.in_(among))
        pairs = self.db.execute(query.order_by(_links.c.target, _links.c.source)).all()
        sound = self.those({serial for pair in pairs for serial in pair}, is_sound())
        found = defaultdict(list)
        for target, source in pairs:
            if target in sound and source in sound:
                found[target].append(sound[source])
        return dict(found)


@contextmanager
def looking(desk: Desk) -> Iterator[Sight]:
    with desk.store.read() as db:
        yield Sight(desk, db)


def on(blackboard: Blackboard) -> ColumnElement[bool]:
    """For use with an id. To go through all its entries, `blackboards.holds` is quicker."""
    return _entries.c.inquiry == blackboard.id


@cache
def is_decided(*verdicts: str) -> ColumnElement[bool]:
    """By a person, with `citeboard decide`."""
    given = _decisions.c.target == _entries.c.id, _decisions.c.verdict.in_(verdicts), schema.true_at(_decisions)
    return exists().where(*given)


@cache
def is_live() -> ColumnElement[bool]:
    return entries.is_standing() & ~is_decided("reject")


@cache
def is_sound() -> ColumnElement[bool]:
    return is_live() & ~entries.is_stale()
