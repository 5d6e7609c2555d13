"""The boards that a worker serves: its own, and the siblings that activities name."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from citeboard.board.wiring import Wiring
from citeboard.cluster.guard import log, pulse
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.records.observer import Observer
from citeboard.records.runs import run_name
from citeboard.remote.handover import Ids, notices_of
from citeboard.runtimes.views import Views
from citeboard.store import runs, transit
from citeboard.store.database import Store
from citeboard.store.runs import Overtaken

BUG = "Something went wrong inside Citeboard. The worker's log has the details."
_MOST_IDLE = 8  # siblings; each keeps connections open
_MOST_WARM = 2  # corpora, which are in memory

_reporter: ContextVar[Observer] = ContextVar("reporter")


class Served:
    """One board. Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self.store, self.ids = store, Ids(store)
        self.users = 0

    def tell(self, run: int, notice: str) -> None:
        """Leave a notice for whoever follows the run."""
        data = notice.encode(errors="replace")
        with suppress(Error):
            with self.store.read() as db:
                if transit.held(db, notices_of(run), [sha256(data)]):
                    return
            with self.store.write_cache() as db:
                transit.put(self.store, db, notices_of(run), {sha256(data): data})

    def pause(self, id: int, fence: int | None, reason: str) -> None:
        """With the fence raised, so that the other workers start no more of its calls."""
        log.warning("Run %s is paused. %s", run_name(id), reason)
        with suppress(Overtaken), self.store.write() as tx:
            for run in runs.listed(tx.db, runs.numbered(id)):
                if fence in (None, run.fence):
                    runs.set_state(tx, run, "paused", reason, fence_off=True)


class Reporter(Observer):
    """For the step of one run."""

    def __init__(self, board: Served, run: int) -> None:
        self._board, self._run = board, run

    def notice(self, message: str) -> None:
        self._board.tell(self._run, message)

    def progress(self, activity: str, done: int, total: int) -> None:
        pulse.get()[:] = (activity, done, total) if done < total else ()


class _Relay(Observer):
    """Views outlive the step that they were made for."""

    def notice(self, message: str) -> None:
        _reporter.get().notice(message)

    def progress(self, activity: str, done: int, total: int) -> None:
        _reporter.get().progress(activity, done, total)


class Boards:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring, self.home = wiring, Served(wiring.store)
        self._siblings: dict[str, Served] = {}  # the one last used comes last
        self._warm: list[tuple[Served, Views]] = []
        self._lock = threading.Lock()

    @contextmanager
    def opened(self, sibling: str) -> Iterator[Served]:
        board = self.take(sibling)
        try:
            yield board
        finally:
            self.give_back(board)

    def take(self, sibling: str) -> Served:
        with self._lock:
            board = self.home
            if sibling:
                board = self._siblings.pop(sibling) if sibling in self._siblings else Served(self._open(sibling))
                self._siblings[sibling] = board
            board.users += 1
            return board

    def give_back(self, board: Served) -> None:
        with self._lock:
            board.users -= 1
            for name in [name for name, one in self._siblings.items() if not one.users][:-_MOST_IDLE]:
                self._siblings.pop(name).store.close()

    @contextmanager
    def views(self, board: Served, reporter: Observer) -> Iterator[Views]:
        """A searcher keeps working state, so each step borrows its own. The models are shared."""
        with self._lock:
            if kept := next((one for one in reversed(self._warm) if one[0] is board), None):
                self._warm.remove(kept)
        kept = kept or (board, Views(board.store, self.wiring.views.models, _Relay(), self.wiring.settings.prices))
        _reporter.set(reporter)
        try:
            yield kept[1]
        finally:
            with self._lock:
                self._warm = [*self._warm, kept][-_MOST_WARM:]

    def close(self) -> None:
        for board in (*self._siblings.values(), self.home):
            board.store.close()

    def _open(self, sibling: str) -> Store:
        home = self.home.store.location
        if isinstance(home, Path):
            raise Error("Only a board on Postgres has siblings. Start the workers with a postgresql:// board.")
        return Store(home.sibling(sibling), create=False)
