"""Lets one call put a shared prefix in the provider's cache before the others that start with it are made."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from citeboard.runtimes.tickets import Ticket
from citeboard.workers import prices
from citeboard.workers.requests import Request

_LEAST_TOKENS = 1024  # providers cache nothing shorter
_WARM_SECONDS = 240  # Anthropic keeps a prefix for five minutes from its last use


def cacheable(request: Request[Any]) -> str:
    prefix = request.shared_prefix()
    return prefix if prices.likely_tokens(prefix) >= _LEAST_TOKENS else ""


class Warming:
    def __init__(self, tickets: Sequence[Ticket], warmed: Mapping[str, dict[int, float]]) -> None:
        """`warmed` tells, by model, when each prefix was last sent, and is kept up to date."""
        self._warmed = warmed
        # The reply's schema goes ahead of the prompt, so it is part of what is cached.
        self._prefixes = {
            ticket.key: hash((ticket.worker, ticket.request.reply_type, text))
            for ticket in tickets
            if (text := cacheable(ticket.request))
        }
        self._firsts: dict[int, tuple[str, asyncio.Event]] = {}
        for ticket in tickets:
            prefix = self._prefixes.get(ticket.key)
            if prefix is not None and time.time() - warmed[ticket.worker].get(prefix, 0) > _WARM_SECONDS:
                self._firsts.setdefault(prefix, (ticket.key, asyncio.Event()))
        self.in_order = sorted(tickets, key=self._waits)

    @asynccontextmanager
    async def turn(self, ticket: Ticket) -> AsyncIterator[None]:
        prefix = self._prefixes.get(ticket.key)
        if prefix is None:
            yield
            return
        if self._waits(ticket):
            await self._firsts[prefix][1].wait()
        started = time.time()
        try:
            yield
            self._warmed[ticket.worker][prefix] = started
        finally:
            if prefix in self._firsts:
                self._firsts[prefix][1].set()

    def _waits(self, ticket: Ticket) -> bool:
        first = self._firsts.get(self._prefixes.get(ticket.key, 0))
        return first is not None and first[0] != ticket.key
