"""Lets many readers share one reading of the board."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Connection, func, select

from citeboard.store import documents, schema
from citeboard.store.database import Store

T = TypeVar("T")
_MOST_KEPT = 32
_journal, _payloads = schema.journal, schema.payloads
_HEAD = select(schema.board.c.head)


class Moment(NamedTuple):
    """How far the board has moved. Most of what a run writes is calls, which change only its own result."""

    head: str = ""  # differs after any write
    documents: Hashable = None  # after any change to them
    results: str = ""  # after any write but a call's
    calls: tuple[tuple[int, int], ...] = ()  # the runs that have made calls since, each with its latest position

    def of_run(self, run: int) -> Hashable:
        return self.results, dict(self.calls).get(run)


Follows = Callable[[Moment], Hashable]


class _Slot:
    def __init__(self, follows: Follows) -> None:
        self.follows = follows
        self.lock = threading.Lock()
        self.stamp: Hashable = self  # equal to nothing that a moment gives
        self.turn = 0
        self.value: Any = None


class Memo:
    """A value is kept until what it follows has moved. Nobody gets one that was out of date when they asked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock, self._looking = threading.Lock(), threading.Lock()
        self._turn = 0  # counts those who have asked
        self._seen = 0, Moment()  # and the last of them to ask before this was seen

    def get(self, key: Hashable, make: Callable[[], T], follows: Follows = lambda now: now.results) -> T:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot(follows))
            self._slots.move_to_end(key)
            if len(self._slots) > _MOST_KEPT:
                self._slots.popitem(last=False)
        turn = self.take_turn()
        with slot.lock:
            if slot.turn < turn:
                served, now = self._look(turn)
                if follows(now) != slot.stamp:
                    served, now = self._look(self._turn)  # so that the making serves all who are waiting for it
                    slot.value, slot.stamp = make(), follows(now)
                slot.turn = served
            return cast(T, slot.value)

    def peek(self, key: Hashable, turn: int) -> Any:
        """The value if it is kept and holds for one who took that turn, or else None. It waits for no making."""
        slot = self._slots.get(key)
        holds = slot and not slot.lock.locked() and slot.follows(self._look(turn)[1]) == slot.stamp
        return slot.value if slot and holds else None

    def take_turn(self) -> int:
        with self._lock:
            self._turn += 1
            return self._turn

    def now(self) -> Moment:
        return self._look(self.take_turn())[1]

    def _look(self, turn: int) -> tuple[int, Moment]:
        """One look at the board serves all who asked before it was taken."""
        with self._looking:
            if self._seen[0] < turn:
                served = self._turn
                with self._store.read() as db:
                    self._seen = served, _moment(db, self._seen[1])
            return self._seen


def _moment(db: Connection, last: Moment) -> Moment:
    if (head := db.execute(_HEAD).scalar_one()) == last.head:
        return last
    is_call = (_journal.c.kind == "leased") | _journal.c.kind.startswith("call_")
    latest = select(*_journal.c["position", "hash"]).where(~is_call).order_by(_journal.c.position.desc()).limit(1)
    position, results = db.execute(latest).first() or (0, "")
    later = select(_payloads.c.run, func.max(_payloads.c.position)).where(_payloads.c.position > position)
    calls = tuple((run, at) for run, at in db.execute(later.group_by(_payloads.c.run).order_by(_payloads.c.run)) if run)
    if results == last.results:
        return Moment(head, last.documents, results, calls)
    changed, rows = documents.last_change(db)
    # The hash tells this board from another that was restored in its place.
    return Moment(
        head, (db.scalar(select(_journal.c.hash).where(_journal.c.position == changed)), rows), results, calls
    )
