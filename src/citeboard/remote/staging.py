"""Has workers read files that only this process can see, by leaving their bytes in the board."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import msgspec

from citeboard.documents.parsed import Parsed
from citeboard.documents.reading import PARSER_VERSION
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.remote import contract
from citeboard.remote.following import Following
from citeboard.remote.handover import READ, UNREAD, File
from citeboard.store import transit

if TYPE_CHECKING:
    from citeboard.remote.client import Cluster

K = TypeVar("K")
_FILES_IN_A_LOT, _BYTES_IN_A_LOT = 32, 16_000_000
_LOTS_AHEAD, _BYTES_AHEAD = 16, 256_000_000  # this process holds a file's bytes until it is filed


class _Staged(NamedTuple, Generic[K]):
    owner: K
    key: str
    file: File


def read_on_workers(
    cluster: "Cluster", files: Iterable[tuple[K, str, bytes]]
) -> Generator[tuple[K, list[Parsed]], None, None]:
    """In the order given. What workers read for a command that was cut short is found by the next."""
    ahead: deque[_Lot[K]] = deque()
    try:
        for staged in _in_lots(cluster, files):
            ahead.append(_Lot(cluster, staged))
            while len(ahead) > _LOTS_AHEAD or sum(lot.size for lot in ahead) > _BYTES_AHEAD:
                yield from ahead.popleft().results()
        while ahead:
            yield from ahead.popleft().results()
    finally:
        for lot in ahead:
            lot.reading.leave()


def _in_lots(cluster: "Cluster", files: Iterable[tuple[K, str, bytes]]) -> Iterator[list[_Staged[K]]]:
    lot: list[_Staged[K]] = []
    for owner, name, data in files:
        name = name.encode(errors="replace").decode()
        lot.append(_Staged(owner, cluster.ids.of(str(PARSER_VERSION), name, sha256(data)), File(name, data)))
        if len(lot) == _FILES_IN_A_LOT or sum(len(one.file.data) for one in lot) > _BYTES_IN_A_LOT:
            yield lot
            lot = []
    if lot:
        yield lot


class _Lot(Generic[K]):
    def __init__(self, cluster: "Cluster", staged: list[_Staged[K]]) -> None:
        self._cluster, self._store, self._staged = cluster, cluster.store, staged
        self.size = sum(len(one.file.data) for one in staged)
        self.reading = self._send(staged)

    def results(self) -> Iterator[tuple[K, list[Parsed]]]:
        self._await(self.reading)
        filed: list[str] = []
        try:
            for place, staged in enumerate(self._staged):
                # A purge, or another command that adds the same file, takes it away.
                while (packed := self._result(staged)) is None:
                    self._await(self._send(self._staged[place:]))
                yield staged.owner, msgspec.msgpack.decode(packed, type=list[Parsed])
                filed.append(staged.key)
        finally:
            with suppress(Error), self._store.write_cache() as db:  # what is left lapses
                transit.remove(db, READ, filed)

    def _send(self, staged: list[_Staged[K]]) -> Following:
        self._cluster.make_sure()
        files = {one.key: one.file for one in staged}
        with self._store.write_cache() as db:
            transit.drop_lapsed(self._store, db)
            fresh = files.keys() - transit.held(db, UNREAD, files) - transit.held(db, READ, files)
            transit.put(self._store, db, UNREAD, {key: msgspec.msgpack.encode(files[key]) for key in fresh})
        return self._cluster.send(contract.READING, list(files))

    def _await(self, reading: Following) -> None:
        if reading.result(self._cluster.observer.notice) == "broken":
            raise Error("A worker could not start reading files. Its log says why.")

    def _result(self, staged: _Staged[K]) -> bytes | None:
        with self._store.read() as db:
            return transit.get(db, READ, staged.key)
