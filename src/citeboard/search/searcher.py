"""Search, coarse to fine."""

from collections.abc import Collection

from citeboard.search.analysis import terms
from citeboard.search.corpus import Corpus
from citeboard.search.models import Models
from citeboard.search.results import Excerpt, Hit, Ranking
from citeboard.search.units import UNSEARCHED, unit_ranges


class Searcher:
    def __init__(self, corpus: Corpus, models: Models) -> None:
        self._corpus = corpus
        self._models = models

    def search(self, query: str, *, within: Collection[int] | None = None, limit: int = 10) -> Ranking:
        wanted = set(terms(query))
        hits = []
        for document, unit in self._corpus.matching(sorted(wanted), within, 20) if wanted else []:
            content = self._corpus.document(document).content
            for index in unit_ranges(content)[unit]:
                passage = content.passages[index]
                shared = wanted.intersection(terms(content.text[passage.start : passage.end]))
                if shared and passage.kind not in UNSEARCHED:
                    share = len(shared) / len(wanted)
                    hits.append(Hit(document, passage.start, passage.end, range(index, index + 1), share))
        return Ranking(sorted(hits, key=lambda hit: -hit.score)[:limit])

    def excerpts(self, ranking: Ranking) -> list[Excerpt]:
        return [
            Excerpt(self._corpus.document(hit.document).content.text[hit.start : hit.end], hit.score)
            for hit in ranking.hits
        ]
