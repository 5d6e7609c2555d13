"""Implements `FullText` on Postgres's text search, with the very scores that SQLite's FTS5 gives.

Postgres's own ranking knows nothing of how rare a term is, so BM25 is spelled out here. A unit's vector holds, in the
place of each term's position, how often the unit has that term.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate

from sqlalchemy import Connection

from citeboard.store.schema import UNIT_BITS

_K1, _B = 1.2, 0.75
_LEAST_RARITY = 1e-6
_SAMPLE = 3  # units scored at first, for each one wanted
_MOST_REPEATS = 16_383  # the highest position
_MOST_BYTES = 900_000  # a vector holds a megabyte

# The operations and their order are FTS5's, so that equal scores are equal here too.
_SCORED = f"""
    SELECT rowid, (
      SELECT -sum(rarity * (repeats * {_K1 + 1.0!r}::float8 / (repeats + {_K1}::float8 * damping)) ORDER BY place)
      FROM unnest(ts_filter(setweight(counts, 'A', %(terms)s::text[]), '{{a}}')) AS held,
        unnest(array_positions(%(terms)s::text[], held.lexeme)) AS place,
        LATERAL (SELECT held.positions[1]::float8, (%(rarities)s::float8[])[place],
          {1 - _B}::float8 + {_B}::float8 * length / %(mean)s::float8) AS parts (repeats, rarity, damping)
    ) AS rank
    FROM units WHERE counts @@ %(query)s::tsquery"""
_BEST = f"{_SCORED} {{}} ORDER BY rank, rowid LIMIT %(limit)s".replace("{a}", "{{a}}")
_OF_ALL = _BEST.format("")
_OF_SOME = _BEST.format(f"AND rowid >> {UNIT_BITS} = ANY(%(versions)s::int8[])")
_OF_EACH = "SELECT best.* FROM unnest(%(versions)s::int8[]) AS version, LATERAL ({}) AS best".format(
    _BEST.format(f"AND rowid >= version << {UNIT_BITS} AND rowid < (version + 1) << {UNIT_BITS}")
)
_TALLIED = """WITH changed AS ({} RETURNING length)
    UPDATE unit_totals SET (units, length) = (
      SELECT units {sign} count(*), unit_totals.length {sign} coalesce(sum(changed.length), 0) FROM changed)"""
_ADD = _TALLIED.format(
    "INSERT INTO units SELECT id, length, counts::tsvector, terms "
    "FROM unnest(%b::int8[], %b::int4[], %b::text[], %b::text[]) AS given (id, length, counts, terms)",
    sign="+",
)
_DROP = _TALLIED.format("DELETE FROM units WHERE rowid BETWEEN %s AND %s", sign="-")


def add_units(db: Connection, rows: Sequence[tuple[int, str]]) -> None:
    ids, texts = map(list, zip(*rows, strict=True))
    counted = [Counter(terms.split()) for _, terms in rows]
    vectors = [_vector(f"{term}:{min(n, _MOST_REPEATS)}" for term, n in counts.items()) for counts in counted]
    db.exec_driver_sql(_ADD, (ids, [counts.total() for counts in counted], vectors, texts))


def drop_units(db: Connection, first: int, last: int) -> None:
    db.exec_driver_sql(_DROP, (first, last))


def all_units(db: Connection) -> Iterator[Sequence[tuple[int, str]]]:
    batch, last = "SELECT rowid, terms FROM units WHERE rowid > %s ORDER BY rowid LIMIT 1000", -1
    while rows := [(id, terms) for id, terms in db.exec_driver_sql(batch, (last,))]:
        yield rows
        last = rows[-1][0]


def best_units(
    db: Connection, terms: Sequence[str], versions: Collection[int] | None, limit: int, *, of_each: bool
) -> list[tuple[float, str, int]]:
    holding = unit_counts(db, terms)
    if not limit or not (terms := [term for term in terms if holding[term]]):
        return []
    units, length = db.exec_driver_sql("SELECT units, length FROM unit_totals").one()
    rarity = {term: math.log((units - holding[term] + 0.5) / (holding[term] + 0.5)) for term in terms}
    rarities = [rarity[term] if rarity[term] > 0 else _LEAST_RARITY for term in terms]
    given = {"terms": terms, "rarities": rarities, "mean": length / units, "versions": list(versions or ())}
    best = _OF_ALL if versions is None else _OF_EACH if of_each else _OF_SOME
    statement = f"SELECT rank, (SELECT terms FROM units WHERE rowid = best.rowid), rowid FROM ({best}) AS best"

    def among_holders_of(some: Sequence[str]) -> list[tuple[float, str, int]]:
        rows = db.exec_driver_sql(statement, given | {"query": " | ".join(some), "limit": limit})
        return [(rank, held, id) for rank, held, id in rows]

    if of_each:
        return among_holders_of(terms)
    # Scoring is the slow part. The holders of the rarest terms set a bar, which common terms alone cannot reach.
    weights, rarest = zip(*sorted(zip(rarities, terms, strict=True), reverse=True), strict=True)
    tried = 1 + sum(held < _SAMPLE * limit for held in accumulate(holding[term] for term in rarest))
    found = among_holders_of(rarest[:tried])
    bar = -max(found)[0] if len(found) == limit else 0
    needed = sum(most >= bar for most in accumulate(weight * (_K1 + 1.001) for weight in reversed(weights)))
    return found if needed <= tried else among_holders_of(rarest[:needed])


def versions_holding(db: Connection, terms: Collection[str]) -> dict[str, list[int]]:
    holders = f"SELECT DISTINCT rowid >> {UNIT_BITS} FROM units WHERE counts @@ term::tsquery ORDER BY 1"
    return dict(
        db.exec_driver_sql(f"SELECT term, ARRAY({holders}) FROM unnest(%s::text[]) AS term", (list(terms),)).all()
    )


def unit_counts(db: Connection, terms: Collection[str]) -> dict[str, int]:
    statement = (
        "SELECT term, (SELECT count(*) FROM units WHERE counts @@ term::tsquery) FROM unnest(%s::text[]) AS term"
    )
    return dict(db.exec_driver_sql(statement, (list(set(terms)),)).all())


def add_entries(db: Connection, rows: Sequence[tuple[int, str]]) -> None:
    statement = "INSERT INTO entry_terms SELECT id, held::tsvector FROM unnest(%b::int8[], %b::text[]) AS _ (id, held)"
    db.exec_driver_sql(statement, ([serial for serial, _ in rows], [_vector(terms.split()) for _, terms in rows]))


def erase_entries(db: Connection, serials: Collection[int]) -> None:
    db.exec_driver_sql("DELETE FROM entry_terms WHERE rowid = ANY(%s::int8[])", (list(serials),))


def entries_holding(db: Connection, terms: Sequence[str], limit: int) -> list[int]:
    statement = "SELECT rowid FROM entry_terms WHERE terms @@ %s::tsquery ORDER BY rowid DESC LIMIT %s"
    return list(db.exec_driver_sql(statement, (" & ".join(terms), limit)).scalars())


def entry_terms(db: Connection, serials: Collection[int]) -> dict[int, list[str]]:
    statement = "SELECT rowid, tsvector_to_array(terms) FROM entry_terms WHERE rowid = ANY(%s::int8[])"
    return dict(db.exec_driver_sql(statement, (list(serials),)).all())


def forget_dropped(db: Connection, table: str) -> None:
    """Compaction builds every index afresh."""


def _vector(lexemes: Iterable[str]) -> str:
    """Terms hold only letters and digits, so none needs quoting."""
    spelled = " ".join(lexemes)
    if len(encoded := spelled.encode()) * 2 <= _MOST_BYTES:
        return spelled
    return encoded[: _MOST_BYTES // 2].rpartition(b" ")[0].decode()
