"""The operators, each of which carries units through and refuses those that do not fit."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from operator import attrgetter

from citeboard.text.calculation.dates import shifted
from citeboard.text.calculation.terms import ATOM, PRODUCT, SUM, Refusal, Term, plain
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
    a, b = _alike(a, b)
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
        raise Refusal(f"{_named(a)} cannot be multiplied by {_named(b)}. Write one of them as a plain number.")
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
        return _product(*_alike(a, b), "/", number)
    _refuse_missing_scale(a, b)
    if b.kind in _FACTORS:
        return _product(a, b, "/", _scaled_by(a, b._replace(per="", absorbed=""))._replace(is_share=True))
    if b.kind == "money":
        if a.kind == "number":
            return _product(a, b, "/", number)
        raise Refusal(f"{_named(a)} cannot be divided by {_named(b)}. Write one of them as a plain number.")
    bases = {in_base_unit(a.absorbed)[0], in_base_unit(b.unit)[0]}
    if len(bases) == 1 or bases == {"day", "month"}:
        if b.kind == "duration" and b.unit != a.absorbed and b.value != 1:
            raise Refusal(f"For a share, write {_named(b)} in {a.absorbed}s. For an average, make it a plain number.")
        return _product(a, _converted(b, a.absorbed), "/", a._replace(absorbed=""))
    return _product(a, b, "/", a._replace(per=b.unit, is_per_doubtful=False, is_share=True))


def is_mean(total: Term, count: Term) -> bool:
    return count.is_bare and count.value == total.addends > 1


def _at_rate(rate: Term, extent: Term) -> Term:
    if in_base_unit(rate.also_per)[0] == in_base_unit(extent.unit)[0] != in_base_unit(rate.per)[0]:
        rate = rate._replace(per=rate.also_per, also_per=rate.per)
    if rate.is_per_doubtful and rate.per != extent.unit:
        raise Refusal(f"Multiply the rate per {rate.per} by {_named(extent)} first, and by plain numbers after.")
    units = {rate.per, extent.unit}
    if rate.kind == "money" and "hour" in units and units & {"day", "week"}:
        raise Refusal("A paid day may have 8 hours or 24. Say how many, as in (36 hours / 24) or (2 * 8 hours).")
    like = rate._replace(per=rate.also_per or extent.per, also_per="", is_per_doubtful=False)
    is_daily = rate.per == "day" and extent.unit.endswith(" day")
    return _product(rate, extent if is_daily else _converted(extent, rate.per), "*", like)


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


def _alike(a: Term, b: Term) -> tuple[Term, Term]:
    """The two in one unit, to be added or compared."""
    _refuse_missing_scale(a, b)
    _refuse_missing_scale(b, a)
    if a.kind != b.kind:
        a, b = (_as_kind_of(a, b), b) if a.kind == "number" else (a, _as_kind_of(b, a))
    if a.per and b.per and a.per != b.per and not (a.is_per_doubtful or b.is_per_doubtful):
        raise Refusal(f"One figure is per {a.per} and the other per {b.per}. Multiply each out to one basis first.")
    a, b = (
        one if one.per else one._replace(per=other.per, also_per=other.also_per, is_per_doubtful=other.is_per_doubtful)
        for one, other in ((a, b), (b, a))
    )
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
    if other.kind == "percent" and abs(number.value) > 1 and (number.times > 1 or not number.is_share):
        raise Refusal("Only a share goes with a percentage. Leave out any * 100; for a rise, multiply by (1 + 5%).")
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
    divided_by = term.divided_by | {1 / factor}
    return term._replace(value=term.value * factor, unit=unit, formula=formula, binding=PRODUCT, divided_by=divided_by)


def _shifted(start: Term, period: Term, sign: int) -> Term:
    return shifted(start, _converted(period if sign > 0 else negate(period), in_base_unit(period.unit)[0]))


def _refuse_second_conversion(a: Term, b: Term, operator: str) -> None:
    """In "$900 per year * 6 months * 50% / 12", the months are years already by the time of the division."""
    is_constant = b.is_bare or (b.written and b.kind == "duration" and not a.per and b.value not in _HUNDREDS.values())
    if is_constant and b.value and (b.value if operator == "/" else 1 / b.value) in a.divided_by:
        raise Refusal(
            f"Units and percentages are converted for you, so leave out the {b.written}. "
            "If it converts nothing, say what it counts, as in 12 units."
        )


def _refuse_missing_scale(bare: Term, other: Term) -> None:
    """A table's "3.1" beside "$4.2 million" is probably in millions too."""
    if bare.kind == "number" and not bare.scale and other.scale > 1 and 0 < abs(bare.value) < other.scale:
        raise Refusal("It mixes bare and scaled figures. Give each its currency and scale, or write all in full.")


def _refuse_dates(a: Term, b: Term) -> None:
    if "date" in (a.kind, b.kind):
        raise Refusal("A date cannot be multiplied or divided. Put a difference of dates in brackets.")


def _named(term: Term) -> str:
    return f"“{term.written}”" if term.written else f"“… {term.unit or term.kind}”"
