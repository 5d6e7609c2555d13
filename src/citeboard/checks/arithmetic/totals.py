"""Rows that say they are the total of the rows above, and are not.

A table seldom says which rows a total covers. So every sensible reading is tried, and a total is wrong only if none
gives it. What the other columns add up decides which reading the message shows.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations
from typing import NamedTuple

from citeboard.checks.arithmetic.ledgers import Ledger, Line
from citeboard.checks.arithmetic.slips import Slip, sum_slack
from citeboard.text.quantities import Quantity

_DEDUCTION = re.compile(r"^\W*(?:less|minus|deduct)\b", re.IGNORECASE)
_RESULT = re.compile(r"^\W*(?:net|balance|closing|ending)\b|\b(?:due|payable)\b", re.IGNORECASE)
_ALL = re.compile(r"^\W*(?:overall|combined|all\s(?!other)|amount\s(?:due|payable|claimed))", re.IGNORECASE)
_OUTCOME = re.compile(r"^\W*(?:net|gross|operating|profit|surplus|closing|ending|balance|ebit)", re.IGNORECASE)
_MEMO = re.compile(r"^\W*(?:of which|thereof|including|incl\b|memo)", re.IGNORECASE)
_NOT_ADDITIVE = re.compile(
    r"\b(?:average|avg|mean|median|rate|price|per|each|ratio|margin|yield|change|growth|notes?|ref|term|life|age"
    r"|min|max|minimum|maximum|cumulative|balance|item|line|code)\b",
    re.IGNORECASE,
)
_MOST_SIGNS = 12  # rows among which one or two may be deductions that do not say so
_NEAREST = 4
_LONGEST_STATEMENT = 300
_FURTHEST = 5000


class _Reading(NamedTuple):
    added: tuple[int, ...]  # indexes of lines
    deducted: tuple[int, ...] = ()


_Readings = dict[_Reading, set[int]]  # each with the columns in which it gives the total


def wrong_totals(ledger: Ledger) -> Iterator[Slip]:
    lines = ledger.lines
    above: list[int] = []  # the rows that no total has taken in yet
    group = 0  # where the rows under the last heading or total begin
    for index, line in enumerate(lines):
        if not line.amounts:
            group = index
            continue
        if line.is_total or _is_result(lines, index, above):
            readings = _runs(lines, line, above) or _signed(lines, line, above)
            yield from _slips(ledger, index, readings, above, group)
            first = min(chain(*_best(readings))) if readings else group
            group = index + 1
        else:
            # A subtotal need not be called one, but then most of its columns must agree.
            readings = _runs(lines, line, above[-_MOST_SIGNS:]) if len(lines) <= _LONGEST_STATEMENT else {}
            if not readings and _OUTCOME.search(line.label) and len(line.amounts) > 1:
                readings = _signed(lines, line, above[-_NEAREST:])  # costs are often shown with no sign
            agreeing = readings[_best(readings)] if readings else set()
            is_sum = _is_telling(line, agreeing)
            if is_sum and _OUTCOME.search(line.label) and len(agreeing) == len(line.amounts) - 1:
                yield from _slips(ledger, index, readings, above, group)
            first = min(chain(*_best(readings))) if is_sum and len(agreeing) * 2 > len(line.amounts) else index
        del above[bisect_left(above, first) :]
        if not _MEMO.match(line.label):
            above.append(index)


def _best(readings: _Readings) -> _Reading:
    return max(readings, key=lambda reading: len(readings[reading]))


def _slips(ledger: Ledger, index: int, readings: _Readings, above: Sequence[int], group: int) -> list[Slip]:
    """A slip is in one column, and perhaps in the total beside it. More is a table that was not understood."""
    line, proven = ledger.lines[index], _best(readings) if readings else None
    unexplained = line.amounts.keys() - set().union(*readings.values())
    if not above or len(unexplained & _summable(ledger, line)) > 2:
        return []
    slips = [slip for column in sorted(unexplained) if (slip := _slip(ledger, index, column, proven, above, group))]
    return slips[:1] if len({slip.gap for slip in slips}) == 1 else []


def _is_result(lines: Sequence[Line], index: int, above: Sequence[int]) -> bool:
    """ "Net payable" after a deduction is worked out from the rows above, and so is a last row such as "All sites"."""
    line, is_last = lines[index], index == len(lines) - 1
    if not above or not (_RESULT.search(line.label) or _ALL.match(line.label)):
        return False
    if _DEDUCTION.match(lines[above[-1]].label):
        return True
    if not is_last or len(above) != index:
        return False
    columns = [(one.value, [_value(lines[row], column) for row in above]) for column, one in line.amounts.items()]
    if _ALL.match(line.label) and any(stated > max(parts) for stated, parts in columns):
        return True  # an average would lie among them
    return all(parts[0] > 0 > min(parts) and abs(sum(parts) - stated) * 10 < stated for stated, parts in columns)


def _is_telling(line: Line, columns: set[int]) -> bool:
    """Small numbers add up by chance."""
    return any(abs(line.amounts[column].value) >= 100 * line.amounts[column].precision for column in columns)


def _value(line: Line, column: int) -> Fraction:
    figure = line.amounts.get(column)
    return Fraction(0) if figure is None else -abs(figure.value) if _DEDUCTION.match(line.label) else figure.value


def _parts(lines: Sequence[Line], rows: Sequence[int], column: int) -> list[Quantity]:
    return [lines[row].amounts[column] for row in rows if column in lines[row].amounts]


def _sum(lines: Sequence[Line], reading: _Reading, column: int) -> Fraction:
    added, deducted = (sum((_value(lines[row], column) for row in rows), Fraction(0)) for rows in reading)
    return added - deducted


def _gives(lines: Sequence[Line], reading: _Reading, column: int, stated: Quantity) -> bool:
    parts = _parts(lines, reading.added + reading.deducted, column)
    return abs(abs(_sum(lines, reading, column)) - abs(stated.value)) <= sum_slack(stated, parts)


def _runs(lines: Sequence[Line], total: Line, above: Sequence[int]) -> _Readings:
    """The runs of rows that end at the total and give it."""
    found: dict[int, set[int]] = {}
    for column, stated in total.amounts.items():
        running, slack = Fraction(0), sum_slack(stated, [])
        for count, row in enumerate(reversed(above), 1):
            running += _value(lines[row], column)
            if part := lines[row].amounts.get(column):
                slack += sum_slack(part, [])
            if (count > 1 or total.is_total) and abs(abs(running) - abs(stated.value)) <= slack:
                found.setdefault(count, set()).add(column)
    return {_Reading(tuple(above[-count:])): columns for count, columns in sorted(found.items())}


def _signed(lines: Sequence[Line], total: Line, above: Sequence[int]) -> _Readings:
    """The readings in which a row or two are deductions, or one is only for information."""
    found = {}
    for reading in _variations(above[-_MOST_SIGNS:]):
        columns = {column for column, stated in total.amounts.items() if _gives(lines, reading, column, stated)}
        if (
            len(columns) * 2 > len(total.amounts)
            and _is_telling(total, columns)
            and (reading.deducted or len(columns) > 1 or len(reading.added) < len(above) - 1)
        ):
            found[reading] = columns
    return found


def _variations(above: Sequence[int]) -> Iterator[_Reading]:
    for first in range(len(above) - 1):
        rows = above[first:]
        for deducted in (*combinations(rows[1:], 1), *combinations(rows[1:], 2), tuple(rows[1:])):
            yield _Reading(tuple(row for row in rows if row not in deducted), deducted)
        for aside in rows[1:]:
            yield _Reading(tuple(row for row in rows if row != aside))


def _slip(
    ledger: Ledger, index: int, column: int, proven: _Reading | None, above: Sequence[int], group: int
) -> Slip | None:
    lines, stated = ledger.lines, ledger.lines[index].amounts[column]
    likely = [_Reading(tuple(row for row in above if row >= group)), _Reading(tuple(above))]
    reading = proven or min(likely, key=lambda one: abs(_sum(lines, one, column) - stated.value))
    rows = reading.added + reading.deducted
    parts, computed = _parts(lines, rows, column), _sum(lines, reading, column)
    if len(parts) < 2 or not _adds_up(ledger.header(column), stated, parts) or _is_explained(lines, index, column):
        return None
    if any(column in line.unread for line in lines[min(rows) : index] if line.amounts or line.unread - {0}):
        return None
    is_whole_table = index == len(lines) - 1 == len(rows)
    is_near = abs(computed - stated.value) * (2 if is_whole_table else 4) <= abs(computed)
    is_near |= stated.value in (computed * 10, computed / 10)
    if not is_near or (not proven and len(_summable(ledger, lines[index])) > 1):
        return None
    working = f"The {len(parts)} amounts above “{lines[index].label}” come to"
    return Slip(ledger.topic(lines[index], column), stated, computed, working, parts[::-1])


def _summable(ledger: Ledger, total: Line) -> set[int]:
    return {
        column
        for column, stated in total.amounts.items()
        if stated.kind != "percent" and not _NOT_ADDITIVE.search(ledger.header(column))
    }


def _adds_up(header: str, stated: Quantity, parts: Sequence[Quantity]) -> bool:
    """Averages and rates lie among their parts, and unlike things are not added."""
    if len({(one.unit, one.per) for one in (stated, *parts) if one.kind != "number"}) > 1:
        return False
    if stated.kind == "percent":
        return stated.value == 100 and max(one.value for one in parts) < 100
    is_among = min(one.value for one in parts) <= stated.value <= max(one.value for one in parts)
    return not (is_among and _NOT_ADDITIVE.search(header)) and stated.kind != "ratio"


def _is_explained(lines: Sequence[Line], index: int, column: int) -> bool:
    """Whether it is the sum of all the plain rows above, of the earlier totals, or of the rows below it."""
    earlier = range(max(0, index - _FURTHEST), index)
    readings = [tuple(row for row in earlier if lines[row].is_total == wanted) for wanted in (False, True)]
    readings += [tuple(range(index + 1, end + 1)) for end in range(index + 2, min(len(lines), index + _MOST_SIGNS))]
    return any(_gives(lines, _Reading(rows), column, lines[index].amounts[column]) for rows in readings if rows)
