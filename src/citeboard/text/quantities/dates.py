"""Dates and times of day."""

import re
from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from functools import cache

from citeboard.text.patterns import GAP, any_of, compiled
from citeboard.text.quantities.numerals import ORDINALS, read_words
from citeboard.text.quantities.quantity import Date, Quantity

_MONTH_NAMES = (
    "january jan janvier januar enero",
    "february feb février februar febrero",
    "march mar mars märz marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juin juni junio",
    "july jul juillet juli julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct octobre oktober octubre",
    "november nov novembre noviembre",
    "december dec décembre dezember diciembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"(?:1[89]|2[01])[0-9]{2}"
_ENDS = r"(?![0-9a-z%]|[.,/:][0-9])"
_DAY = r"[0-3]?[0-9]"
_NTH = r"(?:[ ]?(?:st|nd|rd|th)|er)"
_DAY_WORD = rf"(?:(?:twenty|thirty)[\s-])?{any_of(ORDINALS)}"
_MONTH = r"(?P<month>[^\W\d]{3,10}+)"  # any word: looking it up afterwards keeps the patterns quick to compile
_AND_YEAR = rf"(?:\.?(?:[ ]?,\s{{0,24}}|{GAP}(?:of\s|de\s)?)(?P<year>{_YEAR}){_ENDS})"
_FISCAL = r"(?:fye?|(?:fiscal|financial)\syear|fiscal)"
_PERIOD_YEAR = rf"(?:,?[\s-]?(?:of\s)?(?:the\s)?(?P<fiscal>{_FISCAL}\s?)?(?P<year>{_YEAR}|(?<=[yqh'])\d\d|'\d\d))"

# Each is tried where a number, a month or a fiscal period may start; the first that gives a real date wins.
_STARTING_WITH_FIGURES = [
    rf"(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark)(?P<day>{_DAY})(?:(?=t\d\d:)|{_ENDS})",
    rf"(?P<either>{_DAY})(?P<mark>[-/.])(?P<or>{_DAY})(?P=mark)(?P<year>{_YEAR}){_ENDS}(?!-\d+-)",
    rf"(?P<either>{_DAY})/(?P<or>{_DAY})/(?P<year>\d\d){_ENDS}",
    rf"(?P<month>[01]?\d)/(?P<year>{_YEAR}){_ENDS}",
    rf"(?P<day>{_DAY})(?P<mark>[-/]?){_MONTH}(?P=mark)(?P<year>{_YEAR}|\d\d){_ENDS}",
    rf"(?P<day>{_DAY})(?:{_NTH}|\.)?{GAP}(?:day{GAP})?(?:of{GAP}|de\s)?{_MONTH}(?!\s{_DAY},){_AND_YEAR}?",
    rf"(?P<year>{_YEAR})\s?年(?:\s?(?P<month>[01]?\d)\s?月(?:\s?(?P<day>{_DAY})\s?日)?)?",
    rf"(?P<year>{_YEAR})[ -]?q(?P<quarter>[1-4]){_ENDS}",
    rf"(?P<quarter>[1-4])(?:q|{_NTH}\s(?:fiscal\s)?quarter){_PERIOD_YEAR}{_ENDS}",
    rf"(?P<year>{_YEAR})\s(?P<fiscal>fiscal|financial)\syear\b",
]
_STARTING_WITH_LETTERS = [
    rf"{_MONTH}\.?\s(?P<day>{_DAY})(?=[ ]?-[ ]?{_DAY}{_AND_YEAR})",
    rf"{_MONTH}\.?[^\S\t]{{0,24}}(?:the\s)?(?P<day>{_DAY}){_NTH}?(?:{_AND_YEAR}|{_ENDS})",
    rf"{_MONTH}{_AND_YEAR}",
    rf"{_MONTH}(?:-|\s?')(?P<year>{_YEAR}|\d\d){_ENDS}",
    rf"{_MONTH}\s(?:the\s)?(?P<day>{_DAY_WORD})\b{_AND_YEAR}",
    rf"(?P<day>{_DAY_WORD})(?:\s\({_DAY}{_NTH}?\))?{GAP}(?:day{GAP})?of{GAP}{_MONTH}{_AND_YEAR}?",
    rf"(?P<quarter>first|second|third|fourth)[\s-](?:fiscal\s|calendar\s)?quarter{_PERIOD_YEAR}{_ENDS}",
    rf"(?P<half>first|second)\shalf{_PERIOD_YEAR}{_ENDS}",
    rf"q(?P<quarter>[1-4]){_PERIOD_YEAR}?{_ENDS}",
    rf"h(?P<half>[12]){_PERIOD_YEAR}{_ENDS}",
    rf"(?P<fiscal>{_FISCAL})\s?(?:{_YEAR}[/-](?=\d))?(?P<year>{_YEAR}|(?<!l\s)(?<!r\s)'?\d\d)"
    rf"(?:\s?q(?P<quarter>[1-4]))?{_ENDS}",
]
FIRST_WORD = rf"{any_of(MONTHS)}(?![^\W\d])|q[1-4]|h[12]|fye?(?![a-z])|fiscal\b|financial(?=\syear)|noon\b|midnight\b"
_compiled = cache(re.compile)  # a short text needs few of them
# Most numbers are no date, and one look spares trying every pattern.
_MAY_BE_DATE = compiled(
    rf"""\d{{1,4}} (?: [-/.]\d+[-/.]\d | /\d{{4}} | [ -]?q | \s?年 | {_NTH}?\.?[\s/-]{{0,4}}
                       (?: {any_of(MONTHS)} | day\s+of | of\s | de\s | fi | quarter ) )
       | {FIRST_WORD} | {_DAY_WORD}""",
    re.VERBOSE,
)
_ZONES = {
    "et": "et|est|edt|eastern time|eastern standard time|eastern daylight time|new york time|new york city time",
    "ct": "ct|cst|cdt|central time|central standard time|chicago time",
    "pt": "pt|pst|pdt|pacific time|pacific standard time|pacific daylight time",
    "utc": "utc|gmt",
    "cet": "cet|cest",
    "london": "london time|uk time",
}
_ZONE_NAMES = {spelling: zone.upper() for zone, spellings in _ZONES.items() for spelling in spellings.split("|")}
_TIME = compiled(
    rf"""
    (?: (?P<hour>[01]?\d) (?: [:.](?P<minute>[0-5]\d) )? (?: :[0-5]\d )? \s? (?: o'clock\s )?
        (?P<half>[ap]) (?: \.[ ]?m\b\.? | m\b )
      | (?: 12 (?::00)? \s )? (?P<named> noon | midnight ) \b
      | (?P<hour24>[01]\d|2[0-3]|\d(?=:[0-5]\d)) : (?P<minute24>[0-5]\d) (?: :[0-5]\d )? (?!\d|[.,]\d)
        (?: \s? (?:hours|hrs) \b )?
    )
    (?: ,?\s (?P<bracket>\()? (?P<zone>{any_of(_ZONE_NAMES)}) \b (?(bracket)\)) )?
    """,
    re.VERBOSE,
)
_FIRST_YEAR_OF_LAST_CENTURY = 69  # how POSIX reads two-digit years


def read_date(text: str, folded: str, at: int) -> Quantity | None:
    if not _MAY_BE_DATE.match(folded, at):
        return None
    for pattern in _STARTING_WITH_FIGURES if folded[at].isdigit() else _STARTING_WITH_LETTERS:
        match = _compiled(pattern).match(folded, at)
        if match and not _is_other_word(text, match) and (dates := tuple(dict.fromkeys(_readings(match.groupdict())))):
            return date_quantity(text, at, match.end(), dates)
    return None


def date_quantity(text: str, start: int, end: int, dates: tuple[Date, ...]) -> Quantity:
    year, month, day, *_ = dates[0]
    return Quantity(start, end, text[start:end], "date", Fraction(year * 10_000 + month * 100 + day), dates=dates)


def read_time(text: str, folded: str, at: int) -> Quantity | None:
    match = _TIME.match(folded, at)
    if match is None:
        return None
    if match["named"]:
        minutes = 12 * 60 if match["named"] == "noon" else 0
    elif match["half"]:
        minutes = (int(match["hour"]) % 12 + 12 * (match["half"] == "p")) * 60 + int(match["minute"] or 0)
    else:
        minutes = int(match["hour24"]) * 60 + int(match["minute24"])
    zone = _ZONE_NAMES[" ".join(match["zone"].split())] if match["zone"] else ""
    return Quantity(at, match.end(), text[at : match.end()], "time", Fraction(minutes), zone)


def _is_other_word(text: str, match: re.Match[str]) -> bool:
    """Whether what stands in the month's place is no month. With no year beside it, "may" needs its capital."""
    parts = match.groupdict()
    if not parts.get("month") or parts["month"].isdigit():
        return False
    if parts["month"] not in MONTHS:
        return True
    month = text[match.start("month") : match.end("month")]
    is_verb = month.islower() or (month == "MAY" and text.startswith((" BE ", " NOT"), match.end()))
    return is_verb and not parts.get("year")


def _readings(parts: dict[str, str | None]) -> Iterator[Date]:
    year = _year(parts.get("year"))
    if parts.get("either"):
        either, other = _number(parts["either"]), _number(parts["or"])
        candidates = [(other, either), (either, other)]
    elif parts.get("day"):
        candidates = [(_number(parts["month"]), _number(parts["day"]))]
    else:
        month = _number(parts.get("month"))
        if not parts.get("month") or 1 <= month <= 12:
            yield Date(
                year, month, 0, _number(parts.get("quarter")), _number(parts.get("half")), bool(parts.get("fiscal"))
            )
        return
    for month, day in candidates:
        try:
            date(year or 2000, month, day)  # a leap year, so that "29 February" is a date
        except ValueError:
            continue
        yield Date(year, month, day)


def _year(written: str | None) -> int:
    if not written:
        return 0
    year = int(written.lstrip("'"))
    return year if year > 99 else year + (1900 if year >= _FIRST_YEAR_OF_LAST_CENTURY else 2000)


def _number(written: str | None) -> int:
    if not written:
        return 0
    if written.isdigit():
        return int(written)
    numeral = read_words(written, 0)
    return int(numeral.value) if numeral else MONTHS[written]
