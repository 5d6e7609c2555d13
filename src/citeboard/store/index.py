"""The keyword index of current versions, on SQLite's FTS5. Terms arrive analysed, so the database only matches."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, text

_UNIT_BITS = 24  # a row's id is its version, then its unit
_MOST_RANGES = 12


def _rows_of(version: int) -> tuple[int, int]:
    return version << _UNIT_BITS, ((version + 1) << _UNIT_BITS) - 1


def add(db: Connection, version: int, units: Sequence[str]) -> None:
    first, _ = _rows_of(version)
    if rows := [(first + number, terms) for number, terms in enumerate(units) if terms]:
        db.exec_driver_sql("INSERT INTO units (rowid, terms) VALUES (?, ?)", rows)


def drop(db: Connection, version: int) -> None:
    db.exec_driver_sql("DELETE FROM units WHERE rowid BETWEEN ? AND ?", _rows_of(version))


def clear(db: Connection) -> None:
    db.exec_driver_sql("DELETE FROM units")


def forget_dropped(db: Connection) -> None:
    """Write the index afresh: until then, the terms of dropped rows stay in its segments."""
    db.exec_driver_sql("INSERT INTO units (units) VALUES ('rebuild')")


def matching(
    db: Connection, terms: Sequence[str], versions: Collection[int] | None, limit: int
) -> list[tuple[int, int]]:
    """The (version, unit) pairs that best match any of the terms, best first."""
    query = " OR ".join(f'"{term}"' for term in terms)
    statement = "SELECT rank, terms, rowid FROM units WHERE units MATCH ? {} ORDER BY rank LIMIT ?"
    if versions is None:
        rows = list(db.exec_driver_sql(statement.format(""), (query, limit)))
    elif len(versions) <= _MOST_RANGES:
        ranged = statement.format("AND rowid BETWEEN ? AND ?")
        rows = [row for one in versions for row in db.exec_driver_sql(ranged, (query, *_rows_of(one), limit))]
    else:
        listed = statement.format(f"AND (rowid >> {_UNIT_BITS}) IN (SELECT value FROM json_each(?))")
        rows = list(db.exec_driver_sql(listed, (query, str(list(versions)), limit)))
    return [divmod(rowid, 1 << _UNIT_BITS) for _, _, rowid in sorted(map(tuple, rows))[:limit]]


def holders(db: Connection, term: str) -> list[int]:
    """The versions that hold the term."""
    statement = f"SELECT DISTINCT rowid >> {_UNIT_BITS} FROM units WHERE units MATCH ?"
    return list(db.exec_driver_sql(statement, (f'"{term}"',)).scalars())


def term_counts(db: Connection, terms: Collection[str]) -> dict[str, int]:
    """How many units hold each term."""
    query = text("SELECT term, doc FROM unit_terms WHERE term IN :terms").bindparams(bindparam("terms", expanding=True))
    return dict.fromkeys(terms, 0) | dict(db.execute(query, {"terms": list(terms)}).all())
