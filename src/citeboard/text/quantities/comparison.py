"""Whether two quantities say the same, and how they differ. Bounds are left to the caller."""

from collections.abc import Iterable
from datetime import date
from fractions import Fraction

from citeboard.text.quantities.quantity import Date, Quantity
from citeboard.text.quantities.units import in_base_unit

_DAYS_IN_MONTH = (28, 31)
_DAYS_IN_YEAR = (365, 366)


def comparable(a: Quantity, b: Quantity) -> bool:
    """Whether the two measure the same kind of thing, so that they can agree or disagree.

    Any two durations do. Sums in different currencies, and prices per share and per tonne, do not.
    """
    if a.kind != b.kind:
        return _factor(a, b) is not None
    if a.kind == "time":
        return a.unit == b.unit or not (a.unit and b.unit)
    return a.kind == "duration" or _factor(a, b) is not None or (a.unit == b.unit and _are_periods(a.per, b.per))


def same_value(a: Quantity, b: Quantity) -> bool | None:
    """True or False where that is certain; None if they cannot be compared or an ambiguity decides it."""
    if not comparable(a, b):
        return None
    if a.kind == "date":
        if a.ambiguous and a.text == b.text:
            return True
        return _unanimous(_same_date(ours, theirs) for ours in a.dates for theirs in b.dates)
    factor = _factor(a, b)
    if factor is None:
        return None if _may_be_as_long(a, b) or _may_be_as_long(b, a) else False
    if [value * factor for value in a.readings] == list(b.readings):
        return True
    return _unanimous(ours * factor == theirs for ours in a.readings for theirs in b.readings)


def rounds_to(exact: Quantity, stated: Quantity) -> bool:
    """Whether `stated` is `exact` rounded to the digits that it shows: $24,960,000 rounds to "$25.0 million"."""
    factor = _factor(exact, stated)
    if factor is None or stated.kind in ("date", "time"):
        return same_value(exact, stated) is True
    return abs(exact.value * factor - stated.value) * 2 <= stated.precision


def difference(a: Quantity, b: Quantity) -> str:
    """How `b` stands to `a`, as a person would put it: from 3.00% to 3.25% is "25 bps higher"."""
    if same_value(a, b):
        return "the same"
    factor = _factor(b, a)
    if factor is None or a.ambiguous or b.ambiguous or not comparable(a, b):
        return _instead(a, b)
    if a.kind == "date":
        return _date_difference(a, b)
    change = b.value * factor - a.value
    size, rose = abs(change), change > 0
    if a.kind == "time":
        amount = _count(size, "minute") if size % 60 else _count(size / 60, "hour")
        return f"{amount} {'later' if rose else 'earlier'}"
    if a.kind == "duration":
        amount = _count(size, a.unit) if size.denominator == 1 else _count(size / factor, b.unit)
        return f"{amount} {'longer' if rose else 'shorter'}"
    return f"{_amount(size, a, b)} {'higher' if rose else 'lower'}"


def _factor(a: Quantity, b: Quantity) -> Fraction | None:
    """What to multiply a's value by to express it in b's unit, if the two convert exactly."""
    if a.kind != b.kind:
        if a.kind == "percent" and _is_fraction(b):
            return Fraction(1, 100)
        return Fraction(100) if b.kind == "percent" and _is_fraction(a) else None
    if a.kind == "time":
        return Fraction(1)
    factor = _conversion(a.unit, b.unit)
    if factor is None or not (a.per and b.per):
        return factor
    per = _conversion(a.per, b.per)
    return per and factor / per


def _conversion(unit: str, target: str) -> Fraction | None:
    (base, size), (target_base, target_size) = in_base_unit(unit), in_base_unit(target)
    return size / target_size if base == target_base else None


def _is_fraction(number: Quantity) -> bool:
    return number.kind == "number" and not number.precision and 0 < number.value < 1


def _are_periods(*units: str) -> bool:
    return all(in_base_unit(unit)[0] in ("day", "month") for unit in units)


def _may_be_as_long(days: Quantity, months: Quantity) -> bool:
    """Thirty days may be a month; ninety never are."""
    (day_base, day_size), (month_base, month_size) = in_base_unit(days.unit), in_base_unit(months.unit)
    if (day_base, month_base) != ("day", "month"):
        return days.kind != "duration" and days.value != months.value
    years, rest = divmod(months.value * month_size, 12)
    shortest, longest = (years * year + rest * month for year, month in zip(_DAYS_IN_YEAR, _DAYS_IN_MONTH, strict=True))
    return min(shortest, months.value * month_size * 30) <= days.value * day_size <= longest


def _unanimous(verdicts: Iterable[bool | None]) -> bool | None:
    distinct = set(verdicts)
    return distinct.pop() if len(distinct) == 1 else None


def _same_date(a: Date, b: Date) -> bool | None:
    if a[:5] == b[:5]:
        return True
    # A fiscal year takes in months of the calendar year before or after.
    slack = a.fiscal != b.fiscal and bool(a.month or b.month)
    if a.year and b.year and abs(a.year - b.year) > slack:
        return False
    clash = any(ours and theirs and ours != theirs for ours, theirs in zip(a[1:5], b[1:5], strict=True))
    return False if clash else None


def _instead(a: Quantity, b: Quantity) -> str:
    a_text, b_text = (" ".join(q.text.split()) + (f" per {q.per}" if q.per else "") for q in (a, b))
    return f"{b_text} instead of {a_text}"


def _date_difference(a: Quantity, b: Quantity) -> str:
    old, new = a.dates[0], b.dates[0]
    if [bool(part) for part in old[:5]] != [bool(part) for part in new[:5]] or not old.year or old.quarter or old.half:
        return _instead(a, b)
    if old.day != new.day:
        change, unit = (date(*new[:3]) - date(*old[:3])).days, "day"
    elif old.month != new.month:
        change, unit = (new.year - old.year) * 12 + new.month - old.month, "month"
    else:
        change, unit = new.year - old.year, "year"
    return f"{_count(Fraction(abs(change)), unit)} {'later' if change > 0 else 'earlier'}"


def _amount(size: Fraction, a: Quantity, b: Quantity) -> str:
    per = f" per {a.per}" if a.per else ""
    if a.kind == "percent":
        in_points = size < 1 or any(mark in (a.text + b.text).lower() for mark in ("bp", "basis"))
        return f"{_digits(size * 100)} bps" if in_points else _count(size, "percentage point")
    if a.kind == "ratio":
        return f"{_digits(size, places=2)}x"
    if a.kind == "money":
        return f"{a.unit} {_digits(size, places=0 if size.denominator == 1 else 2)}{per}"
    return f"{_digits(size)} {a.unit}".rstrip() + per


def _count(size: Fraction, noun: str) -> str:
    return f"{_digits(size)} {noun}{'' if size == 1 else 's'}"


def _digits(size: Fraction, *, places: int = 0) -> str:
    """With thousands marked and at least `places` decimals; rounded only beyond the sixth."""
    whole, millionths = divmod(round(size * 10**6), 10**6)
    decimals = f"{millionths:06}".rstrip("0").ljust(places, "0")
    return f"{whole:,}.{decimals}" if decimals else f"{whole:,}"
