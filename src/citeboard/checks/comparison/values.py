"""The values that a term or clause states, and whether two of them say the same."""

import re
from fractions import Fraction
from typing import NamedTuple

from citeboard.documents.passages import fold, passages_in
from citeboard.records.content import Content
from citeboard.text.quantities import Date, Quantity, comparable, difference, find_quantities, same_value
from citeboard.text.quantities.units import in_base_unit

Value = Quantity  # with offsets into the document's text

FREQUENCY = "times a year"
_TIMES_A_YEAR = {"daily": 365, "weekly": 52, "monthly": 12, "quarterly": 4, "semiannually": 2, "annually": 1}
_UNFIGURED = re.compile(
    r"""\b(?: (?P<often> daily | weekly | monthly | quarterly | semi-?annually | annually )
            | (?P<now> immediately | forthwith )
              (?! \s+ (?: prior | preceding | before | after | following | available | succeeding ) )
            | (?P<majority> (?<!super-)(?<!super\ ) majority )
            | (?P<twice> twice )
            | (?: (?<=for\ ) | (?<=within\ ) | (?<=on\ ) | (?<=after\ ) | (?<=least\ ) | (?<=than\ )
                | (?=every) )
              (?P<half> half\ )? (?: a | every ) \ (?P<period> week | month | year ) (?! - | \ to\ )
          )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_CLIPPED_UNITS = {"mth": "month", "mo": "month", "qtr": "quarter", "bd": "business day", "wd": "business day"}
_CLIPPED_UNIT = re.compile(rf"[ -]?({'|'.join(_CLIPPED_UNITS)})s?\b", re.IGNORECASE)
_NET = re.compile(r"\bnet[ -]\Z", re.IGNORECASE)
_PERIOD = re.compile(
    r"[^.;\d]{0,60}? \b (?: each | every | per ) \s (?: \w+ \s ){0,4}? (?P<period> week | month | year | annum ) \b",
    re.VERBOSE | re.IGNORECASE,
)
_SIDES = {"at least": 1, "more than": 1, "at most": -1, "less than": -1}
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|unless|without|fails?|until)\b", re.IGNORECASE)


class Difference(NamedTuple):
    was: Value
    now: Value

    @property
    def rose(self) -> bool | None:
        """None where the two cannot be put in order: business days against calendar days."""
        was, now = _in_like_terms(self.was, self.now)
        words = difference(was, now).rsplit(" ", 1)[-1]
        return {"higher": True, "longer": True, "later": True, "lower": False, "shorter": False, "earlier": False}.get(
            words
        )

    @property
    def size(self) -> str:
        """ "25 bps higher"; empty if there is no more to say than the two values do."""
        if self.rose is None:
            return ""
        if self.was.unit == FREQUENCY:
            return "more often" if self.rose else "less often"
        return difference(*_in_like_terms(self.was, self.now))


def values_in(content: Content, start: int, end: int) -> list[Value]:
    """Figures, and the few words that stand for one. Cross-references and "one" as a pronoun are none."""
    words = content.text[start:end]
    touched = passages_in(content, start, end)
    table = content.blocks[content.passages[touched[0]].block].table if touched else None
    scale = "" if table is None else content.tables[table].scale
    found = [_with_unit(value, words) for value in find_quantities(words, scale=scale) if not _is_idiom(value)]
    for match in _UNFIGURED.finditer(words):
        is_rate = any(value.per and 0 <= match.start() - value.end <= 2 for value in found)
        is_read = match["period"] and any(value.start < match.end() and match.start() < value.end for value in found)
        found += [] if is_rate or is_read else [_unfigured(match)]
    return sorted(value._replace(start=start + value.start, end=start + value.end) for value in found)


def _is_idiom(value: Value) -> bool:
    return value.kind == "number" and value.in_words and (value.value == 1 or value.ordinal)


def _with_unit(value: Value, words: str) -> Value:
    """A number takes a unit that a term sheet clips or implies: "18 mths", "net 45"."""
    if value.kind == "number" and value.text.isdigit() and _NET.search(words, max(value.start - 5, 0), value.start):
        return value._replace(kind="duration", unit="day")
    if value.kind != "number" or not (unit := _CLIPPED_UNIT.match(words, value.end)):
        return value
    text = words[value.start : unit.end()]
    return value._replace(end=unit.end(), text=text, kind="duration", unit=_CLIPPED_UNITS[unit[1].lower()])


def _unfigured(match: re.Match[str]) -> Value:
    value = Quantity(match.start(), match.end(), match[0], "number", Fraction(2), in_words=True)
    if match["often"]:
        times = _TIMES_A_YEAR[match["often"].lower().replace("-", "")]
        return value._replace(kind="measure", value=Fraction(times), unit=FREQUENCY)
    if match["period"]:
        return value._replace(
            kind="duration", value=Fraction(1, 2 if match["half"] else 1), unit=match["period"].lower()
        )
    if match["now"]:
        return value._replace(kind="duration", value=Fraction(0), unit="day")
    return (
        value._replace(kind="percent", value=Fraction(50), unit="%", bound="more than") if match["majority"] else value
    )


def is_firm(value: Value) -> bool:
    """A sum, rate, period, date or measure, as against a bare count or a word that may only be a way of speaking."""
    is_bare_year = value.kind == "date" and not any(value.dates[0][1:5])
    is_word = value.unit == FREQUENCY or (value.in_words and (value.kind == "number" or not value.value))
    return not (is_bare_year or is_word)


def is_small_number(value: Value) -> bool:
    """It may as well be a house number or a label as a count."""
    return value.kind == "number" and value.value < 100


def period_after(content: Content, value: Value) -> str:
    """The period of a rate, even if it comes some words later: "2% of the debt for each full month"."""
    later = None if value.per else _PERIOD.match(content.text, value.end)
    return later["period"].lower().replace("annum", "year") if later else value.per


def alike(a: Value, b: Value) -> bool:
    """Whether one could stand in the other's place. A sum in another currency could."""
    a, b = _in_like_terms(a, b)
    return comparable(a, b) or a.kind == b.kind == "money"


def agree(a: Value, b: Value) -> bool | None:
    """None if an ambiguity decides it. Bounds are left to `bounds_clash`."""
    if _are_per_other_things(a, b):
        return None if a.value == b.value else False
    a, b = _in_like_terms(a, b)
    if a.kind == b.kind == "date" and not (a.ambiguous or b.ambiguous):
        ours, theirs = _by_quarter(a.dates[0]), _by_quarter(b.dates[0])
        if ours.covers(theirs) or theirs.covers(ours):
            # A fiscal year may end on any day, so only the calendar's last is taken for its end.
            return ours.fiscal == theirs.fiscal or (12, 31) in (ours[1:3], theirs[1:3]) or None
        if ours.quarter and theirs.quarter and not (ours.fiscal or theirs.fiscal):
            return False
    if a.kind == b.kind == "money" and a.unit != b.unit:
        return None if "$" in a.text and "$" in b.text and a.value == b.value else False
    if a.in_words != b.in_words and a.kind == b.kind == "percent" and abs(a.value - b.value) < Fraction(1, 100):
        return True  # figures can only come close to "two-thirds"
    same = same_value(a, b)
    return None if same and (a.words_disagree or b.words_disagree) else same


def nearness(a: Value, b: Value) -> float:
    """From 1 to 0: a figure is seldom renegotiated to a tenth or to ten times its size."""
    a, b = _in_like_terms(a, b)
    if a.kind in ("date", "time") or a.value == b.value:
        return 1.0
    if not (a.value and b.value):
        return 0.5
    sizes = [
        abs(value.value * in_base_unit(value.unit)[1]) * (30 if in_base_unit(value.unit)[0] == "month" else 1)
        for value in (a, b)
    ]
    return min(1.0, float(3 * min(sizes) / max(sizes)) ** 0.5)


def bounds_clash(a: Value, a_words: str, b: Value, b_words: str) -> bool:
    """A floor against a ceiling. "Shall not permit it to be less than" is a floor, so a negation leaves it open."""
    opposed = _SIDES.get(a.bound, 0) * _SIDES.get(b.bound, 0) < 0
    is_strict = any(value.bound in ("more than", "less than") for value in (a, b))
    return opposed and not (is_strict and (_NEGATION.search(a_words) or _NEGATION.search(b_words)))


def spelled(value: Value) -> str:
    return fold(value.text) + (f" per {value.per}" if value.per else "")


def _in_like_terms(a: Value, b: Value) -> tuple[Value, Value]:
    """ "Half" and "0.5 to 1" are percentages beside one, and "immediately" is none of the other's unit."""
    if a.kind == b.kind == "duration" and not (a.value and b.value):
        unit = a.unit if a.value else b.unit
        return a._replace(unit=unit), b._replace(unit=unit)
    return _as_percent(a) if b.kind == "percent" else a, _as_percent(b) if a.kind == "percent" else b


def _are_per_other_things(a: Value, b: Value) -> bool:
    """ "Per claim" may or may not be "per occurrence"."""
    return a.kind == b.kind == "money" and a.unit == b.unit and not comparable(a, b)


def _as_percent(value: Value) -> Value:
    is_share = value.kind == "ratio" or (value.kind == "number" and value.in_words)
    return value.times(100)._replace(kind="percent", unit="%") if is_share and 0 < value.value < 1 else value


def _by_quarter(date: Date) -> Date:
    return date._replace(quarter=(date.month + 2) // 3) if date.month else date
