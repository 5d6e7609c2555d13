"""A result in the style of its operands. Whatever is rounded says "about"."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from math import floor

from citeboard.text.calculation.terms import Term, has_decimal_comma, is_hedged, written_scale
from citeboard.text.quantities import find_quantities
from citeboard.text.quantities.units import UNITS

HOLIDAY_CAVEAT = " (if no holiday intervenes)"
_MONTHS = "January February March April May June July August September October November December"
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_FIGURES = re.compile(r"\.?\d(?:[\d.,']|[ ](?=\d{3}))*")
_UNGROUPED = re.compile(r"(?<![\d.,])\d{4}")
_GROUPED = re.compile(r"\d[,. ']\d{3}")
_SLASHED = re.compile(r"/[A-Za-z].*")
_IRREGULAR_PLURALS = (("foot", "feet"), ("inch", "inches"))
_EXACT_PLACES = 4


def worded(result: Term, operands: Sequence[Term]) -> str:
    models = [term for term in operands if term.kind == result.kind]
    if result.kind == "date":
        words, is_exact = _date(date.fromordinal(int(result.value)), models[0].written), True
    else:
        words, is_exact = _amount(result, models, [term for term in operands if term.kind != "date"])
    hedge = "" if is_exact and not any(map(is_hedged, operands)) else "about "
    return hedge + words + (HOLIDAY_CAVEAT if result.assumes_no_holiday else "")


def _amount(result: Term, models: Sequence[Term], operands: Sequence[Term]) -> tuple[str, bool]:
    size = abs(result.value) * ({"bps": 10_000}.get(result.unit, 100) if result.kind == "percent" else 1)
    alike = [term for term in models if term.unit == result.unit or (term.unit, result.unit) == ("%", "points")]
    has_comma = has_decimal_comma(operands)
    places = max((_places(term, has_comma) for term in alike), default=0)
    scale, worth = _scale(size, alike or ([] if result.kind != "money" else operands))
    if scale:
        figures, is_exact = _figures(size / worth, 0, 3)
    elif result.places is not None:
        figures, is_exact = _figures(size, result.places, max(result.places, _EXACT_PLACES))
    elif result.kind == "money":
        least = 2 if size.denominator > 1 or places or has_comma else 0
        figures, is_exact = _figures(size, least, max(places, 2 if size >= 1 else _EXACT_PLACES))
    else:
        least = places if result.kind in ("percent", "ratio") else 0
        figures, is_exact = _figures(size, least, max(places, _EXACT_PLACES))
    written = " ; ".join(term.written for term in operands)
    if result.kind != "money" and _UNGROUPED.search(written) and not _GROUPED.search(written) and size < 10_000:
        figures = figures.replace(",", "")  # it may be a year
    if has_comma:
        figures = figures.translate(str.maketrans(",.", ".,"))
    before, after = _currency(result.unit, alike) if result.kind == "money" else ("", _unit(result, alike, size))
    if result.kind == "measure" and not result.is_per_doubtful:  # "mmol/L" is not "mmol"
        rates = (term.written for term in alike if (term.per, term.also_per) == (result.per, result.also_per))
        after += next((rate[0] for rate in map(_SLASHED.search, rates) if rate), "")
    return "-" * (result.value < 0) + before + figures + scale + after, is_exact


def _places(term: Term, has_comma: bool) -> int:
    decimals = re.search(r",(\d+)" if has_comma else r"\.(\d+)", term.written)
    return len(decimals[1]) if decimals and not written_scale(term)[0] else 0


def _scale(size: Fraction, models: Sequence[Term]) -> tuple[str, int]:
    """The operands' "million", unless it would round a result that is exact when written in full."""
    scales = list(map(written_scale, models))
    if (" billion", 10**9) in scales:
        scales.append((" million", 10**6))
    for scale, worth in sorted(scales, key=lambda scale: -scale[1]):
        if size >= worth and ((size * 1000 / worth).denominator == 1 or (size * 100).denominator > 1):
            return scale, worth
    return "", 1


def _figures(size: Fraction, least: int, most: int) -> tuple[str, bool]:
    """Exact if `most` decimals allow it. Otherwise rounded half up, to two decimals or three significant digits."""
    places = next((places for places in range(least, most + 1) if 10**places % size.denominator == 0), None)
    if places is None:
        places = 2
        while size * 10**places < 100:
            places += 1
    units = floor(size * 10**places + Fraction(1, 2))
    whole, decimals = divmod(units, 10**places)
    return f"{whole:,}.{decimals:0{places}}" if places else f"{whole:,}", units == size * 10**places


def _around_figures(term: Term) -> tuple[str, str] | None:
    """What stands before and after the operand's figures and scale, if it is written in figures alone."""
    quantity = find_quantities(term.written)[0]
    figures = _FIGURES.search(quantity.text)
    if not figures or quantity.words_value is not None or quantity.value < 0:
        return None
    return quantity.text[: figures.start()], quantity.text[figures.end() :].removeprefix(written_scale(term)[0])


def _currency(code: str, models: Sequence[Term]) -> tuple[str, str]:
    for before, after in filter(None, map(_around_figures, models)):
        named = UNITS.get(after.strip().lower())
        if (before and not after) or (named and named.factor == 1):  # not "cents"
            return before, after
    return _SIGNS.get(code, f"{code} "), ""


def _unit(result: Term, models: Sequence[Term], size: Fraction) -> str:
    plural = "" if size == 1 else "s"
    if result.kind == "percent":
        return {"%": "%", "bps": f" bp{plural}", "points": f" percentage point{plural}"}[result.unit]
    if result.kind in ("number", "ratio"):
        return "x" * (result.kind == "ratio")
    if result.kind == "duration":
        return f" {result.unit}{plural}"
    after = next((after for _, after in filter(None, map(_around_figures, models))), f" {result.unit}")
    word = after.strip(" -")
    for one, many in _IRREGULAR_PLURALS:
        if word.endswith((one, many)):
            return f" {word.removesuffix(many).removesuffix(one)}{many if plural else one}"
    if word.removesuffix("s").lower() + "s" in UNITS and len(word.removesuffix("s")) > 2:
        return f" {word.removesuffix('s')}{plural}"
    return after.replace("-", " ", after.startswith("-"))


def _date(day: date, model: str) -> str:
    if re.match(r"\d{4}-", model):
        return day.isoformat()
    month = _MONTHS.split()[day.month - 1]
    if numeric := re.fullmatch(r"(\d+)([-/.])\d+\2\d+", model):
        if day.day > 12 or day.day == day.month:  # otherwise figures would leave the reader in doubt
            first, second = (day.day, day.month) if int(numeric[1]) > 12 else (day.month, day.day)
            return f"{first:02}{numeric[2]}{second:02}{numeric[2]}{day.year}"
        return f"{day.day} {month} {day.year}"
    if re.search(r"\b(?!may|day|the)[a-z]{3}\b", model, re.IGNORECASE):
        month = month[:3]
    if re.match(r"[A-Za-z]+\.? \d", model):
        return f"{month} {day.day}, {day.year}"
    return ("-" if model.count("-") == 2 else " ").join((str(day.day), month, str(day.year)))
