"""Finds, by rule, clauses that put a burden on a party and answer to no term of the baseline."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.comparison.clauses import Clause, clauses_of
from citeboard.checks.comparison.excerpts import clipped
from citeboard.checks.comparison.placing import FAINT, Placement
from citeboard.checks.comparison.values import is_firm, spelled
from citeboard.records.documents import Document, Span
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.search import terms

_MOST = 6
_PAYMENT = re.compile(r"\b(?:fees?|charges?|surcharges?|penalt(?:y|ies)|pay|reimburse|forfeit)\b", re.IGNORECASE)
_DEFINES = re.compile(r"""[”"] (?:means|shall mean)\b""")
_PROHIBITION = r"(?: (?:shall|will|may|must|agrees) \s+ (?:\w+\s+){0,3}? not | not\ to ) \b [^.]{0,300}? \b"
_BURDENS = {
    what: re.compile(rf"\b(?:{pattern})\b", re.VERBOSE)
    for what, pattern in {
        "a limit on competing": rf"{_PROHIBITION} (?P<key> compet(?:e|es|ing|itive) )",
        "a limit on soliciting": rf"{_PROHIBITION} (?P<key> solicit )",
        "a duty to deal exclusively": r"(?:purchase|buy|obtain|procure|deal) \s (?:\w+\s){0,8} (?P<key> exclusively )",
        "a right of first refusal": r"first \s (?P<key> refusal | negotiation )",
        "a most-favoured clause": r"most [ -] (?P<key> favou?red )",
        "automatic renewal": r"(?: automatically \s (?:be\s)? | (?=renews?\sautomatically) ) (?P<key> renew ) \w*",
        "a right to suspend": r"may \s (?:[\w,]+\s){0,4} (?P<key> suspend )",
        "liquidated damages": r"as \s (?P<key> liquidated ) \s damages",
        "a personal guarantee": r"personal(?:ly)? \s (?P<key> guarant\w+ )",
    }.items()
}


class _Burden(NamedTuple):
    clause: Clause
    what: str
    novelty: float  # the share of its heading's words that the baseline never uses


def added_burdens(baseline: Document, draft: Document, placements: Sequence[Placement]) -> list[Spotted]:
    """The few likeliest. A long draft adds much that is routine, and code cannot tell all of it from the rest."""
    taken = {
        candidate.clause.index
        for placement in placements
        for rank, candidate in enumerate(placement.candidates[:3])
        if (rank == 0 and candidate.fit >= FAINT) or candidate.commonness
    }
    mentioned = set(terms(baseline.content.text))
    found: dict[object, _Burden] = {}
    for clause in clauses_of(draft.content):
        name = set(terms(clause.name))
        novelty = len(name - mentioned) / len(name) if name else 0.5
        for what in _burdens_in(clause, mentioned, novelty) if clause.index not in taken else ():
            found.setdefault(clause.name or clause.index, _Burden(clause, what, novelty))
    chosen = sorted(found.values(), key=lambda burden: -burden.novelty)[:_MOST]
    return [
        Spotted(
            "added",
            clipped(clause.name or clause.words, 60),
            f"The draft has {what} here, and no term of the baseline was found for it.",
            "medium",
            (Span(draft.id, clause.start, clause.end),),
            Sought((baseline.id,), ""),
        )
        for clause, what, _ in sorted(chosen, key=lambda burden: burden.clause.index)
    ]


def _burdens_in(clause: Clause, mentioned: set[str], novelty: float) -> Iterator[str]:
    sentence = f"{clause.lead_in} {clause.words}"
    for what, pattern in _BURDENS.items() if not _DEFINES.search(sentence) else ():
        match = pattern.search(sentence)
        if match and match.end() > len(clause.lead_in) and not mentioned.issuperset(terms(match["key"])):
            yield what
    for value in clause.values:
        at = max(clause.words.find(value.text), 0)
        is_sum = value.kind in ("money", "percent") and is_firm(value)
        if is_sum and novelty and _PAYMENT.search(clause.words, max(at - 100, 0), at + 60):
            yield f"a payment of {spelled(value)}"
