"""Keeps the keyword indexes up with the entries, and with a release that analyses text in another way."""

from collections.abc import Callable, Iterator

from sqlalchemy import Connection, select

from citeboard.records.content import Content
from citeboard.records.entries import NoteDetail
from citeboard.records.observer import Observer
from citeboard.search import INDEX_VERSION, index_units, terms
from citeboard.store import documents, entries, entry_index, index, schema
from citeboard.store.database import Store
from citeboard.store.entries import Entry

_AT_A_TIME = 5000


def keep_index_current(store: Store, observer: Observer) -> None:
    with store.read() as db:
        if db.scalar(select(schema.board.c.index_version)) == INDEX_VERSION:
            return
    with store.write_cache() as db:
        index.clear(db)
        entry_index.clear(db)
        versions = [document.version for document in documents.filed(db) if document.version is not None]
        for done, version in enumerate(versions, 1):
            index.add(db, version, index_units(documents.content(db, version)))
            observer.progress("Indexing", done, len(versions))
        db.execute(schema.board.update().values(index_version=INDEX_VERSION))


def unindexed(db: Connection) -> list[int]:
    """The serials of the next entries of no run that their index lacks."""
    posted = schema.entries
    later = select(posted.c.serial).where(entries.is_runless(), posted.c.serial > entry_index.last(db))
    return list(db.scalars(later.order_by(posted.c.serial).limit(_AT_A_TIME)))


def index_entries(db: Connection, content: Callable[[int], Content]) -> None:
    """Catch up, under the write lock. Whoever searches entries does this, so whoever posts them need not."""
    while serials := unindexed(db):
        found = entries.listed(db, schema.entries.c.serial.in_(serials))
        entry_index.add(db, ((one.serial, one.inquiry, terms(" ".join(_words(one, content)))) for one in found))
        if len(serials) < _AT_A_TIME:
            break


def _words(entry: Entry, content: Callable[[int], Content]) -> Iterator[str]:
    yield entry.text
    if isinstance(entry.detail, NoteDetail):
        yield from (entry.detail.label, *entry.detail.tags)
    yield from (content(ground.version).text[ground.start : ground.end] for ground in entry.cited)
