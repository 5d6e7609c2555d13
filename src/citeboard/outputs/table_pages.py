"""One page of a review table: filtered, then sorted by what its values mean."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

from msgspec.structs import replace
from sqlalchemy import Connection

from citeboard.checks.cells.values import QUANTITY_KINDS, quantities_of
from citeboard.outputs.citing import Presenter
from citeboard.outputs.marked import marks_of, shown_run
from citeboard.outputs.tables import keep_matching, present
from citeboard.records.entries import CellDetail
from citeboard.records.errors import Error
from citeboard.records.runs import Column, ColumnType
from citeboard.records.tables import Row
from citeboard.records.workspace import ShownTable
from citeboard.store import entries, runs
from citeboard.store.database import Store
from citeboard.store.entries import Entry, Ground
from citeboard.text.quantities.units import in_base_unit

_DAYS = {"hour": 1 / 24, "day": 1, "business day": 7 / 5, "week": 7, "month": 365.25 / 12, "year": 365.25}

# Figures before words; then the unit, since dollars and euros are not converted; then the size; then the words.
_Key = tuple[int, str, float, list[str]]


class Sketch(NamedTuple):
    """A table whose cells still lack their citations, since those take loading every document."""

    table: ShownTable
    cited: dict[str, list[Ground]]  # by cell


class _Sketcher(Presenter):
    def __init__(self, db: Connection) -> None:
        super().__init__(db)
        self.cited: dict[str, list[Ground]] = {}

    def item(self, entry: Entry) -> dict[str, Any]:
        if entry.stale or (isinstance(entry.detail, CellDetail) and entry.detail.lines):  # a series needs them
            return super().item(entry)
        self.cited[entry.id] = entry.cited
        return super().item(replace(entry, grounds=[]))


def sketch_of(store: Store, id: int) -> Sketch:
    with store.read() as db:
        posted = [entry for entry in entries.listed(db, entries.of_run(id)) if entry.recorded_status != "retracted"]
        sketcher = _Sketcher(db)
        table = present(sketcher, runs.get(db, id), posted)
    return Sketch(cast(ShownTable, shown_run(store, id, table)), sketcher.cited)


def page_of(
    store: Store,
    sketch: Sketch,
    where: Sequence[str],
    find: str,
    sort: int | None,
    descending: bool,
    offset: int,
    limit: int,
) -> ShownTable:
    """`sort` counts columns from 1, and is 0 for the documents' names. The sketch is left as it is."""
    table, page = sketch.table, sketch.table.model_copy()
    details = zip(table.columns, table.column_details, strict=True)
    columns = [Column(question, detail.name, detail.type) for question, detail in details]
    if where:
        keep_matching(page, columns, where)
    words = find.casefold().split()
    rows = [row for row in page.rows if not words or _holds(row, words)]
    if sort is not None:
        rows = _sorted(rows, columns, sort, descending)
    page.total, page.rows = len(rows), [row.model_copy(deep=True) for row in rows[offset : offset + limit]]
    with store.read() as db:
        presenter = Presenter(db)
        for cell in (cell for row in page.rows for cell in row.cells if cell.id in sketch.cited):
            cell.citations = [presenter.cite(ground) for ground in sketch.cited[cell.id]]
    page.marks = marks_of(cell for row in page.rows for cell in row.cells)
    return page


def _holds(row: Row, words: Sequence[str]) -> bool:
    text = " ".join([row.document, *row.amendments, *(cell.value or "" for cell in row.cells)]).casefold()
    return all(word in text for word in words)


def _sorted(rows: list[Row], columns: Sequence[Column], sort: int, descending: bool) -> list[Row]:
    if sort > len(columns):
        raise Error(f"The table has no column {sort}. Sort by 1 to {len(columns)}, or by 0 for the document.")
    if not sort:
        return sorted(rows, key=lambda row: _naturally(row.document), reverse=descending)
    cells = [(row.cells[sort - 1], row) for row in rows]
    keyed = [
        (_key("text" if cell.quoted else columns[sort - 1].type, cell.value), row) for cell, row in cells if cell.value
    ]
    keyed.sort(key=lambda pair: pair[0][1:], reverse=descending)
    keyed.sort(key=lambda pair: pair[0][0])
    return [row for _, row in keyed] + [row for cell, row in cells if not cell.value]


@lru_cache(20_000)
def _key(type: ColumnType, value: str) -> _Key:
    if not (found := quantities_of(type, value) if type in QUANTITY_KINDS else []):
        return 1, "", 0, _naturally(value)
    if found[0].unit in _DAYS:
        return 0, "day", float(found[0].value) * _DAYS[found[0].unit], []
    unit, size = in_base_unit(found[0].unit)
    return 0, unit, float(found[0].value * size), []


def _naturally(text: str) -> list[str]:
    """So that "lease 9" comes before "lease 10"."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]
