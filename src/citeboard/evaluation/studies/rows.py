"""The rows of a CSV or JSONL dataset, as a spreadsheet or a script saved them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from citeboard.evaluation.files import read_text
from citeboard.records.errors import Error

_ALIASES = {"input": "question", "answer": "expected", "document": "documents", "scorer": "scorers"}
_MOST_TITLE_ROWS = 20


class Row(NamedTuple):
    place: str  # for messages
    fields: dict[str, Any]
    delimiter: str = ""  # of a spreadsheet's file. With semicolons, a comma may be the decimal mark.

    def items(self, name: str, *, parted: bool = False) -> list[Any]:
        """A list or one value. A spreadsheet has no lists, so the items of a `parted` one may stand between bars."""
        given = self.fields.get(name)
        listed = (
            given if isinstance(given, list) else given.split("|") if parted and isinstance(given, str) else [given]
        )
        return [one for one in listed if one is not None and plain(one)]

    def texts(self, name: str, *, parted: bool = False) -> tuple[str, ...]:
        items = self.items(name, parted=parted)
        if any(isinstance(one, list | dict) for one in items):
            raise Error(f"{self.place}: “{name}” must be text, or a list of texts. Correct it.")
        return tuple(map(plain, items))


def plain(value: Any) -> str:
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return text.encode(errors="replace").decode().strip()


def column(name: str) -> str:
    folded = re.sub(r"[\s_-]+", " ", name.casefold()).strip()
    return _ALIASES.get(folded, folded)


def read_rows(file: Path) -> list[Row]:
    if file.suffix.lower() not in (".csv", ".tsv", ".jsonl", ".ndjson"):
        raise Error(f"{file} is not a dataset. Save it as .csv, .tsv or .jsonl, or name a folder of tasks.")
    text = read_text(file)
    rows = list(_delimited(text, file) if file.suffix.lower().endswith("sv") else _json_lines(text, file))
    if not rows:
        raise Error(f"{file} has no cases. Give one in each row.")
    return rows


def _json_lines(text: str, file: Path) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            place = f"Line {number} of {file}"
            try:
                fields = json.loads(line, strict=False, parse_int=str, parse_float=str)
            except (ValueError, RecursionError):
                fields = None
            if not isinstance(fields, dict):
                raise Error(f"{place} is not a JSON object. Write each case on one line, in curly brackets.")
            yield Row(place, dict(zip(_columns(fields, place), fields.values(), strict=True)))


def _delimited(text: str, file: Path) -> Iterator[Row]:
    delimiter, top, header = _header(text, file)
    names = _columns(header, f"The header of {file}")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = top
    try:
        for number, cells in enumerate(islice(reader, top, None), top + 1):
            values, place = [cell.strip() for cell in cells], f"Row {number} of {file}"
            if any(values[len(names) :]):
                raise Error(f"{place} has more values than the header. Quote any value that holds {delimiter!r}.")
            if any(values) and list(map(column, values)) != names:
                padded = values + [""] * len(names)
                yield Row(place, dict(zip(names, padded, strict=False)), delimiter)
    except csv.Error as failure:
        raise Error(f"Row {number + 1} of {file} cannot be read ({failure}). Check its quotation marks.") from None


def _header(text: str, file: Path) -> tuple[str, int, list[str]]:
    """The delimiter, and the number and cells of the first row that it parts into "question" and more."""
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for number, cells in enumerate(islice(rows, _MOST_TITLE_ROWS), 1):
                if "question" in map(column, cells) and sum(map(bool, cells)) > 1:
                    return delimiter, number, cells
        except csv.Error:
            continue
    raise Error(f"{file} has no header with “question” and what is expected. Begin it with: question,expected")


def _columns(names: Iterable[str], place: str) -> list[str]:
    columns = list(map(column, names))
    for name in (name for name in columns if name and columns.count(name) > 1):
        raise Error(f"{place} gives “{name}” twice, perhaps under another name. Keep one.")
    return columns
