"""Holds a result to the currency, scale and unit that are written outside its braces."""

from string import ascii_letters
from typing import NamedTuple

from citeboard.text.calculation.evaluation import Outcome, in_form
from citeboard.text.calculation.terms import Refusal, Term, opening_scale, read_operand
from citeboard.text.calculation.wording import HOLIDAY_CAVEAT, worded
from citeboard.text.quantities import find_quantities
from citeboard.text.quantities.units import CURRENCY_PREFIXES

_REACH = 40  # characters
_ALSO_UNITS = (" m", " mm", " t")


class Fitted(NamedTuple):
    words: str
    taken: int  # how many characters after the braces they stand for
    claims: dict[str, str]  # what operands must be for the words to be true: "1,577" must be "$1,577 million"


def fitted(outcome: Outcome, hedge: str, sign: str, following: str) -> Fitted:
    """`hedge` and `sign` stand before the braces. Nothing is said twice, and what contradicts the result is refused."""
    term, words = outcome.term, outcome.words
    currency = CURRENCY_PREFIXES.get(sign.strip().lower(), "")
    scale, worth = opening_scale(following[:_REACH])
    if scale in _ALSO_UNITS and not (sign or term.kind == "money"):
        scale = ""
    spelling, stated = _opening_unit(following[len(scale) : _REACH])
    is_in_currency = term.kind == "number" or (term.kind == "money" and (currency == term.unit or sign in words))
    is_unscaled = term.kind in ("money", "number") and bool(term.carriers) and term.scale <= 1
    is_in_scale = is_unscaled or term.scale == worth or words.endswith(scale)
    if (sign and not is_in_currency) or (scale and not is_in_scale) or (stated and not _may_be_in(outcome, stated)):
        raise Refusal(
            f"It gives {words}, which cannot be written “{sign}…{scale}{spelling if stated else ''}”. Put currencies, "
            "scales and units inside the braces, on each figure that has them, and end a share with “as %”."
        )
    before = sign if term.kind == "number" else ""
    after = scale if term.scale <= 1 else ""
    taken = len(scale)
    if stated and term.kind == "number" and stated.kind in ("money", "percent"):
        after, taken = after + spelling, taken + len(spelling)
    elif stated and term.kind == stated.kind:
        taken += len(spelling)
        if term.kind == "percent" and term.unit != stated.unit:
            words = worded(in_form(term, stated.unit, outcome.models), outcome.models)
        elif spelling.startswith("-") and not words.endswith(HOLIDAY_CAVEAT):  # "a 60-day period"
            words = words.rstrip(ascii_letters + " ") + spelling
        elif "/" in words and following.startswith(rate := words[words.index("/") :], taken):  # "mmol/L"
            taken += len(rate)
    figure = words.removeprefix("about ")
    size, minus = figure.removeprefix("-").removesuffix(HOLIDAY_CAVEAT), "-" * figure.startswith("-")
    caveat = HOLIDAY_CAVEAT * figure.endswith(HOLIDAY_CAVEAT)
    claims = {carrier: before + carrier + after for carrier in term.carriers}
    return Fitted((hedge or words.removesuffix(figure)) + minus + before + size + after + caveat, taken, claims)


def _opening_unit(words: str) -> tuple[str, Term | None]:
    """The unit with which the words open, as it is spelt and as one of it."""
    one = find_quantities(f"1{words}")[:1]
    if not one or one[0].start or one[0].end == 1 or one[0].kind in ("number", "date", "time"):
        return "", None
    return one[0].text[1:], read_operand(one[0].text)


def _may_be_in(outcome: Outcome, stated: Term) -> bool:
    term = outcome.term
    if stated.kind != "percent":  # a unit of another kind is only the next word, as in "{{ … }} year on year"
        return term.kind != stated.kind or term.unit == stated.unit
    if term.kind != "number":
        return term.kind == "percent"
    is_as_written = all(model.kind == "number" for model in outcome.models)
    if term.times == 1:  # "{{ 45 / 300 }}%" is not 0.15%
        return is_as_written and bool(term.carriers)
    is_from_points = stated.unit == "bps" and is_as_written and not term.is_share
    return term.times == (10_000 if stated.unit == "bps" and not is_from_points else 100)
