"""Moves dates and counts business days. These pass over weekends, and over such holidays as they are given."""

from calendar import monthrange
from collections.abc import Collection, Sequence
from datetime import date
from fractions import Fraction

from citeboard.text.calculation.terms import ATOM, Refusal, Term

_BUSINESS_DAY = "business day"
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1).toordinal(), date(9000, 1, 1).toordinal()
_DAY_ZERO = date(1899, 12, 30).toordinal()  # of a spreadsheet
_LONGEST_SHIFT = 200_000  # days
_LONGEST_CLOSURE = 92  # days
_TOO_LONG = "The period is too long to be meant."


def shifted(start: Term, period: Term, holidays: Sequence[Term] = ()) -> Term:
    """The period is in days, months or business days. A month after 31 January is the last day of February."""
    if period.unit not in ("day", "month", _BUSINESS_DAY) or period.value.denominator != 1:
        raise Refusal("A date moves only by whole days, business days, weeks, months or years.")
    count, day = int(period.value), date.fromordinal(int(start.value))
    if abs(count) * (30 if period.unit == "month" else 1) > _LONGEST_SHIFT:
        raise Refusal(_TOO_LONG)
    if period.unit == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
        ordinal = date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])).toordinal()
        formula = f"EDATE({start.formula},{period.formula})"
    elif period.unit == "day":
        ordinal, formula = day.toordinal() + count, f"({start.formula}+{period.within(ATOM)})"
    else:
        ordinal = _business_day(day.toordinal(), count, _ordinals(holidays))
        formula = f"WORKDAY({start.formula},{period.formula}{_listed(holidays)})"
    if not _FIRST_DAY <= ordinal <= _LAST_DAY:
        raise Refusal(_TOO_LONG)
    is_assuming = _assumes(start, period, *holidays) or (period.unit == _BUSINESS_DAY and not holidays)
    return Term("date", Fraction(ordinal), formula, assumes_no_holiday=is_assuming)


def workday(terms: Sequence[Term]) -> Term:
    start, period, *holidays = terms
    if (period.kind != "number" and period.unit != _BUSINESS_DAY) or not _are_dates(start, *holidays):
        raise Refusal("workday() takes a date, a number of business days, and then any holidays as dates.")
    return shifted(start, period._replace(unit=_BUSINESS_DAY), holidays)


def networkdays(terms: Sequence[Term]) -> Term:
    """Both ends count."""
    first, last, *holidays = terms
    if not _are_dates(*terms) or last.value < first.value:
        raise Refusal("networkdays() takes the first day, the last day, and then any holidays, all as dates.")
    if last.value - first.value > _LONGEST_SHIFT:
        raise Refusal(_TOO_LONG)
    closed = _ordinals(holidays)
    count = sum(_is_open(day, closed) for day in range(int(first.value), int(last.value) + 1))
    formula = f"NETWORKDAYS({first.formula},{last.formula}{_listed(holidays)})"
    return Term(
        "duration", Fraction(count), formula, _BUSINESS_DAY, assumes_no_holiday=_assumes(*terms) or not holidays
    )


def days_until(first: Term, last: Term) -> list[Term]:
    """The rest of a run of holidays."""
    if not _are_dates(first, last) or not 0 < last.value - first.value <= _LONGEST_CLOSURE:
        raise Refusal(f"“to” joins the first and last dates of up to {_LONGEST_CLOSURE} days of holiday.")
    return [last._replace(value=Fraction(day + 1)) for day in range(int(first.value), int(last.value))]


def _business_day(ordinal: int, count: int, closed: Collection[int]) -> int:
    step, left = 1 if count > 0 else -1, abs(count)
    while left:
        ordinal += step
        left -= _is_open(ordinal, closed)
    return ordinal


def _is_open(ordinal: int, closed: Collection[int]) -> bool:
    return (ordinal - 1) % 7 < 5 and ordinal not in closed  # day 1 was a Monday


def _ordinals(days: Sequence[Term]) -> set[int]:
    return {int(day.value) for day in days}


def _listed(holidays: Sequence[Term]) -> str:
    """A spreadsheet's list holds only plain numbers."""
    serials = ",".join(str(day - _DAY_ZERO) for day in sorted(_ordinals(holidays)))
    return serials and f",{{{serials}}}"


def _are_dates(*terms: Term) -> bool:
    return all(term.kind == "date" for term in terms)


def _assumes(*terms: Term) -> bool:
    return any(term.assumes_no_holiday for term in terms)
