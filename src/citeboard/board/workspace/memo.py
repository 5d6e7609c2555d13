"""Lets many readers share one reading of the board."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from sqlalchemy import select

from citeboard.store import schema
from citeboard.store.database import Store

T = TypeVar("T")
_MOST_KEPT = 32


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.head = ""
        self.value: Any = None
        self.ticket = -1


class Memo:
    """A value is kept until the journal moves. Nobody gets one that was begun before they asked and is out of date."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock = threading.Lock()
        self._tickets = 0

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slots[key] = self._slots.pop(key, None) or _Slot()
            if len(self._slots) > _MOST_KEPT:
                self._slots.popitem(last=False)
            self._tickets += 1
            ticket = self._tickets
        with slot.lock:
            # One look at the journal serves all who were waiting when it was taken.
            if slot.ticket < ticket:
                waiting = self._tickets
                with self._store.read() as db:
                    head = db.execute(select(schema.board.c.head)).scalar_one()
                if head != slot.head or slot.ticket < 0:
                    slot.value, slot.head = make(), head
                slot.ticket = waiting
            return cast(T, slot.value)
