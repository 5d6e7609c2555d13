"""Numbers in figures and in words, before any unit is attached. All input is folded text."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from citeboard.text.patterns import GAP, any_of, compiled

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_SMALL_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | _TENS
ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split(), 1)} | {
    f"{word[:-1]}ieth": value for word, value in _TENS.items()
}
SCALES = {
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_PARTS = {word: value for word, value in ORDINALS.items() if value > 2} | {
    "half": 2,
    "quarter": 4,
    "hundredth": 100,
    "thousandth": 1000,
}
_VULGAR = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8", "⅜": "3/8", "⅝": "5/8", "⅞": "7/8"}
VULGAR = "".join(_VULGAR)
FIRST_WORD = any_of([*CARDINALS, *ORDINALS, "half", "hundred", *SCALES])


class Numeral(NamedTuple):
    end: int
    value: Fraction
    precision: Fraction = Fraction(0)
    alternative: Fraction | None = None
    ordinal: bool = False


_FIGURES = compiled(
    rf"""
    (?: (?: (?P<whole>[0-9]{{1,3}}) [ -] )? (?P<over>[0-9]{{1,2}}) / (?P<under>[1-9][0-9]{{0,2}}) (?![0-9/]|[.,][0-9])
        (?: rds? | ths? )?
      | (?: (?P<before_vulgar>[0-9]{{1,3}}) [ ]? )? (?P<vulgar>[{VULGAR}])
      | (?P<spaced> [1-9][0-9]{{0,2}} (?: [ ][0-9]{{3}} ){{1,5}} (?: [.,][0-9]{{1,2}} )? ) (?![0-9]|[.,][0-9])
      | (?P<digits> \.? [0-9]++ (?: [.,][0-9]++ | '[0-9]{{3}} )*+ ) (?P<ordinal> (?:st|nd|rd|th) \b )?
    )
    """,
    re.VERBOSE,
)
_DIGITS = compiled(r"\.?[0-9]++(?:[.,][0-9]++)*+")
_POINT_STYLE = compiled(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")
_COMMA_STYLE = compiled(r"(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d{1,2})?|0,\d+|[1-9]\d{0,2}(?:\.\d{3})+,\d+")
_EITHER_STYLE = compiled(r"[1-9]\d{0,2}\.\d{3}")
_LONGEST_NUMBER = 30


def read_figures(text: str, at: int, *, spaced: bool) -> Numeral | None:
    """The number in figures that starts here. `spaced` lets a space group thousands, as in "1 234"."""
    match = _FIGURES.match(text, at)
    if match and match["spaced"] and not (spaced or "," in match[0] or " 0" in match[0]):
        match = _DIGITS.match(text, at)  # two cells of a table, more likely
    if match is None:
        return None
    form = match.lastgroup
    if form == "vulgar":
        return Numeral(match.end(), int(match["before_vulgar"] or 0) + Fraction(_VULGAR[match["vulgar"]]))
    if form == "under":
        part = Fraction(int(match["over"]), int(match["under"]))
        return Numeral(match.end(), int(match["whole"] or 0) + part) if part < 1 else None
    parsed = _parse_digits(match["digits"] if form == "ordinal" else match[0])
    return Numeral(match.end(), *parsed, form == "ordinal") if parsed else None


@lru_cache(maxsize=4096)
def _parse_digits(digits: str) -> tuple[Fraction, Fraction, Fraction | None] | None:
    if len(digits) > _LONGEST_NUMBER:
        return None
    if _POINT_STYLE.fullmatch(digits):
        whole, _, decimals = digits.partition(".")
    elif _COMMA_STYLE.fullmatch(digits):
        whole, _, decimals = digits.partition(",")
    else:
        return None
    bare = int(re.sub(r"\D", "", whole + decimals))
    precision = Fraction(1, 10 ** len(decimals))
    return bare * precision, precision, Fraction(bare) if _EITHER_STYLE.fullmatch(digits) else None


_JOINT = r"[\s-]{1,24}+"
_WORD = compiled(rf"(?:,?{GAP}|-(?:{GAP})?)?(?P<and>and{_JOINT})?(?P<word>[a-z]+)")
_PART = rf"(?P<part>{any_of(_PARTS)})(?P<plural>s)?\b"
_DENOMINATOR = compiled(rf"(?P<joint>{_JOINT})(?:one[ -](?=hundredth|thousandth))?{_PART}")
_AND_A_PART = compiled(rf"{_JOINT}and{_JOINT}(?P<over>an?|{any_of(CARDINALS)}){_JOINT}{_PART}")
_CENTS = compiled(r"\s{1,4}and\s{1,4}(?P<cents>[0-9]{1,2}|no|xx)/100(?:ths)?")
_POINT = compiled(rf"\spoint(?P<decimals>(?:[\s-](?:{any_of(_SMALL.split()[:10])}|{any_of(_TENS)})\b){{1,6}})")
_SCALE = compiled(rf"\s{{1,4}}(?:an?\s|of\san?\s)?({any_of(SCALES)})\b")
_OF = compiled(r"\s(?:of\b|per\s?cent|\()")


def read_words(text: str, at: int) -> Numeral | None:
    """The number in words that starts here: "one hundred and twenty", "ninetieth", "two and one-half"."""
    if text.startswith("half", at):
        return _scaled(text, Numeral(at + 4, Fraction(1, 2)))
    whole = _read_whole(text, at)
    if whole is None or whole.ordinal:
        return whole
    if (match := _DENOMINATOR.match(text, whole.end)) and _is_fraction(text, whole.value, match):
        return _scaled(text, Numeral(match.end(), whole.value / _PARTS[match["part"]]))
    if match := _AND_A_PART.match(text, whole.end):
        part = Fraction(CARDINALS.get(match["over"], 1), _PARTS[match["part"]])
        return _scaled(text, Numeral(match.end(), whole.value + part))
    if match := _CENTS.match(text, whole.end):
        cents = int(match["cents"]) if match["cents"].isdigit() else 0
        return Numeral(match.end(), whole.value + Fraction(cents, 100))
    if match := _POINT.match(text, whole.end):
        digits = "".join(str(CARDINALS[word]) for word in re.findall("[a-z]+", match["decimals"]))
        if len(digits) == 3 and any(word in match[0] for word in _TENS):
            digits = digits[0] + digits[2]  # "point twenty-five"
        return _scaled(text, Numeral(match.end(), whole.value + Fraction(f"0.{digits}")))
    return whole


def _is_fraction(text: str, over: Fraction, match: re.Match[str]) -> bool:
    """Tell "two thirds" from "one third party" and "four quarters"."""
    if over >= _PARTS[match["part"]]:
        return False
    if text.startswith(("-part", " part"), match.end()) and match["part"] == "third":
        return False
    if "-" in match["joint"] or match["part"] == "half" or (match["plural"] and match["part"] != "quarter"):
        return True
    return _OF.match(text, match.end()) is not None


def _scaled(text: str, numeral: Numeral) -> Numeral:
    match = _SCALE.match(text, numeral.end)
    return Numeral(match.end(), numeral.value * SCALES[match[1]]) if match else numeral


def _read_whole(text: str, at: int) -> Numeral | None:
    total = group = 0
    room = 100  # the next word must be worth less than this
    scale = 10**15
    end = at
    # "Between one million and two million" is two numbers, which shows only at the second "million".
    after_scale = after_hundred = None
    while match := _WORD.match(text, end):
        word = match["word"]
        if (match["and"] or match[0][0] == ",") and (room < 100 or (match[0][0] == "," and group)):
            break
        if match["and"] and _AND_A_PART.match(text, end):
            break
        if (value := CARDINALS.get(word, ORDINALS.get(word))) is not None:
            if value >= room or (end > at and not value):
                break
            group += value
            room = 10 if value >= 20 else 0
        elif match["and"]:
            break
        elif word in ("hundred", "hundredth") and group < 100:
            if word == "hundredth" and group == 1 and _OF.match(text, match.end()):
                break
            group, room = (group or 1) * 100, 100
            after_hundred = Numeral(match.end(), Fraction(total + group))
        elif word == "hundred" and group % 100:
            return after_hundred
        elif word in SCALES and (group or end == at):
            if SCALES[word] >= scale:
                return after_scale
            scale = SCALES[word]
            total, group, room = total + (group or 1) * scale, 0, 100
            after_scale = Numeral(match.end(), Fraction(total))
        else:
            break
        end = match.end()
        if word in ORDINALS or word == "hundredth":
            return Numeral(end, Fraction(total + group), ordinal=True)
    return Numeral(end, Fraction(total + group)) if end > at else None
