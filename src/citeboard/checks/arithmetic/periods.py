"""Arithmetic on time: a rate given for two periods, and the days between two dates."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import pairwise

from citeboard.checks.arithmetic.slips import Slip, rounding
from citeboard.checks.phrasing import written
from citeboard.checks.scan import Scan
from citeboard.text.quantities import Quantity

_IN_A_YEAR = {"year": 1, "quarter": 4, "month": 12}
_ADJECTIVE = re.compile(
    r"\b(?:(?P<year>annual|yearly)|(?P<quarter>quarterly)|(?P<month>monthly))\b[^,;.()]{0,40}$", re.IGNORECASE
)
_RESTATED = re.compile(r"[^;.]{0,25}?(?:\(|\b(?:or|being|that is|equivalent to|equal to|payable|paid)\b)[^;.]{0,50}")
_UNTIL = re.compile(r"\s(?:to|until|through)\s|\s?[–-]\s?")
_LASTING = re.compile(r"(?:\sinclusive)?(?:\s?\(|,\s(?:a (?:period|total) of|being|that is,?|or)\s)")


def wrong_periods(scan: Scan) -> Iterator[Slip]:
    for passage, figures in scan.passages():
        yield from _restated_rates(scan.text, passage.start, [one for one in figures if one.kind == "money"])
        for start, end, stated in zip(figures, figures[1:], figures[2:], strict=False):
            if _UNTIL.fullmatch(scan.text, start.end, end.start) and _LASTING.fullmatch(
                scan.text, end.end, stated.start
            ):
                yield from _day_count(start, end, stated)


def _restated_rates(text: str, start: int, sums: Sequence[Quantity]) -> Iterator[Slip]:
    """ "$4,200 a month, or $50,400 a year"."""
    for first, second in pairwise(sums if len(sums) == 2 else ()):
        ours, theirs = _period(text, start, first), _period(text, first.end, second)
        is_restated = _RESTATED.fullmatch(text, first.end, second.start) and not (first.bound or second.bound)
        if ours and theirs and ours != theirs and is_restated and first.unit == second.unit:
            factor = Fraction(_IN_A_YEAR[ours], _IN_A_YEAR[theirs])
            computed = first.value * factor
            if rounding(first) * factor + second.precision < abs(second.value - computed) < computed / 4:
                working = f"{written(first._replace(per=ours))}, taken over a {theirs}, is"
                yield Slip(written(second._replace(per=theirs)), second, computed, working, [first])


def _period(text: str, start: int, figure: Quantity) -> str:
    adjective = _ADJECTIVE.search(text, max(start, figure.start - 60), figure.start)
    period = figure.per or (adjective and adjective.lastgroup) or ""
    return period if period in _IN_A_YEAR else ""


def _day_count(start: Quantity, end: Quantity, stated: Quantity) -> Iterator[Slip]:
    """Either end, or both, may be counted."""
    if stated.unit == "day" and all(len(one.dates) == 1 and all(one.dates[0][:3]) for one in (start, end)):
        days = (date(*end.dates[0][:3]) - date(*start.dates[0][:3])).days
        if 1 < abs(stated.value - days) < days and stated.value != _on_thirty_day_months(start, end):
            working = f"From {written(start)} to {written(end)} is"
            yield Slip(f"{written(start)} to {written(end)}", stated, Fraction(days), working, [start, end])


def _on_thirty_day_months(start: Quantity, end: Quantity) -> int:
    """As interest is often reckoned."""
    return sum((b - a) * days for a, b, days in zip(start.dates[0][:3], end.dates[0][:3], (360, 30, 1), strict=True))
