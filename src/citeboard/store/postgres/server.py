"""Connections to a board on Postgres, its write lock and its clock."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import LockNotAvailable
from psycopg.pq import TransactionStatus
from psycopg.types.numeric import IntLoader
from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import DBAPIError

from citeboard.records.errors import Error
from citeboard.store.backend import BUSY_SECONDS, Head, Unreachable
from citeboard.store.location import MALFORMED, Address
from citeboard.store.postgres import failures, upkeep

STALL_SECONDS = 30.0  # a writer that is silent for this long, while another waits, loses the lock
_ABANDONED_SECONDS = 100  # and after this long in any case, since only its own role may cut it off
_LOOK_SECONDS = 2
_KEPT_OPEN = 4
# Without these, a server whose machine has vanished is waited for for ever.
_NETWORK = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 60_000}
_NOW = "extract(epoch FROM clock_timestamp())::float8"


class Server:
    """Implements `Backend`. A board is a schema, and its write lock is an advisory lock named after that."""

    def __init__(self, address: Address) -> None:
        self._address = address
        try:
            given = conninfo_to_dict(address.for_driver)
        except (psycopg.Error, UnicodeError):
            raise Error(MALFORMED) from None
        self._settings: dict[str, Any] = {
            **_NETWORK,
            "application_name": "citeboard",
            **given,
            "client_encoding": "UTF8",
        }
        self._key = int.from_bytes(sha256(address.schema.encode()).digest()[:8]) >> 1
        self._ahead = 0.0
        self._turn = threading.Lock()  # a process's writers wait here, and so share one connection
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=_KEPT_OPEN,
            max_overflow=-1,
            pool_use_lifo=True,
            use_native_hstore=False,
            hide_parameters=True,
        )

    def close(self) -> None:
        self._engine.dispose()

    def now(self) -> float:
        """The server's time, so that leases and deadlines mean the same on every machine."""
        return time.time() + self._ahead

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._started("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY") as (db, _):
            yield db
            db.commit()  # after a rollback, the driver would prepare all its statements again

    @contextmanager
    def writing(self) -> Iterator[tuple[Connection, Head]]:
        with self._locked(f"SELECT position, head, {_NOW} FROM board") as (db, (position, head, now)):
            self._ahead = now - time.time()
            yield db, (position, head)

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self._locked("SELECT") as (db, _):
            upkeep.prepare(db, self._address)
            yield db

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Outside any transaction."""
        with self._explained(), self._started("SELECT") as (db, _):
            yield db

    def tables(self, db: Connection) -> list[str]:
        listed = "SELECT tablename FROM pg_tables WHERE schemaname = %s"
        return list(db.exec_driver_sql(listed, (self._address.schema,)).scalars())

    def faults(self, db: Connection) -> list[str]:
        return []  # the server checks each page as it is read, and `failures` explains what it finds

    def compact(self) -> bool:
        with self.connection() as db:
            return upkeep.compact(db)

    @contextmanager
    def _locked(self, first: str) -> Iterator[tuple[Connection, Any]]:
        """Under the lock nobody else writes, so each statement sees the latest state, and the same one."""
        opening = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {_LOOK_SECONDS * 1000}; "
            f"SET LOCAL idle_in_transaction_session_timeout = {_ABANDONED_SECONDS * 1000}; "
            f"SELECT pg_advisory_xact_lock({self._key}); SET LOCAL lock_timeout = {BUSY_SECONDS * 1000}; {first}"
        )
        if not self._turn.acquire(timeout=BUSY_SECONDS):
            raise Unreachable(failures.LOCKED.format(board=self._address))
        try:
            with self._explained(), self._started(opening) as (db, row):
                yield db, row
                if _driver(db).info.transaction_status != TransactionStatus.INTRANS:
                    raise RuntimeError("A statement failed unnoticed, and Postgres would drop the whole write.")
                db.commit()
        finally:
            self._turn.release()

    @contextmanager
    def _started(self, opening: str) -> Iterator[tuple[Connection, Any]]:
        """A connection on which these statements have run, in one round trip, with the last one's row."""
        for is_last in (False, True):
            with self._engine.connect() as db:
                try:
                    row = self._open(_driver(db), opening)
                except psycopg.OperationalError:
                    if not _driver(db).broken:
                        raise
                    # The server has restarted since this one was last used, so the others are dead too.
                    db.invalidate()
                    self._engine.pool.dispose()
                    if is_last:
                        raise
                    continue
                except BaseException:
                    db.invalidate()
                    raise
                db.begin()
                yield db, row
                return

    def _open(self, driver: psycopg.Connection[Any], opening: str) -> Any:
        patience = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                cursor = driver.execute(opening.encode(), prepare=False)
            except LockNotAvailable:
                driver.execute("ROLLBACK", prepare=False)
                if time.monotonic() > patience:
                    raise
                self._cut_off_stalled_writer(driver)
                continue
            while cursor.nextset():
                pass
            return cursor.fetchone() if cursor.rownumber is not None else None

    def _cut_off_stalled_writer(self, driver: psycopg.Connection[Any]) -> None:
        """Its write is undone. The server's own timeout misses a client that stopped in the middle of a statement."""
        with suppress(psycopg.errors.InsufficientPrivilege):
            driver.execute(
                """SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND granted AND classid::int8 = %s AND objid::int8 = %s
                  AND datname = current_database() AND wait_event_type = 'Client'
                  AND state_change < clock_timestamp() - make_interval(secs => %s)""",
                (*divmod(self._key, 1 << 32), STALL_SECONDS),
            )

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            driver = psycopg.connect(**self._settings, autocommit=True)
        except (psycopg.Error, UnicodeError) as failure:
            raise failures.refusal(failure, self._address) from None
        driver.adapters.register_loader("numeric", IntLoader)  # the only numerics are sums of integers
        session = (
            f"SET search_path = {self._address.schema}; SET jit = off; SET lock_timeout = {BUSY_SECONDS * 1000}; "
            f"SET extra_float_digits = 1; SET standard_conforming_strings = on; SELECT {_NOW}"
        )
        self._ahead = self._open(driver, session)[0] - time.time()
        return driver

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, psycopg.Error) as failure:
            cause = failure.orig if isinstance(failure, DBAPIError) else failure
            if isinstance(cause, psycopg.Error) and (known := failures.explain(cause, self._address)):
                raise known from failure
            raise


def _driver(db: Connection) -> psycopg.Connection[Any]:
    driver = db.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver
