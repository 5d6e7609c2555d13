"""A cell's words as a number, date or formula, wherever that shows the same and loses nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from citeboard.outputs.deliverables.characters import harmless
from citeboard.records.results import Calculation

_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|HKD|SGD|INR|MYR|SEK|NOK|DKK|PLN|ZAR|BRL|MXN|AED|SAR|KRW"
_CURRENCY = rf"(?:US|C|A|S|HK|NZ)?\$|[€£¥₹]|{_CODES}"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-−+])?(?P<prefix>(?:{_CURRENCY}) ?)?(?P<late_sign>[-−])?"
    r"(?P<digits>(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)(?:\.(?P<decimals>[0-9]+))?)"
    rf"(?P<scale> ?(?:million|billion|MM|bn))?(?P<suffix> ?(?:%|x|bps|{_CURRENCY}))?(?(open)\))"
    r"(?P<rate> (?:per|a) (?:annum|year|quarter|month|week|day|hour|share|unit|kg|tonne))?"
)
_SCALES = {"": 0, "million": 2, "MM": 2, "billion": 3, "bn": 3}  # in thousands
_DATES = {
    "%d %B %Y": "d mmmm yyyy",
    "%d %b %Y": "d mmm yyyy",
    "%B %d, %Y": "mmmm d, yyyy",
    "%b %d, %Y": "mmm d, yyyy",
    "%Y-%m-%d": "yyyy-mm-dd",
}
_REFERENCE = re.compile(
    r"§|\b(?:section|clause|article|paragraph|para|ref|reference|locator|id|code|account|version|zip|phone)s?\b", re.I
)
_MEASURE = re.compile(r"[$€£%]|\b(?:amount|price|rate|ratio|cost|fee|total|value|balance|mean|score)s?\b", re.I)
_SAFE_FORMULA = re.compile(
    r"(?:[0-9.+\-*/^(){}, %]|\b(?:SUM|MIN|MAX|ABS|ROUND|AVERAGE|DATE|EDATE|WORKDAY|NETWORKDAYS)\()+"
)
_RESULT = re.compile(r"(?P<hedge>(?:about )?)(?P<figure>.+?)(?P<unit>(?: (?!million|billion)[a-z]+)*)")
_CONVERSIONS = (("%", "({})/100", 0.01), ("percentage point", "({})*100", 100), (" bp", "({})*10000", 10_000))
_DAY_ZERO = datetime(1899, 12, 30)
_MOST_DIGITS = 15  # that Excel keeps
_LONGEST_BARE = 6  # digits; more of them without a separator are an identifier
_LONGEST_TEXT = 32_000  # of the 32,767 that a cell holds, counted in UTF-16


class Value(NamedTuple):
    words: str
    number: float | None = None
    format: str = ""
    formula: str = ""
    is_date: bool = False
    step: float = 0  # what its last written digit is worth


def text(words: str) -> Value:
    words = harmless(words)
    if len(units := words.encode("utf-16-le")) > _LONGEST_TEXT * 2:
        words = units[: _LONGEST_TEXT * 2].decode("utf-16-le", "ignore") + "… (cut: a cell holds no more)"
    return Value(words)


def value_of(words: str, column: str = "", calculations: Sequence[Calculation] = ()) -> Value:
    plain = " ".join(words.split())
    found = _date(plain) or _amount(plain, column)
    if found is None:  # "about 33.33" is a number too, if code knows the exact one
        rounded = (one for one in calculations if one.result == plain and plain.startswith("about "))
        return next(map(calculated, rounded), text(words))
    return next(filter(None, (_with_formula(found, one) for one in calculations if _says(one, found))), found)


def calculated(calculation: Calculation) -> Value:
    """Its result as the text gives it, with its hedge and unit, and as a formula if it has one."""
    if calculation.value is None:
        return value_of(calculation.result, "amount")
    found = _RESULT.fullmatch(calculation.result)
    if found is None or (figure := _amount(found["figure"], "amount")) is None:
        return text(calculation.result)
    hedge, unit = _literal(found["hedge"]), _literal(found["unit"])
    format = f"{hedge}{figure.format}{unit}"
    if hedge and calculation.value < 0:  # or the minus would stand before the hedge
        format += f";{hedge}-{figure.format}{unit}"
    shown = figure._replace(words=calculation.result, format=format)
    return _with_formula(shown, calculation) or text(calculation.result)


def formulas_of(calculation: Calculation) -> set[str]:
    """Each that a cell may hold for it."""
    return {form.format(calculation.formula) for form in ("{}", *(form for _, form, _ in _CONVERSIONS))}


def _says(calculation: Calculation, shown: Value) -> bool:
    return value_of(calculation.result, "amount").number == shown.number


def _with_formula(shown: Value, calculation: Calculation) -> Value | None:
    """Only if the formula comes to what is shown, so that recalculating changes nothing."""
    if calculation.value is None or shown.number is None or not _SAFE_FORMULA.fullmatch(calculation.formula):
        return None
    forms = [(calculation.formula, calculation.value)]
    for unit, form, factor in _CONVERSIONS:
        if unit in shown.words:
            forms.append((form.format(calculation.formula), calculation.value * factor))
    for formula, number in forms:
        if abs(number - shown.number) <= shown.step * 0.500001:
            return shown._replace(number=number, formula=formula)
    return None


def _date(words: str) -> Value | None:
    if len(words) <= len("September 30, 2025") and words.isascii() and words[-2:].isdigit():
        for pattern, format in _DATES.items():
            with suppress(ValueError):
                day = datetime.strptime(words, pattern)
                if day.year > _DAY_ZERO.year + 5:  # before that, the two date systems of Excel differ
                    return Value(words, (day - _DAY_ZERO).days, format, is_date=True)
    return None


def _amount(words: str, column: str) -> Value | None:
    found = _AMOUNT.fullmatch(words)
    if found is None:
        return None
    part = found.groupdict(default="")
    digits, decimals, signs = part["digits"], part["decimals"], part["open"] + part["sign"] + part["late_sign"]
    is_bare = not (part["prefix"] or part["scale"] or part["suffix"] or "," in digits)
    if len(signs) > 1 or sum(map(str.isdigit, digits)) > _MOST_DIGITS or (signs and not float(digits.replace(",", ""))):
        return None
    if is_bare and _may_name_something(digits, signs, column):
        return None
    is_percent, thousands = part["suffix"].strip() == "%", _SCALES[part["scale"].strip()]
    unit = Decimal(1000) ** thousands / (100 if is_percent else 1)
    number = Decimal(digits.replace(",", "")) * unit * (-1 if signs not in ("", "+") else 1)
    shape = ("#,##0" if "," in digits else "0") + ("." + "0" * len(decimals) if decimals else "") + "," * thousands
    format = (
        _literal(part["prefix"]) + shape + _literal(part["scale"]) + ("%" if is_percent else _literal(part["suffix"]))
    )
    sections = {"(": (format, f"({format})"), "+": (f"+{format}", f"-{format}")}.get(signs, (format,))
    format = ";".join(section + _literal(part["rate"]) for section in sections)
    return Value(words, float(number), format, step=float(unit) / 10 ** len(decimals))


def _may_name_something(digits: str, signs: str, column: str) -> bool:
    """Such as the clauses "2.10" and "(3)", an account, or a telephone number."""
    if _REFERENCE.search(column):
        return True
    if _MEASURE.search(column):
        return False
    whole, _, decimals = digits.partition(".")
    is_clause = len(whole) <= 2 and (decimals.endswith("0") or (signs == "(" and not decimals))
    return is_clause or signs == "+" or len(whole) > _LONGEST_BARE


def _literal(words: str) -> str:
    return f'"{words}"' if words else ""
