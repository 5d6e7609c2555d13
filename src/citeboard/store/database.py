"""Opens a board's database, and hands out its reads and writes."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, select

from citeboard.records.errors import Error, lacking_cluster_extra
from citeboard.store import schema
from citeboard.store.backend import Backend, Damaged, Unreachable
from citeboard.store.embedded import Embedded
from citeboard.store.journal import Transaction
from citeboard.store.location import DATABASE_FILE, Place

__all__ = ["DATABASE_FILE", "Damaged", "Store", "Unreachable", "has_board"]


class Store:
    """One board. Any number of threads and processes may have it open; on Postgres, any number of machines."""

    def __init__(self, location: Place, *, create: bool = True, clock: Callable[[], float] | None = None) -> None:
        self.location = location
        self.folder = location if isinstance(location, Path) else None
        self.backend = backend_of(location, create)
        self.clock = clock or self.backend.now
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.backend.close()

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view, which writers do not disturb."""
        return self.backend.reading()

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """The one write path: the rows and their journal record land together, on disk, or not at all."""
        with self.backend.writing() as (db, head):
            yield Transaction(db, self.clock(), head)

    @contextmanager
    def write_cache(self) -> Iterator[Connection]:
        """For what can be computed again, and so is no part of the board's history."""
        with self.backend.writing() as (db, _):
            yield db

    def encloses(self, path: Path) -> bool:
        """Whether a path is the board's own folder, or inside it."""
        return self.folder is not None and path.is_relative_to(self.folder)

    def _bring_up_to_date(self, create: bool) -> None:
        with self.read() as db:
            found = self._format(db)
        if found == schema.FORMAT:
            return
        if not (found or create or self.folder):
            raise Error(f"There is no board at {self.location}. Start one with `citeboard add PATH`, or name another.")
        from citeboard.store.migrations import upgrade

        with self.backend.migrating() as db:
            if self._format(db) < schema.FORMAT:
                upgrade(db)

    def _format(self, db: Connection) -> int:
        tables = self.backend.tables(db)
        if not tables:
            return 0
        if "board" not in tables:
            raise Error(f"{self.location} holds some other database, not a board. Name another place with --board.")
        found: int = db.execute(select(schema.board.c.format)).scalar_one()
        if found > schema.FORMAT:
            raise Error(
                f"The board at {self.location} was written by a newer release (format {found}; this one reads up to "
                f"{schema.FORMAT}), and was left untouched. Upgrade Citeboard to open it."
            )
        if found == schema.FORMAT and (lacking := schema.metadata.tables.keys() - set(tables)):
            raise Damaged(
                f"The board at {self.location} has no table {min(lacking)}. Bring back a backup with `citeboard "
                "restore FILE`, or add the documents to a new board."
            )
        return found


def backend_of(location: Place, create: bool = False) -> Backend:
    if isinstance(location, Path):
        return Embedded(location, create)
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise lacking_cluster_extra("A board on Postgres") from None
    from citeboard.store.postgres.server import Server

    return Server(location)


def has_board(location: Place) -> bool:
    """Asking leaves none behind."""
    if isinstance(location, Path):
        return (location / DATABASE_FILE).exists()
    with closing(backend_of(location)) as backend, backend.reading() as db:
        return bool(backend.tables(db))
