"""The keyword index of current versions. A row's id is its version, then its unit."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from citeboard.store import full_text
from citeboard.store.schema import UNIT_BITS

_MOST_RANGES = 12


def add(db: Connection, version: int, units: Sequence[str]) -> None:
    if rows := [((version << UNIT_BITS) + number, terms) for number, terms in enumerate(units) if terms]:
        full_text.of(db).add_units(db, rows)


def drop(db: Connection, version: int) -> None:
    full_text.of(db).drop_units(db, version << UNIT_BITS, ((version + 1) << UNIT_BITS) - 1)


def clear(db: Connection) -> None:
    full_text.of(db).drop_units(db, 0, (1 << 63) - 1)


def forget_dropped(db: Connection) -> None:
    full_text.of(db).forget_dropped(db, "units")


def matching(
    db: Connection, terms: Sequence[str], versions: Collection[int] | None, limit: int
) -> list[tuple[int, int]]:
    """The (version, unit) pairs that best match any of the terms, best first."""
    are_few = versions is not None and len(versions) <= _MOST_RANGES
    ranked = full_text.of(db).best_units(db, terms, versions, limit, of_each=are_few)
    return [divmod(id, 1 << UNIT_BITS) for _, _, id in sorted(ranked)[:limit]]


def holders(db: Connection, terms: Collection[str]) -> dict[str, list[int]]:
    """The versions that hold each term."""
    return full_text.of(db).versions_holding(db, terms)


def term_counts(db: Connection, terms: Collection[str]) -> dict[str, int]:
    """How many units hold each term."""
    return dict.fromkeys(terms, 0) | full_text.of(db).unit_counts(db, terms)
