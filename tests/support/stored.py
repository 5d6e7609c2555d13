"""Looks into a board behind Citeboard's back, in a folder or on Postgres."""

import os
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from citeboard.store.location import place_of

# Tables with their indexes and their out-of-line values.
_FILES = """
    WITH own AS (SELECT oid, reltoastrelid FROM pg_class WHERE relnamespace = current_schema()::regnamespace)
    SELECT pg_read_binary_file(pg_relation_filepath(id)) FROM (
      SELECT oid FROM own UNION SELECT reltoastrelid FROM own WHERE reltoastrelid != 0
      UNION SELECT indexrelid FROM pg_index JOIN own ON indrelid = reltoastrelid
    ) AS files (id)"""
_SAMPLES = "SELECT convert_to(pg_stats::text, 'UTF8') FROM pg_stats WHERE schemaname = current_schema()"
_BINARY_COLUMNS = """SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND data_type = 'bytea'"""


def stored_bytes(board) -> bytes:
    """All that is on the disk, in live rows or not."""
    if isinstance(place := place_of(os.fspath(board)), Path):
        return b"".join(file.read_bytes() for file in place.rglob("*") if file.is_file())
    with connected(board) as db:
        db.execute("CHECKPOINT")
        columns = db.execute(_BINARY_COLUMNS).fetchall()  # in the files, a long value is compressed
        queries = [_FILES, _SAMPLES, *(f'SELECT "{column}" FROM {table}' for table, column in columns)]
        return b"".join(data for query in queries for (data,) in db.execute(query, binary=True))


@contextmanager
def connected(board):
    """Each statement is committed at once."""
    if isinstance(place := place_of(os.fspath(board)), Path):
        with closing(sqlite3.connect(place / "board.db", isolation_level=None)) as db:
            yield db
    else:
        import psycopg

        with psycopg.connect(place.for_driver, autocommit=True, options=f"-c search_path={place.schema}") as db:
            yield db
