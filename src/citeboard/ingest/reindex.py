"""Rebuilds the keyword index when a release analyses text in another way."""

from sqlalchemy import select

from citeboard.records.observer import Observer
from citeboard.search import INDEX_VERSION, index_units
from citeboard.store import documents, index, schema
from citeboard.store.database import Store


def keep_index_current(store: Store, observer: Observer) -> None:
    with store.read() as db:
        if db.scalar(select(schema.board.c.index_version)) == INDEX_VERSION:
            return
    with store.write_cache() as db:
        index.clear(db)
        versions = [document.version for document in documents.filed(db) if document.version is not None]
        for done, version in enumerate(versions, 1):
            index.add(db, version, index_units(documents.content(db, version)))
            observer.progress("Indexing", done, len(versions))
        db.execute(schema.board.update().values(index_version=INDEX_VERSION))
