"""One party under two spellings. Case, punctuation, titles, initials and usual abbreviations make no variant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations

from citeboard.checks.phrasing import MOST_CITATIONS
from citeboard.checks.scan import Scan
from citeboard.records.documents import Span
from citeboard.records.entries import Severity
from citeboard.records.findings import Spotted
from citeboard.search.analysis import stem
from citeboard.text.names import blocking_keys, match_names, name_key
from citeboard.text.names.parts import take_apart
from citeboard.text.names.spelling import consonants
from citeboard.text.names.vocabulary import KINDRED_FORMS, PARTICLES
from citeboard.text.ordinary_words import FUNCTION_WORDS, ROLE_WORDS, is_ordinary

# A name with no legal form or title to show that it is one: a vessel, a site, a person in a list.
_PROPER_WORD = r"[A-ZÀ-Þ][^\W\d_]++(?:['’-][^\W\d_]{2,}+)?"
_BARE_NAME = re.compile(rf"(?<![\w'’-]){_PROPER_WORD}(?:[ ](?:&[ ])?{_PROPER_WORD}){{1,4}}")
_OTHER_NAME = re.compile(r"\b(?:formerly|f/k/a|a/k/a|also known|d/b/a|trading as|renamed|changed its name|née)\b")
_COMMONEST_KEY = 60
_MOST_BARE_NAMES = 2000


@dataclass
class Spelling:
    text: str
    is_marked: bool  # something shows it to be a party's name
    count: int = 0
    is_declared: bool = False  # a document introduces it as a party
    is_explained: bool = False  # a document says that it is a former or other name
    places: dict[int, Span] = field(default_factory=dict)  # the first in each document


def spellings_in(scan: Scan) -> list[Spelling]:
    found: dict[str, Spelling] = {}
    marked = {offset for name in scan.names for offset in range(name.start, name.end)}
    bare = [run.span() for run in _BARE_NAME.finditer(scan.text) if marked.isdisjoint(range(*run.span()))]
    mentions = [(name.start, name.end, True) for name in scan.names]
    mentions += [(*place, False) for run in bare if (place := _bare_name(scan.text, *run))][:_MOST_BARE_NAMES]
    terms = {name_key(one.term) for one in scan.content.definitions}
    parties = {name_key(party.name) for party in scan.content.parties}
    for start, end, is_marked in mentions:
        text = scan.words(start, end)
        key = name_key(text)
        if key in terms and not take_apart(text).forms and not (is_marked and key in parties):
            continue
        spelling = found.setdefault(key, Spelling(text, is_marked, is_declared=key in parties))
        spelling.count += 1
        spelling.is_explained |= _OTHER_NAME.search(scan.text, max(0, start - 40), start) is not None
        if not spelling.places:
            spelling.places[scan.document.id] = scan.around(start, end)
    return list(found.values())


def find_name_variants(spellings: Iterable[Spelling]) -> list[Spotted]:
    """Given the spellings of one matter. Each is set against the commonest of those that it resembles."""
    ranked = sorted(_merged(spellings), key=lambda one: (-len(one.places), -one.is_declared, -one.count, one.text))
    usual: dict[int, int] = {}
    for first, second in sorted(_candidates(ranked)):
        if second not in usual and first not in usual and _is_variant(ranked[first], ranked[second]):
            usual[second] = first
    return [_finding(ranked[first], ranked[second]) for second, first in usual.items()]


def _bare_name(text: str, start: int, end: int) -> tuple[int, int] | None:
    words = text[start:end].split(" ")
    while words and (words[0].lower() in FUNCTION_WORDS or words[0].lower() in ROLE_WORDS):
        start += len(words.pop(0)) + 1
    return (start, end) if len(words) > 1 and not all(is_ordinary(word.lower()) for word in words) else None


def _merged(spellings: Iterable[Spelling]) -> list[Spelling]:
    merged: dict[str, Spelling] = {}
    for one in spellings:
        kept = merged.setdefault(name_key(one.text), Spelling(one.text, one.is_marked))
        if kept.text.isupper():
            kept.text = one.text
        kept.is_marked |= one.is_marked
        kept.is_declared |= one.is_declared
        kept.is_explained |= one.is_explained
        kept.count += one.count
        kept.places |= one.places
    return list(merged.values())


def _candidates(spellings: list[Spelling]) -> set[tuple[int, int]]:
    index = defaultdict(list)
    for place, spelling in enumerate(spellings):
        for key in blocking_keys(spelling.text):
            index[key].append(place)
    return {pair for places in index.values() if len(places) <= _COMMONEST_KEY for pair in combinations(places, 2)}


def _is_variant(usual: Spelling, other: Spelling) -> bool:
    if usual.is_declared and other.is_declared and usual.places.keys() & other.places.keys():
        return False
    if usual.is_explained or other.is_explained:
        return False
    ours, theirs = take_apart(usual.text), take_apart(other.text)
    if ours.words == theirs.words:
        # A document that uses both legal forms is likely to be speaking of two companies.
        return _differ_in_form(ours.forms, theirs.forms) and usual.places.keys().isdisjoint(other.places)
    respelt = list(_respelt(ours.words, theirs.words))
    is_of_another_shape = len(ours.words) != len(theirs.words)
    if not respelt or (
        is_of_another_shape and len(set(ours.words) & set(theirs.words)) < min(len(ours.words), len(theirs.words)) - 1
    ):
        return False
    is_marked = usual.is_marked or other.is_marked
    is_institution = ours.is_organisation and not (ours.forms or theirs.forms)
    if is_institution or not (usual.is_marked and other.is_marked):
        # A bare phrase may be no name at all: "Retail Pharmacies", "South African", "Assignee Group".
        has_slip = any(_is_slip(a, b, is_marked=is_marked) for a, b in respelt)
        is_transliterated = is_marked and not is_institution and all(consonants(a) == consonants(b) for a, b in respelt)
        if is_of_another_shape or not (is_transliterated or (has_slip and set(ours.words) & set(theirs.words))):
            return False
    return match_names(usual.text, other.text) > (0.5 if is_marked else 0.8)


def _is_slip(a: str, b: str, *, is_marked: bool) -> bool:
    if stem(a) == stem(b) or is_ordinary(a) or is_ordinary(b) or abs(len(a) - len(b)) > 2:
        return False
    has_other_ending = a[:-2] == b[:-2] and (a[-1] != b[-1] or a.endswith(("s", "man", "men")))
    return is_marked or not (has_other_ending or a.startswith(b) or b.startswith(a))


def _differ_in_form(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    ours, theirs = ours - theirs - {"co"}, theirs - ours - {"co"}
    return bool(ours and theirs) and not any(ours & kindred and theirs & kindred for kindred in KINDRED_FORMS)


def _respelt(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The words that each name has and the other lacks, in pairs, leaving out initials and words run together."""
    if "".join(ours) != "".join(theirs):
        only = [
            [w for w in a if w not in b and len(w) > 1 and w not in PARTICLES]
            for a, b in ((ours, theirs), (theirs, ours))
        ]
        yield from (
            (a, b)
            for a, b in zip(*only, strict=False)
            if min(len(a), len(b)) > 2 and not _is_initials(a, theirs) and not _is_initials(b, ours)
        )


def _is_initials(word: str, name: tuple[str, ...]) -> bool:
    return word in "".join(one[0] for one in name if one not in PARTICLES)


def _finding(usual: Spelling, other: Spelling) -> Spotted:
    times = "once" if usual.count == 1 else f"{usual.count} times"
    message = f"“{other.text}” may be another spelling of “{usual.text}”, which is used {times}."
    ours, theirs = list(usual.places.values()), list(other.places.values())
    citations = tuple(dict.fromkeys([theirs[0], ours[0], *theirs[1:], *ours[1:2]]))[:MOST_CITATIONS]
    severity: Severity = "medium" if usual.is_marked or other.is_marked else "low"
    return Spotted(
        "name_variant", usual.text, message, severity, citations, facts={"usual": usual.text, "variant": other.text}
    )
