"""One attempt at a job on a hosted model: fit the prompt, lease, call until there is a reply, and keep it."""

import json
import time
from collections.abc import Callable
from typing import NamedTuple

from citeboard.runtimes import tickets
from citeboard.runtimes.ledger import Ledger
from citeboard.runtimes.pacing import Experience, Pace, Tries
from citeboard.runtimes.step import CUT_OFF, UNREADABLE
from citeboard.runtimes.tickets import Ticket
from citeboard.runtimes.warming import cacheable
from citeboard.store.jobs import Call, Receipt
from citeboard.workers import prices
from citeboard.workers.hosted import Asking, Fault, HostedModel, Response
from citeboard.workers.prices import Prices

_LEAST_REPLY_TOKENS = 128


class Line(NamedTuple):
    """One model, for one round."""

    model: HostedModel
    pace: Pace
    experience: Experience


class Caller:
    """For one round. After a fault no new call starts, and those in flight are still kept."""

    def __init__(self, ledger: Ledger, context: int, own_prices: Prices, notice: Callable[[str], None]) -> None:
        self._ledger, self._context, self._prices, self._notice = ledger, context, own_prices, notice
        self.lines: dict[str, Line] = {}
        self.trouble: Exception | None = None

    def open(self, line: Line) -> None:
        name = line.model.name
        self.lines[name] = line
        if self.trouble:
            line.pace.stop()
        if prices.cost(name, self._prices, 1, 1) is None:
            self._notice(f"{name} has no known price, so no cost is counted. {prices.how_to_price(name)}")

    async def attempt(self, ticket: Ticket, holder: str) -> bool:
        """Call until there is a reply. False if the job was refused."""
        line = self.lines[ticket.worker]
        if (asking := self._fitted(line, ticket)) is None:
            await self._ledger.refuse(ticket, CUT_OFF if ticket.request.divisible else UNREADABLE)
            return False
        sent = asking.prompt + json.dumps(ticket.request.schema())
        most = prices.worst_cost(ticket.worker, self._prices, prices.most_tokens(sent), asking.reply_tokens)
        tries = Tries()
        while True:
            async with line.pace.turn() as key:
                if (call := await self._ledger.lease(line.model, ticket, asking.prompt, most, holder)) is None:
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
                        self.stop(fault)
                    await self._ledger.settle(call, *(("lost", None) if fault.billed else ("failed", Receipt())))
                else:
                    line.pace.succeeded()
                    line.experience.takes_schemas &= asking.schema is not None
                    await self._keep(call, ticket, response)
                    return True
            await line.pace.sit_out(tries)

    def _fitted(self, line: Line, ticket: Ticket) -> Asking | None:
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

    def stop(self, trouble: Exception) -> None:
        self.trouble = self.trouble or trouble
        self._ledger.stop()
        for line in self.lines.values():
            line.pace.stop()


def _can_go_without(ticket: Ticket) -> bool:
    """Whether a prompt that is too long leaves a way on: the work is split, or its first reply stands."""
    return ticket.request.divisible or ticket.attempt > 0
