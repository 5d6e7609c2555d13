"""Adds, compares and rounds. Units are carried through, and those that do not fit are refused."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from operator import attrgetter

from citeboard.text.calculation.conversion import converted, in_one_unit
from citeboard.text.calculation.dates import shifted
from citeboard.text.calculation.terms import ATOM, PRODUCT, SUM, Refusal, Term
from citeboard.text.quantities.units import in_base_unit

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
        like = in_one_unit(like, term)[0]
    alike = [in_one_unit(like, term)[1] for term in terms]
    chosen = (min if name == "min" else max)(alike, key=attrgetter("value"))
    return chosen._replace(
        formula=f"{name.upper()}({','.join(term.formula for term in alike)})",
        carriers=tuple(carrier for term in terms for carrier in term.carriers),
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
    is_remainder = sign < 0 and a.unit == "%" and (a.is_remainder or (a.value == 1 and bool(a.written)))
    is_gap = sign < 0 and a.unit == b.unit == "%" and not is_remainder
    a, b = in_one_unit(a, b)
    total = a._replace(
        value=a.value + sign * b.value,
        formula=f"{a.formula}{'+' if sign > 0 else '-'}{b.within(PRODUCT)}",
        binding=SUM,
        times=max(a.times, b.times),
        scale=max(a.scale, b.scale),
        carriers=a.carriers + b.carriers,
        addends=a.addends + b.addends if sign > 0 else 1,
        is_share=a.is_share or b.is_share,
        is_remainder=is_remainder,
        places=None,
        written="",
        assumes_no_holiday=a.assumes_no_holiday or b.assumes_no_holiday,
    )
    if a.kind == "date":
        return total._replace(kind="duration", unit="day")
    if is_factor:  # the "1 + 5%" of a rise
        return total._replace(kind="number", unit="", per="", carriers=(), is_share=True)
    return total._replace(unit="points") if is_gap else total


def _shifted(start: Term, period: Term, sign: int) -> Term:
    return shifted(start, converted(period if sign > 0 else negate(period), in_base_unit(period.unit)[0]))
