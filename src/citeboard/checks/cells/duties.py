"""Who must do what, by when, as far as one sentence's grammar says."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from citeboard.checks.cells.asking import TOPIC_SHARE, subject_of
from citeboard.records.content import PartyMention
from citeboard.search import terms
from citeboard.text.patterns import any_of
from citeboard.text.quantities import find_quantities

_MODAL = r"(?:shall|must|will|agrees?\ to|undertakes?\ to|(?:is|are)\ (?:required|obliged)\ to)"
_NO_DUTY = r"(?:not\ )?(?:be|have|mean|include)\b"
_ANY_PARTY = r"(?:each|either|neither|both|the)\ (?:\w+\ )?part(?:y|ies)|you|we"
_DEMAND = re.compile(rf"\b{_MODAL}\ (?!mean|include)")
# "A claim of the Buyer shall lapse" binds nobody, and "neither A nor B shall" does not bind B to act.
_NOT_BEFORE_SUBJECT = re.compile(r"\b(?:against|and|as|by|for|from|n?or|no|of|on|that|to|upon|which|with) $", re.I)
_LABEL = re.compile(r"\A(?:[A-Z]?[\d.()]+\s|\(\w{1,4}\)\s)*(?:[^.]{1,50}\.\s)?")
_TIME = re.compile(
    r"""\b(?: (?P<needs_figure> within | by | on | at\ least | not?\ (?:less|fewer)\ than | every | for )
            | not?\ later\ than | on\ or\ before | promptly | immediately | without\ (?:undue\ )?delay
            | (?:dai|week|month|quarter|annual)ly(?=\ (?:in|on|by)\b|\W*$) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PHRASE_END = re.compile(rf"[;:]|,(?! ?\d)| and {_MODAL}|\.?$")
_FIGURE_REACH = 6  # room for "the" between "by" and its date


class Duty(NamedTuple):
    who: str
    what: str  # from its "shall" or "shall not" on
    when: str  # the condition that opens the sentence, and its time limit

    def __str__(self) -> str:
        return f"{self.who}: {self.what}" + (f" | When: {self.when}" if self.when else "")


def duty_topic(question: str) -> frozenset[str]:
    """Empty for a question about every duty, such as "Who must do what, by when?"."""
    return subject_of(question) - subject_of("party obligation duty deadline time limit")


def imposes(sentence: str, topic: frozenset[str]) -> bool:
    """Whether it demands something on the topic or, if there is none, something within a time limit."""
    if not _DEMAND.search(sentence):
        return False
    if not topic:
        return _time_limit(sentence) != (0, 0)
    said = terms(sentence)
    # By their beginnings, as "pay" and "payment" have different stems.
    return sum(any(term.startswith(wanted) for term in said) for wanted in topic) >= TOPIC_SHARE * len(topic)


def duty_in(sentence: str, parties: Sequence[PartyMention]) -> Duty | None:
    """None unless a party is the subject of an active "shall". No word after the clause's heading is dropped."""
    match = _subject(tuple(name.lower() for party in parties for name in (party.name, *party.aliases))).search(sentence)
    if match is None or _NOT_BEFORE_SUBJECT.search(sentence[max(match.start() - 12, 0) : match.start()]):
        return None
    opening = _LABEL.sub("", sentence[: match.start()]).strip(" ,:")
    what = sentence[match.end() :].rstrip(" .;")
    start, end = _time_limit(what)
    when = "; ".join(filter(None, (opening, what[start:end])))
    return Duty(match["who"], what[:start].rstrip(" ,") if _is_tail(what, start, end) else what, when)


@lru_cache(maxsize=8)
def _subject(names: tuple[str, ...]) -> re.Pattern[str]:
    known = f"(?i:{any_of(names)}) |" if names else ""
    return re.compile(
        rf"""\b (?:[Tt]he\ )?
        (?P<who> {known} (?i:{_ANY_PARTY}) | (?<=[Tt]he\ ) [A-Z][a-z]+ (?:\ [A-Z][a-z]+)? )
        \ (?= {_MODAL}\ (?!{_NO_DUTY}) )""",
        re.VERBOSE,
    )


def _is_tail(what: str, start: int, end: int) -> bool:
    """In "shall promptly pay", the time comes before the deed."""
    return end == len(what) and len(what[:start].split()) > 2


def _time_limit(words: str) -> tuple[int, int]:
    figures = [one.start for one in find_quantities(words) if one.kind in ("date", "duration")]
    for cue in _TIME.finditer(words):
        if cue["needs_figure"] and not any(0 <= at - cue.end() <= _FIGURE_REACH for at in figures):
            continue
        end = _PHRASE_END.search(words, cue.end())
        stands_alone = cue[0].endswith("ly") and len(words[: cue.start()].split()) <= 2
        return cue.start(), cue.end() if stands_alone or end is None else end.start()
    return 0, 0
