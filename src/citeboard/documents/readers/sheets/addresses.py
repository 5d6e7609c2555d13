"""Cell addresses. Rows and columns count from 0."""

import re
from functools import lru_cache

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})", re.IGNORECASE | re.ASCII)
_PLAIN_NAME = re.compile(r"[^\W\d][\w.]*")
_R1C1 = re.compile(r"(?:R\d*)?(?:C\d*)?", re.IGNORECASE)

Position = tuple[int, int]


def position(address: str) -> Position | None:
    found = _ADDRESS.fullmatch(address)
    return (int(found[2]) - 1, _column_number(found[1])) if found else None


def corners(area: str) -> tuple[Position, Position] | None:
    start, _, end = area.partition(":")
    first, last = position(start), position(end or start)
    return (first, last) if first and last and first[0] <= last[0] and first[1] <= last[1] else None


def address(row: int, column: int) -> str:
    return f"{_column_letters(column)}{row + 1}"


def sheet_prefix(name: str) -> str:
    """What stands before an address: "Sheet1!", "'Q1 sales'!"."""
    if _PLAIN_NAME.fullmatch(name) and not _ADDRESS.fullmatch(name) and not _R1C1.fullmatch(name):
        return f"{name}!"
    return "'" + name.replace("'", "''") + "'!"


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


@lru_cache(maxsize=1024)
def _column_letters(column: int) -> str:
    higher, last = divmod(column, 26)
    return (_column_letters(higher - 1) if higher else "") + chr(ord("A") + last)
