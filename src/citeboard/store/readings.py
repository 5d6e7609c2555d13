"""What has been read, by any agent for any blackboard, or by the swarm."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, select

from citeboard.store import schema
from citeboard.store.blackboards import FIRST_READS
from citeboard.store.entries import CITED
from citeboard.store.journal import Transaction

_readings, _sections = schema.readings, schema.named_sections


class Stretch(NamedTuple):
    version: int
    start: int
    end: int


def mark(tx: Transaction, document: int, stretches: Iterable[Stretch]) -> None:
    if new := set(stretches) - set(marked(tx.db, document)[document]):
        tx.record("read", document=document, stretches=sorted(new))
        tx.add(_readings, *({"document": document, **stretch._asdict()} for stretch in new))


def marked(db: Connection, document: int | None = None) -> defaultdict[int, list[Stretch]]:
    """By document, in all its versions."""
    query = select(*_readings.c["document", "version", "start", "end"])
    found = defaultdict(list)
    for id, *stretch in db.execute(query if document is None else query.where(_readings.c.document == document)):
        found[id].append(Stretch(*stretch))
    return found


def noted(db: Connection) -> defaultdict[int, list[Stretch]]:
    """By document, what the notes of first reads cited when they were posted."""
    posted, grounds, states = schema.entries, schema.grounds, schema.entry_states
    query = (
        select(*grounds.c["document", "version", "start", "end"])
        .join_from(posted, grounds, (grounds.c.entry == posted.c.serial) & (grounds.c.since == posted.c.since))
        .join(states, (states.c.entry == posted.c.serial) & schema.true_at(states))
        .where(posted.c.inquiry == FIRST_READS, grounds.c.role == CITED, states.c.status != "retracted")
    )
    found = defaultdict(list)
    for id, *stretch in db.execute(query):
        found[id].append(Stretch(*stretch))
    return found


def sections(db: Connection, document: int, version: int) -> dict[str, bool]:
    """The parts that an agent named, and whether each has been read."""
    this = _sections.c.document == document, _sections.c.version == version, schema.true_at(_sections)
    return dict(db.execute(select(*_sections.c["name", "read"]).where(*this).order_by(_sections.c.name)).all())


def name_sections(tx: Transaction, document: int, version: int, names: Collection[str]) -> None:
    if new := set(names) - sections(tx.db, document, version).keys():
        tx.record("sectioned", document=document)
        tx.add(_sections, *({"document": document, "version": version, "name": name, "read": False} for name in new))


def mark_sections(tx: Transaction, document: int, version: int, names: Collection[str]) -> None:
    if names:
        tx.record("read", document=document)
        this = _sections.c.document == document, _sections.c.version == version
        tx.revise(_sections, *this, _sections.c.name.in_(names), read=True)
