"""Makes the views through which searches and runs see the board."""

from collections.abc import Collection

from citeboard.records.observer import Observer
from citeboard.records.runs import Admission
from citeboard.runtimes.step import RunView
from citeboard.search import Models, Searcher, index_units
from citeboard.store import documents
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.workers.prices import Prices

_NO_MODELS = Models(None, lambda _: None, enabled=False)


class Views:
    """Keeps the last corpus and its searcher, so that follow-ups find them warm."""

    def __init__(self, store: Store, models: Models, observer: Observer, own_prices: Prices) -> None:
        self.models, self._prices = models, own_prices
        self._store, self._observer = store, observer
        self._last: tuple[object, StoredCorpus, Searcher] | None = None

    def corpus(
        self, position: int | None = None, withheld: Collection[int] = (), models: Models | None = None
    ) -> tuple[StoredCorpus, Searcher]:
        models = models or self.models
        with self._store.read() as db:
            state = documents.last_change(db, position), frozenset(withheld), models
            last = self._last
            if last is None or last[0] != state:
                visible = [document for document in documents.filed(db, at=position) if document.id not in state[1]]
                corpus = StoredCorpus(self._store, visible, index_units)
                last = self._last = state, corpus, Searcher(corpus, models)
        return last[1], last[2]

    def of_run(self, position: int, admission: Admission) -> RunView:
        """One that was admitted to search by keywords does so in any process."""
        models = _NO_MODELS if admission.retrieval == "keywords" != self.models.name else self.models
        corpus, searcher = self.corpus(position, admission.withheld, models)
        return RunView(self._store, position, admission, corpus, searcher, models, self._observer, self._prices)
