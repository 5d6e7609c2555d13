"""One budget for many runs, on many boards, over any number of commands."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from citeboard.records.runs import NANO

T = TypeVar("T")
R = TypeVar("R")


class Purse:
    """Each run is lent a share as its own hard budget, and what is lent or spent never exceeds the total.

    Spending is read from the boards by account, so a command that was killed has still paid.
    """

    def __init__(self, dollars: float | None) -> None:
        self._total = None if dollars is None else round(dollars * NANO)
        self._spent: dict[Hashable, int] = {}
        self._lent = self._waiting = 0
        self._lock = threading.Lock()

    @property
    def spent(self) -> int:
        return sum(self._spent.values())

    @property
    def left(self) -> int | None:
        return None if self._total is None else self._free()

    def note(self, account: Hashable, spent: int) -> None:
        with self._lock:
            self._spent[account] = max(spent, self._spent.get(account, 0))

    def work_through(
        self,
        items: Sequence[T],
        work: Callable[[T, float | None], R],
        is_short: Callable[[R], bool],
        *,
        at_once: int = 1,
        stop: Callable[[], None] = lambda: None,
    ) -> list[R]:
        """`work` gets its budget in dollars and must `note` what it spent. `stop` hastens an interrupted end.

        Each gets an equal part of what is free when it starts. Then those that ran short get all that is left, in turn.
        """
        self._waiting = len(items)

        def do(at: int) -> R:
            with self._share() as share:
                return work(items[at], None if self._total is None else share / NANO)

        results = _in_threads(do, len(items), at_once, stop)
        for at, result in enumerate(results):
            if len(items) > 1 and is_short(result) and self._free() > 0:
                self._waiting = 1
                results[at] = do(at)
        return results

    @contextmanager
    def _share(self) -> Iterator[int]:
        with self._lock:
            share = self._free() // self._waiting
            self._lent, self._waiting = self._lent + share, self._waiting - 1
        try:
            yield share
        finally:
            with self._lock:
                self._lent -= share

    def _free(self) -> int:
        return max((self._total or 0) - self.spent - self._lent, 0)


def _in_threads(do: Callable[[int], R], count: int, at_once: int, stop: Callable[[], None]) -> list[R]:
    if min(count, at_once) <= 1:
        return list(map(do, range(count)))
    with ThreadPoolExecutor(at_once) as threads:
        try:
            return list(threads.map(do, range(count)))
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            stop()
            raise
