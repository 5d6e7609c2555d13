"""A board in one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine, inspect
from sqlalchemy.exc import DBAPIError

from citeboard.records.errors import Error
from citeboard.store.backend import BUSY_SECONDS, Damaged, Head
from citeboard.store.location import DATABASE_FILE

_FAULTS = {
    sqlite3.SQLITE_FULL: "The disk that holds {folder} is full. Nothing was lost: free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk refused a read or write in {folder}; it may be full. Nothing that was saved is "
    "lost: free some space or check the disk, and try again.",
    sqlite3.SQLITE_READONLY: "The board at {folder} is read-only. Make it writable, or copy it and use the copy.",
    sqlite3.SQLITE_CANTOPEN: "The board at {folder} cannot be opened. Check that you may read and write there.",
    sqlite3.SQLITE_BUSY: "Another process has kept the board at {folder} locked. Let it finish, and try again.",
    sqlite3.SQLITE_CORRUPT: "The board at {folder} is damaged. Bring back a backup with `citeboard restore FILE`.",
    sqlite3.SQLITE_NOTADB: "{folder} holds a board.db that is damaged or is no board. Name another folder, or bring "
    "back a backup with `citeboard restore FILE`.",
}


class Embedded:
    """Implements `Backend`."""

    def __init__(self, folder: Path, create: bool) -> None:
        self.folder = folder
        self.file = folder / DATABASE_FILE
        try:
            if not self.file.exists():
                _prepare_folder(folder, create)
        except OSError as failure:
            raise Error(
                f"No board can be kept at {folder}: {failure.strerror}. Name a folder of your own."
            ) from failure
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1)

    def close(self) -> None:
        self._engine.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[tuple[Connection, Head]]:
        with self._transaction("BEGIN IMMEDIATE") as db:
            position, head = db.exec_driver_sql("SELECT position, head FROM board").one()
            yield db, (position, head)

    def migrating(self) -> AbstractContextManager[Connection]:
        self._use_write_ahead_log()
        return self._transaction("BEGIN IMMEDIATE")

    def tables(self, db: Connection) -> list[str]:
        return inspect(db).get_table_names()

    def now(self) -> float:
        return time.time()

    def faults(self, db: Connection) -> list[str]:
        return [fault for (fault,) in db.exec_driver_sql("PRAGMA quick_check(10)") if fault != "ok"]

    def compact(self) -> bool:
        with self._connection() as db:
            db.exec_driver_sql("VACUUM")
            blocked, _, _ = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        return not blocked

    def copy_to(self, file: Path) -> None:
        """Write one consistent state to a new or empty file, while others go on writing."""
        with self._connection() as db:
            db.exec_driver_sql("VACUUM INTO ?", (file.absolute().as_uri(),))

    def become(self, other: "Embedded") -> None:
        """Take on another board's whole state, in one transaction."""
        with self._explained(), closing(other._connect()) as source, closing(self._connect()) as target:
            source.backup(target)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with self._explained(), self._engine.connect() as db:
            yield db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._connection() as db:
            db.exec_driver_sql(begin)
            yield db
            db.commit()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as failure:
            cause = failure.orig if isinstance(failure, DBAPIError) else failure
            code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
            if code not in _FAULTS:
                raise
            kind = Damaged if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else Error
            raise kind(_FAULTS[code].format(folder=self.folder)) from failure

    def _connect(self) -> sqlite3.Connection:
        # Reading through a write-ahead log takes a writable folder; without a log, the file alone is the board.
        frozen = not os.access(self.folder, os.W_OK) and not Path(f"{self.file}-wal").exists()
        address = self.file.absolute().as_uri() + ("?immutable=1" if frozen else "")
        connection = sqlite3.connect(
            address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for this lock, and two processes may be creating the board at once.
        patience = time.monotonic() + BUSY_SECONDS
        with self._connection() as db:
            while True:
                try:
                    db.exec_driver_sql("PRAGMA journal_mode = WAL")
                    return
                except DBAPIError as failure:
                    busy = getattr(failure.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                    if not busy or time.monotonic() > patience:
                        raise
                    time.sleep(0.02)


def _prepare_folder(folder: Path, create: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise Error(f"{folder} is a file, and a board is a folder. Name a folder with --board.")
    if not create and not folder.exists():
        raise Error(f"There is no board at {folder}. Start one with `citeboard add PATH`, or name one with --board.")
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    # The board holds the documents themselves, so it is its owner's alone.
    (folder / DATABASE_FILE).touch(mode=0o600)
