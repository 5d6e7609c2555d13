"""What the two keyword indexes need of a database. Terms arrive analysed, so it only matches and counts."""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

from sqlalchemy import Connection

from citeboard.store import fts5
from citeboard.store.backend import on_postgres

Row = tuple[int, str]  # an id, and terms with a space between them
Ranked = tuple[float, str, int]  # BM25 with its sign turned, terms and id: the best sorts first


class FullText(Protocol):
    def add_units(self, db: Connection, rows: Sequence[Row]) -> None: ...

    def drop_units(self, db: Connection, first: int, last: int) -> None: ...

    def all_units(self, db: Connection) -> Iterator[Sequence[Row]]:
        """In batches."""

    def best_units(
        self, db: Connection, terms: Sequence[str], versions: Collection[int] | None, limit: int, *, of_each: bool
    ) -> list[Ranked]:
        """The best that hold any of the terms: of all the versions, or of each. Equals are taken in order of id."""

    def versions_holding(self, db: Connection, terms: Collection[str]) -> dict[str, list[int]]: ...

    def unit_counts(self, db: Connection, terms: Collection[str]) -> dict[str, int]: ...

    def add_entries(self, db: Connection, rows: Sequence[Row]) -> None: ...

    def erase_entries(self, db: Connection, serials: Collection[int]) -> None: ...

    def entries_holding(self, db: Connection, terms: Sequence[str], limit: int) -> list[int]:
        """The latest that hold all the terms, latest first."""

    def entry_terms(self, db: Connection, serials: Collection[int]) -> dict[int, list[str]]: ...

    def forget_dropped(self, db: Connection, table: str) -> None:
        """So that no term of a dropped row outlasts the next compaction."""


def of(db: Connection) -> FullText:
    if on_postgres(db):
        from citeboard.store.postgres import text_search

        return text_search
    return fts5
