"""Ranks a pool's pieces: all by their words, the best of those by embeddings, and the best of those by a reranker.

The work of each model is bounded by what is asked, never by what happens to be cached.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from hashlib import blake2b

import numpy as np

from citeboard.records.content import Kind
from citeboard.search.corpus import Corpus
from citeboard.search.models import Models
from citeboard.search.pieces import Piece
from citeboard.search.pool import Indexes, Pool, Scores
from citeboard.search.results import Excerpt, Hit
from citeboard.search.signals import Signals
from citeboard.search.values import has_value, kinds_asked

# Scores are log odds, roughly: a piece that is one point ahead is about three times as likely to be the one.
WEIGHTS = {
    "words": 1.5,
    "nearby": 1.5,
    "section": 1.0,
    "heading": 1.0,
    "focus": 3.0,
    "definition": 2.0,
    "length": 2.0,
    "opening": 1.0,
    "gist": 3.0,
    "heading gist": 1.0,
}
_HANDICAP = 0.5
_SECOND_HAND = 1.0  # a quoted message or a reviewer's comment
_VALUE = 1.0
_SIMILARITY = 5.0
_RELEVANCE = 0.2

_MOST_EMBEDDED, _EMBEDDED_CHARACTERS = 96, 20_000
_MOST_RERANKED, _RERANKED_CHARACTERS = 20, 7_000
_LIKE_WORD = 0.2  # a piece with nothing more like a word of the question is no hit


def rank(
    pool: Pool, question: str, handicaps: Mapping[int, float], corpus: Corpus, models: Models, limit: int
) -> list[Hit]:
    signals = Signals(pool, question, models)
    scores = np.sum([WEIGHTS[name] * signal for name, signal in signals.by_name().items()], axis=0)
    scores -= [
        _HANDICAP * handicaps[piece.document.id] + _SECOND_HAND * (piece.last.kind in (Kind.QUOTED, Kind.COMMENT))
        for piece in pool.pieces
    ]
    is_hit = signals.matches.max(axis=1) > _LIKE_WORD
    texts = {index: pool.pieces[index].in_context() for index in _best(scores)[:_MOST_EMBEDDED].tolist()}
    kinds = kinds_asked(question)
    scores[list(texts)] += [_VALUE * has_value(pool.pieces[index].reading(), kinds) for index in texts]

    similarity: dict[int, float] = {}
    relevance: dict[int, float] = {}
    if models.available:
        chosen = _within_budget(scores, texts, _MOST_EMBEDDED, _EMBEDDED_CHARACTERS)
        vectors = _vectors([pool.pieces[index] for index in chosen], [texts[index] for index in chosen], corpus, models)
        similarity = dict(zip(chosen, (vectors * models.embed([question])).sum(axis=1).tolist(), strict=True))
        _add(scores, similarity, _SIMILARITY)
        chosen = _within_budget(scores, {index: texts[index] for index in chosen}, _MOST_RERANKED, _RERANKED_CHARACTERS)
        relevance = dict(zip(chosen, models.relevance(question, [texts[index] for index in chosen]), strict=True))
        _add(scores, relevance, _RELEVANCE)
        is_hit[chosen] = True

    hits = []
    sources: dict[int, int] = {}
    order = _best(scores)
    for index in order[is_hit[order]][:limit].tolist():
        piece, score = pool.pieces[index], round(float(scores[index]), 3)
        excerpt = Excerpt(
            text=f"{piece.lead_in()} {piece.reading()}".lstrip(),
            headings=tuple(piece.headings()),
            source=sources.setdefault(piece.document.id, len(sources)),
            score=score,
            asked=_rounded(signals.weights / signals.weights.sum()),
            matched=_rounded(signals.matches[index]),
            available=_rounded(signals.matches.max(axis=0)),
            similarity=round(similarity[index], 3) if index in similarity else None,
            relevance=round(relevance[index], 2) if index in relevance else None,
        )
        hits.append(Hit(piece.document.id, piece.first.start, piece.last.end, piece.passages, score, excerpt))
    return hits


def _best(scores: Scores) -> Indexes:
    """Ties keep the pool's order, which depends on content alone."""
    return np.argsort(-scores, kind="stable")


def _within_budget(scores: Scores, texts: Mapping[int, str], most: int, characters: int) -> list[int]:
    chosen = []
    for index in sorted(texts, key=lambda index: (-scores[index], index))[:most]:
        chosen.append(index)
        characters -= len(texts[index])
        if characters <= 0:
            break
    return chosen


def _add(scores: Scores, judged: Mapping[int, float], weight: float) -> None:
    """Pieces that the model did not see count as being among the poorer of those that it did."""
    values = np.array(list(judged.values()))
    scores[list(judged)] += weight * (values - np.sort(values)[len(values) // 4])


def _vectors(pieces: Sequence[Piece], texts: Sequence[str], corpus: Corpus, models: Models) -> Scores:
    """Kept on the board as half floats. New ones are rounded alike, so it makes no difference which were there."""
    keys = [blake2b(f"{models.name} {text}".encode(errors="replace"), digest_size=12).hexdigest() for text in texts]
    wanted: defaultdict[int, set[str]] = defaultdict(set)
    for piece, key in zip(pieces, keys, strict=True):
        wanted[piece.document.id].add(key)
    kept = {key: vector for id, its in wanted.items() for key, vector in corpus.vectors(id, its).items()}
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}
    rows = models.embed(list(missing.values())).astype("<f2")
    made = {key: row.tobytes() for key, row in zip(missing, rows, strict=True)}
    for id, its in wanted.items():
        if new := {key: made[key] for key in its & made.keys()}:
            corpus.keep_vectors(id, new)
    known = kept | made
    return np.array([np.frombuffer(known[key], "<f2") for key in keys], np.float32)


def _rounded(values: Scores) -> tuple[float, ...]:
    return tuple(round(value, 2) for value in values.tolist())
