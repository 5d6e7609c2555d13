"""Conditions on a table's rows, such as "Rent > $5,000". Each holds, fails, or cannot be judged."""

import difflib
import operator
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, get_args

from citeboard.checks.cells.values import QUANTITY_KINDS, quantities_of
from citeboard.records.entries import State
from citeboard.records.errors import Error
from citeboard.records.runs import Column, ColumnType
from citeboard.records.tables import Cell
from citeboard.text.names import match_names
from citeboard.text.quantities import Date, Quantity, comparable, same_value
from citeboard.text.quantities.units import in_base_unit

_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISON = re.compile(r"(?P<column>.+?) ?(?P<operator>[<>!=]=|[<>=~]) ?(?P<operand>.+)")
_STATE = re.compile(r"(?P<column>.+) (?P<operator>is) (?P<operand>not found|\w+)", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(yes|no)(?:$|[,.;:(]| [-–—(])", re.IGNORECASE)
# The least and the most calendar days that each can be.
_DAYS = {"hour": (1 / 24, 1 / 24), "day": (1, 1), "week": (7, 7), "month": (28, 31), "year": (365, 366)}
_EXAMPLES = {"date": "2025-06-30", "duration": "30 days", "amount": "$5,000", "yes_no": "yes"}


class Condition(NamedTuple):
    column: int
    type: ColumnType
    operator: str
    operand: str

    def holds(self, cell: Cell) -> bool | None:
        """None where the cell does not tell. A search that found nothing does not."""
        if cell.stale:
            return None
        if self.operator == "is":
            return None if cell.state == "unread" != self.operand else cell.state == self.operand
        if cell.state == "absent":
            return False
        if cell.state != "found" or cell.value is None or cell.unsupported:
            return None
        if self.operator == "~":
            return self.operand.casefold() in cell.value.casefold()
        if cell.quoted:
            return None
        if self.type in QUANTITY_KINDS:
            return self._compared(cell.value)
        equal = self._equals(cell.value)
        return None if equal is None else equal == (self.operator == "=")

    def _equals(self, value: str) -> bool | None:
        if self.type == "yes_no":
            return answer == yes_or_no(self.operand) if (answer := yes_or_no(value)) else None
        if self.type == "party":
            return any(match_names(name.partition(" (")[0], self.operand) > 0.5 for name in value.split("; "))
        if value.casefold().rstrip(".") == self.operand.casefold():
            return True
        return None if self.operand.casefold() in value.casefold() else False

    def _compared(self, value: str) -> bool | None:
        found, wanted = quantities_of(self.type, value), _operand(self.type, self.operand)
        if len(found) != 1 or wanted is None or not (signs := _signs(found[0], wanted)):
            return None
        test = _ORDER.get(self.operator) or (operator.eq if self.operator == "=" else operator.ne)
        outcomes = {test(sign, 0) for sign in signs}
        return outcomes.pop() if len(outcomes) == 1 else None


def yes_or_no(value: str) -> str:
    """ "Yes" or "No" if the value opens with that answer; "No later than May" does not."""
    return match[1].capitalize() if (match := _YES_OR_NO.match(value)) else ""


def read_condition(text: str, columns: Sequence[Column]) -> Condition:
    folded = " ".join(text.split())
    match = _COMPARISON.fullmatch(folded) or _STATE.fullmatch(folded)
    if match is None:
        raise Error(f"“{text}” is not a condition. Write a column, then =, !=, <, <=, >, >=, ~ or is, then a value.")
    index = _column_named(match["column"], columns)
    type, sign, operand = (
        columns[index].type,
        match["operator"].lower().replace("==", "="),
        match["operand"].strip("\"'"),
    )
    if sign == "is":
        if (operand := operand.lower().replace(" ", "_")) not in get_args(State):
            raise Error(f"In “{text}”, “is” takes a state: {', '.join(get_args(State))}. For a value, use =.")
    elif sign in _ORDER and type not in QUANTITY_KINDS:
        raise Error(f"In “{text}”, a {type} column has no order. Use = or ~, or make it a date, amount or duration.")
    elif (
        sign != "~" and type in _EXAMPLES and not (yes_or_no(operand) if type == "yes_no" else _operand(type, operand))
    ):
        raise Error(f"In “{text}”, “{operand}” is not one clear {type} value. Write it like {_EXAMPLES[type]}.")
    return Condition(index, type, sign, operand)


def _column_named(words: str, columns: Sequence[Column]) -> int:
    """By its number, its name, its question, or words that only one column has."""
    wanted = words.casefold().strip("\"'?")
    if wanted in map(str, range(1, len(columns) + 1)):
        return int(wanted) - 1
    labels = [(column.name.casefold(), column.question.casefold().rstrip("?")) for column in columns]
    found = [index for index, pair in enumerate(labels) if wanted in pair][:1]
    found = found or [index for index, pair in enumerate(labels) if any(wanted in label for label in pair)]
    if len(found) > 1:
        raise Error(f"“{words}” fits columns {', '.join(str(index + 1) for index in found)}. Give the column's number.")
    if not found:
        nearest = difflib.get_close_matches(words, [column.name or column.question for column in columns], 1, 0)[0]
        raise Error(f"No column is called “{words}”. Did you mean “{nearest}”?")
    return found[0]


def _operand(type: ColumnType, words: str) -> Quantity | None:
    found = quantities_of(type, words)
    return found[0] if len(found) == 1 and not found[0].ambiguous else None


def _signs(ours: Quantity, theirs: Quantity) -> set[int]:
    """How ours may stand to theirs, as -1, 0 or 1. Empty if they cannot be compared."""
    if ours.kind == "date":
        return {sign for reading in ours.dates for sign in _date_signs(reading, theirs.dates[0])}
    if "number" in (ours.kind, theirs.kind):
        return {_sign(reading - theirs.value) for reading in ours.readings}
    if not theirs.per:
        ours = ours._replace(per="")
    if same_value(ours, theirs):
        return {0}
    if not comparable(ours, theirs) or ours.per != theirs.per:
        return set()
    (unit, size), (their_unit, their_size) = in_base_unit(ours.unit), in_base_unit(theirs.unit)
    if unit == their_unit:
        return {_sign(reading * size - theirs.value * their_size) for reading in ours.readings}
    return {_sign(one - other) for one in _days(ours) for other in _days(theirs)}


def _date_signs(ours: Date, theirs: Date) -> set[int]:
    """A day in June 2025 is "= 2025"; "June 2025" is neither before nor after 15 June."""
    if not (ours.year and theirs.year):
        return set()
    for mine, other in zip(_parts(ours), _parts(theirs), strict=True):
        if other and mine != other:
            return {_sign(mine - other)} if mine else set()
    return {0}


def _parts(date: Date) -> tuple[int, ...]:
    quarter = date.quarter or (date.month + 2) // 3
    return date.year, date.half or (quarter + 1) // 2, quarter, date.month, date.day


def _days(duration: Quantity) -> list[float]:
    count = float(duration.value)
    if duration.unit == "business day":
        return [count, count * 7 / 5 + 4]  # weekends and holidays
    return [count * days for days in _DAYS.get(duration.unit, ())]


def _sign(difference: Fraction | float) -> int:
    return (difference > 0) - (difference < 0)
