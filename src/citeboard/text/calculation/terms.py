"""One value in a calculation, and how an operand is read into one."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import Literal, NamedTuple

from citeboard.text.folding import fold
from citeboard.text.quantities import Quantity, find_quantities

Kind = Literal["money", "percent", "ratio", "duration", "date", "measure", "number"]
SUM, PRODUCT, ATOM = range(3)  # how tightly a formula binds

_PLACES_KEPT = 15
_LONGEST_FORMULA = 200
_PLAIN = re.compile(r"[0-9]{1,20}")
_HEDGE = re.compile(r"(?:(?:about|approximately|approx\.|roughly|around)\s|[~≈]\s?)")
_RATE = re.compile(
    r"(?:\s?(?:(?:per|an?|each|every)\s|/\s?)[a-z][a-z.²³ ]{0,24}?[23]?|\s(?:[a-z]+ly|p\.a\.))"
    r"(?P<second>(?:\s(?:per|an?|each|every)\s|\s?/\s?)[a-z][a-z. ]{0,24}[23²³]?|\s(?:[a-z]+ly|p\.a\.))?"
)
_PER_BATCH = re.compile(r"(?:\bper\s|/\s?)(?:[$€£]?\d|(?:dozen|hundred|thousand|mille|million)\b)")
_THINGS = re.compile(r"(?:\s[a-z-]+)?\s(?!dozens|hundreds|times|plus|minus|less)(?:[a-z-]+s|people|staff|share|unit)")
_SCALE = re.compile(
    r"(?<=[\d)])\s?(thousand|lakh|million|crore|billion|trillion|mn|mm|mil|mio|mln|bln|bn|tn|cr|[kmbt])"
    r"(?:(?<=[a-z]{4})s|(?<=mio)\.)?(?![\w²³]|(?<=\s\w)[-&])",
    re.IGNORECASE,
)
_POWERS = {"thousand": 3, "k": 3, "lakh": 5, "crore": 7, "cr": 7}  # any other is a million
_POWERS |= dict.fromkeys(("billion", "bln", "bn", "b"), 9) | dict.fromkeys(("trillion", "tn", "t"), 12)
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,.])|\d\.\d{3}[.,]\d|(?<![\d,.])0,\d")
_EITHER_MARK = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![.,]?\d)")
_TWO_READINGS = "has two readings. Mark thousands with a comma and decimals with a point, and add a 0 to 3 decimals."


class Refusal(Exception):
    """Why an expression has no result, and how to write it so that it has."""


class Term(NamedTuple):
    kind: Kind
    value: Fraction  # 0.05 for 5%; a date's ordinal
    formula: str
    unit: str = ""  # a currency, a measure or a period; for a percent, "%", "bps" or "points"
    per: str = ""  # what it is a rate of
    also_per: str = ""  # the "year" of "$32 per square foot per year"
    is_per_doubtful: bool = False  # "$4,000 per month * 12" may be a year's rent, or twelve tenants'
    absorbed: str = ""  # the "month" of "$4,000 * 6 months", which a later "/ 1 year" must be measured against
    divided_by: frozenset[Fraction | int] = frozenset()  # by code, to convert units: 100 for a percent
    times: int = 1  # the 100 or 10,000 by which the writer may have made a percentage or basis points of it
    scale: int = 0  # 1,000,000 behind "$2 million * 3", 1 behind "$2" or "2 shares", 0 behind bare figures
    carriers: tuple[str, ...] = ()  # the operands whose unwritten currency and scale would be its own
    addends: int = 1
    is_share: bool = False  # it comes of a quotient, or of the "1 + 5%" of a rise
    is_remainder: bool = False  # what is left of 100%
    places: int | None = None  # to which it has just been rounded
    written: str = ""  # empty unless it is an operand
    binding: int = ATOM
    assumes_no_holiday: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether it was written as a number and nothing more, as a table's figures are."""
        return self.kind == "number" and bool(self.written) and not self.written[-1].isalpha()

    def within(self, binding: int) -> str:
        """The formula, bracketed if it binds more loosely than its surroundings."""
        return self.formula if self.binding >= binding else f"({self.formula})"


def read_operand(written: str) -> Term:
    if _PLAIN.fullmatch(written):  # which the reader of prose would take for a year or a code
        return Term("number", Fraction(written), str(int(written)), carriers=(written,), written=written)
    quantity, also_per = _only_quantity(written)
    if quantity.kind == "date":
        return _date(quantity, written)
    if quantity.kind == "time":
        raise Refusal(f"“{written}” is a time of day. Write a length of time, such as 8 hours.")
    if quantity.words_disagree:
        raise Refusal(f"The words and figures of “{written}” disagree. Use one of them, and say which.")
    if _has_two_readings(quantity):
        raise Refusal(f"“{written}” {_TWO_READINGS}")
    value, unit = quantity.value, quantity.unit
    if quantity.kind == "percent":
        words = written.lower()
        value = value / 100
        unit = "bps" if "bp" in words or "basis" in words else "points" if re.search("point|pp", words) else "%"
    divided_by = frozenset({"%": (100,), "bps": (100, 10_000)}.get(unit, ()))
    term = Term(quantity.kind, value, plain(value), unit, quantity.per, also_per, written=written)
    if term.kind not in ("money", "number"):
        return term._replace(divided_by=divided_by)
    carriers = (written,) if written[-1] in "0123456789)" and not is_hedged(term) else ()
    return term._replace(scale=0 if term.is_bare else written_scale(term)[1], carriers=carriers)


def has_decimal_comma(operands: Sequence[Term]) -> bool:
    return any(_DECIMAL_COMMA.search(term.written) for term in operands if term.kind != "date")


def refuse_mixed_marks(operands: Sequence[Term]) -> None:
    """Beside "2.500,50", "1.250" is probably not one and a quarter, nor "1,085" a thousand and more."""
    for term in operands if has_decimal_comma(operands) else ():
        if _EITHER_MARK.search(term.written):
            raise Refusal(f"Beside a figure with a decimal comma, “{term.written}” {_TWO_READINGS}")


def as_constant(result: Term) -> Term:
    """An earlier result, as a later formula holds it: by its value, unless that has no end."""
    if result.kind == "date":
        formula = _date_formula(date.fromordinal(int(result.value)))
    elif (near := round(result.value, _PLACES_KEPT)) == result.value or len(result.formula) > _LONGEST_FORMULA:
        formula = plain(near)
    else:
        formula = result.within(ATOM)
    return result._replace(formula=formula, binding=PRODUCT if formula.startswith("-") else ATOM)


def is_hedged(term: Term) -> bool:
    return _hedge_end(term.written) > 0


def written_scale(term: Term) -> tuple[str, int]:
    """The scale as the operand writes it and what that is worth: (" million", 1000000)."""
    return _scale(_SCALE.search(term.written) if term.kind in ("money", "number") else None)


def opening_scale(words: str) -> tuple[str, int]:
    """The same, of the words that follow a figure."""
    return _scale(_SCALE.match(f"1{words}", 1))


def plain(number: Fraction) -> str:
    """As a spreadsheet reads it, exactly."""
    places = next((places for places in range(31) if 10**places % number.denominator == 0), None)
    if places is None:
        return f"({number})"
    whole, decimals = divmod(int(abs(number) * 10**places), 10**places)
    return "-" * (number < 0) + (f"{whole}.{decimals:0{places}}" if places else str(whole))


def _hedge_end(written: str) -> int:
    hedge = _HEDGE.match(fold(written))
    return hedge.end() if hedge else 0


def _scale(match: re.Match[str] | None) -> tuple[str, int]:
    return (match[0], 10 ** _POWERS.get(match[1].lower(), 6)) if match else ("", 1)


def _has_two_readings(quantity: Quantity) -> bool:
    """A bare "1.085" is taken for a decimal, but "350.000" and "1,125%" are as likely to be Continental."""
    if quantity.kind == "percent":
        return quantity.value >= 1000 and _EITHER_MARK.search(quantity.text) is not None
    return quantity.alternative is not None and (quantity.kind == "money" or quantity.alternative % 10 == 0)


def _only_quantity(written: str) -> tuple[Quantity, str]:
    """With the second thing that it is a rate of. Passing over a word would turn "5 squared" into 5."""
    found = find_quantities(written)
    if found and _PER_BATCH.search(fold(written[found[0].end :])):
        raise Refusal(f"Leave the “per” out of “{written[:40]}” and divide, as in $2.50 * (80,000 / 1,000).")
    if len(found) == 1 and found[0].start == _hedge_end(written):
        quantity, after = found[0], fold(written[found[0].end :])
        if not after or (quantity.kind == "number" and not quantity.per and _THINGS.fullmatch(after)):
            return quantity, ""
        if quantity.per and (rate := _RATE.fullmatch(after)):
            return quantity, find_quantities(f"$1{rate['second']}")[0].per if rate["second"] else ""
    raise Refusal(
        f"“{written[:40]}” is not one figure. Write only figures, as the documents do, with + - * /, brackets, "
        "min(), max(), abs(), round(), workday() and networkdays(). There are no powers or roots."
    )


def _date(quantity: Quantity, written: str) -> Term:
    year, month, day, *_ = quantity.dates[0]
    if quantity.ambiguous:
        raise Refusal(f"“{written}” may have its day or its month first. Write the month's name.")
    if not (year and month and day):
        raise Refusal(f"“{written}” is not a whole date. Give its day, month and year.")
    whole = date(year, month, day)
    return Term("date", Fraction(whole.toordinal()), _date_formula(whole), written=written)


def _date_formula(day: date) -> str:
    return f"DATE({day.year},{day.month},{day.day})"
