"""The executor's way to the store. It has a thread of its own, so that waiting for the disk holds up no call."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from citeboard.records.errors import Error
from citeboard.runtimes import tickets
from citeboard.runtimes.dispatch import hand_out
from citeboard.runtimes.governing import labelling
from citeboard.runtimes.pacing import Stopped
from citeboard.runtimes.tickets import Ticket
from citeboard.store import jobs, runs
from citeboard.store.conduct import Label
from citeboard.store.database import Store
from citeboard.store.jobs import Call, CallState, Receipt
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.workers.hosted import HostedModel

POLL_SECONDS = 0.1
_GRACE_SECONDS = 60  # a lease outlasts its call's timeout
_LABELS_IN_A_RECORD = 20
T = TypeVar("T")


class Ledger:
    patience = math.inf  # how many seconds a lease waits for money that other calls hold

    def __init__(self, store: Store, run: StoredRun, round: StoredRound, notice: Callable[[str], None]) -> None:
        self._store, self._run, self._round, self._notice = store, run, round, notice
        self._thread = ThreadPoolExecutor(1)
        self._open: set[Call] = set()
        self._stopped = False
        self._answered: dict[str, tuple[Call, int]] = {}  # with the position of its reply
        self._labels: list[Label] = []  # they go with a later write, unless one may freeze its worker
        # Leases wait in line here and not on the thread, where they would keep replies from being stored.
        self._line, self._settled = asyncio.Lock(), asyncio.Event()

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        """Finish the writes that are waiting. Calls that an interruption cut short are lost."""
        self._thread.shutdown()
        for call in list(self._open):
            with suppress(Error):
                self._settle(call, "lost", None, None)
        with suppress(Error):
            self._write_labels()

    async def lease(
        self, model: HostedModel, ticket: Ticket, prompt: str, reservation: int | None, holder: str
    ) -> Call | None:
        """As `hand_out`, but waits while calls in flight hold the money."""

        def take() -> Call | None:
            if self._stopped:
                raise Stopped
            call = hand_out(
                self._store,
                self._run,
                self._round,
                ticket,
                prompt,
                holder=holder,
                destination=model.destination,
                seconds=model.seconds + _GRACE_SECONDS,
                notice=self._notice,
                reservation=reservation,
            )
            if call:
                self._open.add(call)
            return call

        until = time.monotonic() + self.patience
        async with self._line:
            while True:
                self._settled.clear()
                try:
                    return await self._on_thread(take)
                except jobs.Reserved:
                    if time.monotonic() > until:
                        raise
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._settled.wait(), 1 if self._open else POLL_SECONDS)

    async def settle(self, call: Call, state: CallState, receipt: Receipt | None, reply: bytes | None = None) -> None:
        await self._on_thread(lambda: self._settle(call, state, receipt, reply))
        self._settled.set()

    async def refuse(self, ticket: Ticket, reason: str) -> None:
        def write() -> None:
            with self._store.write() as tx:
                runs.refuse(tx, self._run, self._round.number, ticket.key, reason)

        await self._on_thread(write)

    async def next_attempt(self, ticket: Ticket) -> Ticket | None:
        def read() -> Ticket | None:
            call, position = self._answered.pop(ticket.key, (None, None))
            with self._store.read() as db:  # as of its reply, which gets a label even if a freeze has just revoked it
                stored = jobs.load(db, [ticket.key], position).get(ticket.key)
            following, label = tickets.on_arrival(stored, call) if stored else (None, None)
            if label:
                self._labels.append(label)
                if label.conduct.fault != "none":
                    self._write_labels()
            return following

        return await self._on_thread(read)

    def _settle(self, call: Call, state: CallState, receipt: Receipt | None, reply: bytes | None) -> None:
        with self._store.write() as tx:
            if jobs.settle(tx, call, state, receipt, reply) and call.job not in self._round.asides:
                self._answered[call.job] = call, tx.position
            if len(self._labels) >= _LABELS_IN_A_RECORD:
                self._record_labels(tx)
        self._open.discard(call)

    def _write_labels(self) -> None:
        if self._labels:
            with self._store.write() as tx:
                self._record_labels(tx)

    def _record_labels(self, tx: Transaction) -> None:
        labels, self._labels = self._labels, []
        labelling.record_once(self._store, tx, self._run.id, labels)

    async def _on_thread(self, work: Callable[[], T]) -> T:
        # Shielded, so that an interruption drops no reply that has been paid for.
        return await asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, work))
