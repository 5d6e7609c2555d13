"""Whether a text follows on from the one before: no contradiction, and no sudden change of subject."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from citeboard.continuity.contradictions import Contradiction, between, contradiction
from citeboard.continuity.statements import Statement, read_statement
from citeboard.documents.structure.sentences import sentence_starts
from citeboard.search import terms
from citeboard.text.patterns import compiled

__all__ = ["Coherence", "Contradiction", "check_coherence", "contradiction"]

_BREAK = compiled(r"\n\s*\n|\n(?=\s*(?:[-*•#|]|\d+[.)]\s))")
_MARKUP = compiled(r"\A(?:[-*•]\s+)|\s?\[\^?\d+(?:,\s?\d+)*\]")  # a bullet, or the number of a citation
_MOST_ALIKE = 12  # more sentences of one form than this are a schedule
_FEWEST_TERMS = 25
_LEAST_SHARED = 0.02


class Coherence(NamedTuple):
    passed: bool
    reason: str
    contradictions: list[Contradiction]
    drift: bool

    def __bool__(self) -> bool:
        return self.passed


def check_coherence(before: str | Sequence[str], after: str | Sequence[str], *, drift: bool = True) -> Coherence:
    """Compare two texts, or two lists of sentences. A pass means that code saw nothing wrong, not that nothing is."""
    ours, theirs = _sentences(before), _sentences(after)
    found = list(_contradictions(ours, theirs))
    has_drifted = drift and _has_drifted(ours, theirs)
    reasons = [f"“{one.after}” contradicts “{one.before}” {one.reason}" for one in found[:1]]
    if len(found) > 1:
        reasons.append(f"There are {len(found)} contradictions in all.")
    if has_drifted:
        reasons.append("The second text has next to no words or names in common with the first.")
    passed = "No contradiction or drift was found." if drift else "No contradiction was found."
    return Coherence(not reasons, " ".join(reasons) or passed, found, has_drifted)


def _sentences(text: str | Sequence[str]) -> list[str]:
    if not isinstance(text, str):
        return list(text)
    paragraphs = (" ".join(paragraph.split()) for paragraph in _BREAK.split(text))
    return [
        words[start:end].strip()
        for words in filter(None, paragraphs)
        for start, end in pairwise([*sentence_starts(words, 0, len(words)), len(words)])
    ]


def _contradictions(before: list[str], after: list[str]) -> Iterator[Contradiction]:
    earlier = _by_topic(before)
    for topic, theirs in _by_topic(after).items():
        ours = earlier.get(topic)
        if ours and not _is_series(ours) and not _is_series(theirs):
            yield from filter(None, (between(a, b) for a, b in product(ours, theirs)))


def _by_topic(sentences: list[str]) -> dict[frozenset[str], list[Statement]]:
    grouped = defaultdict(list)
    for sentence in dict.fromkeys(sentences):
        if statement := read_statement(_MARKUP.sub("", sentence)):
            grouped[statement.topic].append(statement._replace(text=sentence))
    return grouped


def _is_series(alike: list[Statement]) -> bool:
    """One text that gives a sentence with several values lists cases, which its headings tell apart."""
    return len(alike) > _MOST_ALIKE or any(between(a, b) for a, b in combinations(alike, 2))


def _has_drifted(before: list[str], after: list[str]) -> bool:
    """Only prose is long enough to tell: a price list or a signature block shares few words with anything."""
    texts = " ".join(before), " ".join(after)
    fewest = min(len(_terms(" ".join(word for word in text.split() if word == word.lower()))) for text in texts)
    return fewest >= _FEWEST_TERMS and len(_terms(texts[0]) & _terms(texts[1])) < fewest * _LEAST_SHARED


def _terms(text: str) -> set[str]:
    return {term for term in terms(text) if term.isalpha()}
