"""What a fact can state: a figure, a code such as an account number, a name, or a yes or no."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.phrasing import written
from citeboard.text.ordinary_words import is_ordinary, word_set
from citeboard.text.quantities import Quantity, comparable, rounds_to, same_value
from citeboard.text.quantities.units import in_base_unit

_CODE = re.compile(r"(?<![\w/.,$€£+-])(?=(?:[A-Z/-]{0,12}\d){4})[A-Z0-9]++(?:[/-][A-Z0-9]++){0,6}+(?![\w%]|[.,]\d)")
_NUMBER_OF = re.compile(r"(?:\bno\.?|number|\#|account|reg\.|code|\bID|ref\.?)[\s:|]{0,4}$", re.IGNORECASE)
_DEADLINE = re.compile(r"\b(?:by|until|before|later than)\s$")
_PLAN = re.compile(r"\b(?:will|to be|plan(?:s|ned)|target|expect\w*|aims?|forecast|projected)\b")
_OUTCOME = re.compile(r"\b(?:was|were|had|mean|average|median|actual|assum\w+)\b", re.IGNORECASE)
_COUNTED = re.compile(r"(?:\s[a-z-]+){0,3}?\s(?:[a-z]{2,}[^\Wsu]s|people|children)\b")
_SUM_OF_MONEY = re.compile(r"\b(?:amount|price|cost|fee|rent|salary|premium|budget|charge|balance)s?\b", re.IGNORECASE)
_NO_MONEY = re.compile(r"\b(?:number|no|count|code|days|hours)\b", re.IGNORECASE)
_LARGEST = Fraction(10**30)
_PROPER = r"[A-Z][^\W\d_]+(?:[ -][A-Z][^\W\d_]+){0,3}"
_NAME_IN_FIELD = re.compile(
    rf"(?:[^,;.]{{0,40}}?\b(?:from|at|in|to|of|by)\s(?:the\s)?)?(?P<name>{_PROPER})(?=\s?[,;.(]|\s*$|\s(?:law|and)\b)"
)
_GOVERNING_LAW = re.compile(
    rf"governed\sby[^.;]{{0,60}}?(?:laws?\sof\s(?:the\s)?(?:(?:State|Commonwealth|Republic)\sof\s)?(?P<of>{_PROPER})|(?P<its>{_PROPER})\slaw)"
)
_NAME_IN_SENTENCE = re.compile(
    rf"\b[Tt]he\s(?P<what>(?:[\w-]+\s){{1,4}}?)(?:is|was|shall\sbe|will\sbe)\s(?P<name>{_PROPER})"
)
_YES_OR_NO = re.compile(
    r"(?P<no>no|none|not\s\w+|prohibited|excluded)\W*$|(?:yes|allowed|permitted|required|included|covered)\W*$",
    re.IGNORECASE,
)
# Every paper has its own of these.
_OWN_FIELDS = word_set(
    """address attent attn author chair contact dear prepar present sign signatori subject titl wit name approv review
    status re locat attende apolog posit role source comment remark result type term"""
)


class Value(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # a quantity's kind, "code", "name" or "answer"
    family: str  # only values of one family can disagree
    key: tuple[str, str]  # equal for one value however it is written
    figure: Quantity | None = None
    size: float = 0.0  # roughly, and with every length of time in days
    of_what: str = ""  # the words that introduce a name
    is_intended: bool = False  # a deadline or a planned number, not what came about
    is_outcome: bool = False  # what came about or is assumed to, not a rule for it
    counted: tuple[str, ...] = ()  # the words for what a number counts, down to its noun


def figure_value(figure: Quantity, text: str) -> Value:
    (unit, in_unit), (per, in_per) = in_base_unit(figure.unit), in_base_unit(figure.per)
    size = abs(figure.value) * in_unit / (1 if per in ("day", "month") else in_per)
    return Value(
        figure.start,
        figure.end,
        written(figure),
        figure.kind,
        unit if figure.kind == "measure" else figure.kind,
        (unit or figure.kind, str(size)),
        figure,
        float(min(size, _LARGEST)) * (30 if unit == "month" else 1),
        is_intended=_is_intended(figure, text),
        counted=_counted(figure, text),
    )


def in_setting(value: Value, label: str, wording: str, row: str) -> Value:
    """What its label, its clause and its row add. A spreadsheet seldom says that its "Amount" is money."""
    if value.kind == "number" and wording == value.text and names_money(label):
        value = value._replace(kind="money", family="money", key=("money", value.key[1]))
    return value._replace(is_outcome=_OUTCOME.search(f"{label} {wording} {row}") is not None)


def names_money(label: str) -> bool:
    return _SUM_OF_MONEY.search(label) is not None and not _NO_MONEY.search(label)


def agree(a: Value, b: Value) -> bool | None:
    """None if the two cannot be compared, or an ambiguity decides it."""
    if a.figure is None or b.figure is None:
        if a.kind == "name":
            return not _stems(a.text).isdisjoint(_stems(b.text))
        return a.key == b.key
    ours, theirs = a.figure, b.figure
    if a.kind == b.kind == "money":
        ours, theirs = (one._replace(kind="money", unit=one.unit or ours.unit or theirs.unit) for one in (ours, theirs))
    if not comparable(ours, theirs):
        return None
    if a.key == b.key and ours.per == theirs.per:
        return True  # whatever the sign: accounts show a cost with either
    if (
        a.kind == "time"
        and abs(ours.value - theirs.value) == 12 * 60
        and (a.text[-1].isdigit() or b.text[-1].isdigit())
    ):
        return None  # "2:00" may well be 2 p.m.
    for exact, stated in ((ours, theirs), (theirs, ours)):
        if stated.words_value == exact.value or (stated.precision > exact.precision > 0 and _is_rounded(exact, stated)):
            return True
        if (
            stated.bound == "about"
            and stated.unit == exact.unit
            and abs(stated.value - exact.value) * 10 <= abs(stated.value)
        ):
            return True
    return same_value(ours, theirs)


def codes_in(text: str, start: int, end: int, figures: Sequence[Quantity]) -> list[Value]:
    codes = []
    for match in _CODE.finditer(text, start, end):
        is_called_one = _NUMBER_OF.search(text, max(start, match.start() - 12), match.start()) is not None
        overlapping = [one for one in figures if one.start < match.end() and match.start() < one.end]
        is_figure = any(one.kind != "number" or not is_called_one for one in overlapping)
        if len(match[0]) >= 6 and not is_figure and (is_called_one or not match[0].isdigit()):
            shape = re.sub("[A-Z]+", "A", re.sub("[0-9]+", "9", match[0]))
            codes.append(Value(*match.span(), match[0], "code", shape, ("code", match[0])))
    return codes


def named_value(text: str, start: int, end: int, label: str) -> Value | None:
    """The name or answer in a labelled field, or in a sentence that does nothing but give one."""
    if law := _GOVERNING_LAW.search(text, start, end):
        return _name(law, "of" if law["of"] else "its", "governing law")
    if not label:
        match = _NAME_IN_SENTENCE.search(text, start, end)
        label = match["what"] if match else ""
    elif answer := _YES_OR_NO.match(text, start, end):
        return Value(
            start, end, answer[0].rstrip(". "), "answer", "answer", ("answer", "no" if answer["no"] else "yes")
        )
    else:
        match = _NAME_IN_FIELD.match(text, start, end)
    words = telling_words(label)
    if (
        not match
        or not words
        or not _OWN_FIELDS.isdisjoint(words)
        or all(map(is_ordinary, match["name"].lower().split()))
    ):
        return None
    return _name(match, "name", label)


def _is_intended(figure: Quantity, text: str) -> bool:
    if figure.kind == "date":
        return _DEADLINE.search(text, max(0, figure.start - 12), figure.start) is not None
    return figure.kind == "number" and _PLAN.search(text, max(0, figure.start - 60), figure.end + 30) is not None


def _counted(figure: Quantity, text: str) -> tuple[str, ...]:
    match = _COUNTED.match(text, figure.end) if figure.kind == "number" else None
    return telling_words(match[0]) if match else ()


def _name(match: re.Match[str], group: str, of_what: str) -> Value:
    return Value(*match.span(group), match[group], "name", "name", ("name", match[group].lower()), of_what=of_what)


def _is_rounded(exact: Quantity, stated: Quantity) -> bool:
    """ "$2.5 million" may be $2,480,000 rounded, but "4%" is not 4.25%, nor "$5 million" $4,600,000."""
    return rounds_to(exact, stated) and abs(stated.value) >= 10 * stated.precision and stated.kind != "duration"


def _stems(name: str) -> set[str]:
    """So that "England" is "English", and a slip of spelling is left to the check on names."""
    return {word[:3] for word in name.lower().split() if not is_ordinary(word)} or {name.lower()}
