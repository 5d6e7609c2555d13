"""What agents work at: the open board, the folders they may reach, and what is worth keeping between calls."""

import os
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from sqlalchemy import Connection

from citeboard.board.tasks import synced
from citeboard.board.wiring import RunOptions, Wiring
from citeboard.records.content import Content
from citeboard.records.errors import Error
from citeboard.store import documents
from citeboard.store.documents import Filed
from citeboard.workers import outbound

V = TypeVar("V")


class Memo(Generic[V]):
    """The values last used. Unlike `lru_cache`, it keeps what makes a value, such as a connection, out of its key."""

    def __init__(self, most: int) -> None:
        self._most, self._kept, self._lock = most, OrderedDict[Hashable, V](), Lock()

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        value = make()
        with self._lock:
            self._kept[key] = value
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)
        return value


class Shelf:
    """The documents, parted into those that an agent may know of and those that it may not."""

    def __init__(self, filed: Sequence[Filed]) -> None:
        self.withheld = frozenset(outbound.withheld(filed, outbound.AGENT))
        self.withheld_names = {one.name for one in filed if one.id in self.withheld}
        self.documents = {one.id: one for one in filed if one.id not in self.withheld and one.state != "removed"}
        self.versions = {id: one.version for id, one in self.documents.items() if one.version is not None}
        self.kept_back = {one.id for one in filed if one.id in self.withheld and one.state != "removed"}
        self.hashes: dict[int, str] = {}  # of the versions that have been asked for
        self._by_name = {one.name: one for one in self.documents.values()}
        self.withheld_names -= self._by_name.keys()

    def named(self, wanted: str) -> Filed:
        """By name, id, path or the ending of a name."""
        number = wanted.removeprefix("doc_")
        by_id = self.documents.get(int(number)) if number.isdecimal() and len(number) < 10 else None
        return self._by_name.get(wanted) or by_id or documents.named(list(self.documents.values()), wanted)

    def with_text(self, wanted: str) -> tuple[Filed, int]:
        """A document and its version."""
        document = self.named(wanted)
        if document.version is None:
            raise Error(f"{document.name} could not be read. {document.reason}")
        return document, document.version

    def unnamed(self, sentence: str) -> str:
        """A sentence of our own, without the names of local-only documents."""
        for name in sorted((name for name in self.withheld_names if name in sentence), key=len, reverse=True):
            sentence = sentence.replace(name, "a local-only document")
        return sentence


def doc_id(document: Filed) -> str:
    return f"doc_{document.id}"


class Desk:
    """Any number of threads may share one."""

    def __init__(self, wiring: Wiring, roots: Sequence[Path], options: RunOptions | None = None) -> None:
        self.wiring, self.store = wiring, wiring.store
        wiring.wait_for_no_worker()  # an agent would not be told why its call hangs
        self.roots = [Path(os.path.realpath(root)) for root in roots]
        self.options = options or {}
        self.terms = wiring.terms(**self.options)  # the user's choice, which no agent can widen
        self.unread = Memo[list[tuple[int, int]]](20_000)
        self.prompts = Memo[tuple[str, str]](16)
        self.contents, self.units = Memo[Content](64), Memo[list[range]](64)
        self._shelves = Memo[Shelf](2)

    def shelf(self, db: Connection) -> Shelf:
        return self._shelves.get(documents.last_change(db), lambda: Shelf(documents.filed(db, removed=True)))

    def sync(self) -> bool:
        """Tells whether a document changed. A board that cannot be written can still be read."""
        with suppress(Error):
            return bool(synced(self.wiring, here=True).documents)
        return False

    def confined(self, given: str) -> Path:
        """The real path, if it is under a root. A relative one is tried under each root in turn."""
        try:
            paths = [Path(os.path.realpath(root / os.path.expanduser(given))) for root in self.roots]  # noqa: PTH111
            allowed = [path for path in paths if given and any(map(path.is_relative_to, self.roots))]
            path = next((path for path in allowed if path.exists()), allowed[0] if allowed else None)
        except (OSError, ValueError):
            path = None
        if path is None:
            roots = ", ".join(map(str, self.roots))
            raise Error(
                f"{given} is outside the folders that this server may use ({roots}). Ask the user for a --root."
            )
        if self.store.encloses(path):
            raise Error(f"{given} is inside the board's own folder. Name a path outside it.")
        return path
