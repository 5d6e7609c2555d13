"""What one thread needs to itself in order to search or to drive a run, and how it tells the others its progress."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from citeboard.board.wiring import Wiring
from citeboard.records.observer import Observer
from citeboard.records.workspace import Progress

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
    """A searcher keeps working state, so each thread borrows a wiring with its own. The models are shared."""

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
                self._idle.append((desk, reporter))
            self.close(but_for=_MOST_IDLE)

    def close(self, but_for: int = 0) -> None:
        with self._lock:
            while len(self._idle) > but_for:
                self._idle.pop(0)[0].store.close()

    def _another(self) -> tuple[Wiring, Reporter]:
        reporter = self._bulletin.observer()
        desk = Wiring(self._wiring.store.location, reporter, False, self._wiring.settings.temporal)
        desk.views.models = self._wiring.views.models
        desk.wait_for_no_worker()
        return desk, reporter
