"""The operators, each of which carries units through and refuses those that do not fit."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from operator import attrgetter

from citeboard.text.calculation.dates import shifted
from citeboard.text.calculation.terms import ATOM, PRODUCT, SUM, Refusal, Term, plain, written_scale
from citeboard.text.quantities.units import in_base_unit

_FACTORS = ("number", "percent", "ratio")
_EXTENTS = ("duration", "measure")
_PERIODS_IN_A_YEAR = (*range(1, 13), 52, 360, 365)
# "6 months / 12" is a count of years, and "2 years * 12" one of months.
_IN_NEXT_UNIT = {"minute": (60,), "hour": (24,), "day": (7, 360, 365, 366), "week": (52,), "month": (12,)}
_OF_SMALLER_UNIT = {"hour": (60,), "day": (24,), "week": (7,), "year": (12, 52, 360, 365)}
_LARGEST_SHARE = 12
_MOST_PLACES = 6


def negate(a: Term) -> Term:
    if a.kind == "date":
        raise Refusal("A date cannot be negative.")
    return a._replace(value=-a.value, formula=f"-{a.within(ATOM)}", binding=PRODUCT)


def absolute(a: Term) -> Term:
    if a.kind == "date":
        raise Refusal("abs() takes an amount, not a date.")
    return a._replace(value=abs(a.value), formula=f"ABS({a.formula})", binding=ATOM)


def rounded(terms: Sequence[Term]) -> Term:
    """Half away from zero, as a spreadsheet does. A percentage's places are those that it is written with."""
    a, places, *surplus = terms
    if surplus or a.kind == "date" or not places.is_bare or places.value not in range(_MOST_PLACES + 1):
        raise Refusal(f"round() takes an amount and from 0 to {_MOST_PLACES} decimal places, as in round(10 / 3, 2).")
    digits = int(places.value) + ((4 if a.unit == "bps" else 2) if a.kind == "percent" else 0)
    size = Fraction(floor(abs(a.value) * 10**digits + Fraction(1, 2)), 10**digits)
    return a._replace(
        value=size if a.value > 0 else -size,
        formula=f"ROUND({a.formula},{digits})",
        places=int(places.value),
        written="",
        binding=ATOM,
    )


def extreme(name: str, terms: Sequence[Term]) -> Term:
    """The min or max. A bare number among them takes the others' unit."""
    like = terms[0]
    for term in terms[1:]:
        like = _alike(like, term)[0]
    alike = [_alike(like, term)[1] for term in terms]
    chosen = (min if name == "min" else max)(alike, key=attrgetter("value"))
    return chosen._replace(
        formula=f"{name.upper()}({','.join(term.formula for term in alike)})",
        written="",
        binding=ATOM,
        assumes_no_holiday=any(term.assumes_no_holiday for term in terms),
    )


def add(a: Term, b: Term, sign: int) -> Term:
    if a.kind == "date" and b.kind == "duration":
        return _shifted(a, b, sign)
    if a.kind == "duration" and b.kind == "date" and sign > 0:
        return _shifted(b, a, sign)
    if "date" in (a.kind, b.kind) and (a.kind != b.kind or sign > 0):
        raise Refusal("Take a date from a date, or move a date by a period with its unit, such as 30 days.")
    is_factor = {a.kind, b.kind} == {"number", "percent"} and any(one.is_bare and one.value == 1 for one in (a, b))
    is_gap = sign < 0 and a.unit == b.unit == "%" and a.written != "100%"
    a, b = _alike(a, b)
    total = a._replace(
        value=a.value + sign * b.value,
        formula=f"{a.formula}{'+' if sign > 0 else '-'}{b.within(PRODUCT)}",
        binding=SUM,
        places=None,
        written="",
        assumes_no_holiday=a.assumes_no_holiday or b.assumes_no_holiday,
    )
    if a.kind == "date":
        return total._replace(kind="duration", unit="day")
    if is_factor:  # the "1 + 5%" of a rise
        return total._replace(kind="number", unit="", is_share=True)
    return total._replace(unit="points") if is_gap else total


def multiply(a: Term, b: Term) -> Term:
    _refuse_dates(a, b)
    _refuse_second_conversion(a, b, 1 / Fraction(a.divided_by) if a.divided_by < 1 else 1)
    for period, count in ((a, b), (b, a)):
        if count.is_bare and count.value in _OF_SMALLER_UNIT.get(period.unit, ()) and not period.per:
            return _product(a, b, "*", count)
    for rate, extent in ((a, b), (b, a)):
        if rate.per and (extent.kind in _EXTENTS or (extent.kind == "money" and rate.per == extent.unit)):
            if rate.is_per_doubtful and rate.per != extent.unit:
                raise Refusal(
                    f"Multiply the rate per {rate.per} by {_named(extent)} first, and by plain numbers after."
                )
            return _product(rate, _converted(extent, rate.per), "*", rate._replace(per="", is_per_doubtful=False))
    for amount, other in ((a, b), (b, a)):
        if other.kind in _EXTENTS and amount.kind == "money":  # a price that does not say what it is per
            return _product(a, b, "*", amount._replace(absorbed=other.unit))
        if other.kind in _FACTORS and amount.kind not in _FACTORS:
            return _product(a, b, "*", _scaled_by(amount, other))
    if a.kind not in _FACTORS:
        raise Refusal(f"{_named(a)} cannot be multiplied by {_named(b)}. Write one of them as a plain number.")
    marked, other = sorted((a, b), key=lambda term: ("ratio", "percent", "number").index(term.kind))
    # "1.5% * 12" is a rate for the year and "5% * (90 / 360)" one for a quarter; "15% * 2,400" is a part of a figure.
    is_factor = other.value in _PERIODS_IN_A_YEAR or (other.is_share and abs(other.value) <= _LARGEST_SHARE)
    is_part = other.kind == "number" and not is_factor
    like = _scaled_by(marked, other)
    return _product(a, b, "*", like._replace(kind="number", unit="") if is_part and marked.unit != "bps" else like)


def divide(a: Term, b: Term) -> Term:
    _refuse_dates(a, b)
    if not b.value:
        raise Refusal("It divides by zero.")
    _refuse_second_conversion(a, b, a.divided_by)
    number = Term("number", Fraction(), "", is_share=True)
    if b.is_bare and b.value in _IN_NEXT_UNIT.get(a.unit, ()):
        return _product(a, b, "/", number)
    if a.kind == b.kind == "money" and a.unit == b.unit and b.per and not a.per:  # how much the sum buys
        return _product(a, b, "/", number)
    if a.kind == b.kind != "number":
        return _product(*_alike(a, b), "/", number)
    if b.kind in _FACTORS:
        return _product(a, b, "/", _scaled_by(a, b)._replace(is_share=True))
    if a.kind == "number":
        return _product(a, b, "/", number)
    if b.kind == "money":
        raise Refusal(f"{_named(a)} cannot be divided by {_named(b)}. Write one of them as a plain number.")
    if a.absorbed and (b.kind == "duration" or in_base_unit(a.absorbed)[0] == in_base_unit(b.unit)[0]):
        return _product(a, _converted(b, a.absorbed), "/", a._replace(absorbed=""))
    return _product(a, b, "/", a._replace(per=b.unit, is_per_doubtful=False))


def _product(a: Term, b: Term, operator: str, like: Term) -> Term:
    return like._replace(
        value=a.value * b.value if operator == "*" else a.value / b.value,
        formula=f"{a.within(PRODUCT)}{operator}{b.within(ATOM)}",
        binding=PRODUCT,
        places=None,
        divided_by=b.divided_by if operator == "*" and b.divided_by != 1 else a.divided_by if b.divided_by == 1 else 1,
        written="",
        assumes_no_holiday=a.assumes_no_holiday or b.assumes_no_holiday,
    )


def _scaled_by(amount: Term, factor: Term) -> Term:
    if amount.kind in _EXTENTS and factor.per:
        return amount
    is_doubtful = amount.is_per_doubtful or factor.is_per_doubtful or bool(amount.per and factor.kind == "number")
    return amount._replace(per=amount.per or factor.per, is_per_doubtful=is_doubtful)


def _alike(a: Term, b: Term) -> tuple[Term, Term]:
    """The two in one unit, to be added or compared."""
    if a.kind != b.kind:
        a, b = (_as_kind_of(a, b), b) if a.kind == "number" else (a, _as_kind_of(b, a))
    if a.per and b.per and a.per != b.per and not (a.is_per_doubtful or b.is_per_doubtful):
        raise Refusal(f"One figure is per {a.per} and the other per {b.per}. Multiply each out to one basis first.")
    if a.kind == "percent":
        unit = a.unit if a.unit == b.unit else "%" if "%" in (a.unit, b.unit) else "bps"
        return a._replace(unit=unit), b._replace(unit=unit)
    unit = min(a.unit, b.unit, key=lambda unit: in_base_unit(unit)[1])
    return _converted(a, unit), _converted(b, unit)


def _as_kind_of(number: Term, other: Term) -> Term:
    if number.kind != "number" or other.kind == "date":
        advice = " For a rise of 5%, multiply by (1 + 5%)." if {number.kind, other.kind} == {"money", "percent"} else ""
        raise Refusal(f"{_named(other)} and {_named(number)} are different kinds of thing.{advice}")
    if other.kind == "percent" and number.written and abs(number.value) not in (0, 1):
        raise Refusal(f"Give “{number.written}” its % sign; or, for a rise of 5%, multiply by (1 + 5%).")
    if number.is_bare and 0 < abs(number.value) * 100 < written_scale(other)[1]:
        raise Refusal(f"Write “{number.written}” with its currency and scale, as “{other.written}” is.")
    return number._replace(kind=other.kind, unit=other.unit)


def _converted(term: Term, unit: str) -> Term:
    (base, size), (target_base, target_size) = in_base_unit(term.unit), in_base_unit(unit)
    if base != target_base:
        if term.kind == "money":
            advice = f"Convert with a rate from the documents, written as “{unit} 1.10 per {term.unit}”."
        elif {base, target_base} == {"day", "month"}:
            advice = "Months and years differ in length: write the day count in plain numbers, such as 90 / 360."
        else:
            advice = "Use figures in one unit."
        raise Refusal(f"{_named(term)} does not convert exactly to “{unit}”. {advice}")
    if size == target_size:
        return term
    factor = size / target_size
    step = f"*{plain(factor)}" if factor > 1 else f"/{plain(1 / factor)}"
    formula = term.within(PRODUCT) + step
    return term._replace(value=term.value * factor, unit=unit, formula=formula, binding=PRODUCT, divided_by=1 / factor)


def _shifted(start: Term, period: Term, sign: int) -> Term:
    return shifted(start, _converted(period if sign > 0 else negate(period), in_base_unit(period.unit)[0]))


def _refuse_second_conversion(a: Term, b: Term, constant: Fraction | int) -> None:
    """In "5% per annum * 6 months / 12", the months are years already by the time of the division."""
    if b.is_bare and b.value == constant != 1:
        raise Refusal(f"Units and percentages are converted for you, so leave out the {b.written}.")


def _refuse_dates(a: Term, b: Term) -> None:
    if "date" in (a.kind, b.kind):
        raise Refusal("A date cannot be multiplied or divided. Put a difference of dates in brackets.")


def _named(term: Term) -> str:
    return f"“{term.written}”" if term.written else f"“… {term.unit or term.kind}”"
