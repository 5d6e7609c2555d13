"""Ranks the clauses of a draft for each term of its baseline."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from citeboard.checks.comparison.clauses import Clause, clauses_of
from citeboard.checks.comparison.glossary import Glossary
from citeboard.checks.comparison.payers import Payers
from citeboard.checks.comparison.terms import Term
from citeboard.checks.comparison.values import Value, agree, alike, is_firm, is_small_number, nearness
from citeboard.checks.comparison.wording import Scores, Wording, plain_words
from citeboard.records.content import Content
from citeboard.search import Models

# Degrees of fit. A clause that is surely on the subject has about 2, and the best of unrelated ones about 0.7.
PLAIN, FAIR, FAINT = 1.45, 1.15, 0.9
_CANDIDATES = 24
_POOL = 80  # clauses whose values are read for a term
_MOST_EMBEDDED = 2500
_RERANKED, _MOST_PAIRS = 12, 1500
# What each sign adds to a clause's score. Each sign runs from 0 to 1.
_LABEL, _SETTING, _TERM_BEFORE, _CLAUSE_NAME = 0.15, 0.15, 0.25, 0.25  # shared words; the term's own count 1
_MEANING, _NAME_MEANING, _RERANKER = 0.8, 0.3, 0.45
_LIKE_FIGURE, _NO_FIGURE, _SAME_FIGURE, _OUTCLAIMED = 0.5, -0.2, 0.35, -0.2
_WORDS_ALONE = 1.5  # without the models, this keeps the scores on one scale


class Candidate(NamedTuple):
    clause: Clause
    fit: float  # by subject and kind of value; blind to whether the values agree
    score: float  # with credit for equal values
    coverage: float  # the share of the term's words that it has
    commonness: int  # how many clauses have the rarest figure that it shares with the term
    outclaimed: float  # how much better it suits a term on another subject
    via: Clause | None  # the clause whose defined term or reference leads here


class Placement(NamedTuple):
    term: Term
    candidates: list[Candidate]  # best first
    reworded: str  # the term, with the draft's names for the parties
    strange: list[str]  # the term's words that the draft has nowhere


def place(
    terms: Sequence[Term], baseline: Content, draft: Content, models: Models, progress: Callable[[int, int], None]
) -> list[Placement]:
    clauses = list(clauses_of(draft))
    if not (clauses and terms):
        return [Placement(term, [], term.words, []) for term in terms]
    ranker = _Ranker(terms, baseline, draft, clauses, models)
    placements = []
    for number in range(len(terms)):
        progress(number, len(terms))
        placements.append(ranker.placement(number))
    progress(len(terms), len(terms))
    return placements


class _Ranker:
    def __init__(
        self, terms: Sequence[Term], baseline: Content, draft: Content, clauses: list[Clause], models: Models
    ) -> None:
        self._terms, self._clauses, self._models = terms, clauses, models
        self._payers, glossary = Payers(draft), Glossary(baseline, draft)
        self._position = {clause.index: position for position, clause in enumerate(clauses)}
        self._queries = [glossary.reworded(f"{term.label}: {term.words}".lstrip(": ")) for term in terms]
        self._words = [
            [
                plain_words(glossary.without_parties(part))
                for part in (term.label, f"{term.label} {term.subject}", term.setting, term.before)
            ]
            for term in terms
        ]
        self._wording = Wording(clauses, (word for parts in self._words for part in parts for word in part), models)
        self._subjects = np.array([self._by_words(number) for number in range(len(terms))])
        if models.available:
            self._subjects += self._by_meaning()
        else:
            self._subjects *= _WORDS_ALONE
        self._claims = self._subjects.max(axis=0)
        self._claimants = self._subjects.argmax(axis=0)
        self._holders = defaultdict(list)
        for position, clause in enumerate(clauses):
            for key in {_key(value) for value in clause.values}:
                self._holders[key].append(position)

    def placement(self, number: int) -> Placement:
        term, subject = self._terms[number], self._subjects[number]
        order = [int(position) for position in np.argsort(-subject, kind="stable")]
        figured = (
            at for at in order[: 10 * _POOL] if any(alike(a, b) for a in term.values for b in self._clauses[at].values)
        )
        pool = [*order[:_POOL], *islice(figured, _POOL if term.values else 0)]
        pool += [position for value in term.values for position in self._holders.get(_key(value), ())[:_POOL]]
        fit = {position: float(subject[position]) for position in pool}
        via = self._follow(term, subject, fit)
        score, is_figured = {}, any(map(is_firm, term.values))
        says_who_pays = not is_figured and self._payers.of(self._queries[number])
        for position in fit:
            kinds, equal = self._shares(term, self._clauses[position])
            fit[position] += (
                _LIKE_FIGURE * kinds
                + _NO_FIGURE * (is_figured and not kinds)
                + _OUTCLAIMED * self._outclaimed(number, position)
            )
            if says_who_pays and self._payers.of(self._clauses[position].words):
                fit[position] += _LIKE_FIGURE
            score[position] = fit[position] + _SAME_FIGURE * equal
        best = sorted(score, key=lambda position: -score[position])[:_CANDIDATES]
        asked = self._words[number][1]
        coverage = self._wording.coverage(asked)
        candidates = [
            Candidate(
                self._clauses[at],
                fit[at] + bonus,
                score[at] + bonus,
                float(coverage[at]),
                self._commonness(term, at),
                self._outclaimed(number, at),
                via.get(at),
            )
            for at, bonus in zip(best, self._reranked(number, best), strict=True)
        ]
        candidates.sort(key=lambda candidate: -candidate.score)
        strange = [word for word in asked if not self._wording.is_known(word)]
        return Placement(term, candidates, self._queries[number], strange)

    def _outclaimed(self, number: int, position: int) -> float:
        """How much better the clause suits a term on another subject."""
        label = self._terms[number].label
        is_kin = label and label == self._terms[self._claimants[position]].label
        return 0.0 if is_kin else float(self._claims[position] - self._subjects[number, position])

    def _commonness(self, term: Term, position: int) -> int:
        shared = (
            one for one in self._clauses[position].values if any(alike(v, one) and agree(v, one) for v in term.values)
        )
        telling = (one for one in shared if is_firm(one) and not is_small_number(one))
        return min((len(self._holders[_key(one)]) for one in telling), default=0)

    def _shares(self, term: Term, clause: Clause) -> tuple[float, float]:
        """How far the clause has figures like the term's, and how far the same ones. A rare figure tells more."""
        weights = [1.0 if is_firm(value) else 0.3 for value in term.values]
        kinds = equal = 0.0
        for value, weight in zip(term.values, weights, strict=True):
            others = [other for other in clause.values if alike(value, other)]
            kinds += weight * max((nearness(value, other) for other in others), default=0)
            if any(agree(value, other) for other in others):
                equal += weight / max(len(self._holders.get(_key(value), ())), 1) ** 0.25
        total = max(sum(weights), 1.0)
        return kinds / total, equal / total

    def _by_words(self, number: int) -> Scores:
        (label, asked, setting, before), wording = self._words[number], self._wording
        return (
            wording.coverage(asked)
            + _LABEL * wording.coverage(label)
            + _SETTING * wording.coverage(setting)
            + _TERM_BEFORE * wording.coverage(before)
            + _CLAUSE_NAME * wording.naming(asked)
        )

    def _by_meaning(self) -> Scores:
        """Cosines. In a very long draft, only the clauses that some term's words favour are embedded."""
        lead = (self._subjects - self._subjects.max(axis=1, keepdims=True)).max(axis=0)
        chosen = np.argsort(-lead, kind="stable")[:_MOST_EMBEDDED]
        cosines = np.zeros_like(self._subjects)
        vectors = self._models.embed([_described(self._clauses[position]) for position in chosen])
        queries = self._models.embed(self._queries)
        names = {name: at for at, name in enumerate(dict.fromkeys(self._clauses[position].name for position in chosen))}
        by_name = (queries @ self._models.embed(list(names)).T)[:, [names[self._clauses[at].name] for at in chosen]]
        cosines[:, chosen] = _MEANING * queries @ vectors.T + _NAME_MEANING * by_name
        return cosines

    def _follow(self, term: Term, subject: Scores, fit: dict[int, float]) -> dict[int, Clause]:
        """A clause on the subject that leaves its figure to a definition or another clause lends that its standing."""
        via = {}
        for position in list(fit)[:8]:
            source = self._clauses[position]
            lacking = [one for one in term.values if is_firm(one) and not any(alike(one, v) for v in source.values)]
            for target in (self._position[index] for index in source.followed if index in self._position):
                if any(alike(one, value) for one in lacking for value in self._clauses[target].values):
                    lent = (subject[position] + subject[target]) / 2
                    if lent > fit.get(target, 0):
                        fit[target], via[target] = float(lent), source
        return via

    def _reranked(self, number: int, positions: list[int]) -> list[float]:
        """What the reranker adds, for the first few."""
        depth = min(_RERANKED, _MOST_PAIRS // len(self._terms)) if self._models.available else 0
        texts = [_described(self._clauses[position]) for position in positions[:depth]]
        scores = self._models.relevance(self._queries[number], texts) if texts else []
        return [_RERANKER * (score + 11) / 15 for score in scores] + [0.0] * (len(positions) - len(scores))


def _described(clause: Clause) -> str:
    return f"{' > '.join(clause.headings[-2:])}: {clause.lead_in[-120:]} {clause.words}"[:700]


def _key(value: Value) -> tuple[str, Fraction]:
    return value.kind, value.value
