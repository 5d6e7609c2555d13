"""From an entry down to the text that it rests on."""

from sqlalchemy import Connection

from citeboard.outputs.citing import Presenter
from citeboard.records.results import Entry, Support, Trace
from citeboard.store import entries, relations, schema
from citeboard.store.database import Store
from citeboard.store.entries import CITED, NEW_TEXT, RULING


def entry_of(store: Store, serial: int) -> Entry:
    with store.read() as db:
        return Presenter(db).entry(entries.listed(db, schema.entries.c.serial == serial)[0])


def trace(store: Store, id: str) -> Trace:
    with store.read() as db:
        presenter, entry = Presenter(db), entries.named(db, id)
        return Trace(
            entry=presenter.entry(entry),
            leans_on=[
                Support(**dict(presenter.cite(ground)), role=ground.role)
                for ground in entry.grounds
                if ground.role not in (CITED, NEW_TEXT, RULING)
            ],
            rests_on=[presenter.entry(one) for one in _beneath(db, entry.serial)],
            contradicted_by=[presenter.entry(other) for other in presenter.contradicting.get(entry.serial, ())],
            derived_from=sorted(map(presenter.name, entries.exposed(db, entry.serial))),
        )


def _beneath(db: Connection, serial: int) -> list[entries.Entry]:
    found: dict[int, entries.Entry] = {}
    frontier = {serial}
    while frontier:
        links = (link for theirs in relations.links_from(db, frontier).values() for link in theirs)
        frontier = {target for relation, target in links if relation == "rests_on"} - found.keys()
        found |= {one.serial: one for one in entries.listed(db, schema.entries.c.serial.in_(frontier))}
    return list(found.values())
