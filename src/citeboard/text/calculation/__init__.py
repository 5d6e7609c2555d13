"""Arithmetic that a model states and code works out: "Annual rent is {{ $4,000 * 12 }}.".

A result can be named, "{{ @rent = $4,000 * 12 }}", for other sentences to use: "{{ @rent * 5% }}".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citeboard.text.patterns import compiled

if TYPE_CHECKING:
    from citeboard.text.calculation.steps import Step

__all__ = ["Sums", "Worked", "definitions_in", "work_out"]

_SUM = compiled(
    r"""(?P<hedge> \b (?i: about | approximately | roughly | around ) \s )?
        (?P<sign> (?:\b[A-Z]{1,2})? [$€£¥₹] | \b [A-Z]{3} [ ] )?
        \{\{ (?P<expression> (?: (?! \{\{ | \}\} ) . )*+ ) (?P<closed> \}\} )?""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = compiled(r"(@\w+) ?= ?(.*)")
_STOP = compiled(r"[.,;:!?)]|\s*\Z")
_LONGEST_SHOWN = 80


class Worked(NamedTuple):
    expression: str
    result: str
    formula: str  # for a spreadsheet, without its "="; empty where the result is a date
    value: float | None  # what the formula gives, so 0.25 for "25%"; None for a date
    operands: tuple[str, ...]  # those that need a source, as written
    name: str = ""


class Sums(NamedTuple):
    text: str  # with each result in the place of its expression
    rest: str  # with the operands there instead: all that the sources must hold
    worked: list[Worked]
    problems: list[str]
    borrowed: tuple[Worked, ...] = ()  # the named steps of other sentences on which these rest, earliest first


def definitions_in(sentence: str) -> Iterator[tuple[str, str]]:
    """Each name that the sentence gives, with its expression."""
    for match in _SUM.finditer(sentence) if "@" in sentence else ():
        if match["closed"] and (definition := _DEFINITION.fullmatch(" ".join(match["expression"].split()))):
            yield definition[1].lower(), definition[2]


def work_out(sentence: str, elsewhere: Mapping[str, Sequence[str]] | None = None) -> Sums:
    """Work out each {{…}} in the sentence. One that fails is marked in the text, and explained in `problems`.

    `elsewhere` has the expressions that other sentences give each name.
    """
    if "{{" not in sentence:
        return Sums(sentence, sentence, [], [])
    from citeboard.text.calculation.fitting import fitted
    from citeboard.text.calculation.steps import Steps
    from citeboard.text.calculation.terms import Refusal
    from citeboard.text.quantities.units import CURRENCY_PREFIXES

    own, definitions = set(), dict(elsewhere or {})
    for name, expression in definitions_in(sentence):
        own.add(name)
        definitions[name] = (*definitions.get(name, ()), expression)
    steps = Steps(definitions)
    text = rest = ""
    worked, problems, borrowed = [], [], dict[str, Worked]()
    position = 0
    for match in _SUM.finditer(sentence):
        lead, position = sentence[position : match.start()], match.end()
        hedge, sign, expression = match["hedge"] or "", match["sign"] or "", " ".join(match["expression"].split())
        if sign.endswith(" ") and sign.strip().lower() not in CURRENCY_PREFIXES:  # "VAT {{ … }}"
            lead, hedge, sign = lead + hedge + sign, "", ""
        definition = _DEFINITION.fullmatch(expression)
        next_sum = _SUM.search(sentence, position)
        try:
            if not match["closed"]:
                raise Refusal("Close it with two braces, and put no braces inside it.")
            step = steps.unnamed(definition[1] if definition else expression)
            fit = fitted(step.outcome, hedge, sign, sentence[position : next_sum.start() if next_sum else None])
        except Refusal as refusal:
            shown = expression if len(expression) <= _LONGEST_SHOWN else expression[:_LONGEST_SHOWN] + "…"
            problems.append(f"“{shown}” could not be calculated. {refusal}")
            text, rest = f"{text}{lead}{hedge}{sign}[not calculated: {shown}]", rest + lead
            continue
        operands: list[str] = []
        for source in (*map(steps.named, step.earlier), step):
            one = _worked(source, fit.claims)
            if one.name and one.name not in own:
                earlier = borrowed.get(one.name, one).operands
                borrowed[one.name] = one._replace(operands=tuple(dict.fromkeys(earlier + one.operands)))
            elif source is step:
                worked.append(one)
                operands += one.operands
            else:
                operands += (operand for operand in one.operands if operand not in source.outcome.sourced)
        position += fit.taken
        # Or "{{ $4,000 * 12 }} per year" would claim that the sources say "$4,000 per year".
        parting = "" if _STOP.match(sentence, position) else ";"
        text += lead + fit.words
        rest += lead + "; ".join(operands) + parting
    return Sums(text + sentence[position:], rest + sentence[position:], worked, problems, tuple(borrowed.values()))


def _worked(step: "Step", claims: Mapping[str, str]) -> Worked:
    term, words, sourced, _ = step.outcome
    operands = tuple(claims.get(operand, operand) for operand in sourced)
    formula, value = ("", None) if term.kind == "date" else (term.formula, float(term.value))
    return Worked(step.expression, words, formula, value, operands, step.name)
