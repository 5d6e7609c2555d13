"""Holds a sentence that a model wrote to the passages that it cites."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citeboard.records.documents import Span
from citeboard.records.entries import Calculation
from citeboard.text.calculation import Worked, definitions_in, work_out
from citeboard.text.names.vocabulary import REGIONS
from citeboard.text.quantities import find_quantities, rounds_to
from citeboard.text.quotes import Missing, locate
from citeboard.text.support import unsupported
from citeboard.workers.allowances import is_sound_weekday
from citeboard.workers.sources import Sources, cited_spans

QUOTATION = re.compile(r'“([^“”]+)”|(?<!\w)"([^"\s][^"]*)"')
_SHORTEST_QUOTATION = 4  # words; fewer may only be a term in inverted commas
_PROPOSES = re.compile(r"\b(?:insert|add|substitute|to read|to say|replace\b.{0,300} (?:with|by)):? *$", re.IGNORECASE)
_DECIDING = 2  # how many of a step's passages stand for it in a statement that cites none
_OPENING = 30  # characters, by which a writer finds a line among many
_YEAR = re.compile(r"(?:fiscal |FY ?)?(?:year )?((?:19|20)\d\d)", re.IGNORECASE)
_BLANK = re.compile(r"\[[^\]\d]{1,60}\]")  # for the user to fill in
_MARKDOWN = re.compile(r"\*\*|^#+ |`")


class Origin(NamedTuple):
    """Where a name is defined."""

    expression: str
    passages: tuple[int, ...]
    given: tuple[str, ...]


Named = Mapping[str, Sequence[Origin]]
NONE_NAMED: Named = {}


class Checked(NamedTuple):
    text: str  # with its calculations worked out
    passages: tuple[int, ...]  # those cited that exist
    unsupported: tuple[str, ...]
    workings: tuple[tuple[Worked, tuple[int, ...]], ...] = ()  # each with the passages that its figures come from
    faults: tuple[str, ...] = ()  # why a calculation could not be made

    def calculations(self, spans: Sequence[Span]) -> tuple[Calculation, ...]:
        """`spans` are the places of the numbered passages."""
        return tuple(
            Calculation(one.expression, one.result, one.formula, one.value, cited_spans(passages, spans))
            for one, passages in self.workings
        )

    def problems(self, what: str) -> list[str]:
        """In words for whoever must mend it. `what` names it: "Claim 2"."""
        if self.faults:
            return [f"{what}: {fault}" for fault in self.faults]
        said = ", ".join(f"“{words}”" for words in self.unsupported)
        advice = "Cite its source, write it as a {{calculation}}, or take it out."
        what += f" ({self.text[:_OPENING].rstrip()}…)"
        return [f"{what} says {said}, which passages {list(self.passages)} do not hold. {advice}"] if said else []


def tidy(text: str) -> str:
    return _MARKDOWN.sub("", " ".join(text.replace("\0", "").split()))


def check(
    sources: Sources,
    text: str,
    numbers: Iterable[int],
    *,
    given: Sequence[str] = (),
    task: str = "",
    question: str = "",
    named: Named = NONE_NAMED,
) -> Checked:
    """`given` is what code has itself established, such as a result. `named` has the steps of the whole reply.

    The `task` may supply names and operands. A `question` supplies only operands, since its premise may be false.
    """
    cited = list(dict.fromkeys(numbers))
    sums = work_out(tidy(text), {name: [one.expression for one in named[name]] for name in named})
    borrowed = [(one, named[one.name][0]) for one in sums.borrowed]
    cited = cited or [number for _, origin in borrowed[-1:] for number in origin.passages[:_DECIDING]]
    passages = tuple(filter(sources.has, cited))
    rest = _BLANK.sub(lambda blank: blank[0] if find_quantities(blank[0]) else "", sums.rest)
    lacking = _lacking(sources, rest, passages, sums.worked, given, task, question)
    # In its sentence an operand may pass for a list's number, or be excused by a "nearly" that is meant for the result.
    if operands := "; ".join(operand for one in sums.worked for operand in one.operands):
        lacking += _lacking(sources, operands, passages, sums.worked, given, task, question)
    lacking = [words for words in lacking if not is_sound_weekday(words, sums.text)]
    if not cited:  # advice may name anyone who was shown; it never counts as verified
        lacking = [words for words in lacking if not (sources.has_name(words) or _is_shown_year(words, sources))]
    for words in tuple(lacking):
        if antecedent := sources.antecedent(words, passages):
            passages = tuple(dict.fromkeys((*passages, antecedent)))
            lacking.remove(words)
    for one, origin in borrowed:
        lacking += _lacking(sources, "; ".join(one.operands), origin.passages, [one], origin.given, task, question)
    lacking += _misquoted(sums.text, [*(sources.passages[number - 1].text for number in passages), task])
    lacking += [f"passage {number}" for number in cited if number not in passages]
    lacking += ["a calculation that could not be made"] if sums.problems else []
    workings = (*((one, origin.passages) for one, origin in borrowed), *((one, passages) for one in sums.worked))
    return Checked(sums.text, passages, tuple(dict.fromkeys(lacking)), workings, tuple(sums.problems))


def _lacking(
    sources: Sources,
    text: str,
    passages: Sequence[int],
    worked: Sequence[Worked],
    given: Sequence[str],
    task: str,
    question: str,
) -> list[str]:
    passages = list(filter(sources.has, passages))
    lacking = [words for words in sources.unsupported(text, passages) if not _is_plain_word(words, sources, passages)]
    if given:
        lacking = [words for words in not_in(lacking, given) if not any(_rounds(one, words) for one in given)]
    if not (task or question):
        return lacking
    strange, operands = not_in(lacking, [task, question]), {operand for one in worked for operand in one.operands}
    return [
        words
        for words in lacking
        if words in strange or (words not in operands and (not task or find_quantities(words)))
    ]


def named_in(statements: Iterable[tuple[str, Sequence[int], Sequence[str]]]) -> Named:
    """The steps that a reply names, from each statement's text, its passages and what it was `given`."""
    named: defaultdict[str, list[Origin]] = defaultdict(list)
    for text, passages, given in statements:
        for name, expression in definitions_in(tidy(text)):
            named[name].append(Origin(expression, tuple(passages), tuple(given)))
    return dict(named)


def with_workings(own: Sequence[Calculation], text: str, earlier: Iterable[Calculation]) -> tuple[Calculation, ...]:
    """A statement's own calculations, after the earlier ones whose results it gives or they use."""
    found, left, wording = list(own), dict.fromkeys(earlier), "; ".join((text, *(one.expression for one in own)))
    while used := [one for one in left if repeats(wording, one.result)]:
        found[:0], left = used, {one: None for one in left if one not in used}
        wording = "; ".join(one.expression for one in used)
    return tuple(dict.fromkeys(found))


def repeats(text: str, result: str) -> bool:
    """Whether the text gives a calculation's result, in any way that `check` accepts."""
    figures = [one.text for one in find_quantities(text) if not one.text.isdecimal() or not one.dates]
    return result in text or len(not_in(figures, [result])) < len(figures) or _rounds(result, text)


def _rounds(result: str, text: str) -> bool:
    """Whether the text gives a result to fewer decimals, as "23.7%" does "23.71%"."""
    exact = [one for one in find_quantities(result) if one.kind != "date" and "." in one.text]
    shorter = [one for one in find_quantities(text) if one.kind != "date" and "." in one.text] if exact else []
    return any(one.precision > held.precision and rounds_to(held, one) for held in exact for one in shorter)


def not_in(parts: Iterable[str], texts: Sequence[str]) -> list[str]:
    """Those of the figures, dates and names that none of the texts holds."""
    folded = " ".join(texts).casefold()

    def is_held(words: str) -> bool:
        # Out of its sentence a name may no longer look like one, and would pass for having nothing to check.
        return not unsupported(words, texts) if unsupported(words, []) else words.casefold() in folded

    return [words for words in parts if not is_held(words)]


def _is_plain_word(words: str, sources: Sources, cited: Sequence[int]) -> bool:
    """No name after all: the sources define it or write it in lower case, or it is "Kenyan" where they have "Kenya"."""
    if words.istitle() and " " in words and _is_defined(words, sources):
        return True
    if not words.isalpha() or words.islower() or find_quantities(words.lower()):
        return False
    lands = REGIONS.intersection(words.lower().removesuffix(ending) for ending in ("n", "an", "ian", "ese")) - {
        words.lower()
    }
    if any(land in sources.passages[number - 1].text.lower() for land in lands for number in cited):
        return True
    in_lower_case = re.compile(rf"(?<![^\s(]){words.lower()}(?![\w@-]|\.\w)")
    return any(in_lower_case.search(passage.text) for passage in sources.passages)


def _is_defined(term: str, sources: Sources) -> bool:
    definition = re.compile(rf'["“]{re.escape(term)}["”] (?:means|is)\b')
    return not find_quantities(term) and any(definition.search(passage.text) for passage in sources.passages)


def _is_shown_year(words: str, sources: Sources) -> bool:
    """As in the subheading "Fiscal 2021"."""
    year = _YEAR.fullmatch(words)
    return year is not None and any(year[1] in passage.text for passage in sources.passages)


def _misquoted(text: str, sources: Sequence[str]) -> list[str]:
    """Wording that the text proposes is no quotation."""
    found = (match for match in QUOTATION.finditer(text) if not _PROPOSES.search(text, 0, match.start()))
    quotations = ((match[1] or match[2]).strip(" .,;:") for match in found)
    return [
        f"the quotation {words}"
        for words in quotations
        if len(words.split()) >= _SHORTEST_QUOTATION
        and isinstance(locate(words.replace("¦", "|"), " ".join(sources)), Missing)
    ]
