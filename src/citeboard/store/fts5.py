"""Implements `FullText` on SQLite's FTS5."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, bindparam, text

from citeboard.store.schema import UNIT_BITS


def add_units(db: Connection, rows: Sequence[tuple[int, str]]) -> None:
    db.exec_driver_sql("INSERT INTO units (rowid, terms) VALUES (?, ?)", list(rows))


def drop_units(db: Connection, first: int, last: int) -> None:
    db.exec_driver_sql("DELETE FROM units WHERE rowid BETWEEN ? AND ?", (first, last))


def all_units(db: Connection) -> Iterator[Sequence[tuple[int, str]]]:
    for rows in db.exec_driver_sql("SELECT rowid, terms FROM units ORDER BY rowid").partitions(1000):
        yield [(id, terms) for id, terms in rows]


def best_units(
    db: Connection, terms: Sequence[str], versions: Collection[int] | None, limit: int, *, of_each: bool
) -> list[tuple[float, str, int]]:
    query = " OR ".join(f'"{term}"' for term in terms)
    statement = "SELECT rank, terms, rowid FROM units WHERE units MATCH ? {} ORDER BY rank LIMIT ?"
    if versions is None:
        rows = list(db.exec_driver_sql(statement.format(""), (query, limit)))
    elif of_each:
        ranged = statement.format("AND rowid BETWEEN ? AND ?")
        ranges = ((version << UNIT_BITS, ((version + 1) << UNIT_BITS) - 1) for version in versions)
        rows = [row for ends in ranges for row in db.exec_driver_sql(ranged, (query, *ends, limit))]
    else:
        listed = statement.format(f"AND (rowid >> {UNIT_BITS}) IN (SELECT value FROM json_each(?))")
        rows = list(db.exec_driver_sql(listed, (query, str(list(versions)), limit)))
    return [(rank, held, id) for rank, held, id in rows]


def versions_holding(db: Connection, terms: Collection[str]) -> dict[str, list[int]]:
    statement = f"SELECT DISTINCT rowid >> {UNIT_BITS} FROM units WHERE units MATCH ?"
    return {term: list(db.exec_driver_sql(statement, (f'"{term}"',)).scalars()) for term in terms}


def unit_counts(db: Connection, terms: Collection[str]) -> dict[str, int]:
    query = text("SELECT term, doc FROM unit_terms WHERE term IN :terms").bindparams(bindparam("terms", expanding=True))
    return dict(db.execute(query, {"terms": list(terms)}).all())


def add_entries(db: Connection, rows: Sequence[tuple[int, str]]) -> None:
    db.exec_driver_sql("INSERT INTO entry_terms (rowid, terms) VALUES (?, ?)", list(rows))


def erase_entries(db: Connection, serials: Collection[int]) -> None:
    db.exec_driver_sql("DELETE FROM entry_terms WHERE rowid = ?", [(serial,) for serial in serials])


def entries_holding(db: Connection, terms: Sequence[str], limit: int) -> list[int]:
    query = "SELECT rowid FROM entry_terms WHERE entry_terms MATCH ? ORDER BY rowid DESC LIMIT ?"
    rows = db.exec_driver_sql(query, (" AND ".join(f'"{term}"' for term in terms), limit))
    return [serial for (serial,) in rows.all()]


def entry_terms(db: Connection, serials: Collection[int]) -> dict[int, list[str]]:
    query = "SELECT rowid, terms FROM entry_terms WHERE rowid IN (SELECT value FROM json_each(?))"
    return {serial: held.split() for serial, held in db.exec_driver_sql(query, (str(list(serials)),)).all()}


def forget_dropped(db: Connection, table: str) -> None:
    db.exec_driver_sql(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")  # or its segments keep the terms
