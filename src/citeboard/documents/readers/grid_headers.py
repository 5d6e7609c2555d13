"""Decides which of a grid's first rows name its columns."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from citeboard.documents.readers.notation import CURRENCY

_MOST_HEADER_ROWS = 6
_LONGEST_HEADER = 120
_LONGEST_UNIT = 12
_SAMPLE_ROWS = 50
DASHES = ("-", "–", "—")

_UNIT = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3})"
_FIGURE = re.compile(
    rf"""
      [-−+(\s]{{0,3}} (?:{_UNIT}\s?)? [-−(\s]{{0,3}} \.? \d [\d.,'’\s]{{0,30}} (?:[eE][-+]\d+)? \)?
      \s? (?: % | x | k | m | mm | bn | bps | million | billion | {_UNIT} )? [)%]{{0,2}}
    | (?:{_UNIT}\s?)? [-–—]
    """,
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"\(?\D{1,4}000\)?")  # "£000": a unit, though it looks like a figure
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"""
      \d{{1,4}} ([-/.]) \d{{1,2}} \1 \d{{2,4}} (?:[ T][\d:]{{4,8}})?
    | (?:\d{{1,2}}[-\s])? {_MONTH} [-\s] (?:\d{{1,2}},?\s)? \d{{2,4}}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PERIOD = re.compile(r"(?:FY|CY)\s?\d{2,4}[A-Z]?|(?:19|20)\d\d[A-Z]?")
_MEASURE = re.compile(
    rf"""
    [(\[]? (?:in\s)?
    (?: {CURRENCY} \s? (?: ['’]?000s? | k | m | mm | bn )? | % | \# | x | bps | units? | pcs
      | [kmµ]?[gm][²³23]? | t | lbs? | m?l | [kMG]Wh? | °[CF] | h | hours | days | weeks | months | years )
    (?: \s?/\s?\w{{1,8}} )? [)\]]?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What people call the second of two columns, and never put in it as a value.
_COLUMN_WORD = re.compile(
    r"(?:value|detail|description|definition|meaning|amount|answer|response|comment|note|term|provision|summary"
    r"|particular|date|name|total|price|quantity|result|status)s?",
    re.IGNORECASE,
)


class GridCell(Struct, frozen=True, gc=False):
    """A cell at its top left corner. Rows and columns count from 0 and may skip numbers."""

    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    place: str = ""  # its own address, where the format has one
    bold: bool = False  # or otherwise set off as a header would be

    @property
    def end(self) -> int:
        return self.column + self.columns


Row = list[GridCell]


def is_figure(text: str) -> bool:
    """Whether a cell holds one number, with its signs and unit, or the dash that stands for none."""
    return len(text) <= 48 and _FIGURE.fullmatch(text) is not None


def count_header_rows(rows: list[Row], declared: int, expect_header: bool) -> int:
    """`rows` hold no empty cell. The first `declared` are headers on the file's word."""
    sample = rows[:_SAMPLE_ROWS]
    if 0 < declared < len(rows):
        depth = declared
    elif len(sample) > 1 and _has_header(sample, expect_header):
        depth = 1
    elif len(sample) == 1 and len(sample[0]) > 2 and all_bold(sample[0]):
        return int(_could_name_columns(sample[0], []))  # a template, yet to be filled in
    else:
        return 0
    while depth < min(_MOST_HEADER_ROWS, len(sample) - 1) and _continues_header(sample, depth):
        depth += 1
    return depth


def names_units(rows: list[Row], number: int) -> bool:
    """Whether a row gives the units of the figures below it, "$", "kg", "%", and has no label of its own."""
    row, below = rows[number], rows[number + 1 : number + 6]
    left = min(other[0].column for other in rows[: number + 6])
    figures = {cell.column for lower in below for cell in lower if shape(cell.text) in ("figure", "percent")}
    named = [cell for cell in row if cell.text not in DASHES]
    units = [cell for cell in named if _MEASURE.fullmatch(cell.text)]
    others = [cell for cell in named if cell not in units]
    return any(cell.column in figures for cell in units) and all(
        cell.column > left and len(cell.text) <= _LONGEST_UNIT and shape(cell.text) == "words" for cell in others
    )


def widen_groups(header: list[Row]) -> list[Row]:
    """Stretch "FY2024" over the quarters below it, where the author left blanks instead of merging cells."""
    return [_widened(row, below) for row, below in pairwise(header)] + header[-1:]


def _widened(row: Row, below: Row) -> Row:
    if _has_period_at_right(row, below):
        return [row[0], replace(row[1], column=below[0].column, columns=row[1].end - below[0].column)]
    if any(cell.columns > 1 for cell in row):
        return row
    counts = Counter(cell.text for cell in below)
    # Where the names below repeat, they show the groups, whether a label stands at its left, middle or right.
    opening = next((cell.text for cell in below if counts[cell.text] > 1), None)
    starts = [cell.column for cell in below if cell.text == opening]
    labels = [cell for cell in row if starts and cell.column >= starts[0]]
    groups = list(pairwise([*starts, below[-1].end]))
    if labels and len(labels) == len(groups):
        pairs = list(zip(labels, groups, strict=True))
        if all(start <= cell.column < end for cell, (start, end) in pairs):
            stretched = [replace(cell, column=start, columns=end - start) for cell, (start, end) in pairs]
            return row[: -len(labels)] + stretched
    names = {cell.column: cell.text for cell in below}
    ends = [cell.column for cell in row[1:]] + [below[-1].end]
    # Two labels or more, each with a blank after it, are groups. One may be the first line of a single name.
    upper = [(cell, end) for cell, end in zip(row, ends, strict=True) if end - cell.column > 1 or cell is not row[0]]
    are_groups = len(upper) > 1 and all(cell.column + 1 in names and end > cell.end for cell, end in upper)
    return [
        replace(cell, columns=max(1, end - cell.column))
        if cell.column in names and (are_groups or _heads_group(cell.text, names[cell.column], counts))
        else cell
        for cell, end in zip(row, ends, strict=True)
    ]


def _has_period_at_right(row: Row, below: Row) -> bool:
    """Accounts put the period of a whole table in its top right corner, opposite the unit."""
    is_opposite = len(row) == 2 and row[0].end <= below[0].column and row[1].end == below[-1].end
    return is_opposite and bool(_YEAR.search(row[-1].text)) and not any(_YEAR.search(cell.text) for cell in below)


def _heads_group(text: str, first_below: str, counts: Counter[str]) -> bool:
    return counts[first_below] > 1 or bool(_PERIOD.fullmatch(text) or _PERIOD.fullmatch(first_below))


def shape(text: str) -> str:
    """What a cell holds: a year, date, percent, figure or words."""
    if len(text) > 48:
        return "words"
    if _YEAR.fullmatch(text):
        return "year"
    if _DATE.fullmatch(text):
        return "date"
    if is_figure(text):
        return "percent" if "%" in text else "figure"
    return "words"


def all_bold(row: Row) -> bool:
    return all(cell.bold for cell in row)


def _has_header(rows: list[Row], expect_header: bool) -> bool:
    first, body = rows[0], rows[1:]
    pairs = [row for row in body if len(row) > 1]
    if len(first) > 1 and all_bold(first) and pairs and not all_bold(pairs[-1] if len(pairs) == 1 else pairs[-2]):
        return _could_name_columns(first, body) or (len(first) > 2 and _counts_up(first[1:]))
    if not _could_name_columns(first, body) or _is_form_row(first):
        return False
    if len(first) == 2 and max(map(len, rows)) == 2:
        return _heads_two_columns(first, pairs, expect_header)
    return True


def _counts_up(cells: Row) -> bool:
    """1, 2, 3: the periods of a model."""
    numbers = [int(cell.text) for cell in cells if cell.text.isdecimal() and len(cell.text) < 5]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(cells)))


def _is_form_row(row: Row) -> bool:
    """Labels and their values side by side: "Date:", "1 May", "Ref:", "A17"."""
    labels, values = row[0::2], row[1::2]
    if not values or any(cell.text.endswith(":") for cell in values):
        return False
    return all(cell.text.endswith(":") for cell in labels) or (all_bold(labels) and not any(c.bold for c in values))


def _could_name_columns(row: Row, below: list[Row]) -> bool:
    """Words can. Years and dates can, unless the column goes on with more of them. Figures cannot."""
    for cell in row:
        if len(cell.text) > _LONGEST_HEADER * (2 if cell.bold else 1):
            return False
        kind = shape(cell.text)
        if kind in ("figure", "percent") and not _THOUSANDS.fullmatch(cell.text):
            return False
        if kind in ("year", "date"):
            under = [shape(other.text) for lower in below[:3] for other in lower if other.column == cell.column]
            if under and all(other == kind for other in under):
                return False
    return True


def _heads_two_columns(first: Row, pairs: list[Row], expect_header: bool) -> bool:
    """A list of like things has a header. A term sheet, whose values are of all kinds, has none."""
    if _COLUMN_WORD.fullmatch(first[1].text):
        return True
    labels, values = ({shape(row[side].text).replace("year", "figure") for row in pairs} for side in (0, 1))
    if pairs and "words" not in labels and shape(first[0].text) == "words":
        return True
    if len(values) != 1:
        return False
    if values == {"words"}:
        return expect_header and shape(first[1].text) == "words"
    return expect_header or len(pairs) > 1


def _continues_header(rows: list[Row], depth: int) -> bool:
    above, row, body = rows[depth - 1], rows[depth], rows[depth + 1 :]
    left = min(other[0].column for other in rows)
    if (len(row) == 1 and row[0].column == left) or not _could_name_columns(row, body):
        return False
    if any(cell.row + cell.rows > row[0].row for cell in above):
        return True
    starts = [cell.column for cell in row]
    is_grouped = any(bisect_left(starts, cell.end) - bisect_left(starts, cell.column) > 1 for cell in above)
    if is_grouped and (row[0].column > left or all_bold(row) or (depth == 1 and above[0].column > left)):
        return True
    # Otherwise only a row of words above columns of figures, and only if one of the two rows is incomplete.
    if row[0].column == left and above[0].column == left and len(above) >= len(row):
        return False
    figures = {
        column for lower in body[:5] for cell in lower if is_figure(cell.text) for column in (cell.column, cell.end - 1)
    }
    named = [cell for cell in row if cell.column > left]
    return 2 * sum(cell.column in figures or cell.end - 1 in figures for cell in named) > len(named)
