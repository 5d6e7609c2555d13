"""The whole board as JSON: every table of the schema, one row to a line. `docs/export.md` describes the form."""

import base64
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct
from sqlalchemy import Column, Connection, LargeBinary, Table, select
from sqlalchemy.exc import StatementError

from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.store import documents, schema
from citeboard.store.columns import FilePath
from citeboard.store.database import Store
from citeboard.store.roots import Withdrawals
from citeboard.store.written import Written

FORM, VERSION = "citeboard-board", 1
# Caches are made again. Withdrawals are hashes keyed with the board's secret, and mean nothing without it:
# `withdrawn` and `kept_off` stand in for them.
_LEFT_OUT = (schema.files, schema.vectors, schema.transit, schema.withdrawals)
_OWN_COLUMNS = ("secret", "index_version", "unswept")  # of `board`: each copy of a board has its own
_ROWS_AT_A_TIME = 500


class _Header(Struct):
    form: str = ""
    version: int = 0
    board_format: int = 0


class _Dump(Struct):
    withdrawn: list[int]
    kept_off: list[str]
    tables: dict[str, list[Raw]]
    sha256: str


def dump(db: Connection, kept_off: Sequence[str]) -> bytes:
    """`kept_off` has the hashes of the files that the board follows but must not read."""
    withdrawals = Withdrawals(db)
    removed = documents.filed(db, schema.documents.c.state == "removed", removed=True)
    withdrawn = sorted(one.id for one in removed if withdrawals.holds(one.path, one.member))
    checksum = hashlib.sha256(_canonical([withdrawn, kept_off]))
    header = {"form": FORM, "version": VERSION, "board_format": schema.FORMAT}
    header |= {"withdrawn": withdrawn, "kept_off": kept_off}
    written = bytearray(msgspec.json.format(msgspec.json.encode(header), indent=0)[:-1] + b',\n"tables": {')
    for number, table in enumerate(_tables()):
        written += b'%s\n"%s": [' % (b"," if number else b"", table.name.encode())
        rows = db.execute(select(*_columns(table)).order_by(*table.primary_key)).mappings()
        for place, stored in enumerate(rows):
            row = {str(name): _written(value) for name, value in stored.items()}
            checksum.update(_canonical([str(table.name), row]))
            written += (b",\n  " if place else b"\n  ") + msgspec.json.encode(row)
        written += b"\n]"
    written += b'},\n"sha256": "%s"}\n' % checksum.hexdigest().encode()
    return bytes(written)


def load(store: Store, data: bytes) -> None:
    """Fill a new, empty board. It keeps its own secret, and its indexes are built when it is next opened."""
    try:
        found = _parsed(data)
        checksum = hashlib.sha256(_canonical([found.withdrawn, found.kept_off]))
        with store.write_cache() as db:  # the journal is among the rows
            for table in _tables():
                rows = _rows(table, found.tables[table.name], checksum)
                while batch := list(islice(rows, _ROWS_AT_A_TIME)):
                    db.execute(table.update() if table is schema.board else table.insert(), batch)
    except (ValueError, TypeError, RecursionError, OverflowError, StatementError) as failure:
        raise Error("It is damaged or cut short, or is not a board's export. Export the board again.") from failure
    if checksum.hexdigest() != found.sha256:
        raise Error("It was altered after it was written: its checksum does not match. Export the board again.")
    with store.write_cache() as db:
        written = Written(db)
        for file_hash in {*found.kept_off, sha256(data)}:  # the export itself may lie in a followed folder
            written.keep(file_hash)
    if found.withdrawn:
        with store.write() as tx:
            tx.record("withdrawn")
            withdrawals, wanted = Withdrawals(tx.db), set(found.withdrawn)
            for document in documents.filed(tx.db, removed=True):
                if document.id in wanted:
                    withdrawals.add(tx, document, ())


def _parsed(data: bytes) -> _Dump:
    text = data.decode(_encoding(data))
    header = msgspec.json.decode(text, type=_Header)
    if header.form != FORM:
        raise Error("It is not a board's export. Name a file that `citeboard export FILE.json` wrote.")
    if header.version > VERSION or header.board_format > schema.FORMAT:
        raise Error("It was written by a newer release. Upgrade Citeboard to restore it.")
    if header.board_format < schema.FORMAT:
        raise Error("It was written by an older release. Restore it with that one; this one then opens the board.")
    found = msgspec.json.decode(text, type=_Dump)
    if found.tables.keys() != {table.name for table in _tables()}:
        raise ValueError("other tables")
    return found


def _encoding(data: bytes) -> str:
    """An editor or a shell may have saved it again, with a byte-order mark."""
    return "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"


def _tables() -> list[Table]:
    return [table for _, table in sorted(schema.metadata.tables.items()) if table not in _LEFT_OUT]


def _columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if table is not schema.board or column.name not in _OWN_COLUMNS]


def _rows(table: Table, written: Sequence[Raw], checksum: "hashlib._Hash") -> Iterator[dict[str, object]]:
    types = {column.name: column.type for column in _columns(table)}
    for raw in written:
        row = msgspec.json.decode(raw, type=dict[str, Any])
        if row.keys() != types.keys():
            raise ValueError("other columns")
        checksum.update(_canonical([str(table.name), row]))
        yield {name: _stored(value, types[name]) for name, value in row.items()}


def _canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _written(value: object) -> object:
    """Bytes in the most readable form that gives the very same bytes back, since the journal holds their hashes."""
    if isinstance(value, Path):
        value = os.fsencode(value)
    if not isinstance(value, bytes):
        return value
    with suppress(ValueError, RecursionError):
        if msgspec.json.encode(parsed := msgspec.json.decode(value)) == value:
            return {"json": parsed}
    with suppress(UnicodeDecodeError):
        return value.decode()
    return {"base64": base64.b64encode(value).decode()}


def _stored(value: object, type: object) -> object:
    if value is None or not isinstance(type, LargeBinary | FilePath):
        return value
    match value:
        case str():
            data = value.encode()
        case {"json": parsed}:
            data = msgspec.json.encode(parsed)
        case {"base64": str(encoded)}:
            data = base64.b64decode(encoded, validate=True)
        case _:
            raise ValueError("not bytes")
    return Path(os.fsdecode(data)) if isinstance(type, FilePath) else data
