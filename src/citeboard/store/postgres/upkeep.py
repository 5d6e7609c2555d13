"""What a board asks of its server: a schema and pgvector at the start, and rewritten files after a purge."""

import time

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from citeboard.records.errors import Error
from citeboard.store.location import Address
from citeboard.store.postgres.health import NO_CREATE, NO_PGVECTOR, check_server

_EXTENSION_LOCK = 0x6369_7465_626F_6172
SWEEP_SECONDS = 5.0  # how long a sweep waits for readers; everyone else waits behind it


def prepare(db: Connection, address: Address) -> None:
    """Ask only for what is lacking, since a role may be refused even what is there already."""
    check_server(db)
    has_pgvector = "SELECT count(*) FROM pg_extension WHERE extname = 'vector'"
    if not db.exec_driver_sql(has_pgvector).scalar():
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_EXTENSION_LOCK})")  # two boards may be starting at once
        _ask(db, "CREATE EXTENSION IF NOT EXISTS vector SCHEMA public", NO_PGVECTOR)
    if not db.exec_driver_sql("SELECT count(*) FROM pg_namespace WHERE nspname = %s", (address.schema,)).scalar():
        _ask(db, f"CREATE SCHEMA {address.schema}", NO_CREATE.format(board=address))


def compact(db: Connection) -> bool:
    """False if a reader still needs the deleted rows, or if this role does not own the tables."""
    if not _outwait_readers(db):
        return False
    files = (
        "SELECT oid::regclass::text, relfilenode FROM pg_class WHERE relkind = 'r' AND relnamespace = %s::regnamespace"
    )
    schema = (db.exec_driver_sql("SELECT current_schema()").scalar(),)
    before = db.exec_driver_sql(files, schema).all()
    try:
        db.exec_driver_sql(f"SET lock_timeout = {round(SWEEP_SECONDS * 1000)}")
        db.exec_driver_sql(f"VACUUM FULL {', '.join(table for table, _ in before)}")
        return set(before).isdisjoint(db.exec_driver_sql(files, schema))  # another's table is skipped in silence
    finally:
        db.invalidate()  # with its timeout


def _outwait_readers(db: Connection) -> bool:
    """A rewrite keeps every row that some transaction, on any board of the database, could still see."""
    now = db.exec_driver_sql("SELECT pg_current_xact_id()::xid::text").scalar()
    older = """SELECT count(*) FROM (
          SELECT unnest(ARRAY[backend_xmin, backend_xid]) FROM pg_stat_activity
          WHERE coalesce(datname = current_database(), true) AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
          UNION ALL SELECT xmin FROM pg_replication_slots UNION ALL SELECT transaction FROM pg_prepared_xacts
        ) AS held (id) WHERE age(id) > age(%s::xid)"""
    patience = time.monotonic() + SWEEP_SECONDS
    while db.exec_driver_sql(older, (now,)).scalar():
        if time.monotonic() > patience:
            return False
        time.sleep(0.05)
    return True


def _ask(db: Connection, statement: str, if_refused: str) -> None:
    try:
        db.exec_driver_sql(statement)
    except DBAPIError as failure:
        if getattr(failure.orig, "sqlstate", "") == "42501":
            raise Error(if_refused) from failure
        raise
