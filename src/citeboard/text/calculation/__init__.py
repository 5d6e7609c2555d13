"""Arithmetic that a model states and code works out: "Annual rent is {{ $4,000 * 12 }}."."""

import re
from typing import NamedTuple

from citeboard.text.patterns import compiled

__all__ = ["Sums", "Worked", "work_out"]

_SUM = compiled(
    r"""(?P<hedge> \b (?i: about | approximately | roughly | around ) \s )?
        (?P<sign> (?:\b[A-Z]{1,2})? [$€£¥₹] )?
        \{\{ (?P<expression> (?: (?! \{\{ | \}\} ) . )*+ ) (?P<closed> \}\} )?""",
    re.VERBOSE | re.DOTALL,
)
_UNIT = compiled(r"(?:%|x|[ ][a-z]+(?:[ ](?:points?|days?))?)\Z")
_SCALE_OR_STOP = compiled(r"[ ]?(?:thousand|million|billion|trillion|bn|m|k)\b|[.,;:!?)]|\s*\Z")
_LONGEST_SHOWN = 80


class Worked(NamedTuple):
    expression: str
    result: str
    formula: str  # for a spreadsheet, without its "="; empty where the result is a date
    value: float | None  # what the formula gives, so 0.25 for "25%"; None for a date
    operands: tuple[str, ...]  # those that need a source, as written


class Sums(NamedTuple):
    text: str  # with each result in the place of its expression
    rest: str  # with the operands there instead: all that the sources must hold
    worked: list[Worked]
    problems: list[str]


def work_out(sentence: str) -> Sums:
    """Work out each {{…}} in the sentence. One that fails is marked in the text, and explained in `problems`."""
    if "{{" not in sentence:
        return Sums(sentence, sentence, [], [])
    from citeboard.text.calculation.evaluation import evaluate
    from citeboard.text.calculation.terms import Refusal

    text = rest = ""
    worked, problems = [], []
    position = 0
    for match in _SUM.finditer(sentence):
        lead, position = sentence[position : match.start()], match.end()
        hedge, sign, expression = match["hedge"] or "", match["sign"] or "", " ".join(match["expression"].split())
        try:
            if not match["closed"]:
                raise Refusal("Close it with two braces, and put no braces inside it.")
            one = Worked(expression, *evaluate(expression))
        except Refusal as refusal:
            shown = expression if len(expression) <= _LONGEST_SHOWN else expression[:_LONGEST_SHOWN] + "…"
            problems.append(f"“{shown}” could not be calculated. {refusal}")
            text, rest = f"{text}{lead}{hedge}[not calculated: {shown}]", rest + lead
            continue
        worked.append(one)
        position += _repeated_unit(one.result, sentence[position : position + 24])
        # Or "{{ $4,000 * 12 }} per year" would claim that the sources say "$4,000 per year".
        parting = "" if _SCALE_OR_STOP.match(sentence, position) else ";"
        text += lead + _fitted(one.result, hedge, sign)
        rest += lead + "; ".join(one.operands) + parting
    return Sums(text + sentence[position:], rest + sentence[position:], worked, problems)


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
