"""How much of a term's wording each clause of a draft has, allowing for clipped words and near synonyms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from citeboard.checks.comparison.clauses import Clause
from citeboard.records.content import Kind
from citeboard.search import Models
from citeboard.search.analysis import stem, words

Scores = NDArray[np.float64]

_SLASHED = re.compile(r"\b([A-Z])[/&]([A-Z])")  # "R&D" is one word
_CLIPPED = 0.8  # "admin" for "administrative"
_UNRELATED, _SYNONYM = 0.3, 0.75  # cosines of word vectors
_MOST_KIN = 8
_PARTICULAR = 12  # a term that more clauses use tells none of them apart
_USUAL_LENGTH = 25  # distinct words


def plain_words(text: str) -> list[str]:
    """Each once, without figures: those are compared as values."""
    found = words(_SLASHED.sub(r"\1\2", text))
    return list(dict.fromkeys(word for word in found if word.isalpha() and (len(word) > 1 or not word.isascii())))


class Wording:
    def __init__(self, clauses: Sequence[Clause], asked: Iterable[str], models: Models) -> None:
        self._count = len(clauses)
        own = [plain_words(clause.words) for clause in clauses]
        frames = [plain_words(f"{' '.join(clause.headings[-3:])} {clause.lead_in}") for clause in clauses]
        names = [plain_words(clause.name) for clause in clauses]
        self._own, self._frames, self._names = _postings(own), _postings(frames), _postings(names)
        self._surroundings = _postings(_surroundings(clauses, own))
        vocabulary = sorted({word for field in (own, frames) for listed in field for word in listed})
        self._kin = _kin(sorted(set(asked)), vocabulary, models)
        self._brevity = np.array([min(1.0, (_USUAL_LENGTH / max(len(listed), 1)) ** 0.25) for listed in own])
        self._name_weights = np.array([sum(map(self._rarity, {*map(stem, listed)})) or 1.0 for listed in names])

    def weight(self, word: str) -> float:
        """A rare word counts for more. One that the draft lacks may be mere jargon, so it does not count most."""
        kin = self._kin[word]
        return self._rarity(max(kin, key=kin.__getitem__)) if kin else 0.6 * log(self._count + 1)

    def is_known(self, word: str) -> bool:
        """Whether the draft has the word in any form."""
        return max(self._kin[word].values(), default=0) >= _CLIPPED

    def coverage(self, asked: Sequence[str]) -> Scores:
        """The share of these words that each clause has, itself or, for less, in what frames and surrounds it."""
        total = np.zeros(self._count)
        for word in asked:
            own, framed = self._presence(word, self._own), self._presence(word, self._frames)
            around = self._presence(word, self._surroundings)
            total += self.weight(word) * np.maximum.reduce([own * self._brevity, 0.8 * framed, 0.5 * around])
        return total / (sum(map(self.weight, asked)) or 1.0)

    def naming(self, asked: Sequence[str]) -> Scores:
        """The share of each clause's name that is among these words."""
        best: dict[str, float] = defaultdict(float)
        for word in asked:
            for other, likeness in self._kin[word].items():
                best[other] = max(best[other], likeness)
        total = np.zeros(self._count)
        for other, likeness in best.items():
            total[self._names.get(other, [])] += likeness * self._rarity(other)
        # A name of one common word is easily met.
        named: Scores = total / (self._name_weights + 0.25 * log(self._count + 1))
        return named

    def _presence(self, word: str, postings: dict[str, list[int]]) -> Scores:
        found = np.zeros(self._count)
        for other, likeness in self._kin[word].items():
            holders = postings.get(other, [])
            # A common word is poor evidence of a rare one.
            found[holders] = np.maximum(found[holders], likeness * min(1.0, self._rarity(other) / self.weight(word)))
        return found

    def _rarity(self, term: str) -> float:
        holders = max(len(self._own.get(term, ())), len(self._frames.get(term, ())) ** 0.8)
        return log(1 + self._count / (holders + 1))


def _surroundings(clauses: Sequence[Clause], own: list[list[str]]) -> list[list[str]]:
    """The words of each clause's neighbours in its section, and of the particular definitions that it leans on."""
    position = {clause.index: at for at, clause in enumerate(clauses)}
    uses = Counter(index for clause in clauses for index in clause.followed)
    found = []
    for at, clause in enumerate(clauses):
        beside = (other for other in (at - 1, at + 1) if 0 <= other < len(clauses))
        near = [other for other in beside if clauses[other].passage.section == clause.passage.section]
        near = near if clause.passage.kind is not Kind.ROW else []
        near += [position[index] for index in clause.followed if index in position and uses[index] <= _PARTICULAR][:4]
        found.append([word for other in near for word in own[other]])
    return found


def _postings(fields: Sequence[list[str]]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, listed in enumerate(fields):
        for term in {*map(stem, listed)}:
            found[term].append(index)
    return dict(found)


def _kin(asked: list[str], vocabulary: list[str], models: Models) -> dict[str, dict[str, float]]:
    """For each word, the draft's stems that may stand for it, and how surely."""
    stems = {*map(stem, vocabulary)}
    kin: dict[str, dict[str, float]] = {word: {} for word in asked}
    if models.available and asked and vocabulary:
        ours, theirs = (
            vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
            for vectors in map(models.word_vectors, (asked, vocabulary))
        )
        for word, vector in zip(asked, ours, strict=True):
            cosines = theirs @ vector
            for index in np.argsort(-cosines, kind="stable")[:_MOST_KIN][::-1]:
                if cosines[index] > _UNRELATED:
                    nearness = min(1.0, float(cosines[index] - _UNRELATED) / (_SYNONYM - _UNRELATED))
                    kin[word][stem(vocabulary[index])] = 0.75 * nearness
    for word in asked:
        if stem(word) in stems:
            kin[word][stem(word)] = 1.0
        elif len(opening := word.removesuffix("s")) >= 3:
            kin[word] |= {stem(other): _CLIPPED for other in vocabulary if other.startswith(opening)}
    return kin
