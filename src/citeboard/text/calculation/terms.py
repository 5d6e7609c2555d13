"""One value in a calculation, and how an operand is read into one."""

import re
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
_RATE = re.compile(r"\s?(?:(?:per|an?|each|every)\s|/\s?)[a-z][a-z.²³ ]{0,24}[23]?|\s(?:[a-z]+ly|p\.a\.)")
_THINGS = re.compile(r"(?:\s[a-z-]+)?\s(?!dozens|hundreds|times|plus|minus|less)(?:[a-z-]+s|people|staff|share|unit)")
_SCALE = re.compile(
    r"(?<=\d)\s?(thousand|lakh|million|crore|billion|trillion|mn|mm|mln|bn|tn|[kmb])(?![\w²³])", re.IGNORECASE
)
_POWERS = {"thousand": 3, "k": 3, "lakh": 5, "crore": 7, "billion": 9, "bn": 9, "b": 9, "trillion": 12, "tn": 12}


class Refusal(Exception):
    """Why an expression has no result, and how to write it so that it has."""


class Term(NamedTuple):
    kind: Kind
    value: Fraction  # 0.05 for 5%; a date's ordinal
    formula: str
    unit: str = ""  # a currency, a measure or a period; for a percent, "%", "bps" or "points"
    per: str = ""  # what it is a rate of
    is_per_doubtful: bool = False  # "$4,000 per month * 12" may be a year's rent, or twelve tenants'
    absorbed: str = ""  # the "month" of "$4,000 * 6 months", which a later "/ 1 year" must be measured against
    divided_by: Fraction | int = 1  # what code has divided by to convert a unit: 100 for a percent
    is_share: bool = False  # a quotient, or the "1 + 5%" of a rise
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
        return Term("number", Fraction(written), str(int(written)), written=written)
    quantity = _only_quantity(written)
    if quantity.kind == "date":
        return _date(quantity, written)
    if quantity.kind == "time":
        raise Refusal(f"“{written}” is a time of day. Write a length of time, such as 8 hours.")
    if quantity.words_disagree:
        raise Refusal(f"The words and figures of “{written}” disagree. Use one of them, and say which.")
    if quantity.kind == "money" and quantity.alternative is not None:
        raise Refusal(f"“{written}” has two readings. Mark thousands with a comma, or add a 0 to the decimals.")
    value, unit = quantity.value, quantity.unit
    if quantity.kind == "percent":
        words = written.lower()
        value = value / 100
        unit = "bps" if "bp" in words or "basis" in words else "points" if re.search("point|pp", words) else "%"
    divided_by = {"%": 100, "bps": 10_000}.get(unit, 1)
    return Term(quantity.kind, value, plain(value), unit, quantity.per, divided_by=divided_by, written=written)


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
    match = _SCALE.search(term.written) if term.kind in ("money", "number") else None
    return (match[0], 10 ** _POWERS.get(match[1].lower(), 6)) if match else ("", 1)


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


def _only_quantity(written: str) -> Quantity:
    """Every word must be understood: passing over one would turn "5 squared" into 5."""
    found = find_quantities(written)
    if len(found) == 1 and found[0].start == _hedge_end(written):
        quantity, after = found[0], fold(written[found[0].end :])
        counts = quantity.kind == "number" and _THINGS.fullmatch(after)
        if not after or counts or (quantity.per and _RATE.fullmatch(after)):
            return quantity
    raise Refusal(
        f"“{written[:40]}” is not one figure. Write only figures, as the documents do, with + - * /, brackets, "
        "min(), max(), abs(), round(), workday() and networkdays()."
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
