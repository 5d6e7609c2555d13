"""Copies a board to a folder or to Postgres."""

from contextlib import closing
from pathlib import Path

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import Copied
from citeboard.store import backups
from citeboard.store.audit import verify
from citeboard.store.database import Store
from citeboard.store.location import Place
from citeboard.store.transfer import transfer


def copy(store: Store, target: Place, observer: Observer) -> Copied:
    if target == store.location or (isinstance(target, Path) and store.encloses(target)):
        raise Error(f"{target} is the board itself, or inside it. Name a new folder, or a Postgres URL.")
    with closing(Store(target)) as made:
        rows = transfer(store, made, observer)
        backups.note_copy(store, target)
        backups.note_copy(made, store.location)
        return Copied(**dict(verify(made, observer)), target=str(target), rows=rows)
