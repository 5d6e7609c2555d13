"""A fact is one stated value, with the words that say what it is a value of."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.conflicts.subjects import NUMBERED, is_numbering, periods_of, subjects_of
from citeboard.checks.conflicts.values import Value, codes_in, figure_value, in_setting, named_value, names_money
from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.phrasing import clipped
from citeboard.checks.scan import Scan
from citeboard.records.content import Kind, Passage
from citeboard.records.documents import Span
from citeboard.search.analysis import words as plain_words
from citeboard.text.names import Name
from citeboard.text.quantities import Date, Quantity, find_dates

_MAIL_HEADER = re.compile(r"(?:From|To|Cc|Bcc|Date|Sent|Attachments):")
_LABELLED = re.compile(r"\W{0,4}([A-Z][^:|.\d]{2,40}):\s")
_BREAK = re.compile(r"[;|]|,\s(?:and|but|while|whereas|with|of wh(?:ich|om))\s|\s(?:but|while|whereas)\s")
_JOINED = re.compile(r"\s(?:to|instead of)\s")  # such values share their words
_WEAK_BREAK = re.compile(r",\s|\sand\s|\)")
_CHANGE = re.compile(
    r"""\b(?: amended | amends | revised | replac(?:ed|es) | supersed(?:ed|es) | substitut\w+
        | instead\ of | in\ place\ of | now | formerly | originally | no\ longer
        | previously (?!\ (?:paid|received|certified|invoiced|billed|claimed))
        | (?:extend|increas|reduc|decreas|rais|lower|chang|mov|postpon|correct|vari|shorten|updat|reschedul)\w{0,3}
          \b[^.;]{0,80}?\bto )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:last (?:year|time|quarter|month)|(?:an|the|their|our) (?:earlier|previous|former|old)|used to|the past)\b",
    re.IGNORECASE,
)
_OF_ANOTHER = re.compile(
    r"\W{0,4}(?:(?:Our|Their|Its) (?:other|last|previous|earlier|sister|(?:\w+ )?competitor)|By (?:way of )?comparison)"
)
_DATES_ANOTHER = re.compile(r"\b(?:as (?:at|of)|since|(?:ended|ending))\s$")
_ITSELF = re.compile(r"\bth(?:is|ese)\b", re.IGNORECASE)
_YEAR_OF_ORIGIN = re.compile(
    r"\b(?:built|founded|incorporated|established|born|constructed)(?: in|[ :|]*) \Z", re.IGNORECASE
)
_OLD_VALUE = re.compile(r"\b(?:from|instead of|in place of|previously|formerly|originally|was)\s$")
_PART_OF = re.compile(r"\s(?:out\s)?of\s(?:the|its|our|their|this|that)\s\w+")
_SUPPOSED = re.compile(r"\b(?:for example|e\.g\.|for illustration|suppose|hypothetical)", re.IGNORECASE)
NEAR = 0.55  # the weight from which a word belongs to the value itself
_FAR = 0.3  # the weight of a word in a heading, or elsewhere in the sentence
_HALF_DISTANCE = 6  # in telling words
_MOST_WORDS = 40
_MOST_FACTS = 20_000  # of one document


class Fact(NamedTuple):
    place: Span  # its passage
    value: Value
    words: dict[str, float]  # weighed by how near they stand
    near: frozenset[str]
    subjects: frozenset[tuple[str, str]]  # each of a family: ("site", "104"), ("person", "okafor")
    periods: tuple[Date, ...]
    label: str  # what its document calls it, if it stands in a form or a table
    wording: str  # the words around it
    is_aside: bool  # it is said of an earlier occasion, or of something brought in for comparison
    is_replaced: bool  # it is the value before a change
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
    numbered = [one for one in NUMBERED.finditer(text, passage.start, passage.end) if is_numbering(one, figures)]
    codes = codes_in(text, passage.start, passage.end, figures)
    taken = {one.start(2) for one in numbered} | {at for code in codes for at in range(code.start, code.end)}
    stated = [figure_value(one, text) for one in figures if one.start not in taken and _is_a_value(text, one)] + codes
    for setting in _settings(scan, passage, stated):
        values = sorted((one for one in stated if setting.start <= one.start < setting.end), key=lambda one: one.start)
        named = named_value(text, setting.start, setting.end, setting.label)
        if named and (not values or (setting.label and named.end < values[0].start)):
            values = [named, *values]
        if not values or _SUPPOSED.search(text, passage.start, passage.end):
            continue
        background = _background(scan, passage)
        # A name says whose a value is, and a date when. Neither says what it is.
        mentions = [one.text for one in names] + [one.text for one in values if one.kind in ("date", "number")]
        beside_the_point = {word for mention in mentions for word in telling_words(mention)}
        is_change = _CHANGE.search(f"{setting.label} {text[setting.start : setting.end]}") is not None
        for value in values:
            start, end = _own_stretch(text, setting, values, value)
            words = _words(text, setting, value, (start, end), background)
            for word in beside_the_point:
                words.pop(word, None)
            stretches = (
                [(passage.start, passage.end)]
                if passage.kind is Kind.ROW
                else [(start, end), (passage.start, passage.end)]
            )
            subjects = subjects_of(text, value, stretches, names, numbered, f"{setting.label} | {background}")
            if value.kind == "name" and _ITSELF.search(text, passage.start, value.start):
                subjects.add(("instrument", str(scan.document.id)))
            yield Fact(
                place=scan.span(passage),
                value=in_setting(value, setting.label, scan.words(start, end), setting.about),
                words=words,
                near=frozenset(word for word, weight in words.items() if weight >= NEAR),
                subjects=frozenset(subjects),
                periods=periods_of(scan, value, figures, (start, end), setting.label, background),
                label=clipped(setting.label.replace(" | ", ", ")),
                wording=value.of_what or scan.words(max(start, value.start - 120), min(end, value.end + 120)),
                is_aside=bool(
                    _PAST.search(text, max(start, value.start - 80), min(end, value.end + 40))
                    or _OF_ANOTHER.match(text, setting.start)
                ),
                is_replaced=is_change
                and bool(_OLD_VALUE.search(text, max(setting.start, value.start - 24), value.start)),
                is_change=is_change,
            )


def _words(text: str, setting: _Setting, value: Value, own: tuple[int, int], background: str) -> dict[str, float]:
    if value.kind == "name":
        return dict.fromkeys(plain_words(value.of_what), 1.0)  # unstemmed: the insurer is not the insured
    whole = _PART_OF.match(text, value.end, own[1]) if value.kind == "money" else None  # "$900 of the award"
    before = telling_words(text[own[0] : value.start])[::-1]
    after = telling_words(text[whole.end() if whole else value.end : own[1]])
    words = dict.fromkeys(telling_words(f"{text[setting.start : setting.end]} {background} {setting.about}"), _FAR)
    for side in (before, after):
        for distance, word in enumerate(side):
            words[word] = max(words.get(word, _FAR), 1 / (1 + distance / _HALF_DISTANCE))
    # A cell's own words say more than a header such as "Remarks".
    for word in telling_words(setting.label):
        words[word] = max(words.get(word, _FAR), 0.65 if before or own[0] > setting.start else 1.0)
    for word in set(telling_words(value.text)).difference(before, after, telling_words(setting.label)):
        words.pop(word, None)
    return dict(sorted(words.items(), key=lambda pair: -pair[1])[:_MOST_WORDS])


def _is_a_value(text: str, figure: Quantity) -> bool:
    if figure.kind == "date":
        before = text[max(0, figure.start - 20) : figure.start]
        return (
            not _DATES_ANOTHER.search(before) if figure.dates[0].month else _YEAR_OF_ORIGIN.search(before) is not None
        )
    return figure.kind != "number" or not (figure.ordinal or (figure.in_words and figure.value < 2))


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
        labels = [scan.words(lead.start, lead.end)] if lead else []
        if telling_words(header) or find_dates(header) or names_money(header):
            labels.append(header)
        about = " ".join(scan.words(one.start, one.end) for one in worded if header and one not in (lead, cell))
        yield _Setting(max(cell.start, passage.start), min(cell.end, passage.end), " | ".join(labels), about)


def _background(scan: Scan, passage: Passage) -> str:
    content = scan.content
    parts = ["" if passage.section is None else content.sections[passage.section].heading]
    if (table := content.blocks[passage.block].table) is not None:
        parts.append(content.tables[table].caption)
    if passage.lead_in is not None:
        lead_in = content.passages[passage.lead_in]
        parts.append(scan.text[max(lead_in.start, lead_in.end - 120) : lead_in.end])
    return " | ".join(part for part in parts if part != content.title)


def _own_stretch(text: str, setting: _Setting, values: Sequence[Value], value: Value) -> tuple[int, int]:
    """The words between two values are shared out at a comma or an "and", or go to both if there is none."""
    rivals = [one for one in values if one is not value and _is_rival(text, one, value)]
    start = max((one.end for one in rivals if one.end <= value.start), default=setting.start)
    end = min((one.start for one in rivals if one.start >= value.end), default=setting.end)
    for pattern, is_between in ((_BREAK, (True, True)), (_WEAK_BREAK, (start > setting.start, end < setting.end))):
        if is_between[0] and (breaks := list(pattern.finditer(text, start, value.start))):
            start = breaks[-1 if pattern is _BREAK else 0].end()
        if is_between[1] and (first := pattern.search(text, value.end, end)):
            end = first.start()
    return start, end


def _is_rival(text: str, other: Value, value: Value) -> bool:
    """A date, or a small count as in "needs three quotations", is part of what is said about another kind of value."""
    is_incidental = other.kind == "date" or (other.kind == "number" and other.text.isalpha())
    if is_incidental and other.kind != value.kind:
        return False
    return not _JOINED.fullmatch(text, min(other.end, value.end), max(other.start, value.start))
