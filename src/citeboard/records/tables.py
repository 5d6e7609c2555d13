"""What `Board.table` returns."""

from citeboard.records.entries import State
from citeboard.records.results import Citation, Estimate, Item, Result, Run
from citeboard.records.runs import ColumnType


class Cell(Item):
    state: State
    value: str | None
    quoted: bool  # the value is the clause's own words: a person must read it for the answer
    unsupported: list[str]  # what the value says that its citations do not hold
    replaces: str | None  # the value before it was amended
    period: str | None  # of a figure taken from a table of several


class Row(Result):
    document: str
    amendments: list[str]
    cells: list[Cell]


class ColumnDetail(Result):
    """Its counts are of all the rows, whatever the filter."""

    name: str
    type: ColumnType
    states: dict[State, int]
    values: dict[str, int]  # the commonest first, without those that are quoted, unverified or stale


class Filter(Result):
    where: list[str]
    rows: int  # before it
    unjudged: list[str]  # the documents of the rows that it can neither keep nor rule out


class Figure(Result):
    period: str
    value: str
    citation: Citation
    restates: bool  # the filing before gave another figure for this period


class Series(Result):
    """One line of one filer's tables, through all its filings."""

    column: int  # an index into `Table.columns`
    filer: str
    line: str
    figures: list[Figure]  # by period, then by filing


class Table(Run):
    columns: list[str]
    column_details: list[ColumnDetail]
    rows: list[Row]
    series: list[Series]
    filter: Filter | None = None
    forecast: Estimate | None = None  # of the rows that a sample left out
