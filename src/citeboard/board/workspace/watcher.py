"""Keeps the board in step with its files while somebody is looking."""

import threading
import time

from citeboard.board.tasks import synced
from citeboard.board.wiring import Wiring
from citeboard.records.errors import Error

_LEAST_REST = 2.0
_REST_PER_SECOND_OF_WORK = 20
_MOST_REST = 60.0
_PATIENCE = 0.1  # a small board is synced in this time, so the reader who set it off sees the result


class Watcher:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._busy = threading.Lock()
        self._due = 0.0
        self.missing: list[str] = []

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due and not self._busy.locked()

    def nudge(self) -> None:
        """Sync in the background, if it is time to."""
        if self.is_due and self._busy.acquire(blocking=False):
            thread = threading.Thread(target=self._sync, name="citeboard-watcher", daemon=True)
            thread.start()
            thread.join(_PATIENCE)

    def _sync(self) -> None:
        started = time.thread_time()
        try:
            self.missing = synced(self._wiring).missing
        except Error as failure:
            self._wiring.observer.notice(f"Changes to the files are not shown. {failure}")
        finally:
            rest = _REST_PER_SECOND_OF_WORK * (time.thread_time() - started)
            self._due = time.monotonic() + min(max(rest, _LEAST_REST), _MOST_REST)
            self._busy.release()
