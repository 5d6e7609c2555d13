"""References to clauses, annexes and tables that do not exist.

A reference with no target may also be a fault in how the outline was read, or point into another text. So it is
reported only where the document numbers its parts in that style and most of its references do resolve.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.matters import AMENDING_TITLE
from citeboard.checks.outlines import ANNEX, Outline, annex_key, clause_key
from citeboard.checks.phrasing import MOST_CITATIONS
from citeboard.checks.scan import Scan
from citeboard.records.content import Reference
from citeboard.records.documents import Span
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.search import terms

_OF_ANOTHER = re.compile(
    r"(?:\s\([^()]{3,60}\))?(?:\s(?:and|or)\s\w+\s[\d.]+)?\s(?P<link>of|to|in)\s(?!this\b|these\b)(?:the\s|your\s|our\s)?(?P<name>(?:[\w-]++\s?){1,4})",
    re.IGNORECASE,
)
_OF_THIS = re.compile(r"(?:\s\([^()]{3,60}\))?,?\s(?:(?:of|to|in)\sthis\b|here(?:of|to|in)|above|below)")
_LEGISLATION = re.compile(
    r"\b(?:Act|Code|Regulations?|Rules?|Directive|Statutes?|Laws?|GDPR|U\.S\.C|C\.?F\.?R|ISO|ERISA|Form \d)"
)
_IN_A_SENTENCE = re.compile(r"(?:[a-z,(]|\d-)\s*\Z")
_FLOAT = re.compile(r"\b(Table|Figure)\s([0-9]{1,2}(?:[.-][0-9]{1,2})?)(?![\w]|\.\d)")
_MOST_UNRESOLVED = 0.15
_MOST_LOST = 300
_OVERRUN = 200


class Pointer(NamedTuple):
    """A reference whose target is not in its own document."""

    place: Span
    words: str
    clause: str  # its `clause_key`, or
    annex: str  # its `annex_key`
    into: frozenset[str]  # the terms by which it names another document
    is_own: bool  # it can only mean a part of its own document


def pointers_in(scan: Scan) -> list[Pointer]:
    references = scan.content.references
    internal = [one for one in references if not one.external]
    lost = {one.label: one for one in internal if one.section is None}
    clauses = [label for label in lost if clause_key(label) and not ANNEX.match(label)]
    is_trusted = len(clauses) <= max(3, _MOST_UNRESOLVED * len({one.label for one in internal}))
    absent = {
        label
        for label, reference in list(lost.items())[:_MOST_LOST]
        if (_has_annexes_like(scan, label) if ANNEX.match(label) else is_trusted and _has_numbers_like(scan, label))
        and not _is_there_after_all(scan, reference)
    }
    pointers = [_pointer(scan, one, one.label in absent) for one in references if one.section is None]
    return [*filter(None, pointers), *_lost_floats(scan)]


def find_broken_references(pointers: Sequence[Pointer], own: Outline, others: Sequence[Outline]) -> list[Spotted]:
    """Given one document's pointers, and the other documents of its matter."""
    broken: dict[tuple[str, int], list[Pointer]] = defaultdict(list)
    for pointer in pointers:
        if pointer.into:
            named = [one for one in others if pointer.into <= one.called]
            if len(named) == 1 and _lacks(named[0], pointer):
                broken[pointer.words.lower(), named[0].id].append(pointer)
        elif not _is_held(pointer, [own] if pointer.is_own else [own, *others]):
            broken[pointer.annex or pointer.words.split()[-1], own.id].append(pointer)
    return [_finding(repeats, target) for (_, target), repeats in broken.items()]


def _pointer(scan: Scan, reference: Reference, is_absent: bool) -> Pointer | None:
    place, words = scan.around(reference.start, reference.end), scan.words(reference.start, reference.end)
    annex = annex_key(reference.label) if ANNEX.match(reference.label) else ""
    clause = "" if annex else clause_key(reference.label)
    if words[0].isdigit() or words[0] == "(" or words.split()[0].endswith("s"):
        words = reference.label if reference.label[0].isalpha() else f"Section {reference.label}"
    is_own = _OF_THIS.match(scan.text, reference.end) is not None
    if not is_own and (other := _OF_ANOTHER.match(scan.text, reference.end)):
        name = _document_name(other["name"])
        if _LEGISLATION.search(scan.text, place.start, place.end):
            return None
        if reference.external or other["link"] == "of" or (other["link"] == "to" and annex):
            return Pointer(place, words, clause, annex, name, False) if name and (annex or clause) else None
    if reference.external or (not is_own and _LEGISLATION.search(scan.text, place.start, place.end)):
        return None
    if not is_own and AMENDING_TITLE.search(scan.content.title):
        return None
    return Pointer(place, words, clause, annex, frozenset(), is_own) if is_absent else None


def _document_name(words: str) -> frozenset[str]:
    """The capitalised words, or else the first: "Credit Agreement applies", "protocol says"."""
    capitalised = re.match(r"(?:[A-Z][\w-]*\s?)+", words)
    return frozenset(terms(capitalised[0] if capitalised else words.split()[0]))


def _has_annexes_like(scan: Scan, label: str) -> bool:
    """If it has most of its annexes of that sort, or refers to no other. Contracts are often filed without theirs."""
    word = label.partition(" ")[0].lower()
    cited = {annex_key(one.label): one.section for one in scan.content.references if one.label.lower().startswith(word)}
    held = sum(one.number.lower().startswith(word) for one in scan.content.sections)
    lacking = sum(section is None for section in cited.values())
    return lacking <= min(2, held) or (lacking == 1 and len(scan.text) < 20_000)


def _has_numbers_like(scan: Scan, label: str) -> bool:
    word, _, number = label.rpartition(" ")
    numbers = [one.number for one in scan.content.sections if not one.annex and one.number]
    if word and word != "Article":
        return sum(one.startswith(word) for one in numbers) >= 2
    if not number[:1].isdigit():
        return bool(word) and sum(one.startswith(word) for one in numbers) >= 2
    key, keys = clause_key(number), {clause_key(one) for one in numbers} - {""}
    if "(" in number and key in keys:
        return any(one.startswith(number.partition("(")[0] + "(") for one in numbers) and number.count("(") == 1
    highest = max((int(one.partition(".")[0]) for one in keys), default=0)
    is_in_reach = int(key.partition(".")[0]) <= 2 * highest + 10
    alike = sum(one.count(".") == key.count(".") for one in keys)
    return is_in_reach and (alike >= 3 or (len(keys) >= 3 and int(key.partition(".")[0]) > highest))


def _is_there_after_all(scan: Scan, reference: Reference) -> bool:
    """Whether the text shows the target, under a number that the outline missed."""
    text = scan.text
    word, _, number = reference.label.rpartition(" ")
    base, bracket, item = number.partition("(")
    if re.search(r"\.[a-z]|\.\d{3}|^0", base) or text[: reference.start].isspace() or reference.start < 5:
        return True  # "5.l" is a misread "5.1", "12.212" a statute's, and a label at the very top the document's own
    if bracket:
        clauses = [one for one in scan.content.sections if clause_key(one.number) == clause_key(base)]
        if clauses:
            start, end = min(one.start for one in clauses), max(one.end for one in clauses) + _OVERRUN
            return (
                re.search(rf"\s\(?{re.escape(item.partition(')')[0])}[).]\s", text[start:end], re.IGNORECASE)
                is not None
            )
    if word and word != "Article":
        return re.search(rf"{word.upper()}\s+{re.escape(base)}\b(?![,;]|\s[a-z])", text) is not None
    opening = r"(?<![\w.$§(])" if "." in base else r"(?:^|\s\s|[.:]\s|ARTICLE\s|SECTION\s)"
    found = re.finditer(rf"{opening}{re.escape(base)}(?:\.0?)?[\s|]+[\[“\"A-Z]", text, re.MULTILINE)
    cited = {
        one.end for one in scan.content.references if _IN_A_SENTENCE.search(text, max(0, one.start - 12), one.start)
    }
    return any(cited.isdisjoint(range(match.start(), match.end())) for match in found)


def _lost_floats(scan: Scan) -> Iterator[Pointer]:
    """Tables and figures are numbered by captions, which open a paragraph. With no captions, tables are counted."""
    starts = {block.start for block in scan.content.blocks}
    mentions = list(_FLOAT.finditer(scan.text))
    captions = {one.groups() for one in mentions if not starts.isdisjoint(range(one.start() - 4, one.start() + 1))}
    for mention in mentions:
        alike = [number for word, number in captions if word == mention[1] and number.isdigit() == mention[2].isdigit()]
        is_beyond_last = (
            mention[1] == "Table" and mention[2].isdigit() and 0 < len(scan.content.tables) < int(mention[2])
        )
        is_own = alike or (is_beyond_last and _OF_THIS.match(scan.text, mention.end()))
        if is_own and mention.groups() not in captions and not _OF_ANOTHER.match(scan.text, mention.end()):
            yield Pointer(scan.around(*mention.span()), scan.words(*mention.span()), "", "", frozenset(), True)


def _is_held(pointer: Pointer, outlines: Sequence[Outline]) -> bool:
    """The first outline is the pointer's own, which is known to lack the clause."""
    if pointer.annex:
        return any(pointer.annex in one.annexes for one in outlines)
    return any(pointer.clause in one.clauses for one in outlines[1:])


def _lacks(target: Outline, pointer: Pointer) -> bool:
    if pointer.annex:
        word = pointer.annex.partition(" ")[0]
        return pointer.annex not in target.annexes and any(one.startswith(word) for one in target.annexes)
    alike = sum(one.count(".") == pointer.clause.count(".") for one in target.clauses if one)
    return alike >= 3 and pointer.clause not in target.clauses


def _finding(repeats: Sequence[Pointer], target: int) -> Spotted:
    first = repeats[0]
    times = "" if len(repeats) == 1 else f" {len(repeats)} times"
    where = "the document that it names" if first.into else "this document"
    message = f"“{first.words}” is referred to{times}, but {where} has no such part."
    citations = tuple(dict.fromkeys(one.place for one in repeats))[:MOST_CITATIONS]
    return Spotted("broken_reference", first.words, message, "medium", citations, Sought((target,), ""))
