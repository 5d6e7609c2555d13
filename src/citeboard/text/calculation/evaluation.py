"""Reads an expression by recursive descent, working it out on the way."""

import re
from collections import deque

from citeboard.text.calculation.operations import absolute, add, divide, extreme, multiply, negate
from citeboard.text.calculation.terms import PRODUCT, Refusal, Term, read_operand
from citeboard.text.calculation.wording import worded
from citeboard.text.quantities.numerals import FIRST_WORD

_LONGEST = 1000
_DEEPEST = 20
_LARGEST = 10**18
# These turn one unit into another, or halve and double, and so need no source when they multiply or divide.
_CONSTANTS = frozenset({2, 3, 4, 12, 52, 100, 360, 365, 366, 1000, 10_000, 1_000_000})
_NEUTRAL = ("0", "1", "100%")
_SPELLINGS = {"×": "*", "x": "*", "of": "*", "÷": "/", "−": "-", "–": "-", ";": ","}
_FORM = re.compile(r"\sas\s(?:an?\s)?(?:(?P<percent>%|percent(?:age)?)|(?P<bps>bps|basis points)|x|multiple)\Z", re.I)
_OPERATOR = r"(?i:min|max|abs)\ ?\( | [-−–+*×/÷();] | ,(?!\d) | (?<!\d), | (?<=\ )x(?=\ [^-+*/]) | (?<=%\ )of(?=\ )"
_TOKEN = re.compile(
    rf"""\ ? (?: (?P<operator> {_OPERATOR} )
      | (?P<operand> (?:
            (?<![\d.,]) (?: (?:19|2[01])\d\d-[01]\d-[0-3]\d | [0-3]?\d [-/] (?:[0-3]?\d|[A-Za-z]{{3,9}})
                            [-/] (?:19|2[01])\d\d ) (?![\d%]|[.,]\d)                 # a date, marks and all
          | (?i: january|february|march|april|may|june|july|august|september|october|november|december
               | jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec ) \.? (?:\ \d\d?(?:st|nd|rd|th)?)? ,(?=\ ?\d{{4}}\b)
          | (?<=[a-z]\ ) \( [$€£]? \d[\d,.]* %? \)                                        # "thirty (30) days"
          | [$€£] \( \d[\d,.]* \) | [$€£] -(?=\d)                                         # "$(1,234)" is a loss
          | (?<=\w) - (?=[a-z]{{3}}) (?!min\(|max\(|abs\()                                # "30-day"
          | / \ ? (?!{FIRST_WORD}\b) [A-Za-z]++ (?![$(.]|\ ?[\d$(])                       # "$850/tonne"
          | (?! {_OPERATOR} ) .
        )+ ) )""",
    re.VERBOSE,
)


def evaluate(expression: str) -> tuple[str, str, float | None, tuple[str, ...]]:
    """The result in words, its formula, its value, and the operands that need a source."""
    if len(expression) > _LONGEST:
        raise Refusal("It is too long. Work it out in several steps.")
    form = _FORM.search(expression)
    reader = _Reader(expression[: form.start()] if form else expression)
    result = reader.whole()
    if form:
        result = _in_form(result, form.lastgroup or "x")
    words = worded(result, reader.operands)
    # With nothing but constants in it, an expression could pass off any figure as calculated.
    sourced = tuple(dict.fromkeys(term.written for term in reader.sourced() or reader.operands))
    return (
        (words, "", None, sourced) if result.kind == "date" else (words, result.formula, float(result.value), sourced)
    )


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
    def __init__(self, expression: str) -> None:
        self._tokens = deque(
            (_SPELLINGS.get(mark, mark.lower().replace(" ", "")), "") if (mark := match["operator"]) else ("", words)
            for match in _TOKEN.finditer(expression)
            if (words := match[0].strip())
        )
        self.operands: list[Term] = []
        self._constants: list[Term] = []

    def whole(self) -> Term:
        result = self._sum(0)
        if self._tokens:
            raise Refusal(f"“{''.join(self._tokens[0])[:40]}” is out of place. Check the operators and brackets.")
        return result

    def sourced(self) -> list[Term]:
        constants = set(map(id, self._constants))
        return [term for term in self.operands if id(term) not in constants and term.written not in _NEUTRAL]

    def _take(self, *operators: str) -> str:
        return self._tokens.popleft()[0] if self._tokens and self._tokens[0][0] in operators else ""

    def _sum(self, depth: int) -> Term:
        result = self._product(depth)
        while operator := self._take("+", "-"):
            result = _bounded(add(result, self._product(depth), 1 if operator == "+" else -1))
        return result

    def _product(self, depth: int) -> Term:
        before = len(self.operands)
        result = self._factor(depth)
        while operator := self._take("*", "/"):
            count = len(self.operands) - before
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
            raise Refusal("It is nested too deeply. Work it out in several steps.")
        if sign := self._take("-", "+"):
            inner = self._factor(depth + 1)
            return negate(inner) if sign == "-" else inner
        if opening := self._take("(", "abs(", "min(", "max("):
            return self._bracketed(opening[:-1], depth + 1)
        if not self._tokens or self._tokens[0][0]:
            raise Refusal("A figure is missing. Put one on each side of + - * /; there are no powers.")
        self.operands.append(_bounded(read_operand(self._tokens.popleft()[1])))
        return self.operands[-1]

    def _bracketed(self, function: str, depth: int) -> Term:
        terms = [self._sum(depth)]
        while function in ("min", "max") and self._take(","):
            terms.append(self._sum(depth))
        if not self._take(")"):
            raise Refusal("A bracket is not closed, or an operator is missing inside it.")
        if function in ("", "abs"):
            return absolute(terms[0]) if function else terms[0]
        if len(terms) == 1:
            raise Refusal(f"{function}() needs two figures or more, with a comma and a space between them.")
        return extreme(function, terms)


def _bounded(term: Term) -> Term:
    if abs(term.value) >= _LARGEST or 0 < abs(term.value) * _LARGEST < 1:
        raise Refusal("A figure is too large or too small to be meant. Check the scales.")
    return term
