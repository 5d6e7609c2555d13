"""Whose a value is, and when it holds: what keeps two like facts apart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from citeboard.checks.conflicts.values import Value
from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.matters import IDENTIFIER
from citeboard.checks.scan import Scan
from citeboard.text.names import Name
from citeboard.text.names.parts import take_apart
from citeboard.text.quantities import Date, Quantity, find_dates
from citeboard.text.quantities.dates import MONTHS

NUMBERED = re.compile(r"\b([A-Za-z]{3,15})[ ](?:[Nn]o\.?[ ]?|\#)?([0-9]{1,4}|[A-Z]|I{2,3}|IV)\b(?![.,/-]?\w|%|['’])")
_NOT_A_SUBJECT = frozenset(
    {"section", "clause", "paragraph", "article", "page", "schedule", "exhibit", "annex", "part", "table"}
)
_RUNNING = re.compile(
    r"\b(?:to date|so far|currently|at present|cumulative|cut-?off|this (?:week|month|period))\b", re.IGNORECASE
)
_CODE = re.compile(rf"\b[A-Z][A-Za-z]{{0,5}}\d[A-Za-z0-9.]{{0,8}}(?<!\.)(?![\w/-])|{IDENTIFIER.pattern}")

Subject = tuple[str, str]


def is_numbering(match: re.Match[str], figures: Sequence[Quantity]) -> bool:
    """ "Site 104" names something; "enrolled 104" and "Within 30 days" do not."""
    if any(one.start <= match.start(2) < one.end and one.kind != "number" for one in figures):
        return False
    is_marked = match[1].istitle() or not match[2].isdigit() or match.start(2) > match.end(1) + 1
    is_read_as_figure = any(one.start == match.start(2) for one in figures)
    return (
        bool(telling_words(match[1]) or match[1] in ("Day", "Week", "Month", "Year"))
        and (is_marked or not is_read_as_figure)
        and match[2] != "I"
    )


def subjects_of(
    text: str,
    value: Value,
    stretches: Iterable[tuple[int, int]],
    names: Sequence[Name],
    numbered: Sequence[re.Match[str]],
    labels: str,
) -> set[Subject]:
    """Those of the first stretch that has any, and those of its labels and headings."""
    found = (set(_named(text, start, end, value, names, numbered)) for start, end in stretches)
    return next(filter(None, found), set()) | set(_numbered(NUMBERED.finditer(labels)))


def periods_of(
    scan: Scan, value: Value, figures: Sequence[Quantity], own: tuple[int, int], label: str, background: str
) -> tuple[Date, ...]:
    """The dates that a value is stated for: the nearest of its own words, its label, its passage and its heading."""
    if value.figure is None or (value.kind == "date" and not value.figure.dates[0].month):
        return ()
    dates = [one for one in figures if one.kind == "date" and one.start != value.start]
    if value.kind == "date":
        dates = [one for one in dates if not one.dates[0].month and own[0] <= one.start < own[1]]
    alike = [one.start for one in figures if one.kind == value.kind]
    if len(dates) == len(alike) > 1 and "respectively" in scan.text[figures[0].start : figures[-1].end + 40]:
        return dates[alike.index(value.start)].dates
    near = [one for one in dates if own[0] <= one.start < own[1]]
    near.sort(key=lambda one: min(abs(one.start - value.end), abs(value.start - one.end)))
    found: Sequence[Quantity] = near[:1] or _dates_in(label) or dates
    if not found and value.kind != "date":
        found = _dates_in(background)
        if not found and _RUNNING.search(f"{label} {scan.text[own[0] : own[1]]}"):
            # A tally holds for the day on which it was written, even if that is not known.
            return tuple(date for figure in _dates_in(scan.content.date) for date in figure.dates) or (Date(),)
    return tuple(date for figure in found for date in figure.dates)


@lru_cache(maxsize=1024)
def _dates_in(words: str) -> Sequence[Quantity]:
    return find_dates(words)


def _named(
    text: str, start: int, end: int, value: Value, names: Sequence[Name], numbered: Sequence[re.Match[str]]
) -> Iterator[Subject]:
    for name in names:
        if start <= name.start < end and not value.start <= name.start < value.end:
            words = take_apart(name.text).words  # cut short, so that a slip of spelling makes no other party
            yield name.kind, " ".join(word[:3] for word in (words[-1:] if name.kind == "person" else words[:3]))
    yield from _numbered(one for one in numbered if start <= one.start() < end)
    for code in _CODE.finditer(text, start, end):
        if not value.start <= code.start() < value.end:
            is_long = sum(map(str.isdigit, code[0])) > 4 or "-" in code[0]
            yield re.sub(r"\d+", "9", code[0]) if is_long else "code", code[0].lower()


def _numbered(matches: Iterable[re.Match[str]]) -> Iterator[Subject]:
    for match in matches:
        word = match[1].lower()
        if word not in _NOT_A_SUBJECT and word not in MONTHS and (match[1].istitle() or not match[2].isdigit()):
            yield word, match[2].lower().lstrip("0")
