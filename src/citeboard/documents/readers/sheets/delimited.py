"""CSV and TSV. Every value is kept as written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from citeboard.documents import limits
from citeboard.documents.builder import ContentBuilder
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.grid import GridCell, check_cell_count
from citeboard.documents.readers.sheets.addresses import address
from citeboard.documents.readers.sheets.layout import write_sheet
from citeboard.records.content import Content, Unread

# A comma comes last: where it parts the rows no better than a semicolon does, it is a decimal comma.
_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=([^"\n\r])"?[,;\t]*\n', re.IGNORECASE)
_ONE_COLUMN_OF_FIGURES = re.compile(r"[^\d,;|\t\n]++(?:\n++-?\d[\d.]*+(?:,\d++)?)++\n*")  # a name over "1,5" and "2,75"
_SAMPLE_CHARACTERS = 64_000
_MOST_ROWS_NAMED = 5


def read_delimited(text: str, format: str) -> Content:
    """Read decoded text with LF line ends. `format` is "csv" or "tsv"."""
    csv.field_size_limit(limits.CHARACTERS)
    if declared := _DECLARATION.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    elif _ONE_COLUMN_OF_FIGURES.fullmatch(text):
        delimiter = "\t"
    else:
        delimiter = "\t" if format == "tsv" and "\t" in text else _sniff(text[:_SAMPLE_CHARACTERS])
    try:
        cells, widths = _cells(
            csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
        )
    except csv.Error:
        # A stray quotation mark would swallow the rows after it, so each line is read on its own.
        cells, widths = _cells(_loose_row(line, delimiter) for line in _lines(text))
    if not cells:
        raise Unreadable("It holds no values. Check that this is the file you meant.")
    builder = ContentBuilder(format)
    write_sheet(builder, cells, "", expect_header=True)
    builder.content.unread = list(islice(_overlong_rows(cells, widths, delimiter), _MOST_ROWS_NAMED))
    return builder.finish()


def _overlong_rows(cells: list[GridCell], widths: list[int], delimiter: str) -> Iterator[Unread]:
    """In a regular table, a row with a value too many has an unquoted delimiter: "Jones,1,300" is not 1."""
    usual, count = Counter(filter(None, widths)).most_common(1)[0]
    if usual < 2 or 3 * count < 2 * sum(map(bool, widths)):
        return
    for row in dict.fromkeys(cell.row for cell in cells if cell.column >= usual):
        if row and widths[row - 1] >= usual:
            yield Unread(
                f"row {row + 1}",
                f"It has {widths[row]} values where most rows have {usual}, so some may stand under the wrong header. "
                f"Put quotation marks round any value that holds {delimiter!r}.",
            )


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline=None)


def _loose_row(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True), [])
    except csv.Error:
        return line.split(delimiter)


def _sniff(sample: str) -> str:
    """The delimiter that gives the most rows the same number of fields, if it parts at least a third of them."""

    def agreement(delimiter: str) -> int:
        rows = csv.reader(_lines(sample), delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if row)
        parted = [count for width, count in widths.items() if width > 1]
        return max(parted) + sum(parted) if 3 * sum(parted) >= widths.total() > 0 else 0

    best = max(_DELIMITERS, key=agreement)
    return best if agreement(best) else max(reversed(_DELIMITERS), key=sample.count)


def _cells(rows: Iterator[list[str]]) -> tuple[list[GridCell], list[int]]:
    """The cells that hold text, and the number of fields in each row."""
    cells: list[GridCell] = []
    widths = []
    for row, values in enumerate(rows):
        widths.append(len(values))
        cells += (
            GridCell(text, row, column, place=address(row, column))
            for column, value in enumerate(values)
            if (text := value.strip())
        )
        check_cell_count(len(cells))
    return cells, widths
