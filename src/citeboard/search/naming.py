"""Finds the documents that a question names, and what is left of the question without their names.

Evidence is in nats: the logarithm of how rare a word is in the place where a document has it.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from citeboard.records.documents import Card
from citeboard.search.analysis import stem, words
from citeboard.search.corpus import Corpus
from citeboard.search.identity import Place, acronym_key, name_keys
from citeboard.search.wording import Clause, Word, clauses, is_year, without

_IMAGINED_DOCUMENTS = 50  # a name that one of three documents has is still a rare thing
_IN_OPENING, _IN_BODY, _IN_PAIR = 0.8, 0.6, 0.3
_NAME = 2.0  # the least that a word must weigh to count as a name
_MARGIN = 2.5  # a document so far behind the one referred to is not meant
_WIDE_MARGIN = 8.0  # the same, where the question has names but speaks of no document
_CONJUNCTIONS = frozenset({"and", "or", "than", "versus", "vs", "vs."})


class Choice(NamedTuple):
    topic: str  # the question without the words that only name a document
    handicaps: dict[int, float]  # the documents to search, likeliest first, and how far each is behind
    narrowed: bool


class _Match(NamedTuple):
    """What one word of the question says of the documents."""

    word: Word
    evidence: dict[int, float]
    titles: set[int]  # those that have it in their title or file name
    initials: set[int]  # those whose title it abbreviates
    parties: set[int]
    is_rare: bool

    def heads(self, document: int) -> bool:
        return document in self.titles or document in self.parties

    def names(self, document: int) -> bool:
        word = self.word
        if word.is_document_noun or not word.text.isalpha() or self.evidence.get(document, 0) < _NAME:
            return False
        return document not in self.initials and (self.heads(document) or self.is_rare)

    def tells_kind(self, document: int) -> bool:
        """As "lease", "NDA" and "10-K" do."""
        return self.word.is_document_noun or (document in self.titles and not self.names(document))


def choose(question: str, corpus: Corpus, cards: Sequence[Card]) -> Choice:
    """Weigh the documents by the clause of the question that says most about any one of them."""
    tokens = question.split()
    parts = clauses(tokens)
    register = _Register(corpus, cards, parts)
    matched = [(clause, register.matches(clause)) for clause in parts]
    ordered = sorted(cards, key=lambda card: (card.digest, card.name))
    if not matched or not cards:
        return Choice(question, {card.id: 0.0 for card in ordered}, False)
    clause, matches = max(matched, key=lambda pair: _weight_of(*pair))
    handicaps = _handicaps(matches, [card.id for card in ordered])
    best = min(handicaps, key=handicaps.__getitem__)
    phrase = _naming_phrase(matches, best)
    is_label = len(parts) > 1 and _is_label(clause, matches, best)
    is_named = any(match.names(best) for match in phrase)
    is_referred_to = is_label or any(match.tells_kind(best) for match in phrase)

    if is_named and _CONJUNCTIONS.intersection(tokens[index].lower() for index in clause.tokens):
        handicaps = _with_rivals(handicaps, matches, best)
    margin = math.inf if not is_named else _MARGIN if is_referred_to else _WIDE_MARGIN
    kept = {id: handicaps[id] for id in sorted(handicaps, key=handicaps.__getitem__) if handicaps[id] < margin}
    dropped = clause.tokens if is_label else _naming_tokens(phrase, best, is_referred_to)
    topic = without(tokens, dropped)
    return Choice(topic if words(topic) else question, kept, len(kept) < len(cards))


class _Register:
    """Which documents hold the question's words, and where."""

    def __init__(self, corpus: Corpus, cards: Sequence[Card], parts: Sequence[Clause]) -> None:
        self._count = len(cards)
        spoken = [word for clause in parts for word in clause.words]
        keys = {key for word in spoken for key in _keys(word)}
        keys.update(first.text + second.text for first, second in pairwise(spoken))
        scope = {card.id for card in cards}

        def look_up(terms: set[str]) -> dict[str, set[int]]:
            return {term: scope.intersection(ids) for term, ids in corpus.holders(terms).items()}

        self._holders = look_up({place + key for place in Place for key in keys})
        for card in cards:
            for key in keys.intersection(_file_keys(card.name)):
                self._holders[Place.TITLE + key].add(card.id)
        # A common word is slow to look up, and matters only if it may be a name.
        possible = (word for word in spoken if word.proper or (not word.pointed_at and self._heads(word)))
        self._holders |= look_up({stem(word.text) for word in possible})

    def matches(self, clause: Clause) -> list[_Match]:
        found = [self._match(word) for word in clause.words]
        for first, second in pairwise(found):
            pair = first.word.text + second.word.text
            titles, parties, openings = (self._at(place, [pair]) for place in (Place.TITLE, Place.PARTY, Place.OPENING))
            holders = titles | parties | (openings if first.word.proper and second.word.proper else set())
            rarity = self._rarity(holders)
            for match in (first, second):
                for id in holders:
                    # A name that is run together, as in a file's name, is known by its pair alone.
                    is_joined = not match.heads(id) and (id in titles or id in parties)
                    match.evidence[id] = rarity if is_joined else match.evidence.get(id, 0) + _IN_PAIR / 2 * rarity
                match.titles.update(titles)
        return found

    def _match(self, word: Word) -> _Match:
        titles, parties = self._at(Place.TITLE, _keys(word)), self._at(Place.PARTY, _keys(word))
        heads = titles | parties
        openings = heads | self._at(Place.OPENING, [word.text])
        anywhere = openings.union(self._holders.get(stem(word.text), ()))
        # Of a single document, every word would seem to single it out.
        is_rare = word.proper and len(anywhere) <= max(1, self._count // 20) and (self._count > 1 or word.capitals)
        evidence: dict[int, float] = {}
        if word.proper:
            evidence |= dict.fromkeys(anywhere, _IN_BODY * self._rarity(anywhere))
            evidence |= dict.fromkeys(openings, _IN_OPENING * (self._rarity(openings) + self._rarity(anywhere)) / 2)
            evidence |= dict.fromkeys(heads, (self._rarity(heads) + self._rarity(anywhere)) / 2)
        elif word.pointed_at:
            evidence |= dict.fromkeys(heads, self._rarity(heads))
        elif heads:
            # An ordinary word is a name only if it is rare outside the names that hold it.
            evidence |= dict.fromkeys(titles, math.log(self._count / len(anywhere)) / 2)
            evidence |= dict.fromkeys(parties, self._rarity(anywhere) * len(openings) / len(anywhere))
        return _Match(word, evidence, titles, self._at(Place.TITLE, _keys(word)[1:]), parties, is_rare)

    def _heads(self, word: Word) -> bool:
        return any(self._holders[place + key] for place in (Place.TITLE, Place.PARTY) for key in _keys(word))

    def _at(self, place: Place, keys: Iterable[str]) -> set[int]:
        return {id for key in keys for id in self._holders[place + key]}

    def _rarity(self, holders: Collection[int]) -> float:
        return math.log((self._count + _IMAGINED_DOCUMENTS) / max(len(holders), 1))


@lru_cache(maxsize=1 << 15)
def _file_keys(name: str) -> list[str]:
    return name_keys(name.rpartition(".")[0] or name)


def _keys(word: Word) -> list[str]:
    """The word itself, then the acronym that it may be."""
    if word.capitals or word.text.endswith("s"):
        return [word.text, acronym_key(word.text.removesuffix("s") if not word.capitals else word.text)]
    return [word.text]


def _totals(matches: Iterable[_Match]) -> defaultdict[int, float]:
    """A word that the question repeats counts once."""
    totals: defaultdict[int, float] = defaultdict(float)
    for match in {match.word.text: match for match in reversed(list(matches))}.values():
        for id, evidence in match.evidence.items():
            totals[id] += evidence
    return totals


def _weight_of(clause: Clause, matches: Sequence[_Match]) -> float:
    """The capitals of a clause that asks something are as likely to be defined terms as names."""
    return max(_totals(matches).values(), default=0) * (0.5 if clause.asks else 1.0)


def _handicaps(matches: Iterable[_Match], documents: Collection[int]) -> dict[int, float]:
    totals = _totals(matches)
    most = max(totals.values(), default=0)
    return {id: most - totals[id] for id in documents}


def _with_rivals(handicaps: dict[int, float], matches: Sequence[_Match], best: int) -> dict[int, float]:
    """Brings level the document of a second party that the likeliest never mentions: "the Acme and Birch leases"."""
    if not any(match.is_rare and match.parties and best not in match.evidence for match in matches):
        return handicaps
    others = _handicaps((match for match in matches if not (match.is_rare and match.names(best))), handicaps)
    return {id: min(handicap, others[id]) for id, handicap in handicaps.items()}


def _is_label(clause: Clause, matches: Sequence[_Match], best: int) -> bool:
    """Whether the clause does nothing but name a document, as in "Acme lease: who insures?"."""
    unexplained = [match for match in matches if not (match.word.proper or best in match.evidence)]
    return not clause.asks and len(unexplained) <= max(1, len(matches) // 4) and any(m.names(best) for m in matches)


def _naming_phrase(matches: Sequence[_Match], best: int) -> list[_Match]:
    """The stretch of words that best names the document, from the first that describes it to the last."""

    def describes(match: _Match) -> bool:
        return match.heads(best) or match.names(best) or match.word.is_document_noun

    def weight(phrase: list[_Match]) -> tuple[float, float]:
        names = (match.evidence[best] for match in phrase if match.names(best))
        return max(names, default=0), sum(match.evidence.get(best, 0) for match in phrase)

    phrases: list[list[_Match]] = [[]]
    for match in matches:
        belongs = match.word.proper or describes(match)
        if not (belongs and match.word.linked):
            phrases.append([])
        if belongs:
            phrases[-1].append(match)
    phrase = max(phrases, key=weight)
    described = [index for index, match in enumerate(phrase) if describes(match)]
    return phrase[described[0] : described[-1] + 1] if described else []


def _naming_tokens(phrase: Sequence[_Match], best: int, is_referred_to: bool) -> set[int]:
    """What goes from the question. A party that acts in it stays, and so do years, which also choose a column."""
    names = [match for match in phrase if match.names(best)]
    if names and is_referred_to:
        naming = [m for m in phrase if m.word.proper or m in names or m.tells_kind(best) or best in m.parties]
    else:
        naming = [m for m in phrase if best in m.titles and (m.word.pointed_at or (m.word.proper and m in names))]
    years = {match.word.token for match in phrase if is_year(match.word.text)}
    return {match.word.token for match in naming} - years
