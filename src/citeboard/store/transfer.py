"""Copies one state of a board into another database, row by row."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Table, select

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.store import entry_index, full_text, index, journal, schema
from citeboard.store.database import Store
from citeboard.store.machine import this_machine

_ROWS_AT_A_TIME = 500
_WHOLE_FILES = (schema.sources, schema.contents)
_encode = msgspec.msgpack.Encoder(enc_hook=os.fsencode).encode


def transfer(source: Store, target: Store, observer: Observer, *, replace: bool = False) -> int:
    """In one transaction, which is committed only if every row reads back the same. Gives the number of rows.

    Others may go on writing to the source. Unless it is to be replaced, the target must be empty.
    """
    tables, copied = list(schema.metadata.tables.values()), 0
    with source.read() as old, target.write_cache() as new:  # the journal is among the rows
        if journal.head(new) and not replace:
            raise Error(f"There is a board at {target.location} already, and it was left as it is. Name a new place.")
        for done, table in enumerate(tables, 1):
            new.execute(table.delete())
            if table is schema.transit:  # it belongs to the source's workers
                continue
            sent, arrived = hashlib.sha256(), hashlib.sha256()
            for rows in _batches(old, table):
                new.execute(table.insert(), [row._asdict() for row in rows])
                sent.update(_encode(list(map(tuple, rows))))
                copied += len(rows)
            for rows in _batches(new, table):
                arrived.update(_encode(list(map(tuple, rows))))
            if sent.digest() != arrived.digest():
                raise Error(
                    f"Table {table.name} did not arrive as it was, so nothing was kept. Run `citeboard verify`."
                )
            observer.progress("Copying", done, len(tables))
        if target.folder is None:
            new.execute(schema.roots.update().where(schema.roots.c.machine == "").values(machine=this_machine()))
        index.clear(new)
        entry_index.clear(new)  # it catches up by itself
        for units in full_text.of(old).all_units(old):
            full_text.of(new).add_units(new, units)
    return copied


def _batches(db: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    size = 4 if table in _WHOLE_FILES else _ROWS_AT_A_TIME
    with db.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=size)) as rows:
        yield from rows.partitions()
