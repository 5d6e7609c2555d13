"""Two neighbouring quantities that are the ends of one range."""

import re
from datetime import date
from fractions import Fraction

from citeboard.text.folding import fold
from citeboard.text.patterns import any_of, compiled
from citeboard.text.quantities.numerals import SCALES, read_figures, read_words
from citeboard.text.quantities.quantity import Quantity

_RANGE_JOINT = compiled(r"[ ]?-[ ]?|-?\s(?:to|and|or|through)\s")
_LAST_SCALE = compiled(rf"\s{any_of(SCALES)}(?:\s[a-z]+s)?\Z")


def as_range(folded: str, low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """In "5-10%" and "between $5 and $10 million", give each end what is written only once."""
    joint = _RANGE_JOINT.fullmatch(folded, low.end, high.start)
    if joint is None or low.kind == "time":
        return low, high
    word = joint[0].strip("- \n")
    if low.kind == "date":
        return low, high if word else _as_day(high, low, range(low.dates[0].day + 1, 32))
    lead = folded[max(0, low.start - 8) : low.start]
    if word == "and" and not lead.endswith("between "):
        return low, high
    if high.kind == "date":
        return _as_day(low, high, range(1, high.dates[0].day)) if high.text[0].isdigit() else low, high
    if low.kind == "money" and high.kind == "number" and not word:
        high = high._replace(kind="money", unit=low.unit)
    if high.kind == "time" or low.kind not in ("number", high.kind) or low.sign != high.sign:
        return low, high
    if low.text[-1].isdigit() or low.kind == "number":
        factor = _written_factor(high)
        reach = 10 if lead.endswith("from ") else 1  # a change may be a fall; a range rises
        if factor < 1 or abs(low.value * factor) <= abs(high.value) * reach:  # not so in "$500 to $1 million"
            low = low.times(factor)
    if low.kind == "number":
        low = low._replace(kind=high.kind, unit=high.unit)
    low = low._replace(per=low.per or high.per)
    if word == "or" or lead.endswith("from ") or low.bound or low.unit != high.unit or low.value >= high.value:
        return low, high
    return low._replace(bound="at least"), high._replace(bound="at most")


def _written_factor(amount: Quantity) -> Fraction:
    """What the scale and unit after the figures multiply them by: a million for "$10 million"."""
    folded = fold(amount.text)
    digit = re.search(r"\.?[0-9]", folded)
    numeral = read_figures(folded, digit.start(), spaced=True) if digit else read_words(_LAST_SCALE.sub("", folded), 0)
    return abs(amount.value) / numeral.value if numeral and numeral.value else Fraction(1)


def _as_day(number: Quantity, other_end: Quantity, days: range) -> Quantity:
    """The "5" of "5-9 May 2025", or the "9" of "May 5-9, 2025"."""
    known = other_end.dates[0]
    if number.kind != "number" or not known.day or number.value not in days:
        return number
    value = other_end.value - known.day + number.value
    try:
        date(known.year or 2000, known.month, int(number.value))
    except ValueError:
        return number
    return Quantity(
        number.start, number.end, number.text, "date", value, dates=(known._replace(day=int(number.value)),)
    )
