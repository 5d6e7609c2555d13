"""Multiplies and divides, where a rate meets a period and a percentage meets an amount."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from math import log10

from citeboard.text.calculation.conversion import converted, described, in_one_unit, refuse_missing_scale
from citeboard.text.calculation.terms import ATOM, PRODUCT, Refusal, Term
from citeboard.text.quantities.units import in_base_unit

_FACTORS = ("number", "percent", "ratio")
_EXTENTS = ("duration", "measure")
_PERIODS_IN_A_YEAR = (*range(1, 13), 52, 360, 365, 366)
_PLAIN_COUNTS = (2, 3, 4, 12, 52, 360, 365, 366)  # which are no table's figures
# "6 months / 12" is a count of years, and "2 years * 12" one of months.
_IN_NEXT_UNIT = {"hour": (7, 7.5, 8, 24), "day": (7,), "business day": (5,), "month": (12,)}
_SHORTEST_MONTH = 28  # a period that is divided by this or more is being converted too
_OF_SMALLER_UNIT = {"hour": (60,), "day": (24,), "week": (7,), "year": (12, 52, 360, 365)}
_DAY_COUNTS: dict[tuple[str, str], Sequence[float]] = {
    ("year", "day"): (360, 364, 365, 365.25, 366),
    ("year", "business day"): range(220, 263),
    ("year", "week"): (52,),
    ("year", "month"): (12,),
    ("year", "quarter"): (4,),
    ("quarter", "day"): range(89, 93),
    ("quarter", "month"): (3,),
    ("month", "day"): range(28, 32),
    ("week", "day"): (5, 7),
    ("day", "hour"): (7, 7.5, 8, 24),
}
_HUNDREDS = {"100": 100, "10,000": 10_000, "10000": 10_000}
_LARGEST_COUNT = 12  # a larger bare figure may be a price
_POWER_DIGITS = 40


def multiply(a: Term, b: Term) -> Term:
    _refuse_dates(a, b)
    _refuse_second_conversion(a, b, "*")
    for period, count in ((a, b), (b, a)):
        if count.is_bare and count.value in _OF_SMALLER_UNIT.get(period.unit, ()) and not period.per:
            return _product(a, b, "*", count)
    for rate, extent in ((a, b), (b, a)):
        if rate.per and (extent.kind in _EXTENTS or (extent.kind == "money" and rate.per == extent.unit)):
            return _at_rate(rate, extent)
    for amount, other in ((a, b), (b, a)):
        if other.kind in _EXTENTS and _may_be_price(amount, other, is_first=amount is a):
            like = amount if amount.kind == "money" else amount._replace(kind="number", unit="")
            return _product(a, b, "*", like._replace(absorbed=other.unit, per=other.per))
    for amount, other in ((a, b), (b, a)):
        if other.kind in _FACTORS and amount.kind not in _FACTORS:
            if other.kind == "number" and other.is_share and other.times > 1:
                raise Refusal(f"Use the share without its * {other.times:,}. If that is a figure, add .0 to it.")
            return _product(a, b, "*", _scaled_by(amount, other))
    if a.kind not in _FACTORS:
        raise Refusal(f"{described(a)} cannot be multiplied by {described(b)}. Write one of them as a plain number.")
    marked, other = sorted((a, b), key=lambda term: ("ratio", "percent", "number").index(term.kind))
    like = _scaled_by(marked, other)._replace(is_share=a.is_share or b.is_share)
    is_kept = other.kind != "number" or _stays_a_rate(marked, other, is_first=marked is a)
    return _product(a, b, "*", like if is_kept else like._replace(kind="number", unit=""))


def prorated(rate: Term, period: Term, basis: Term) -> Term | None:
    """The "5% per annum * 90 days / 360" whose writer gives the day count. None for anything else."""
    is_count = basis.is_bare or basis.unit == period.unit
    if not is_count or basis.value not in _DAY_COUNTS.get((rate.per, period.unit), ()):
        return None
    like = rate._replace(per=rate.also_per, also_per="", is_per_doubtful=False)
    return _product(_product(rate, period, "*", like), basis, "/", like)._replace(carriers=rate.carriers)


def divide(a: Term, b: Term) -> Term:
    _refuse_dates(a, b)
    if not b.value:
        raise Refusal("It divides by zero.")
    _refuse_second_conversion(a, b, "/")
    number = Term("number", Fraction(), "", is_share=True)
    if is_mean(a, b):
        return _product(a, b, "/", a)
    if a.kind == "duration" and b.is_bare and (b.value in _IN_NEXT_UNIT.get(a.unit, ()) or b.value >= _SHORTEST_MONTH):
        return _product(a, b, "/", number)
    if a.kind == b.kind == "money" and a.unit == b.unit and b.per and not a.per:  # how much the sum buys
        return _product(a, b, "/", number)
    if a.kind == b.kind != "number":
        return _product(*in_one_unit(a, b), "/", number)
    refuse_missing_scale(a, b)
    if b.kind in _FACTORS:
        return _product(a, b, "/", _scaled_by(a, b._replace(per="", absorbed=""))._replace(is_share=True))
    if b.kind == "money":
        if a.kind == "number":
            return _product(a, b, "/", number)
        raise Refusal(f"{described(a)} cannot be divided by {described(b)}. Write one of them as a plain number.")
    bases = {in_base_unit(a.absorbed)[0], in_base_unit(b.unit)[0]}
    if len(bases) == 1 or bases == {"day", "month"}:
        if b.kind == "duration" and b.unit != a.absorbed and b.value != 1:
            raise Refusal(
                f"For a share, write {described(b)} in {a.absorbed}s. For an average, make it a plain number."
            )
        return _product(a, converted(b, a.absorbed), "/", a._replace(absorbed=""))
    return _product(a, b, "/", a._replace(per=b.unit, is_per_doubtful=False, is_share=True))


def is_mean(total: Term, count: Term) -> bool:
    return count.is_bare and count.value == total.addends > 1


def _at_rate(rate: Term, extent: Term) -> Term:
    if in_base_unit(rate.also_per)[0] == in_base_unit(extent.unit)[0] != in_base_unit(rate.per)[0]:
        rate = rate._replace(per=rate.also_per, also_per=rate.per)
    if rate.is_per_doubtful and rate.per != extent.unit:
        raise Refusal(f"Multiply the rate per {rate.per} by {described(extent)} first, and by plain numbers after.")
    units = {rate.per, extent.unit}
    if rate.kind == "money" and "hour" in units and units & {"day", "week"}:
        raise Refusal("A paid day may have 8 hours or 24. Say how many, as in (36 hours / 24) or (2 * 8 hours).")
    like = rate._replace(per=rate.also_per or extent.per, also_per="", is_per_doubtful=False)
    is_daily = rate.per == "day" and extent.unit.endswith(" day")
    return _product(rate, extent if is_daily else converted(extent, rate.per), "*", like)


def _may_be_price(amount: Term, extent: Term, *, is_first: bool) -> bool:
    """Whether it may be a rate that does not say what it is per: "37.50 * 40 hours" is no count of hours."""
    if amount.kind == "percent":  # nor is "0.5% * 6 weeks" one of weeks
        return is_first and extent.kind == "duration" and abs(amount.value * extent.value) < 1
    if amount.kind != "number" or amount.scale == 1 or amount.value in _PERIODS_IN_A_YEAR:
        return amount.kind == "money"
    return abs(amount.value) > _LARGEST_COUNT and (is_first or amount.value.denominator > 1)


def _stays_a_rate(rate: Term, number: Term, *, is_first: bool) -> bool:
    """Whether the product is a rate, as "1.5% * 12" and "5% * (90 / 360)" are, and no part of a figure, as "12 * 15%".

    In doubt it is a plain number, which is true either way.
    """
    if number.is_share and abs(number.value) <= (2 if is_first else 1):
        return True
    is_count = number.is_bare and (number.value in _PERIODS_IN_A_YEAR or bool(rate.per))
    return rate.kind == "percent" and is_first and is_count and abs(rate.value * number.value) < 1


def power(a: Term, b: Term) -> Term:
    """For compounding and growth rates. It is kept to far more digits than are ever shown."""
    if a.kind not in ("number", "ratio") or b.kind not in ("number", "duration") or a.value <= 0:
        raise Refusal("Only a positive number can be raised to a power, as in $100 * (1 + 5%) ^ 3.")
    if abs(log10(a.value) * b.value) > _POWER_DIGITS / 2:
        raise Refusal("A figure is too large or too small to be meant. Check the power.")
    with localcontext(prec=_POWER_DIGITS):
        base, exponent = (Decimal(one.value.numerator) / one.value.denominator for one in (a, b))
        value = Fraction(base**exponent)
    formula, is_assuming = f"{a.within(ATOM)}^{b.within(ATOM)}", a.assumes_no_holiday or b.assumes_no_holiday
    return Term("number", value, formula, is_share=a.is_share, binding=PRODUCT, assumes_no_holiday=is_assuming)


def _product(a: Term, b: Term, operator: str, like: Term) -> Term:
    if operator == "*":
        value, divided_by, scale = a.value * b.value, a.divided_by | b.divided_by, max(a.scale, b.scale)
        times = max(_HUNDREDS.get(term.written, term.times) for term in (a, b))
        carriers = a.carriers if _is_factor(b) else b.carriers if _is_factor(a) else ()
    else:
        value, divided_by = a.value / b.value, frozenset() if b.divided_by else a.divided_by
        scale, times = 1 if b.scale else a.scale, 1 if _HUNDREDS.get(b.written, b.times) == a.times else a.times
        carriers = a.carriers if _is_factor(b) or is_mean(a, b) else ()
    return like._replace(
        value=value,
        formula=f"{a.within(PRODUCT)}{operator}{b.within(ATOM)}",
        binding=PRODUCT,
        places=None,
        divided_by=divided_by,
        times=times,
        scale=scale,
        carriers=carriers,
        addends=1,
        is_remainder=False,
        written="",
        assumes_no_holiday=a.assumes_no_holiday or b.assumes_no_holiday,
    )


def _is_factor(term: Term) -> bool:
    """Whether it can have no currency or scale of its own."""
    if term.kind != "number":
        return term.kind in ("percent", "ratio", "duration")
    return term.value in _PLAIN_COUNTS if term.is_bare else term.is_share and abs(term.value) <= 2


def _scaled_by(amount: Term, factor: Term) -> Term:
    if amount.kind in _EXTENTS and factor.per:
        return amount
    is_doubtful = amount.is_per_doubtful or factor.is_per_doubtful or bool(amount.per and factor.kind == "number")
    absorbed = amount.absorbed or factor.absorbed
    return amount._replace(per=amount.per or factor.per, is_per_doubtful=is_doubtful, absorbed=absorbed)


def _refuse_second_conversion(a: Term, b: Term, operator: str) -> None:
    """In "$900 per year * 6 months * 50% / 12", the months are years already by the time of the division."""
    is_constant = b.is_bare or (b.written and b.kind == "duration" and not a.per and b.value not in _HUNDREDS.values())
    if is_constant and b.value and (b.value if operator == "/" else 1 / b.value) in a.divided_by:
        raise Refusal(
            f"Units and percentages are converted for you, so leave out the {b.written}. "
            "If it converts nothing, say what it counts, as in 12 units."
        )


def _refuse_dates(a: Term, b: Term) -> None:
    if "date" in (a.kind, b.kind):
        raise Refusal("A date cannot be multiplied or divided. Put a difference of dates in brackets.")
