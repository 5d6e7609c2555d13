"""References to cells in formulas, and what becomes of them when rows are inserted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from openpyxl.utils.cell import column_index_from_string, get_column_letter

LAST_ROW = 1_048_576
REFERENCE = re.compile(
    r""""(?:[^"]|"")*"|(?<![\w.\]'])(?:(?P<sheet>'(?:[^']|'')+'|[\w.\[\]]+)!)?"""
    r"(?P<area>\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?\d+:\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3})(?![\w(!\[])"
)

Place = tuple[int, int]  # row and column, from 1


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def holds(self, place: Place) -> bool:
        return self.top <= place[0] <= self.bottom and self.left <= place[1] <= self.right


def area_of(reference: str) -> Area:
    rows = [int(digits) for digits in re.findall(r"\d+", reference)] or [1, LAST_ROW]
    columns = [column_index_from_string(letters) for letters in re.findall("[A-Z]+", reference)] or [1, 16_384]
    return Area(min(rows), min(columns), max(rows), max(columns))


def address(place: Place) -> str:
    return f"{get_column_letter(place[1])}{place[0]}"


def sheet_named(found: re.Match[str], home: str) -> str:
    return (found["sheet"] or "").strip("'").replace("''", "'").casefold() or home.casefold()


def areas_in(formula: str, home: str) -> Iterator[tuple[str, Area]]:
    for found in REFERENCE.finditer(formula):
        if found["area"]:
            yield sheet_named(found, home), area_of(found["area"])


class Insertion(NamedTuple):
    """So many rows more, below one row of one sheet."""

    sheet: str
    below: int
    more: int

    def row(self, number: int) -> int:
        return min(number + self.more, LAST_ROW) if number > self.below else number

    def area(self, reference: str, *, grows: bool) -> str:
        """If it `grows`, an area that ends just above the new rows takes them in."""
        ends = reference.split(":")
        if grows and len(ends) == 1 and area_of(reference).bottom == self.below:
            ends *= 2
        moved = [re.sub(r"\d+", lambda digits: str(self.row(int(digits[0]))), end) for end in ends]
        if grows and area_of(reference).bottom == self.below:
            moved[-1] = re.sub(r"\d+", str(self.below + self.more), ends[-1])
        return ":".join(moved)

    def formula(self, formula: str, home: str, *, grows: bool = True) -> str:
        def moved(found: re.Match[str]) -> str:
            area = found["area"]
            if not area or sheet_named(found, home) != self.sheet.casefold():
                return found[0]
            return found[0].removesuffix(area) + self.area(area, grows=grows and ":" in area)

        return REFERENCE.sub(moved, formula)
