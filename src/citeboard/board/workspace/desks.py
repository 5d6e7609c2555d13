"""What one thread needs to itself in order to search or to drive a run, and how it tells the others its progress."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from citeboard.board.wiring import Wiring
from citeboard.ingest.staleness import catch_up
from citeboard.records.observer import Observer
from citeboard.records.workspace import Progress
from citeboard.runtimes.coordinator import Coordinator
from citeboard.runtimes.views import Views

_MOST_NOTICES = 20
_MOST_IDLE = 2  # each keeps a corpus warm, and so in memory


class Bulletin:
    """The latest notices, and all that is under way."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._under_way: dict[Observer, Progress] = {}

    @property
    def progress(self) -> list[Progress]:
        return list(self._under_way.copy().values())

    def observer(self) -> "Reporter":
        return Reporter(self)

    def announce(self, message: str) -> None:
        self.notices = [*self.notices, message][-_MOST_NOTICES:]

    def report(self, source: Observer, progress: Progress | None) -> None:
        if progress is None:
            self._under_way.pop(source, None)
        else:
            self._under_way[source] = progress


class Reporter(Observer):
    def __init__(self, bulletin: Bulletin) -> None:
        self._bulletin = bulletin
        self.run: str | None = None

    def notice(self, message: str) -> None:
        if message not in self._bulletin.notices:
            self._bulletin.announce(message)
            super().notice(message)

    def progress(self, activity: str, done: int, total: int) -> None:
        under_way = Progress(run=self.run, activity=activity, done=done, total=total) if done < total else None
        self._bulletin.report(self, under_way)


class Desks:
    """A searcher keeps working state, so each thread borrows a wiring with its own. Store and models are shared."""

    def __init__(self, wiring: Wiring, bulletin: Bulletin) -> None:
        self._wiring, self._bulletin = wiring, bulletin
        self._idle: list[tuple[Wiring, Reporter]] = []
        self._lock = threading.Lock()

    @contextmanager
    def taken(self, run: str | None = None) -> Iterator[Wiring]:
        with self._lock:
            desk, reporter = self._idle.pop() if self._idle else self._another()
        reporter.run = run
        try:
            yield desk
        finally:
            self._bulletin.report(reporter, None)
            with self._lock:
                self._idle = [*self._idle, (desk, reporter)][-_MOST_IDLE:]

    def _another(self) -> tuple[Wiring, Reporter]:
        desk, reporter = copy(self._wiring), self._bulletin.observer()
        desk.observer = reporter
        desk.views = Views(desk.store, self._wiring.views.models, reporter)
        desk.coordinator = Coordinator(desk.store, desk.views, reporter, desk.settings.prices, catch_up)
        return desk, reporter
