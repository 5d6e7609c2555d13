"""The pieces that one question is asked of, as arrays of words."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from citeboard.records.content import Kind
from citeboard.search.analysis import stem, words
from citeboard.search.models import Models
from citeboard.search.pieces import Piece

Scores = NDArray[np.floating]
Indexes = NDArray[np.intp]


class Field:
    """One text for each piece: every word of them all in a row, and the piece that it belongs to."""

    def __init__(self, texts: Sequence[Sequence[int]]) -> None:
        self.lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        self.words = np.fromiter(chain.from_iterable(texts), np.intp)
        self.owners = np.repeat(np.arange(len(texts)), self.lengths)

    @cached_property
    def repeats(self) -> Indexes:
        """For each word in the row, how often its piece has it."""
        _, inverse, counts = np.unique(self.owners << 32 | self.words, return_inverse=True, return_counts=True)
        return counts[inverse]

    def total(self, values: Scores, *, repeated: bool = False) -> Scores:
        """For each piece, the sum of its words' values. With `repeated`, a word said n times counts n² times."""
        weights = values[self.words] * (self.repeats if repeated else 1)
        return np.bincount(self.owners, weights, len(self.lengths)).astype(float)

    def total_once(self, values: Scores) -> Scores:
        """The same, counting each word of a piece once."""
        return np.bincount(self.owners, values[self.words] / self.repeats, len(self.lengths)).astype(float)

    def best(self, values: Scores) -> Scores:
        """For each piece, the greatest of its words' values in each column."""
        best = np.zeros((len(self.lengths), values.shape[1]))
        filled = self.lengths > 0
        best[filled] = np.maximum.reduceat(values[self.words], (np.cumsum(self.lengths) - self.lengths)[filled])
        return best

    def counts(self, columns: Indexes, width: int) -> Scores:
        """How often each piece has each of `width` terms. `columns` gives a word's term, or -1."""
        found = columns[self.words]
        cells = (self.owners * width + found)[found >= 0]
        return np.bincount(cells, minlength=len(self.lengths) * width).reshape(-1, width).astype(float)


class _Numbers(dict[str, list[int]]):
    """The numbers of the words in what stands between two spaces."""

    def __init__(self) -> None:
        self.vocabulary: dict[str, int] = {}

    def __missing__(self, token: str) -> list[int]:
        numbers = self[token] = [self.vocabulary.setdefault(word, len(self.vocabulary)) for word in words(token)]
        return numbers


class Pool:
    """Pieces in text order, document by document."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._numbers = _Numbers()
        self.vocabulary = self._numbers.vocabulary
        labels = dict.fromkeys(label for piece in pieces for label in piece.headings + piece.columns)
        numbered = {label: self._numbered(label) for label in labels}
        lead_in = cache(self._numbered)
        self.body = Field([self._numbered(piece.text) for piece in pieces])
        self.heading = Field([numbered[piece.headings[-1]] if piece.headings else [] for piece in pieces])
        self.context = Field(
            [
                [*chain(*map(numbered.__getitem__, piece.headings + piece.columns)), *lead_in(piece.lead_in())]
                for piece in pieces
            ]
        )
        self.terms = [stem(word) for word in self.vocabulary]
        self.is_word = np.array([word.isalpha() for word in self.vocabulary], bool)
        self.is_row = np.array([piece.last.kind is Kind.ROW for piece in pieces], bool)
        self.sources = list({piece.document.id: piece.document for piece in pieces}.values())
        self.documents = np.array([piece.document.id for piece in pieces], np.intp)
        self.starts = np.array([piece.first.start for piece in pieces], np.intp)
        self.ends = np.array([piece.last.end for piece in pieces], np.intp)
        self.sections = _runs((piece.document.id, piece.headings) for piece in pieces)
        self.sentences = np.cumsum([piece.first.lead_in is None for piece in pieces], dtype=np.intp)
        self._passages = np.array([(piece.passages.start, piece.passages.stop) for piece in pieces], np.intp)
        self._vectors: Scores | None = None

    @cached_property
    def rarity(self) -> Scores:
        """The inverse frequency among the pieces of each word of the vocabulary."""
        holding = np.bincount(self.body.words, 1 / self.body.repeats, len(self.vocabulary))
        return np.log(1 + len(self.pieces) / (1 + holding), dtype=np.float32)

    def vectors(self, models: Models) -> Scores:
        """A row for each word of the vocabulary."""
        if self._vectors is None:
            self._vectors = english_vectors(list(self.vocabulary), models)
        return self._vectors

    def holding(self, document: int, passages: range) -> Indexes:
        """The pieces that have any of the passages."""
        touching = (self._passages[:, 0] < passages.stop) & (self._passages[:, 1] > passages.start)
        return np.flatnonzero(touching & (self.documents == document))

    def columns(self, terms: Sequence[str]) -> Indexes:
        """For each word of the vocabulary, which of the terms it is, or -1."""
        places = {term: column for column, term in enumerate(terms)}
        return np.array([places.get(term, -1) for term in self.terms], np.intp)

    def _numbered(self, text: str) -> list[int]:
        return list(chain.from_iterable(map(self._numbers.__getitem__, text.split())))


def english_vectors(spelled: Sequence[str], models: Models) -> Scores:
    """Figures get zeros, as "2018" is not like "2019"; and so do scripts that the model does not know."""
    known = np.array([word.isalpha() and word.isascii() for word in spelled], np.float32)
    return models.word_vectors(spelled) * known[:, None]


def _runs(keys: Iterable[object]) -> Indexes:
    """Numbers each run of equal keys."""
    listed = list(keys)
    return np.cumsum([index > 0 and key != listed[index - 1] for index, key in enumerate(listed)], dtype=np.intp)
