"""From pairs of facts to conflicts, each reported once however many documents repeat either side."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from citeboard.checks.conflicts.amendments import Amendments
from citeboard.checks.conflicts.facts import Fact, Facts
from citeboard.checks.conflicts.pairing import Pair, pair_up
from citeboard.checks.conflicts.vocabulary import telling_words
from citeboard.checks.matters import Profile
from citeboard.checks.phrasing import MOST_CITATIONS, clipped
from citeboard.records.documents import Span
from citeboard.records.entries import Ruling, prevailing_over
from citeboard.records.findings import Spotted
from citeboard.text.quantities import difference

_TOKEN = re.compile(r"[\w/-]+|[^\w\s]")
_UNIT = re.compile(r"\w\w/")  # as in "mg/kg"
_LIKELY = 0.5  # enough to report with no judge
_CLEAR = 0.65
_MOST_VALUES = 3  # what takes more values than this across a matter varies by nature


class Candidate(NamedTuple):
    """The finding's first two citations are the two sides."""

    finding: Spotted
    is_likely: bool


def candidates_among(profiles: Sequence[Profile], found: Sequence[Facts], rulings: Sequence[Ruling]) -> list[Candidate]:
    """Given the documents of one matter. The likeliest come first."""
    if len(profiles) < 2:
        return []
    pairs = pair_up(profiles, found)
    amendments = Amendments(profiles, [fact for one in found for fact in one.facts], pairs, rulings)
    repeats: dict[object, list[list[Pair]]] = defaultdict(list)
    rivals: dict[int, set[object]] = defaultdict(set)
    groups: list[list[Pair]] = []
    for pair in pairs:
        if amendments.explain(pair):
            continue
        alike = repeats[pair.values]
        if group := next((one for one in alike if _is_repeat(one, pair)), None):
            group.append(pair)
        else:
            groups.append([pair])
            alike.append(groups[-1])
        for side in pair.sides if _is_likely(pair) else ():
            rivals[id(side)] |= pair.values
    names = {one.id: one.name for one in profiles}
    return [
        Candidate(
            with_precedence(_finding(group, names), names, rulings),
            _is_likely(group[0]) and all(len(rivals[id(side)]) <= _MOST_VALUES for side in group[0].sides),
        )
        for group in groups
    ]


def with_precedence(conflict: Spotted, names: dict[int, str], rulings: Sequence[Ruling]) -> Spotted:
    """Says which side governs, if the user has ruled on the documents of the first two citations."""
    sides = [span.document for span in conflict.citations[:2]]
    for ours, theirs in zip(sides, reversed(sides), strict=True):
        if ours != theirs and ours in prevailing_over(theirs, rulings):
            message = f"{conflict.message} You have ruled that {names[ours]} governs."
            return replace(conflict, message=message, severity="low", facts=conflict.facts | {"governs": names[ours]})
    return conflict


def _is_likely(pair: Pair) -> bool:
    return pair.is_mutual and pair.score >= _LIKELY


def _is_repeat(group: Sequence[Pair], pair: Pair) -> bool:
    """Given the same two values. Thirty days against sixty may well happen twice, of different things."""
    words = [one.sides[0].words.keys() & one.sides[1].words.keys() for one in (group[0], pair)]
    shares_side = any(fact.place == other.place for one in group for fact in one.sides for other in pair.sides)
    return shares_side or bool(words[0] & words[1]) or pair.sides[0].value.kind not in ("duration", "percent", "answer")


def _finding(group: Sequence[Pair], names: dict[int, str]) -> Spotted:
    score, (a, b), _ = group[0]
    ours, theirs = (f"“{one.value.text}” in {names[one.place.document]}" for one in (a, b))
    gap = difference(a.value.figure, b.value.figure) if a.value.figure and b.value.figure else ""
    gap = "" if "instead of" in gap else gap
    topic = _topic(a, b)
    message = f"{topic}: {ours}, but {theirs}" + (f" ({gap})." if gap else ".")
    places: dict[Span, None] = dict.fromkeys(fact.place for pair in group for fact in pair.sides)
    facts = {"first": a.value.text, "second": b.value.text} | ({"difference": gap} if gap else {})
    return Spotted(
        "conflict",
        topic,
        message,
        "high" if score >= _CLEAR or a.value.kind in ("money", "code") else "medium",
        tuple(places)[:MOST_CITATIONS],
        facts=facts,
    )


def _topic(a: Fact, b: Fact) -> str:
    """A label that fits both sides, or else the weightiest phrase made of words that they share."""
    weights = {word: weight * b.words[word] for word, weight in a.words.items() if word in b.words}
    labels = [
        one.label
        for one in (a, b)
        if (words := telling_words(one.label)) and sum(word in weights for word in words) * 2 >= len(words)
    ]
    phrases = [phrase for one in (a, b) for phrase in _phrases(f"{one.label} | {one.wording}", weights)]
    _, weightiest = max(phrases, key=lambda phrase: phrase[0], default=(0, a.label or a.wording))
    topic = clipped(min(labels, key=len, default=weightiest))
    return topic[:1].upper() + topic[1:]


def _phrases(wording: str, weights: dict[str, float]) -> Iterator[tuple[float, str]]:
    """The runs of these words, with any small words between them."""
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(f"{wording} |"):
        words = telling_words(token[0])
        if any(word in weights for word in words) and not _UNIT.search(token[0]):
            run.append(token)
        elif run and (words or not token[0].isalpha()):
            phrase = wording[run[0].start() : run[-1].end()]
            yield sum(weights.get(word, 0) for word in set(telling_words(phrase))), phrase
            run = []
