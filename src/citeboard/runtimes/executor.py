"""Does a round's jobs on hosted models, in this process."""

import asyncio
import json
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.runtimes import tickets
from citeboard.runtimes.dispatch import hand_out
from citeboard.runtimes.tickets import Ticket
from citeboard.store import jobs
from citeboard.store.database import Store
from citeboard.store.jobs import Call, Receipt
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.workers import prices
from citeboard.workers.hosted import TIMEOUT_SECONDS, Fault, HostedModel, Response
from citeboard.workers.prices import Prices

_TRIES = 5
_LONGEST_WAIT = 90.0
_POLL_SECONDS = 0.1


class HostedExecutor:
    """Each reply is stored on arrival. After a fault no new call starts, and those in flight are still kept."""

    def __init__(
        self, store: Store, run: StoredRun, round: StoredRound, own_prices: Prices, concurrency: int, observer: Observer
    ) -> None:
        self._store, self._run, self._round = store, run, round
        self._prices, self._concurrency, self._observer = own_prices, concurrency, observer
        self._trouble: Exception | None = None
        self._done = 0

    def do(self, open_tickets: Sequence[Ticket]) -> None:
        """Raises the `Fault` or `Overtaken` that stopped the work."""
        # A thread of its own lets the caller be inside another event loop, as in a notebook.
        loop = asyncio.new_event_loop()
        work = loop.create_task(self._do_all(open_tickets))
        with ThreadPoolExecutor(1) as thread:
            finished = thread.submit(loop.run_until_complete, work)
            try:
                finished.result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(work.cancel)
                raise
            finally:
                thread.submit(lambda: loop.run_until_complete(loop.shutdown_asyncgens()))
                thread.submit(loop.close)
        if self._trouble:
            raise self._trouble

    async def _do_all(self, open_tickets: Sequence[Ticket]) -> None:
        queue = iter(open_tickets)

        async def work_through() -> None:
            for ticket in queue:
                try:
                    await self._do_job(models[ticket.worker], ticket)
                except (Fault, Overtaken, Error) as trouble:
                    self._trouble = self._trouble or trouble
                self._done += 1
                self._observer.progress("Asking", self._done, len(open_tickets))

        self._observer.progress("Asking", 0, len(open_tickets))
        async with AsyncExitStack() as stack:
            workers = {ticket.worker for ticket in open_tickets}
            models = {worker: await stack.enter_async_context(HostedModel(worker)) for worker in workers}
            async with asyncio.TaskGroup() as group:
                for _ in range(min(self._concurrency, len(open_tickets))):
                    group.create_task(work_through())

    async def _do_job(self, model: HostedModel, ticket: Ticket) -> None:
        faults = 0
        while self._trouble is None:
            try:
                if not await self._call(model, ticket):
                    return
            except jobs.Taken:
                await asyncio.sleep(_POLL_SECONDS)
            except Fault as fault:
                faults += 1
                wait = fault.wait if fault.wait is not None else 2**faults * random.uniform(0.2, 0.3)
                if not fault.passing or faults == _TRIES or wait > _LONGEST_WAIT:
                    raise
                await asyncio.sleep(wait)
            with self._store.read() as db:
                stored = jobs.load(db, [ticket.key]).get(ticket.key)
            now = stored and tickets.standing(stored)
            if not isinstance(now, Ticket):
                return
            ticket = now

    async def _call(self, model: HostedModel, ticket: Ticket) -> bool:
        """Make one call, unless it is refused."""
        request, prompt = ticket.request, ticket.prompt()
        schema = request.schema()
        most = prices.cost(
            ticket.worker, self._prices, prices.most_tokens(prompt + json.dumps(schema)), request.reply_tokens
        )
        call = hand_out(
            self._store,
            self._run,
            self._round,
            ticket,
            holder=jobs.this_process(),
            destination=model.destination,
            seconds=TIMEOUT_SECONDS + 60,
            reservation=most or 0,
        )
        if call is None:
            return False
        try:
            response = await model.ask(prompt, schema, request.reply_tokens, request.temperature)
        except Fault as fault:
            self._settle(call, "lost" if fault.billed else "failed", None if fault.billed else Receipt())
            raise
        except BaseException:
            with suppress(Error):
                self._settle(call, "lost", None)
            raise
        self._settle(call, "answered", self._receipt(ticket, response), response.text.encode(errors="replace"))
        return True

    def _receipt(self, ticket: Ticket, response: Response) -> Receipt | None:
        if not response.input_tokens:
            return None  # the server reported no usage
        cost = prices.cost(ticket.worker, self._prices, *response[1:])
        return Receipt(cost or 0, response.input_tokens, response.output_tokens)

    def _settle(self, call: Call, state: jobs.CallState, receipt: Receipt | None, reply: bytes | None = None) -> None:
        with self._store.write() as tx:
            jobs.settle(tx, call, state, receipt, reply)
