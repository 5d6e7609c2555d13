"""Reads an expression by recursive descent, working it out on the way."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from citeboard.text.calculation.dates import days_until, networkdays, workday
from citeboard.text.calculation.operations import absolute, add, divide, extreme, multiply, negate, rounded
from citeboard.text.calculation.terms import PRODUCT, Refusal, Term, as_constant, read_operand
from citeboard.text.calculation.wording import worded
from citeboard.text.quantities.numerals import FIRST_WORD

_LONGEST = 1000
_DEEPEST = 20
_LARGEST = 10**18
_MOST_BITS = 2048  # of a denominator, which each step of a chain could square
# These turn one unit into another, or halve and double, and so need no source when they multiply or divide.
_CONSTANTS = frozenset({2, 3, 4, 12, 52, 100, 360, 365, 366, 1000, 10_000, 1_000_000})
_NEUTRAL = re.compile(r"0|100%|1(?: (?:business |working )?day)?", re.IGNORECASE)  # the day of "inclusive" or "next"
_IN_STEPS = "Work it out in steps, as {{ @part = 2 kg + 3 kg }} and then {{ @part * 4 }}."
_SPELLINGS = {"×": "*", "x": "*", "of": "*", "÷": "/", "−": "-", "–": "-", ";": ","}
_FORM = re.compile(r"\sas\s(?:an?\s)?(?:(?P<percent>%|percent(?:age)?)|(?P<bps>bps|basis points)|x|multiple)\Z", re.I)
_FUNCTIONS = ("abs(", "min(", "max(", "round(", "workday(", "networkdays(")
_CALENDAR = {"workday": workday, "networkdays": networkdays}
_CALL = r"(?i:abs|min|max|round|workday|networkdays)\ ?\("
_OPERATOR = rf"""{_CALL} | @\w+ | [-−–+*×/÷();] | ,(?!\d) | (?<!\d),
    | (?<=\ )x(?=\ [^-+*/]) | (?<=%\ )of(?=\ ) | (?:(?<=\ \d{{4}}\ )|(?<=-\d\d\ ))to(?=\ )"""
_TOKEN = re.compile(
    rf"""\ ? (?: (?P<operator> {_OPERATOR} )
      | (?P<operand> (?:
            (?<![\d.,]) (?: (?:19|2[01])\d\d-[01]\d-[0-3]\d | [0-3]?\d [-/] (?:[0-3]?\d|[A-Za-z]{{3,9}})
                            [-/] (?:19|2[01])\d\d ) (?![\d%]|[.,]\d)                 # a date, marks and all
          | (?i: january|february|march|april|may|june|july|august|september|october|november|december
               | jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec ) \.? (?:\ \d\d?(?:st|nd|rd|th)?)? ,(?=\ ?\d{{4}}\b)
          | (?<=[a-z]\ ) \( [$€£]? \d[\d,.]* %? \)                                        # "thirty (30) days"
          | [$€£] \( \d[\d,.]* \) | [$€£] -(?=\d)                                         # "$(1,234)" is a loss
          | (?<=\w) - (?=[a-z]{{3}}) (?!{_CALL})                                         # "30-day"
          | / \ ? (?!{FIRST_WORD}\b) [A-Za-z]++ (?![$(.]|\ ?[\d$(])                       # "$850/tonne"
          | (?! {_OPERATOR} ) .
        )+ ) )""",
    re.VERBOSE,
)


class Outcome(NamedTuple):
    term: Term
    words: str
    sourced: tuple[str, ...]  # its own operands that need a source
    models: tuple[Term, ...]  # all the operands behind it, whose style its words follow


def evaluate(expression: str, look_up: Callable[[str], Outcome]) -> Outcome:
    """`look_up` gives what a name such as "@rent" stands for."""
    if len(expression) > _LONGEST:
        raise Refusal(f"It is too long. {_IN_STEPS}")
    form = _FORM.search(expression)
    reader = _Reader(expression[: form.start()] if form else expression, look_up)
    result = reader.whole()
    if form:
        result = _in_form(result, form.lastgroup or "x")
    models = tuple(dict.fromkeys(reader.models))
    return Outcome(result, worded(result, models), tuple(dict.fromkeys(reader.sourced())), models)


def _in_form(result: Term, form: str) -> Term:
    if result.kind not in ("number", "percent", "ratio"):
        raise Refusal("Only a share or a rate can be shown as %, bps or x. Divide by the whole, or leave “as” out.")
    if form == "x":
        return result._replace(kind="ratio", unit="")
    factor, unit = (100, "%") if form == "percent" else (10_000, "bps")
    is_scaled = result.formula.endswith(f"*{factor}") or result.formula.startswith(f"{factor}*")
    if result.kind == "number" and result.binding == PRODUCT and is_scaled and "/" in result.formula:
        result = divide(result, read_operand(str(factor)))  # "a / b * 100 as %" asks for one conversion, twice
    return result._replace(kind="percent", unit=unit)


class _Reader:
    def __init__(self, expression: str, look_up: Callable[[str], Outcome]) -> None:
        self._tokens = deque(
            (_SPELLINGS.get(mark, mark.lower().replace(" ", "")), "") if (mark := match["operator"]) else ("", words)
            for match in _TOKEN.finditer(expression)
            if (words := match[0].strip())
        )
        self._look_up = look_up
        self._operands: list[Term] = []
        self._constants: list[Term] = []
        self._names = 0
        self.models: list[Term] = []

    def whole(self) -> Term:
        result = self._sum(0)
        if self._tokens:
            raise Refusal(f"“{''.join(self._tokens[0])[:40]}” is out of place. Check the operators and brackets.")
        return result

    def sourced(self) -> list[str]:
        constants = set(map(id, self._constants))
        own = [term for term in self._operands if id(term) not in constants and not _NEUTRAL.fullmatch(term.written)]
        # With nothing but constants in it, an expression could pass off any figure as calculated.
        return [term.written for term in (own if own or self._names else self._operands)]

    def _take(self, *operators: str) -> str:
        return self._tokens.popleft()[0] if self._tokens and self._tokens[0][0] in operators else ""

    def _sum(self, depth: int) -> Term:
        result = self._product(depth)
        while operator := self._take("+", "-"):
            result = _bounded(add(result, self._product(depth), 1 if operator == "+" else -1))
        return result

    def _product(self, depth: int) -> Term:
        before = len(self._operands) + self._names
        result = self._factor(depth)
        while operator := self._take("*", "/"):
            count = len(self._operands) + self._names - before
            factor = self._factor(depth)
            is_mean = operator == "/" and factor.value == count and not result.written
            if factor.is_bare and (factor.value in _CONSTANTS or is_mean):
                self._constants.append(factor)
            elif operator == "*" and result.is_bare and result.value in _CONSTANTS:
                self._constants.append(result)
            result = _bounded(multiply(result, factor) if operator == "*" else divide(result, factor))
        return result

    def _factor(self, depth: int) -> Term:
        if depth > _DEEPEST:
            raise Refusal(f"It is nested too deeply. {_IN_STEPS}")
        if sign := self._take("-", "+"):
            inner = self._factor(depth + 1)
            return negate(inner) if sign == "-" else inner
        if opening := self._take("(", *_FUNCTIONS):
            return self._bracketed(opening[:-1], depth + 1)
        if self._tokens and self._tokens[0][0].startswith("@"):
            named = self._look_up(self._tokens.popleft()[0])
            self._names += 1
            self.models += named.models
            return as_constant(named.term)
        if not self._tokens or self._tokens[0][0]:
            raise Refusal("A figure is missing. Put one on each side of + - * /; there are no powers.")
        operand = _bounded(read_operand(self._tokens.popleft()[1]))
        self._operands.append(operand)
        self.models.append(operand)
        return operand

    def _bracketed(self, function: str, depth: int) -> Term:
        terms = [self._sum(depth)]
        while function not in ("", "abs") and self._take(","):
            terms.append(self._sum(depth))
            if function in _CALENDAR and self._take("to"):
                terms += days_until(terms[-1], self._sum(depth))
        if not self._take(")"):
            raise Refusal("A bracket is not closed, or an operator is missing inside it.")
        if function in ("", "abs"):
            return absolute(terms[0]) if function else terms[0]
        if len(terms) == 1:
            raise Refusal(f"{function}() needs two figures or more, with a comma and a space between them.")
        if function == "round":
            self._constants.append(terms[-1])
            return rounded(terms)
        return _CALENDAR[function](terms) if function in _CALENDAR else extreme(function, terms)


def _bounded(term: Term) -> Term:
    if term.value.denominator.bit_length() > _MOST_BITS:
        raise Refusal("It has too many decimal places to be kept exact. Put round() on an earlier step.")
    if abs(term.value) >= _LARGEST or 0 < abs(term.value) * _LARGEST < 1:
        raise Refusal("A figure is too large or too small to be meant. Check the scales.")
    return term
