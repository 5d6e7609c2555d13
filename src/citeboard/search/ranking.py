"""Ranks a pool's pieces: all by their words, then ever fewer by the embedding model, the reranker and the reader."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from citeboard.records.content import Kind
from citeboard.search.corpus import Corpus
from citeboard.search.effort import Allowance, Effort
from citeboard.search.models import Models
from citeboard.search.pieces import Piece
from citeboard.search.pool import Pool, Scores
from citeboard.search.results import Excerpt, Hit
from citeboard.search.signals import Signals
from citeboard.search.values import values, wanted
from citeboard.search.vectors import embedded
from citeboard.search.wording import asks_for_detail, main_question
from citeboard.text.quantities import find_redactions

# Scores are roughly log odds: a piece that is one point ahead is about three times as likely to be the one.
_WEIGHTS = {
    "words": 2.0,
    "nearby": 1.0,
    "gist": 2.0,
    "heading phrase": 1.0,
    "cited": 3.0,
    "periodic": 1.0,  # a question about a year is often answered by a table
    "opening": 1.5,
    "label": -2.5,
    "second hand": -1.0,
    "handicap": -0.7,
    "value": 2.5,
    "similarity": 6.0,
    "relevance": 0.2,
    "answerability": 0.25,
    "like the best": 1.0,
}
# These find the clause on a subject, which is seldom where a detail is.
_SUBJECT_WEIGHTS = {
    "section": 2.0,
    "heading": 1.0,
    "length": 2.5,
    "focus": 2.0,
    "definition": 2.0,
    "leading": 1.0,
    "good company": 0.3,
}
_FOR_DETAIL = 0.3
_SHARED = 0.4  # how far the parts of a long sentence rise towards the best of them

_CHECKED_FOR_VALUES = 60
_EXEMPLARS = 4
_LIKE_WORD = 0.2  # a piece with nothing more like a word of the question is no hit, unless a model chose it
_AS_GOOD = 2.0
_LONGEST_HIT = 900


class Ranker:
    """One question put to one pool."""

    def __init__(self, pool: Pool, question: str, handicaps: Mapping[int, float], models: Models) -> None:
        self._pool = pool
        self._models = models
        self._question = main_question(question)
        self._signals = Signals(pool, question, models)
        self._text = cache(lambda index: pool.pieces[index].in_context())
        self._judged: dict[str, dict[int, float]] = {"similarity": {}, "relevance": {}, "answerability": {}}
        subject = _FOR_DETAIL if asks_for_detail(self._question) else 1.0
        self._weights = _WEIGHTS | {name: subject * weight for name, weight in _SUBJECT_WEIGHTS.items()}
        self._scores = np.zeros(len(pool.pieces))
        for name, signal in self._signals.by_name().items():
            self._add(name, signal)
        self._add("handicap", np.array([handicaps[piece.document.id] for piece in pool.pieces]))
        self._add("second hand", np.array([piece.last.kind in (Kind.QUOTED, Kind.COMMENT) for piece in pool.pieces]))
        self._checked: set[int] = set()
        self._favour_values()

    def consult_models(self, corpus: Corpus, effort: Effort) -> None:
        models, question = self._models, self._question

        def similarities(chosen: list[int], texts: list[str]) -> list[float]:
            vectors = embedded(texts, self._pool.documents[chosen].tolist(), corpus, models)
            return list(map(float, (vectors * models.embed([question])).sum(axis=1)))

        def answers(chosen: list[int], texts: list[str]) -> list[float]:
            # Or "Which law governs?" is answered by the words "Governing Law", for every sentence under that heading.
            return models.answerability(question, texts, [self._pool.pieces[index].topic() for index in chosen])

        self._consult("similarity", effort.embedded, similarities)
        self._favour_values()
        self._consult("relevance", effort.reranked, lambda _, texts: models.relevance(question, texts))
        if asks_for_detail(question):
            self._consult("answerability", effort.read, answers)

    def hits(self, limit: int) -> list[Hit]:
        pool = self._pool
        self._learn_from_the_best()
        best = np.full(pool.sentences[-1] + 1, -np.inf)
        np.maximum.at(best, pool.sentences, self._scores)
        scores = self._scores + _SHARED * (best[pool.sentences] - self._scores)
        is_hit = self._signals.matches.max(axis=1) > _LIKE_WORD
        is_hit[list(self._judged["relevance"])] = True
        groups = _joined(pool.pieces, scores, [index for index in _best(scores) if is_hit[index]], limit)
        sources = list(dict.fromkeys(pool.pieces[group[0]].document.id for group in groups))
        return [self._hit(group, round(float(scores[group[0]]), 3), sources) for group in groups]

    def _add(self, name: str, signal: Scores) -> None:
        self._scores += self._weights[name] * signal

    def _learn_from_the_best(self) -> None:
        """The best pieces show the document's own words for the subject, and which sections keep returning to it."""
        pool, scores = self._pool, self._scores.copy()
        body, telling = pool.body, np.zeros(len(pool.vocabulary))
        for index in _best(scores)[:_EXEMPLARS]:
            words = np.unique(body.words[body.owners == index])
            telling[words] += pool.rarity[words] / (np.linalg.norm(pool.rarity[words]) + 1e-9)
        likeness = body.total_once(telling * pool.rarity * pool.is_word) / np.sqrt(body.total_once(pool.rarity**2) + 30)
        self._add("like the best", likeness / (likeness.max() + 1e-9))
        mass = np.bincount(pool.sections, np.exp((scores - scores.max()) / 2))
        self._add("good company", np.log(mass + 1e-9)[pool.sections])

    def _favour_values(self) -> None:
        """Finding values is slow, so only those pieces are checked that have come to the fore."""
        found = np.zeros(len(self._scores))
        if kind := wanted(self._question):
            for index in set(_best(self._scores)[:_CHECKED_FOR_VALUES]) - self._checked:
                self._checked.add(index)
                text = self._pool.pieces[index].text
                found[index] = bool(values(text, kind, self._question) or find_redactions(text))
        self._add("value", found)

    def _consult(self, name: str, allowance: Allowance, judge: Callable[[list[int], list[str]], list[float]]) -> None:
        """Pieces that the model does not see count as being among the poorer of those that it does."""
        chosen = list(self._affordable(allowance))
        verdicts = judge(chosen, [self._text(index) for index in chosen])
        self._judged[name] = dict(zip(chosen, verdicts, strict=True))
        signal = np.zeros(len(self._scores))
        signal[chosen] = np.array(verdicts) - sorted(verdicts)[len(verdicts) // 4]
        self._add(name, signal)

    def _affordable(self, allowance: Allowance) -> Iterator[int]:
        spent = 0
        for index in _best(self._scores)[: allowance.pieces]:
            if spent < allowance.characters:
                spent += len(self._text(index))
                yield index

    def _presence(self, group: list[int], relevance: float | None) -> float | None:
        """From the words that carry the question, here and anywhere, and how far the reranker sets this apart."""
        if not self._judged["relevance"] or len(self._pool.sources) > 1:
            return None
        signals, usual = self._signals, np.median(list(self._judged["relevance"].values()))
        here = signals.exact[group].max(axis=0) @ signals.centrality
        anywhere = signals.matches.max(axis=0) @ signals.centrality
        apart = 0 if relevance is None else relevance - usual
        return round(float(2.5 * here + 2.2 * anywhere + 0.16 * apart - 4.1), 2)

    def _hit(self, group: list[int], score: float, sources: list[int]) -> Hit:
        def judged(name: str) -> float | None:
            verdicts = [self._judged[name][index] for index in group if index in self._judged[name]]
            return round(max(verdicts), 2) if verdicts else None

        signals = self._signals
        parts = [self._pool.pieces[index] for index in sorted(group)]
        first, last, document = parts[0], parts[-1], parts[0].document.id
        excerpt = Excerpt(
            text=" ".join(part.reading() for part in parts),
            headings=first.headings,
            source=sources.index(document),
            score=score,
            coverage=signals.coverage(group),
            missing=signals.missing,
            similarity=judged("similarity"),
            relevance=judged("relevance"),
            answerability=judged("answerability"),
            presence=self._presence(group, judged("relevance")),
        )
        passages, every = range(first.passages.start, last.passages.stop), first.document.content.passages
        # Of several headings in a row the innermost is kept, so that the hit is cited by its own clause.
        while len(passages) > 2 and every[passages[0]].kind is every[passages[1]].kind is Kind.HEADING:
            passages = passages[1:]
        return Hit(document, every[passages.start].start, last.last.end, passages, score, excerpt)


def _best(scores: Scores) -> list[int]:
    """Ties keep the pool's order, which depends on content alone."""
    return list(map(int, np.argsort(-scores, kind="stable")))


def _joined(pieces: Sequence[Piece], scores: Scores, order: Sequence[int], limit: int) -> list[list[int]]:
    """Groups of pieces, each led by its best: neighbours in a paragraph that are about as good make one hit."""
    groups: list[list[int]] = []
    taken: set[int] = set()
    for leader in order:
        if len(groups) >= limit:
            break
        if leader in taken:
            continue
        group = [leader]
        for step in (1, -1):
            index = leader + step
            while 0 <= index < len(pieces) and index not in taken and scores[index] >= scores[leader] - _AS_GOOD:
                before, after = pieces[min(index, index - step)], pieces[max(index, index - step)]
                length = pieces[max(*group, index)].last.end - pieces[min(*group, index)].first.start
                if length > _LONGEST_HIT or not before.runs_into(after):
                    break
                group.append(index)
                index += step
        taken.update(group)
        groups.append(group)
    return groups
