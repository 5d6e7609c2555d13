"""Does a round's jobs on hosted models, in this process."""

import asyncio
import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.runtimes import tickets
from citeboard.runtimes.ledger import POLL_SECONDS, Ledger
from citeboard.runtimes.pacing import Experience, Pace, Stopped, Tries
from citeboard.runtimes.step import CUT_OFF, UNREADABLE
from citeboard.runtimes.tickets import Ticket
from citeboard.runtimes.warming import Warming, cacheable
from citeboard.store import jobs
from citeboard.store.database import Store
from citeboard.store.jobs import Call, Receipt
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.workers import prices
from citeboard.workers.hosted import Asking, Fault, HostedModel, Response
from citeboard.workers.prices import Prices

_LEAST_REPLY_TOKENS = 128

# By model and server, for as long as the board is open.
_EXPERIENCE: WeakKeyDictionary[Store, dict[tuple[str, str], Experience]] = WeakKeyDictionary()
_SAID: WeakKeyDictionary[Store, set[str]] = WeakKeyDictionary()


class _Line(NamedTuple):
    """One model, for one round."""

    model: HostedModel
    pace: Pace
    experience: Experience


class HostedExecutor:
    """Each reply is stored on arrival. After a fault no new call starts, and those in flight are still kept."""

    def __init__(
        self, store: Store, run: StoredRun, round: StoredRound, own_prices: Prices, concurrency: int, observer: Observer
    ) -> None:
        self._prices, self._concurrency, self._observer = own_prices, concurrency, observer
        self._context = run.admission.context
        self._experience = _EXPERIENCE.setdefault(store, {})
        self._said = _SAID.setdefault(store, set())
        self._ledger = Ledger(store, run, round, self._notice)
        self._lines: dict[str, _Line] = {}
        self._trouble: Exception | None = None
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
        if self._trouble:
            raise self._trouble

    async def _do_all(self, open_tickets: Sequence[Ticket]) -> None:
        async def work_through() -> None:
            for ticket in queue:
                try:
                    with suppress(Stopped):
                        async with warming.turn(ticket):
                            await self._do_job(self._lines[ticket.worker], ticket)
                except (Fault, Overtaken, Error) as trouble:
                    self._stop(trouble)
                self._done += 1
                self._observer.progress("Asking", self._done, len(open_tickets))

        self._observer.progress("Asking", 0, len(open_tickets))
        async with AsyncExitStack() as stack:
            for worker in sorted({ticket.worker for ticket in open_tickets}):
                self._lines[worker] = self._line(await stack.enter_async_context(HostedModel(worker)))
            warming = Warming(open_tickets, {worker: line.experience.warmed for worker, line in self._lines.items()})
            queue = iter(warming.in_order)
            async with asyncio.TaskGroup() as group:
                for _ in range(min(self._concurrency, len(open_tickets))):
                    group.create_task(work_through())

    def _line(self, model: HostedModel) -> _Line:
        if prices.cost(model.name, self._prices, 1, 1) is None:
            self._notice(f"{model.name} has no known price, so no cost is counted. {prices.how_to_price(model.name)}")
        experience = self._experience.setdefault((model.name, model.destination), Experience())
        return _Line(model, Pace(model.keys, self._concurrency, experience, self._notice), experience)

    async def _do_job(self, line: _Line, ticket: Ticket | None) -> None:
        while ticket and self._trouble is None:
            try:
                if not await self._attempt(line, ticket):
                    return
            except jobs.Taken:
                await asyncio.sleep(POLL_SECONDS)
            ticket = await self._ledger.next_attempt(ticket)

    async def _attempt(self, line: _Line, ticket: Ticket) -> bool:
        """Call until there is a reply. False if the job was refused."""
        if (asking := self._fitted(line, ticket)) is None:
            await self._ledger.refuse(ticket, CUT_OFF if ticket.request.divisible else UNREADABLE)
            return False
        sent = asking.prompt + json.dumps(ticket.request.schema())
        most = prices.worst_cost(ticket.worker, self._prices, sent, asking.reply_tokens)
        tries = Tries()
        while True:
            async with line.pace.turn() as key:
                if (call := await self._ledger.lease(line.model, ticket, asking.prompt, most)) is None:
                    return False
                tries.started = time.monotonic()
                try:
                    response = await line.model.ask(asking, key)
                except Fault as fault:
                    if fault.cause == "too_long" and _can_go_without(ticket):
                        await self._ledger.settle(call, "failed", Receipt(), tickets.TOO_MUCH)
                        return True
                    if fault.cause == "schema":
                        asking = asking._replace(schema=None)
                    elif not line.pace.try_again(fault, key, tries):
                        self._stop(fault)
                    await self._ledger.settle(call, *(("lost", None) if fault.billed else ("failed", Receipt())))
                else:
                    line.pace.succeeded()
                    line.experience.takes_schemas &= asking.schema is not None
                    await self._keep(call, ticket, response)
                    return True
            await line.pace.sit_out(tries)

    def _fitted(self, line: _Line, ticket: Ticket) -> Asking | None:
        """A prompt that does not fit the context is not sent, since some servers drop part of it without a word."""
        request, prompt = ticket.request, ticket.prompt(self._context)
        reply_tokens = min(request.reply_tokens, tickets.room_after(prompt, self._context))
        if reply_tokens >= min(request.reply_tokens, _LEAST_REPLY_TOKENS):
            schema = request.schema() if line.experience.takes_schemas else None
            return Asking(prompt, len(cacheable(request)), schema, reply_tokens, request.temperature)
        if _can_go_without(ticket):
            return None
        raise Fault(
            f"A prompt of about {prices.likely_tokens(prompt):,} tokens leaves no room in a context of "
            f"{self._context:,}. If {ticket.worker} holds more, say how much with --context.",
            passing=False,
        )

    async def _keep(self, call: Call, ticket: Ticket, response: Response) -> None:
        tokens, receipt = response.tokens, None
        if tokens.input:  # or else the server reported no usage
            receipt = Receipt(prices.cost(ticket.worker, self._prices, *tokens) or 0, tokens.input, tokens.output)
        if response.cut_off:
            await self._ledger.settle(call, "cut_off", receipt, tickets.TOO_MUCH)
        else:
            await self._ledger.settle(call, "answered", receipt, response.text.encode(errors="replace"))

    def _stop(self, trouble: Exception) -> None:
        self._trouble = self._trouble or trouble
        self._ledger.stop()
        for line in self._lines.values():
            line.pace.stop()

    def _notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._observer.notice(message)


def _can_go_without(ticket: Ticket) -> bool:
    """Whether a prompt that is too long leaves a way on: the work is split, or its first reply stands."""
    return ticket.request.divisible or ticket.attempt > 0
