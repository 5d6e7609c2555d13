"""One board's way to its workers."""

import secrets
from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

import msgspec
from temporalio.client import Client
from temporalio.service import RPCError

from citeboard.documents.parsed import Parsed
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.runs import run_name
from citeboard.remote import contract, handover
from citeboard.remote.connection import connect, in_background, refusal
from citeboard.remote.contract import Errand, Order
from citeboard.remote.following import NO_WORKER, Following, pollers
from citeboard.remote.handover import Ids, Outlook
from citeboard.store import journal, places, runs, transit
from citeboard.store.database import Store, Unreachable

K = TypeVar("K")
_ERRAND_LAPSES = timedelta(days=1)  # with what it left in the board
_LITTLE_PATIENCE = timedelta(seconds=15)


class Cluster:
    """With `home`, the board is the sibling of that one's, and its workers are those."""

    def __init__(
        self, address: str, store: Store, observer: Observer, home: "Cluster | None" = None, sibling: str = ""
    ) -> None:
        self.address, self.store, self.observer, self.sibling = address, store, observer, sibling
        self.ids, self._home = Ids(store), home
        self.queue: str = home.queue if home else self.ids.queue
        self.can_wait = True  # for a worker to start; a browser cannot
        self._client: Client | None = None

    def connect(self) -> Client:
        if self._client is None:
            self._client = self._home.connect() if self._home else in_background(connect(self.address)).result()
        return self._client

    def start(self, workflow: str, id: str, argument: Callable[[], object], **options: Any) -> Following:
        id = f"{self.sibling}-{id}" if self.sibling else id
        return Following(self.connect(), self.queue, workflow, id, argument, **options)

    def send(self, workflow: str, keys: list[str], lapses: timedelta = _ERRAND_LAPSES) -> Following:
        errand = Errand(self.sibling, keys)
        return self.start(workflow, self.ids.of(workflow, *keys), lambda: errand, execution_timeout=lapses)

    def workers(self) -> set[str]:
        """Those that have polled in about the last minute."""
        try:
            return in_background(pollers(self.connect(), self.queue)).result()
        except RPCError as failure:
            silent = Error(f"Temporal at {self.address} does not answer. Check that it is running and in reach.")
            raise refusal(failure, self.address, self.connect().namespace) or silent from None

    def make_sure(self) -> None:
        """That there is a cluster, before anything is left in the board for it."""
        self.connect()
        if not (self.can_wait or self.workers()):
            raise Error(NO_WORKER)

    def outlook(self, models: Collection[str]) -> Outlook:
        """Ask a worker, since the keys and the servers' addresses are theirs."""
        self.make_sure()
        key, told, patience = secrets.token_hex(16), None, _ERRAND_LAPSES if self.can_wait else _LITTLE_PATIENCE
        try:
            while told is None:  # a purge takes away question and answer
                with self.store.write_cache() as db:
                    transit.drop_lapsed(self.store, db)
                    transit.put(self.store, db, handover.ASKED, {key: msgspec.json.encode(sorted(models))})
                self.send(contract.OUTLOOK, [key], patience).result(self.observer.notice)
                with self.store.read() as db:
                    told = transit.get(db, handover.TOLD, key)
        finally:
            with suppress(Error), self.store.write_cache() as db:
                for shelf in (handover.ASKED, handover.TOLD):
                    transit.remove(db, shelf, [key])
        return msgspec.json.decode(told, type=Outlook)

    def read_files(self, files: Iterable[tuple[K, str, bytes]]) -> Generator[tuple[K, list[Parsed]], None, None]:
        from citeboard.remote.staging import read_on_workers

        return read_on_workers(self, files)

    def drive(self, run: int, concurrency: int) -> None:
        """Have the workers take a run as far as it goes, and show how they get on."""
        with self.store.read() as db:
            if runs.get(db, run).ended:
                return
        name, said = run_name(run), set[str]()

        def order() -> Order:
            with suppress(Unreachable), self.store.read() as db:
                return Order(self.sibling, run, concurrency, journal.head(db))
            return Order(self.sibling, run, concurrency)

        def look() -> None:
            with suppress(Error), self.store.read() as db:  # if the board is away, the workers say so
                self.observer.progress(*following.step or ("Asking", *places.answered(db, run)))
                for key, notice in transit.everything(db, handover.notices_of(run)).items():
                    if key not in said:
                        said.add(key)
                        self.observer.notice(notice.decode())

        following = self.start(contract.RUN, name, order, start_signal=contract.NUDGE)
        try:
            ending = following.result(self.observer.notice, look)
        except KeyboardInterrupt:
            self.observer.notice(f"Run {name} goes on without you. `citeboard cancel {name}` ends it.")
            raise
        look()
        self.observer.progress("Asking", 0, 0)
        if said:
            with self.store.write_cache() as db:
                transit.remove(db, handover.notices_of(run), said)
        with self.store.read() as db:
            if ending == "broken" and (stored := runs.get(db, run)).state == "paused":
                raise Error(stored.reason)
