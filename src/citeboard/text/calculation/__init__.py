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
        (?P<sign> (?:\b[A-Z]{1,2})? [$€£¥₹] )?
        \{\{ (?P<expression> (?: (?! \{\{ | \}\} ) . )*+ ) (?P<closed> \}\} )?""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = compiled(r"(@\w+) ?= ?(.*)")
_UNIT = compiled(r"(?:%|x|[ ][a-z]+(?:[ ](?:points?|days?))?)\Z")
_SCALE = compiled(r"[ ]?(?:thousand|million|billion|trillion|bn|m|k)\b")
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
    from citeboard.text.calculation.steps import Steps
    from citeboard.text.calculation.terms import Refusal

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
        definition = _DEFINITION.fullmatch(expression)
        try:
            if not match["closed"]:
                raise Refusal("Close it with two braces, and put no braces inside it.")
            step = steps.unnamed(definition[1] if definition else expression)
        except Refusal as refusal:
            shown = expression if len(expression) <= _LONGEST_SHOWN else expression[:_LONGEST_SHOWN] + "…"
            problems.append(f"“{shown}” could not be calculated. {refusal}")
            text, rest = f"{text}{lead}{hedge}[not calculated: {shown}]", rest + lead
            continue
        one = _worked(step)
        behind = [steps.named(name) for name in (*step.earlier, step.name) if name]
        borrowed |= {other.name: _worked(other) for other in behind if other.name not in own}
        is_borrowed = one.name in borrowed
        worked += [] if is_borrowed else [one]
        operands = "" if is_borrowed else "; ".join(one.operands)
        position += _repeated_unit(one.result, sentence[position : position + 24])
        is_scaled = _SCALE.match(sentence, position)
        # Or "{{ $4,000 * 12 }} per year" would claim that the sources say "$4,000 per year".
        parting = "" if is_scaled or _STOP.match(sentence, position) else ";"
        text += lead + _fitted(one.result, hedge, sign)
        rest += lead + (operands or (one.result if is_scaled else "")) + parting
    return Sums(text + sentence[position:], rest + sentence[position:], worked, problems, tuple(borrowed.values()))


def _worked(step: "Step") -> Worked:
    term, words, operands, _ = step.outcome
    formula, value = ("", None) if term.kind == "date" else (term.formula, float(term.value))
    return Worked(step.expression, words, formula, value, operands, step.name)


def _fitted(result: str, hedge: str, sign: str) -> str:
    """The result with the hedge and currency sign that were written before the braces, neither of them twice."""
    figure = result.removeprefix("about ")
    minus, size = ("-", figure[1:]) if figure.startswith("-") else ("", figure)
    return (hedge or result.removesuffix(figure)) + minus + (sign if size[0].isdigit() else "") + size


def _repeated_unit(result: str, following: str) -> int:
    """The length of the result's unit if the sentence goes on with it, as in "{{ … as % }}%"."""
    unit = _UNIT.search(result)
    for spelling in (unit[0], unit[0] + "s") if unit else ():
        if following.startswith(spelling) and not following[len(spelling) :][:1].isalnum():
            return len(spelling)
    return 0
