"""Phrases that a document capitalises as it does its defined terms, and never defines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from citeboard.checks.scan import Scan
from citeboard.documents.places import terms_used
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.search import terms
from citeboard.text.ordinary_words import FUNCTION_WORDS, is_ordinary, word_set

_USE = re.compile(
    r"\b(?:[Tt]he|[Aa]ny|[Ee]ach|[Aa]n?|[Ss]uch|all)\s((?:[A-Z][a-z]++(?:-[A-Za-z]++)?\s){1,4}?[A-Z][a-z]++)(?![\w-]|\s[A-Z]|\s(?:of|and|&)\s[A-Z])"
)
_BORROWS = re.compile(
    r"(?:[Cc]apitali[sz]ed|[Dd]efined)\s(?:terms|words)[^.]{0,200}?\b(?:in|under)\sthe\s[A-Z]|[Tt]erms\sdefined\sin\sthe\s"
)
# What such a phrase names has no meaning until it is given one, unlike "the Chief Financial Officer".
_NEEDS_DEFINING = word_set(
    """amount assets cap change charge charges commitment conditions costs criteria data date day default effect
    equipment event expenses fee fees indebtedness information level liabilities limit losses margin materials milestone
    obligations payment percentage period premises price product products property purpose rate ratio requirements
    rights services site specifications term territory threshold time value works year"""
)
_FEWEST_DEFINITIONS = 3
_MOST_REPORTED = 5  # a document with more capitalises freely


class Use(NamedTuple):
    term: str
    places: list[Span]


def defined_in(scan: Scan) -> frozenset[str]:
    return frozenset(_key(one.term) for one in scan.content.definitions)


def undefined_uses(scan: Scan) -> list[Use]:
    if len(scan.content.definitions) < _FEWEST_DEFINITIONS or _BORROWS.search(scan.text):
        return []
    uses: dict[str, list[re.Match[str]]] = defaultdict(list)
    for passage, _ in scan.passages():
        if passage.kind is Kind.PARAGRAPH:
            for use in _USE.finditer(scan.text, passage.start, passage.end):
                if use[1].split()[-1].lower() in _NEEDS_DEFINING:
                    uses[_key(use[1])].append(use)
    defined = defined_in(scan)
    found = [
        Use(scan.words(*places[0].span(1)), list(dict.fromkeys(scan.around(*use.span(1)) for use in places)))
        for key, places in uses.items()
        if not any(f" {key} " in f" {term} " for term in defined) and len(places) > 1 and _is_bare(scan, places[0])
    ]
    return found if len(found) <= _MOST_REPORTED else []


def find_undefined_terms(uses: Sequence[Use], defined_in_matter: frozenset[str]) -> list[Spotted]:
    return [
        Spotted(
            "undefined_term",
            use.term,
            f"“{use.term}” is capitalised like a defined term, but no definition of it was found.",
            "low",
            tuple(use.places[:3]),
            Sought((), use.term),
        )
        for use in uses
        if _key(use.term) not in defined_in_matter
    ]


def _key(term: str) -> str:
    return " ".join(terms(term))


def _is_bare(scan: Scan, use: re.Match[str]) -> bool:
    """Not a name, not made of defined terms, and nowhere quoted, used as a heading or label, or given a value."""
    words = use[1].split()
    if not all(is_ordinary(word.lower()) and word.lower() not in FUNCTION_WORDS and "-" not in word for word in words):
        return False
    defined = " ".join(one.term for one in terms_used(scan.content, *use.span(1)))
    if set(terms(words[-1])) <= set(terms(defined)):
        return False
    phrase = r"\s+".join(map(re.escape, words)).removesuffix("s") + r"(?:s|\(s\))?"
    explained = rf"""
          ["“'‘(] {phrase}                                      # quoted
        | (?: ^ | [.:|)]\s | \d\s | \s\s ) [*_]{{0,2}} {phrase}   # a heading or label
        | {phrase} ["”]? \s* (?: [:|] | \(?as\sdefined | \(defined | \(["“] | means | (?:shall|will)\s(?:mean|be)\b
                              | is\b | of\s\W?\d | (?:as\s)? (?:set\s(?:out|forth)|specified|described|stated) )
    """
    return not re.search(explained, scan.text, re.VERBOSE | re.MULTILINE | re.IGNORECASE)
