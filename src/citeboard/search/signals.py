"""What a pool's words say of each piece, without running a model. Each signal runs from about 0 to 1."""

from functools import cache, cached_property, lru_cache
from itertools import compress, pairwise

import numpy as np

from citeboard.documents import places
from citeboard.search.analysis import stem, terms
from citeboard.search.models import Models
from citeboard.search.pool import Field, Pool, Scores, english_vectors
from citeboard.search.wording import NOUNS_FOR_TEXT, is_year, main_question, places_cited, subject_words

_MOST_TERMS = 64
_FAINT = 0.3  # the weight of "clause" or "this agreement", which seldom stand in the words that answer
_ASIDE = 0.5  # the weight of a word outside the sentence that asks
_NEARBY = 600  # characters over which a neighbour's words fade
_NEIGHBOURS = 12
_TYPICAL_SECTION = 150  # words
_TYPICAL_PIECE = 300  # characters; a row says as much in fewer
_OPENING = 1500  # characters
_MUCH_LIKE = 0.5
_UNRELATED = 0.3  # the cosine up to which two words are not alike at all


class Signals:
    def __init__(self, pool: Pool, question: str, models: Models) -> None:
        self._pool = pool
        self._models = models
        spelled = {stem(word): word for word in subject_words(question)}
        self._question = question
        self.terms = list(spelled)[:_MOST_TERMS]
        self._words = [spelled[term] for term in self.terms]
        self._columns = pool.columns(self.terms)
        self._counts = pool.body.counts(self._columns, len(self.terms))
        self._above = pool.context.counts(self._columns, len(self.terms)) > 0
        holding = (self._counts > 0).sum(axis=0)
        self.is_present = (holding > 0) | self._above.any(axis=0)
        rarity = np.log(1 + (len(pool.pieces) - holding + 0.5) / (holding + 0.5))
        asked = set(terms(main_question(question)))
        stress = [_FAINT if term in NOUNS_FOR_TEXT else 1.0 if term in asked else _ASIDE for term in self.terms]
        self.weights: Scores = rarity * stress
        self._asked = np.array([term in asked for term in self.terms])

    def by_name(self) -> dict[str, Scores]:
        pool = self._pool
        found = {
            "words": _scaled(self.matches @ self.weights**2),
            "nearby": self._nearby(),
            "section": self._section(),
            "heading": self._explained(pool.heading, 1e-9),
            "heading phrase": self._spelled_out([self._question]),
            "cited": self._spelled_out(places_cited(self._question)),
            "leading": self._leading(),
            "focus": self._explained(pool.body, 10),
            "definition": self._definition() ** 2,
            "label": np.array([piece.is_label for piece in pool.pieces], float),
            "length": np.log(20 + np.where(pool.is_row, _TYPICAL_PIECE, pool.ends - pool.starts)) / 6,
            "periodic": pool.is_row * float(any(map(is_year, self.terms))),
            "opening": np.exp(-pool.starts / _OPENING),
        }
        if self._models.available:
            found["gist"] = self._gist()
        return found

    @cached_property
    def exact(self) -> Scores:
        """For each piece and term: 1 if the piece or what it stands under has it."""
        return np.asarray((self._counts > 0) | self._above, float)

    @cached_property
    def centrality(self) -> Scores:
        """Each term's share of the question's meaning: in "Must code be put in escrow?", "put" has next to none."""
        vectors = self._models.embed([main_question(self._question), *self._words])
        weights = np.square((vectors[1:] @ vectors[0]).clip(0.01)) * self._asked
        return np.asarray(weights / (weights.sum() + 1e-9))

    @cached_property
    def matches(self) -> Scores:
        """For each piece and term: 1 if the piece or what it stands under has it, less for a word like it."""
        exact = self.exact
        if not self._models.available:
            return exact
        alike = _unit(self._pool.vectors(self._models)) @ _unit(self._vectors).T
        alike = ((alike - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1)
        return np.asarray(np.max([exact, self._pool.body.best(alike), self._pool.context.best(alike)], axis=0))

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """The terms that no piece has, nor anything much like them."""
        lacking = compress(self.terms, self._asked & (self.matches.max(axis=0) < _MUCH_LIKE))
        return tuple(term for term in lacking if term.isalpha())

    def coverage(self, pieces: list[int]) -> float:
        """The share of the question that the pieces have between them."""
        weights = self.weights * self._asked
        return round(float(self.matches[pieces].max(axis=0) @ weights / (weights.sum() + 1e-9)), 2)

    @cached_property
    def _vectors(self) -> Scores:
        return english_vectors(self._words, self._models)

    def _nearby(self) -> Scores:
        """BM25 over the piece and, more faintly, its neighbours."""
        pool, counts = self._pool, self._counts + 2 * self._above
        for step in range(1, min(_NEIGHBOURS + 1, len(pool.pieces))):
            gaps = (pool.starts[step:] - pool.ends[:-step]).clip(0)
            fading = (np.exp(-gaps / _NEARBY) * (pool.documents[step:] == pool.documents[:-step]))[:, None]
            counts[step:] += fading * self._counts[:-step]
            counts[:-step] += fading * self._counts[step:]
        return _scaled(counts / (counts + 2) @ self.weights)

    def _section(self) -> Scores:
        """BM25 over all that stands under the same headings."""
        pool = self._pool
        totals = np.zeros((pool.sections[-1] + 1, len(self.terms)))
        np.add.at(totals, pool.sections, self._counts)
        lengths = 0.4 + 0.6 * np.bincount(pool.sections, pool.body.lengths) / _TYPICAL_SECTION
        counts = (totals / lengths[:, None])[pool.sections] + 2 * self._above
        return _scaled(counts / (counts + 1.2) @ self.weights)

    def _explained(self, field: Field, damping: float) -> Scores:
        """The share of a text's own words that the question has: high for the very heading or line item asked for."""
        pool = self._pool
        return field.total(pool.rarity * (self._columns >= 0)) / (field.total(pool.rarity * pool.is_word) + damping)

    def _spelled_out(self, texts: list[str]) -> Scores:
        """How much of one of a piece's headings the texts have, counting only words that stand side by side."""
        pool = self._pool
        phrases = {frozenset(pair) for text in texts for pair in pairwise(terms(text)) if pair[0] != pair[1]}

        @cache
        def share(heading: str) -> float:
            spelled = {term for term in terms(heading) if term.isalpha()}
            return len({term for phrase in phrases if phrase <= spelled for term in phrase}) / max(len(spelled), 3)

        return np.array([max(map(share, piece.headings), default=0.0) for piece in pool.pieces])

    def _leading(self) -> Scores:
        """A section states its rule first, and its details and exceptions after."""
        pool = self._pool
        firsts = np.searchsorted(pool.sections, pool.sections)
        return np.exp((pool.starts[firsts] - pool.starts) / _OPENING)

    def _definition(self) -> Scores:
        """For a piece that defines a term, how much of the question that term is."""
        weights = dict(zip(self.terms, self.weights / ((self.weights * self.is_present).sum() + 1e-9), strict=True))
        shares = np.zeros(len(self._pool.pieces))
        for document in self._pool.sources:
            for definition in document.content.definitions:
                if (named := _terms_of(definition.term)) and named <= weights.keys():
                    held = self._pool.holding(
                        document.id, places.passages_in(document.content, definition.start, definition.end)
                    )
                    shares[held] = np.maximum(shares[held], sum(weights[term] for term in sorted(named)))
        return shares

    def _gist(self) -> Scores:
        """The cosine between the sums of the words' vectors, taking a piece's own words to be unlike each other."""
        pool = self._pool
        fields = pool.body, pool.context
        vectors = pool.vectors(self._models) * pool.rarity[:, None]
        towards = vectors @ _unit(self.weights @ self._vectors)
        squares = np.square(vectors).sum(axis=1)
        dots = np.sum([field.total(towards) for field in fields], axis=0)
        lengths = np.sqrt(np.sum([field.total(squares, repeated=True) for field in fields], axis=0))
        return np.asarray(dots / (lengths + 1e-9))


@lru_cache(maxsize=16_384)
def _terms_of(name: str) -> frozenset[str]:
    return frozenset(terms(name))


def _scaled(scores: Scores) -> Scores:
    return np.asarray(scores / (scores.max() + 1e-9))


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
