"""What a store needs of its database, and the ways in which that can fail."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection

from citeboard.records.errors import Error

BUSY_SECONDS = 120
Head = tuple[int, str]  # the position and hash of the journal's latest record


class Damaged(Error):
    """The database cannot be read as a board."""


class Unreachable(Error):
    """The server is away or busy, or dropped the connection. That passes, so it is worth trying again.

    A write that was being committed just then has landed whole or not at all.
    """


class Backend(Protocol):
    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[tuple[Connection, Head]]:
        """Holds the board's write lock."""

    def migrating(self) -> AbstractContextManager[Connection]:
        """The same, on a board that may have no tables yet."""

    def tables(self, db: Connection) -> list[str]: ...

    def now(self) -> float:
        """By a clock that all who use the board share."""

    def faults(self, db: Connection) -> list[str]:
        """What the database finds wrong with its own pages."""

    def compact(self) -> bool:
        """Rewrite the files with live rows only. False if a reader still needs the others."""

    def close(self) -> None: ...


def on_postgres(db: Connection) -> bool:
    return db.dialect.name == "postgresql"
