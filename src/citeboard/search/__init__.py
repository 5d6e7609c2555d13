"""Passage retrieval, and the choice of the passages that decide a question."""

from citeboard.search.analysis import terms
from citeboard.search.corpus import Corpus
from citeboard.search.extraction import deciding
from citeboard.search.models import Models
from citeboard.search.results import Excerpt, Extract, Hit, Ranking
from citeboard.search.searcher import Searcher
from citeboard.search.units import INDEX_VERSION, index_units

__all__ = [
    "INDEX_VERSION",
    "Corpus",
    "Excerpt",
    "Extract",
    "Hit",
    "Models",
    "Ranking",
    "Searcher",
    "deciding",
    "index_units",
    "terms",
]
