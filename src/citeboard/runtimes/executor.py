"""Does a round's jobs on hosted models, in this process."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, suppress
from weakref import WeakKeyDictionary

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.runtimes.calling import Caller, Line
from citeboard.runtimes.ledger import POLL_SECONDS, Ledger
from citeboard.runtimes.pacing import Experience, Pace, Stopped
from citeboard.runtimes.tickets import Ticket
from citeboard.runtimes.warming import Warming
from citeboard.store import jobs
from citeboard.store.database import Store
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.workers.hosted import Fault, HostedModel
from citeboard.workers.prices import Prices

# By model and server, for as long as the board is open.
_EXPERIENCE: WeakKeyDictionary[Store, dict[tuple[str, str], Experience]] = WeakKeyDictionary()
_SAID: WeakKeyDictionary[Store, set[str]] = WeakKeyDictionary()


class HostedExecutor:
    """Each reply is stored on arrival."""

    def __init__(
        self, store: Store, run: StoredRun, round: StoredRound, own_prices: Prices, concurrency: int, observer: Observer
    ) -> None:
        self._concurrency, self._observer = concurrency, observer
        self._experience = _EXPERIENCE.setdefault(store, {})
        self._said = _SAID.setdefault(store, set())
        self._ledger = Ledger(store, run, round, self._notice)
        self._caller = Caller(self._ledger, run.admission.context, own_prices, self._notice)
        self._done = 0

    def do(self, open_tickets: Sequence[Ticket]) -> None:
        """Raises the `Fault` or `Overtaken` that stopped the work."""
        # A thread of its own lets the caller be inside another event loop, as in a notebook.
        loop = asyncio.new_event_loop()
        work = loop.create_task(self._do_all(open_tickets))
        with closing(loop), closing(self._ledger), ThreadPoolExecutor(1) as thread:
            finished = thread.submit(loop.run_until_complete, work)
            try:
                finished.result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(work.cancel)
                raise
            finally:
                thread.submit(lambda: loop.run_until_complete(loop.shutdown_asyncgens()))
        if self._caller.trouble:
            raise self._caller.trouble

    async def _do_all(self, open_tickets: Sequence[Ticket]) -> None:
        async def work_through() -> None:
            for ticket in queue:
                try:
                    with suppress(Stopped):
                        async with warming.turn(ticket):
                            await self._do_job(ticket)
                except (Fault, Overtaken, Error) as trouble:
                    self._caller.stop(trouble)
                self._done += 1
                self._observer.progress("Asking", self._done, len(open_tickets))

        self._observer.progress("Asking", 0, len(open_tickets))
        async with AsyncExitStack() as stack:
            for worker in sorted({ticket.worker for ticket in open_tickets}):
                self._caller.open(self._line(await stack.enter_async_context(HostedModel(worker))))
            warmed = {worker: line.experience.warmed for worker, line in self._caller.lines.items()}
            warming = Warming(open_tickets, warmed)
            queue = iter(warming.in_order)
            async with asyncio.TaskGroup() as group:
                for _ in range(min(self._concurrency, len(open_tickets))):
                    group.create_task(work_through())

    def _line(self, model: HostedModel) -> Line:
        experience = self._experience.setdefault((model.name, model.destination), Experience())
        return Line(model, Pace(model.keys, self._concurrency, experience, self._notice), experience)

    async def _do_job(self, ticket: Ticket | None) -> None:
        while ticket and self._caller.trouble is None:
            try:
                if not await self._caller.attempt(ticket, jobs.this_process()):
                    return
            except jobs.Taken:
                await asyncio.sleep(POLL_SECONDS)
            ticket = await self._ledger.next_attempt(ticket)

    def _notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._observer.notice(message)
