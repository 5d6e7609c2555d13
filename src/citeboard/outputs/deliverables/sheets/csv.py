"""CSV: one table for a program to read, with the byte-order mark by which Excel knows UTF-8."""

import csv
import io
import re

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.sheets.layout import Sheet, sheets_of, tables_of
from citeboard.records.results import Answer

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def write(deliverable: model.Deliverable) -> bytes:
    """If there is more to say than one table, each further sheet follows after an empty line."""
    file = io.StringIO(newline="")
    writer = csv.writer(file)
    for index, sheet in enumerate(_sheets(deliverable)):
        if index:
            writer.writerow([])
        writer.writerow(_inert(column.name) for column in sheet.columns)
        writer.writerows([_inert(value.words) for value in row] for row in sheet.rows)
    return file.getvalue().encode("utf-8-sig")


def _sheets(deliverable: model.Deliverable) -> list[Sheet]:
    sheets = sheets_of(deliverable)
    is_only_tables = all(isinstance(block, model.Heading | model.Table) for block in deliverable.blocks)
    is_summary = deliverable.result is not None and not isinstance(deliverable.result, Answer)
    if any(tables_of(deliverable)) and (is_only_tables or is_summary):
        tables = [sheet for sheet in sheets if not sheet.is_prose]
        return tables[:1] if is_summary else tables
    return sheets


def _inert(words: str) -> str:
    return f"'{words}" if _FORMULA.match(words) and not _NEGATIVE.fullmatch(words) else words
