"""Tells invention from a missing citation.

An invention is a figure, date or quotation that stands nowhere in what the worker was shown, or a passage that does
not exist. It can get a worker frozen, so every doubt goes the worker's way. The checks that decide what reaches an
answer are elsewhere, and are strict.
"""

import calendar
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from typing import Any, Literal

from citeboard.runtimes.governing.claims import Claim
from citeboard.text.quantities import Quantity, find_quantities
from citeboard.text.quantities.numerals import CARDINALS, SCALES
from citeboard.text.quantities.quantity import Date
from citeboard.text.support.figures import unsupported_figures
from citeboard.text.support.source import Source
from citeboard.workers.requests import Request
from citeboard.workers.sources import Source as Passage
from citeboard.workers.sources import Sources
from citeboard.workers.statements import QUOTATION

Finding = Literal["held", "uncited", "invented"]

_MONTHS = [name.lower() for name in calendar.month_name]
_SCALES = SCALES | {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_NUMERAL = re.compile(rf"(\d+(?:,\d{{2,3}})*(?:\.\d+)?)(?: ?({'|'.join(_SCALES)})s?\b)?")
_NUMBER_WORD = rf"(?:{'|'.join([*CARDINALS, *SCALES, 'hundred'])})\b"
_IN_WORDS = re.compile(rf"\b{_NUMBER_WORD}(?:(?:[ -]| and ){_NUMBER_WORD})*")
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join([*_MONTHS[1:], *SCALES, 'hundred'])})\b")
_CALCULATION = re.compile(r"\{\{.*?(?:\}\}|\Z)", re.DOTALL)
_PASSAGE_NUMBER = re.compile(r"^\[\d+\] ", re.MULTILINE)
_WORD = re.compile(r"\w+")
_ENGLISH = re.compile(r"\b(?:the|of|and|is|are|to|shall|for|by|with)\b", re.IGNORECASE)
_HAN_NUMERAL = re.compile("[十百千万亿萬億]")
_SHORTEST_QUOTATION = 4  # words
_COUNTABLE = 31  # up to here, a bare number may be the worker's own count of something
_MOST_OPERANDS = 16
_CONVERSIONS = {"percent": (100, 0.01), "duration": (12, 1 / 12, 7, 1 / 7, 365, 24)}
_PERIODS = (2, 4, 12, 52, 360, 365)


class Shown:
    """All that one job showed its worker. Most claims are settled by their own passages, so little of it is read."""

    def __init__(self, request: Request[Any], sources: Sources) -> None:
        self._request, self._sources = request, sources

    def judge(self, claim: Claim) -> Finding:
        if not all(map(self._sources.has, claim.passages)):
            return "invented"
        if claim.is_own:
            return "held"
        passages = [self._sources.passages[number - 1] for number in claim.passages]
        cited = "\n".join(f"{passage.context} {passage.text}" for passage in passages)
        text = _CALCULATION.sub(" ", claim.text)
        quotations = [words for words in _quotations(text) if words not in _words(cited)]
        if any(map(self._lacks_quotation, quotations)):
            return "invented"
        figures = self._uncited_figures(text, passages, cited)
        if any(self._lacks_figure(figure, text, cited) for figure in figures):
            return "invented"
        return "uncited" if figures or quotations else "held"

    @cached_property
    def _text(self) -> str:
        return _PASSAGE_NUMBER.sub("", self._request.prompt()).lower()

    @cached_property
    def _wording(self) -> str:
        return _words(self._text)

    @cached_property
    def _values(self) -> list[float]:
        values = set(_numbers(self._text))
        if any(passage.scale for passage in self._sources.passages) or re.search("thousands|illions", self._text):
            values |= {value * scale for value in values for scale in (1e3, 1e6, 1e9)}
        return sorted(values)

    @cached_property
    def _values_in_words(self) -> list[float]:
        spelt = "; ".join(set(_IN_WORDS.findall(self._text)))
        return sorted({*(float(one.value) for one in find_quantities(spelt)), 1.0})

    def _uncited_figures(self, text: str, passages: Sequence[Passage], cited: str) -> list[Quantity]:
        if not (strange := set(_TOKEN.findall(text.lower())).difference(_TOKEN.findall(cited.lower()))):
            return []
        suspects = [one for one in find_quantities(text) if strange.intersection(_TOKEN.findall(one.text.lower()))]
        suspects = [one for one in suspects if one.kind != "number" or abs(one.value) > _COUNTABLE]
        sources = [Source(one.text, [one.scale], is_table=bool(one.scale)) for one in passages]
        lacking = set(unsupported_figures(text, suspects, sources))
        return [one for one in suspects if (one.start, one.end) in lacking]

    def _lacks_quotation(self, words: str) -> bool:
        """A quotation that was cut or slightly altered keeps most of its pairs of words."""
        pairs = [f" {first} {second} " for first, second in pairwise(words.split())]
        return 2 * sum(pair in self._wording for pair in pairs) < len(pairs)

    def _lacks_figure(self, figure: Quantity, claim: str, cited: str) -> bool:
        if figure.kind == "time" or _HAN_NUMERAL.search(cited):
            return False
        at_hand = find_quantities(f"{claim.replace(figure.text, '')}\n{cited}")
        if figure.kind == "date":
            return not ({"date", "duration"} <= {one.kind for one in at_hand} or any(map(self._has_date, figure.dates)))
        value, slack = abs(float(figure.value)), _slack(figure)
        if value < 1000 and cited and not _ENGLISH.search(cited):  # it may be spelt out in a language we cannot read
            return False
        if _digits(figure.text) in map(_digits, _TOKEN.findall(cited)) and len(_digits(figure.text)) > 1:
            return False  # the right digits with the wrong scale or separators: an error, but from the source
        forms = [(value * by, slack * by) for by in (1, *_CONVERSIONS.get(figure.kind, ()))]
        if any(_near(self._values, *form) for form in forms):
            return False
        operands = list(dict.fromkeys(abs(float(one.value)) for one in at_hand if one.kind not in ("date", "time")))
        if any(abs(result - value) <= slack for result in _worked_out(operands[:_MOST_OPERANDS])):
            return False
        return not any(_near(self._values_in_words, *form) for form in forms)

    def _has_date(self, date: Date) -> bool:
        """A table may give the day in one heading and the year in another."""
        if date.year and not re.search(rf"{date.year}|(?:fy|[-/.']) ?{date.year % 100:02}\b", self._text):
            return False
        if not date.month:
            return True
        name, day = _MONTHS[date.month][:3], rf"(?<!\d)0?{date.day}(?!\d)" if date.day else ""
        month = rf"(?:\b{name}|(?<!\d)0?{date.month}(?!\d))"
        in_any_language = rf"|{day}\W+(?!{'|'.join(one[:3] for one in _MONTHS[1:])})\D{{3,20}}{date.year}" * bool(day)
        return bool(re.search(rf"{day}\D{{0,12}}{month}|{month}\D{{0,9}}{day}{in_any_language}", self._text))


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


def _quotations(text: str) -> list[str]:
    found = (_words(match[1] or match[2]) for match in QUOTATION.finditer(text))
    return [words for words in found if words.count(" ") > _SHORTEST_QUOTATION]


def _numbers(text: str) -> Iterator[float]:
    for digits, scale in dict.fromkeys(_NUMERAL.findall(text)):
        value = float(digits.replace(",", ""))
        yield from (value * _SCALES[scale], value) if scale else (value,)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text)).strip("0")


def _slack(figure: Quantity) -> float:
    """How far a figure may lie from the one that it rounds."""
    value = abs(float(figure.value))
    return max(float(figure.precision) / 2, value * (0.05 if figure.bound == "about" else 1e-9))


def _near(values: Sequence[float], value: float, slack: float) -> bool:
    place = bisect_left(values, value - slack)
    return place < len(values) and values[place] <= value + slack


def _worked_out(operands: Sequence[float]) -> Iterator[float]:
    """What a worker may have reckoned in its head, instead of asking for a calculation."""
    for first in range(len(operands)):
        yield from (sum(operands[first:last]) for last in range(first + 2, len(operands) + 1))
    for one in operands:
        yield from (result for periods in _PERIODS for result in (one * periods, one / periods))
    for low, high in combinations_with_replacement(sorted(filter(None, operands)), 2):
        yield from (low + high, high - low, low * high, high / low, low * high / 100, (high - low) / 100)
        yield from (100 * low / high, 100 * high / low, 100 * (high - low) / low, 100 * (high - low) / high)
        yield from (high * (1 + low / 100), high * (1 - low / 100), 100 * (high - low))
