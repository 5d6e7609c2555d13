"""Reads an expression by recursive descent, working it out on the way."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from citeboard.text.calculation.dates import days_until, networkdays, workday
from citeboard.text.calculation.products import divide, is_mean, multiply, power, prorated
from citeboard.text.calculation.sums import absolute, add, extreme, negate, rounded
from citeboard.text.calculation.terms import PRODUCT, Refusal, Term, as_constant, read_operand, refuse_mixed_marks
from citeboard.text.calculation.wording import worded
from citeboard.text.quantities.numerals import FIRST_WORD

_LONGEST = 1000
_DEEPEST = 20
_LARGEST = 10**18
_MOST_BITS = 2048  # of a denominator, which each step of a chain could square
# These turn one unit into another, or halve and double, and so need no source when they multiply or divide.
_CONSTANTS = frozenset({2, 3, 4, 12, 52, 100, 360, 365, 365.25, 366, 1000, 10_000, 1_000_000})
_DIVISORS = {"minute": 60, "hour": 24, "day": 7}
_NEUTRAL = re.compile(r"0|100%|1(?: (?:business |working )?day)?", re.IGNORECASE)  # the day of "inclusive" or "next"
_IN_STEPS = "Work it out in steps, as {{ @part = 2 kg + 3 kg }} and then {{ @part * 4 }}."
_SPELLINGS = {"×": "*", "x": "*", "÷": "/", "**": "^", "−": "-", "–": "-", ";": ","}
_FORMS = {"percentage points": "points", "points": "points", "basis points": "bps", "bps": "bps", "multiple": "x"}
_FORMS |= {"x": "x", "percentage": "%", "percent": "%", "%": "%"}
_AS = rf"(?<=\ )(?i:as\ (?:an?\ )?(?P<form>{'|'.join(map(re.escape, _FORMS))}))(?=\ ?[),;]|\Z)"
_FUNCTIONS = ("abs(", "min(", "max(", "round(", "workday(", "networkdays(")
_CALENDAR = {"workday": workday, "networkdays": networkdays}
_CALL = r"(?i:abs|min|max|round|workday|networkdays)\ ?\("
_OPERATOR = rf"""{_CALL} | @\w+ | \*\* | [-−–+*×/÷^();] | ,(?!\d) | (?<!\d),
    | (?<=\ )x(?=\ [^-+*/]) | (?<=%\ )of(?=\ ) | (?:(?<=\ \d{{4}}\ )|(?<=-\d\d\ ))to(?=\ )"""
_IN_BRACKETS = r"\( \d[\d,.]* (?:\ [a-z]+)? \)"
_LOSS = r"\( \d[\d,.]* \) (?=%)"
_TOKEN = re.compile(
    rf"""\ ? (?: {_AS} | (?P<operator> (?!{_LOSS}) (?:{_OPERATOR}) )
      | (?P<operand> (?: {_LOSS} | [A-Z]{{3}}\ (?:-(?=\d)|{_IN_BRACKETS}) | \d/\d\d?(?=%|\ of\ 1%) )? (?:
            (?<![\d.,]) (?: (?:19|2[01])\d\d-[01]\d-[0-3]\d | [0-3]?\d [-/] (?:[0-3]?\d|[A-Za-z]{{3,9}})
                            [-/] (?:19|2[01])\d\d ) (?![\d%]|[.,]\d)                 # a date, marks and all
          | (?i: january|february|march|april|may|june|july|august|september|october|november|december
               | jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec ) \.? (?:\ \d\d?(?:st|nd|rd|th)?)? ,(?=\ ?\d{{4}}\b)
          | (?<=[a-z]\ ) \( [$€£]? \d[\d,.]* %? \)                                        # "thirty (30) days"
          | [$€£] \ ? {_IN_BRACKETS} | [$€£] -(?=\d)                                      # "$(1,234)" is a loss
          | (?<=\d\ ) \d/\d\d?\b                                                          # "66 2/3%"
          | (?<=\w) - (?=[a-z]{{3}}) (?!{_CALL})                                         # "30-day"
          | / \ ? (?!{FIRST_WORD}\b) (?:m[23]\b|[A-Za-z]++) (?![$(.]|\ ?[\d$(])           # "$850/tonne"
          | (?! {_OPERATOR} | \ {_AS.replace("?P<form>", "?:")} ) .
        )* ) )""",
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
    reader = _Reader(expression, look_up)
    result = reader.whole()
    models = tuple(dict.fromkeys(reader.models))
    refuse_mixed_marks(models)
    return Outcome(result, worded(result, models), tuple(dict.fromkeys(reader.sourced())), models)


def in_form(result: Term, form: str, operands: Sequence[Term]) -> Term:
    """`form` is "%", "points", "bps" or "x"."""
    if result.kind not in ("number", "percent", "ratio"):
        raise Refusal("Only a share or a rate can be shown as %, bps or x. Divide by the whole, or leave “as” out.")
    if form == "x":
        return result._replace(kind="ratio", unit="")
    factor, digits = (10_000, 4) if form == "bps" else (100, 2)
    if result.kind == "number" and result.times > 1:
        if not (result.is_share and result.binding == PRODUCT and result.formula.endswith(f"*{factor}")):
            raise Refusal(f"“as” converts for you, so leave out the {result.times:,}. If it is a figure, add .0 to it.")
        result = divide(result._replace(divided_by=frozenset()), read_operand(str(factor)))  # one conversion, twice
    elif not result.is_share and _may_be_in_percent(result, operands):
        raise Refusal("It is no share. If its figures are percentages, give each its % sign.")
    places = result.places
    if places is not None:
        places += (0 if result.kind != "percent" else 4 if result.unit == "bps" else 2) - digits
        if places < 0:
            raise Refusal("It is rounded before it is converted. Put “as” inside, as in round(1 / 3 as %, 1).")
    return result._replace(kind="percent", unit=form, places=places, carriers=())


def _may_be_in_percent(result: Term, operands: Sequence[Term]) -> bool:
    """As "23.5 - 23.1" may be, and "1 - 0.72" is not."""
    is_bare = all(term.kind == "number" for term in (result, *operands))
    return is_bare and (abs(result.value) > 2 or all(abs(term.value) > 1 for term in operands))


def _token(match: re.Match[str]) -> tuple[str, str]:
    """An operator and its form, or no operator and an operand."""
    if match["form"]:
        return "as", _FORMS[match["form"].lower()]
    mark = match["operator"]
    return (_SPELLINGS.get(mark, mark.lower().replace(" ", "")), "") if mark else ("", match[0].strip())


class _Reader:
    def __init__(self, expression: str, look_up: Callable[[str], Outcome]) -> None:
        self._tokens = deque(_token(match) for match in _TOKEN.finditer(expression) if match[0].strip())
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
        first = len(self.models)
        result = self._product(depth)
        while operator := self._take("+", "-"):
            result = _bounded(add(result, self._product(depth), 1 if operator == "+" else -1))
        if self._tokens and self._tokens[0][0] == "as":
            return in_form(result, self._tokens.popleft()[1], self.models[first:])
        return result

    def _product(self, depth: int) -> Term:
        result, factors = self._factor(depth), deque[tuple[str, Term]]()
        while operator := self._take("*", "of", "/"):
            factors.append((operator, self._factor(depth)))
        while factors:
            pair = dict(islice(factors, 2))
            if pair.keys() == {"*", "/"} and (part := prorated(result, pair["*"], pair["/"])):
                self._spare_constant(pair["*"], "/", pair["/"])
                result, factors = _bounded(part), deque(islice(factors, 2, None))
                continue
            operator, factor = factors.popleft()
            self._spare_constant(result, operator, factor)
            a, b = (factor, result) if operator == "of" else (result, factor)  # "5% of 12" is a part of 12
            result = _bounded(divide(a, b) if operator == "/" else multiply(a, b))
        return result

    def _spare_constant(self, a: Term, operator: str, b: Term) -> None:
        is_divisor = operator == "/" and (is_mean(a, b) or b.value == _DIVISORS.get(a.unit))
        if b.is_bare and (b.value in _CONSTANTS or is_divisor):
            self._constants.append(b)
        elif operator == "*" and a.is_bare and a.value in _CONSTANTS:
            self._constants.append(a)

    def _factor(self, depth: int) -> Term:
        if depth > _DEEPEST:
            raise Refusal(f"It is nested too deeply. {_IN_STEPS}")
        if sign := self._take("-", "+"):
            inner = self._factor(depth + 1)
            return negate(inner) if sign == "-" else inner
        base = self._atom(depth)
        if not self._take("^"):
            return base
        exponent = self._factor(depth + 1)
        self._spare_constant(base, "^", exponent)
        return _bounded(power(base, exponent))

    def _atom(self, depth: int) -> Term:
        if opening := self._take("(", *_FUNCTIONS):
            return self._bracketed(opening[:-1], depth + 1)
        if self._tokens and self._tokens[0][0].startswith("@"):
            named = self._look_up(self._tokens.popleft()[0])
            self._names += 1
            self.models += named.models
            return as_constant(named.term)
        if not self._tokens or self._tokens[0][0]:
            raise Refusal("A figure is missing. Put one on each side of + - * / and ^.")
        operand = _bounded(read_operand(self._tokens.popleft()[1]))
        self._operands.append(operand)
        self.models.append(operand)
        return operand

    def _bracketed(self, function: str, depth: int) -> Term:
        is_lone = not function and [operator for operator, _ in islice(self._tokens, 2)] == ["", ")"]
        terms = [self._sum(depth)]
        if is_lone and terms[0].kind in ("number", "money", "percent") and terms[0].value > 0 and not terms[0].per:
            figure = terms[0].written
            raise Refusal(f"“({figure})” may be negative, as in accounts. Write -{figure} or {figure}.")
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
            self.models.pop()
            return rounded(terms)
        return _CALENDAR[function](terms) if function in _CALENDAR else extreme(function, terms)


def _bounded(term: Term) -> Term:
    if term.value.denominator.bit_length() > _MOST_BITS:
        raise Refusal("It has too many decimal places to be kept exact. Put round() on an earlier step.")
    if abs(term.value) >= _LARGEST or 0 < abs(term.value) * _LARGEST < 1:
        raise Refusal("A figure is too large or too small to be meant. Check the scales.")
    return term
