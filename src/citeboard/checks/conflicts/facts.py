"""A fact is one stated value, with the words that say what it is a value of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.conflicts.values import Value, codes_in, named_value
from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.matters import IDENTIFIER
from citeboard.checks.phrasing import clipped
from citeboard.checks.scan import Scan
from citeboard.records.content import Kind, Passage
from citeboard.records.documents import Span
from citeboard.text.names import Name
from citeboard.text.names.parts import take_apart
from citeboard.text.quantities import Date, Quantity, find_dates

_MAIL_HEADER = re.compile(r"(?:From|To|Cc|Bcc|Date|Sent|Attachments):")
_LABELLED = re.compile(r"\W{0,4}([A-Z][^:|.\d]{2,40}):\s")
_NUMBERED = re.compile(r"\b([A-Za-z]{3,15})[ ](?:[Nn]o\.?[ ]?|\#)?([0-9]{1,4}|[A-Z]|I{2,3}|IV)\b(?![.,/-]?\w|%|['’])")
_NOT_A_SUBJECT = frozenset(
    {"section", "clause", "paragraph", "article", "page", "schedule", "exhibit", "annex", "part", "table"}
)
_BREAK = re.compile(r"[;|]|,\s(?:and|but|while|whereas|with)\s|\s(?:but|while|whereas)\s")
_WEAK_BREAK = re.compile(r",\s|\sand\s|\)")
_CHANGE = re.compile(
    r"""\b(?: amended | amends | revised | replac(?:ed|es) | supersed(?:ed|es) | instead\ of | in\ place\ of | substitut\w+
        | (?:extend|increas|reduc|decreas|rais|lower|chang|mov|postpon|correct|vari|shorten|updat|reschedul)\w{0,3}
          \b[^.;]{0,80}?\bto | now | previously | formerly | originally | no\ longer )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_RUNNING = re.compile(
    r"\b(?:to date|so far|currently|at present|cumulative|this (?:week|month|period))\b", re.IGNORECASE
)
_SUPPOSED = re.compile(r"\b(?:for example|e\.g\.|for illustration|suppose|hypothetical)", re.IGNORECASE)
_FAR = 0.3  # the weight of a word in a heading, or elsewhere in the sentence
_HALF_DISTANCE = 6  # in telling words
_MOST_WORDS = 40
_MOST_FACTS = 20_000


class Fact(NamedTuple):
    place: Span  # its passage
    value: Value
    words: dict[str, float]  # weighed by how near they stand
    subjects: frozenset[tuple[str, str]]  # each of a family: ("site", "104"), ("person", "okafor")
    periods: tuple[Date, ...]
    label: str  # what its document calls it, if it stands in a form or a table
    wording: str  # the words around it
    is_change: bool  # its sentence says that something is changed


class Facts(NamedTuple):
    facts: list[Fact]
    proper_words: frozenset[str]  # every capitalised word of the document, in lower case


class _Setting(NamedTuple):
    """The stretch of text in which values stand, and what governs it from outside."""

    start: int
    end: int
    label: str = ""  # its column's header, and its row's first words
    about: str = ""  # its row's other words


def facts_in(scan: Scan) -> Facts:
    facts: list[Fact] = []
    names, at = scan.names, 0
    for passage, figures in scan.passages():
        first = at = next((index for index in range(at, len(names)) if names[index].end > passage.start), len(names))
        while at < len(names) and names[at].start < passage.end:
            at += 1
        is_header = passage.kind in (Kind.TABLE_HEADER, Kind.TITLE) or _MAIL_HEADER.match(scan.text, passage.start)
        if not is_header and len(facts) < _MOST_FACTS:
            facts += _facts_of(scan, passage, figures, names[first:at])
    return Facts(facts, frozenset(word.lower() for word in re.findall(r"\b[A-Z][^\W\d_]+", scan.text)))


def _facts_of(scan: Scan, passage: Passage, figures: list[Quantity], names: Sequence[Name]) -> Iterator[Fact]:
    text = scan.text
    numbered = [one for one in _NUMBERED.finditer(text, passage.start, passage.end) if _is_numbering(one, figures)]
    numberings = {one.start(2) for one in numbered}
    stated = [Value.of(one) for one in figures if one.start not in numberings and _is_a_value(one)]
    codes = codes_in(text, passage.start, passage.end, figures)
    stated = [one for one in stated if not any(code.start <= one.start < code.end for code in codes)] + codes
    for setting in _settings(scan, passage, stated):
        values = sorted((one for one in stated if setting.start <= one.start < setting.end), key=lambda one: one.start)
        if not values and (named := named_value(text, setting.start, setting.end, setting.label)):
            values = [named]
        if not values or _SUPPOSED.search(text, passage.start, passage.end):
            continue
        background = _background(scan, passage)
        is_change = _CHANGE.search(f"{setting.label} {text[setting.start : setting.end]}") is not None
        for index, value in enumerate(values):
            start, end = _own_stretch(text, setting, values, index)
            words = dict.fromkeys(telling_words(f"{background} {setting.about}"), _FAR)
            words |= dict.fromkeys(telling_words(text[setting.start : start] + " " + text[end : setting.end]), _FAR)
            for side in (telling_words(text[start : value.start])[::-1], telling_words(text[value.end : end])):
                for distance, word in enumerate(side):
                    words[word] = max(words.get(word, _FAR), 1 / (1 + distance / _HALF_DISTANCE))
            words |= dict.fromkeys(telling_words(setting.label), 1.0 if index == 0 else 0.7)
            if value.kind == "name":
                words = dict.fromkeys(telling_words(setting.label or value.of_what), 1.0)
            is_row = passage.kind is Kind.ROW
            within = (passage.start, passage.end) if is_row else (start, end)
            subjects = set(_subjects(text, *within, value, names, numbered)) or set(
                _subjects(text, passage.start, passage.end, value, names, numbered)
            )
            subjects |= set(_numbered_subjects(_NUMBERED.finditer(f"{setting.label} | {background}")))
            yield Fact(
                scan.span(passage),
                value,
                dict(sorted(words.items(), key=lambda pair: -pair[1])[:_MOST_WORDS]),
                frozenset(subjects),
                tuple(_periods(scan, passage, setting, value, figures, (start, end))),
                clipped(setting.label.replace(" | ", ", ")),
                value.of_what or scan.words(max(start, value.start - 120), min(end, value.end + 120)),
                is_change,
            )


def _is_a_value(figure: Quantity) -> bool:
    if figure.kind == "date":
        return any(date.month for date in figure.dates)
    return figure.kind != "number" or not (figure.ordinal or (figure.in_words and figure.value < 2))


def _is_numbering(match: re.Match[str], figures: Sequence[Quantity]) -> bool:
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


def _settings(scan: Scan, passage: Passage, values: Sequence[Value]) -> Iterator[_Setting]:
    cells = scan.cells(passage)
    if len(cells) < 2:
        labelled = _LABELLED.match(scan.text, passage.start, passage.end)
        yield _Setting(labelled.end(), passage.end, labelled[1]) if labelled else _Setting(passage.start, passage.end)
        return
    worded = [cell for cell, _ in cells if not any(cell.start <= one.start < cell.end for one in values)]
    worded = [cell for cell in worded if telling_words(scan.text[cell.start : cell.end])]
    for cell, header in cells:
        before = [one for one in worded if one.end < cell.start]
        # A form has its labels beside its values, and a table has them in its first column.
        lead = (before[0] if header else before[-1]) if before else None
        label = " | ".join(filter(None, (lead and scan.words(lead.start, lead.end), header)))
        about = " ".join(scan.words(one.start, one.end) for one in worded if header and one not in (lead, cell))
        yield _Setting(max(cell.start, passage.start), min(cell.end, passage.end), label, about)


def _background(scan: Scan, passage: Passage) -> str:
    content = scan.content
    parts = ["" if passage.section is None else content.sections[passage.section].heading]
    if (table := content.blocks[passage.block].table) is not None:
        parts.append(content.tables[table].caption)
    if passage.lead_in is not None:
        lead_in = content.passages[passage.lead_in]
        parts.append(scan.text[max(lead_in.start, lead_in.end - 120) : lead_in.end])
    return " | ".join(part for part in parts if part != content.title)


def _own_stretch(text: str, setting: _Setting, values: Sequence[Value], index: int) -> tuple[int, int]:
    """The words between two values are shared out at a comma or an "and", or go to both if there is none."""
    value = values[index]
    rivals = [one for one in values if one is not value and (one.kind != "date" or value.kind == "date")]
    start = max((one.end for one in rivals if one.end <= value.start), default=setting.start)
    end = min((one.start for one in rivals if one.start >= value.end), default=setting.end)
    for pattern, is_between in ((_BREAK, (True, True)), (_WEAK_BREAK, (start > setting.start, end < setting.end))):
        if is_between[0] and (breaks := list(pattern.finditer(text, start, value.start))):
            start = breaks[-1 if pattern is _BREAK else 0].end()
        if is_between[1] and (first := pattern.search(text, value.end, end)):
            end = first.start()
    return start, end


def _subjects(
    text: str, start: int, end: int, value: Value, names: Sequence[Name], numbered: Sequence[re.Match[str]]
) -> Iterator[tuple[str, str]]:
    for name in names:
        if start <= name.start < end and not value.start <= name.start < value.end:
            words = take_apart(name.text).words
            yield name.kind, words[-1] if name.kind == "person" else " ".join(word[:3] for word in words[:3])
    yield from _numbered_subjects(one for one in numbered if start <= one.start() < end)
    for code in re.finditer(
        r"\b[A-Z][A-Za-z]{0,5}\d[A-Za-z0-9.]{0,8}(?<!\.)(?![\w/-])|" + IDENTIFIER.pattern, text[start:end]
    ):
        if not value.start <= start + code.start() < value.end:
            is_long = sum(map(str.isdigit, code[0])) > 4 or "-" in code[0]
            yield re.sub(r"\d+", "9", code[0]) if is_long else "code", code[0].lower()


def _numbered_subjects(matches: Iterable[re.Match[str]]) -> Iterator[tuple[str, str]]:
    for match in matches:
        if match[1].lower() not in _NOT_A_SUBJECT and (match[1].istitle() or not match[2].isdigit()):
            yield match[1].lower(), match[2].lower().lstrip("0")


def _periods(
    scan: Scan, passage: Passage, setting: _Setting, value: Value, figures: Sequence[Quantity], own: tuple[int, int]
) -> Iterator[Date]:
    """The dates that the value is stated for: the nearest of its stretch, its labels, its passage and its heading."""
    if value.kind in ("code", "name"):
        return
    dates = [one for one in figures if one.kind == "date" and one.start != value.start]
    if value.kind == "date":
        dates = [one for one in dates if not one.dates[0].month]
    near = [one for one in dates if own[0] <= one.start < own[1]]
    if len(near) > 1:
        near = [min(near, key=lambda one: min(abs(one.start - value.end), abs(value.start - one.end)))]
    found = (
        near or find_dates(setting.label) or dates or (value.kind != "date" and find_dates(_background(scan, passage)))
    )
    if not found and value.kind != "date" and _RUNNING.search(f"{setting.label} {scan.text[own[0] : own[1]]}"):
        found = find_dates(scan.content.date)
    for figure in found or ():
        yield from figure.dates
