"""What a fact can state: a figure, a code such as an account number, a name, or a yes or no."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.phrasing import written
from citeboard.text.ordinary_words import is_ordinary, word_set
from citeboard.text.quantities import Quantity, comparable, rounds_to, same_value
from citeboard.text.quantities.units import in_base_unit

_CODE = re.compile(r"(?<![\w/.,$€£+-])(?=(?:[A-Z/-]{0,12}\d){4})[A-Z0-9]++(?:[/-][A-Z0-9]++){0,6}+(?![\w%]|[.,]\d)")
_NUMBER_OF = re.compile(r"(?:\bno\.?|number|\#|account|reg\.|code|\bID|ref\.?)[\s:|]{0,4}$", re.IGNORECASE)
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
    status re locat attende apolog posit role comment remark result type term"""
)


class Value(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # a quantity's kind, "code", "name" or "answer"
    figure: Quantity | None = None
    of_what: str = ""  # for a name in a sentence

    @classmethod
    def of(cls, figure: Quantity) -> "Value":
        return cls(figure.start, figure.end, written(figure), figure.kind, figure)

    @property
    def family(self) -> str:
        """Only values of one family can disagree."""
        if self.kind == "code":
            return re.sub("[A-Z]+", "A", re.sub("[0-9]+", "9", self.text))
        return in_base_unit(self.figure.unit)[0] if self.figure and self.kind == "measure" else self.kind

    @property
    def key(self) -> tuple[str, object]:
        """Equal for one value however it is written."""
        if self.figure is None:
            return self.kind, _answer(self.text) if self.kind == "answer" else self.text.lower()
        size, per = (in_base_unit(unit) for unit in (self.figure.unit, self.figure.per))
        return size[0] or self.kind, abs(self.figure.value) * size[1] / (1 if per[0] in ("day", "month") else per[1])


def agree(a: Value, b: Value) -> bool | None:
    """None if the two cannot be compared, or an ambiguity decides it."""
    if a.figure is None or b.figure is None:
        if a.kind == "name":
            return not _stems(a.text).isdisjoint(_stems(b.text))
        return a.key == b.key
    ours, theirs = a.figure, b.figure
    if not comparable(ours, theirs):
        return None
    if a.key == b.key and ours.per == theirs.per:
        return True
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
            codes.append(Value(*match.span(), match[0], "code"))
    return codes


def named_value(text: str, start: int, end: int, label: str) -> Value | None:
    """The name or answer in a labelled field, or in a sentence that does nothing but give one."""
    if law := _GOVERNING_LAW.search(text, start, end):
        group = "of" if law["of"] else "its"
        return Value(*law.span(group), law[group], "name", of_what="governing law")
    if not label:
        match = _NAME_IN_SENTENCE.search(text, start, end)
        label = match["what"] if match else ""
    elif answer := _YES_OR_NO.match(text, start, end):
        return Value(start, end, answer[0].rstrip(". "), "answer")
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
    return Value(*match.span("name"), match["name"], "name", of_what=label)


def _answer(words: str) -> bool:
    match = _YES_OR_NO.match(words)
    return bool(match and not match["no"])


def _is_rounded(exact: Quantity, stated: Quantity) -> bool:
    """ "$2.5 million" may be $2,480,000 rounded, but "4%" is not 4.25%, nor "$5 million" $4,600,000."""
    return rounds_to(exact, stated) and abs(stated.value) >= 10 * stated.precision and stated.kind != "duration"


def _stems(name: str) -> set[str]:
    """So that "England" is "English", and a slip of spelling is left to the check on names."""
    return {word[:3] for word in name.lower().split() if not is_ordinary(word)} or {name.lower()}
