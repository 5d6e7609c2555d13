"""Search, coarse to fine: the documents, then stretches of them, then the pieces of those."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from citeboard.records.documents import Card
from citeboard.search.analysis import terms
from citeboard.search.corpus import Corpus
from citeboard.search.effort import QUICK, SMALL_BOARD, THOROUGH
from citeboard.search.glossing import glossed
from citeboard.search.models import Models
from citeboard.search.naming import Choice, choose
from citeboard.search.pieces import pieces
from citeboard.search.results import Excerpt, Ranking
from citeboard.search.units import unit_ranges
from citeboard.search.wording import asks_for_detail, is_in_latin_script

if TYPE_CHECKING:
    from citeboard.search.pool import Pool

_WHOLE_CHARACTERS = 1_200_000  # up to this much is ranked whole; beyond it, the index chooses stretches
_LIKELY = 1.0  # a document no further behind than this is searched before the others
_UNITS = 60
_MOST_DOCUMENTS = 24  # each has to be loaded
_MOST_TERMS = 64
_POOLS_IN_MEMORY = 2
_NO_MODELS = Models(None, lambda notice: None, enabled=False)

# A document and which of its units are wanted: None for all.
_Plan = tuple[tuple[int, tuple[int, ...] | None], ...]


class Searcher:
    def __init__(self, corpus: Corpus, models: Models) -> None:
        self._corpus = corpus
        self._models = models
        self._pool = lru_cache(_POOLS_IN_MEMORY)(self._gather)

    def search(self, query: str, *, within: Collection[int] | None = None, limit: int = 10) -> Ranking:
        """The best hits for a question or some keywords, among all documents or those of `within`."""
        scope = None if within is None else set(within)
        board = self._corpus.cards()
        cards = [card for card in board if scope is None or card.id in scope]
        if not cards or not terms(query):
            return Ranking([])
        self._models.warm_up(reader=asks_for_detail(query))
        choice = choose(query, self._corpus, cards)
        named = tuple(choice.handicaps) if choice.narrowed else ()
        pool = self._pool(self._plan(choice, {card.id: card for card in cards}, limit))
        if not pool.body.words.size:
            return Ranking([], named)
        from citeboard.search.ranking import Ranker

        question = glossed(choice.topic, [document.content for document in pool.sources])
        models = self._models if is_in_latin_script(question) else _NO_MODELS
        ranker = Ranker(pool, question, choice.handicaps, models)
        if models.available:
            is_small = len(cards) == len(board) and sum(card.characters for card in board) <= SMALL_BOARD
            ranker.consult_models(self._corpus, THOROUGH if is_small else QUICK)
        return Ranking(ranker.hits(limit), named)

    def excerpts(self, ranking: Ranking) -> list[Excerpt]:
        """One for each hit."""
        return [hit.excerpt for hit in ranking.hits]

    def _plan(self, choice: Choice, cards: Mapping[int, Card], limit: int) -> _Plan:
        copies: dict[str, int] = {}  # of documents with the same text, one is searched
        for id in sorted(choice.handicaps, key=lambda id: (choice.handicaps[id], cards[id].name)):
            copies.setdefault(cards[id].digest, id)
        likely = [id for id in copies.values() if choice.handicaps[id] <= _LIKELY]
        others = [id for id in copies.values() if choice.handicaps[id] > _LIKELY]
        plan: dict[int, tuple[int, ...] | None] = {}
        room = _WHOLE_CHARACTERS
        for group in (likely, others):
            room -= sum(cards[id].characters for id in group)
            if room >= 0 and len(plan) + len(group) <= 10 * _MOST_DOCUMENTS:
                plan |= dict.fromkeys(group)
            elif group:
                plan |= self._stretches(choice.topic, group, limit)
        return tuple(sorted(plan.items(), key=lambda item: (cards[item[0]].digest, cards[item[0]].name)))

    def _stretches(self, topic: str, documents: Sequence[int], limit: int) -> dict[int, tuple[int, ...]]:
        wanted = list(dict.fromkeys(terms(topic)))[:_MOST_TERMS]
        units: defaultdict[int, list[int]] = defaultdict(list)
        for document, unit in self._corpus.matching(wanted, documents, max(_UNITS, limit)):
            if document in units or len(units) < max(_MOST_DOCUMENTS, limit):
                units[document].append(unit)
        return {document: tuple(sorted(found)) for document, found in units.items()}

    def _gather(self, plan: _Plan) -> "Pool":
        from citeboard.search.pool import Pool

        found = []
        for id, units in plan:
            document = self._corpus.document(id)
            if units is None:
                found += pieces(document, range(len(document.content.passages)))
            else:
                ranges = unit_ranges(document.content)
                found += pieces(document, [index for unit in units for index in ranges[unit]])
        return Pool(found)
