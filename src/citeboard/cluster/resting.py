"""When a provider tells one worker to wait, all of them do."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from citeboard.cluster.boards import Served
from citeboard.remote.handover import RESTS
from citeboard.runtimes.pacing import LONGEST_WAIT, Experience, Pace
from citeboard.store import jobs, transit
from citeboard.workers.endpoints import Key
from citeboard.workers.hosted import HostedModel


class SharedPace(Pace):
    """The time until which each key rests is kept in the workers' own board, which the siblings' calls go by too."""

    def __init__(
        self, home: Served, model: HostedModel, most: int, experience: Experience, notice: Callable[[str], None]
    ) -> None:
        super().__init__(model.keys, most, experience, notice)
        self._store = home.store
        self._names = {key: home.ids.of(model.name, model.destination, key.secret) for key in model.keys}
        self._shared = dict(self._ready_at)  # the rests that the others know of
        self._last_answer = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Key]:
        while True:
            async with super().turn() as key:
                await self._hear()
                if self._ready_at.get(key, 0) <= time.monotonic():
                    yield key
                    break
        await self._tell()

    async def _hear(self) -> None:
        def read() -> tuple[dict[str, bytes], int]:
            with self._store.read() as db:
                rests = transit.everything(db, RESTS)
                return rests, jobs.last_answer(db) if rests else 0

        rests, last_answer = await asyncio.to_thread(read)
        for key, ready_at in self._ready_at.items():
            if (left := float(rests.get(self._names[key], 0)) - self._store.clock()) > 0:
                self._shared[key] = time.monotonic() + min(left, LONGEST_WAIT)
                self._ready_at[key] = max(ready_at, self._shared[key])
        # A limit that lets other workers' calls through is no reason to give up.
        self._answered += last_answer > self._last_answer
        self._last_answer = last_answer

    async def _tell(self) -> None:
        def write() -> None:
            with self._store.write_cache() as db:
                known = transit.everything(db, RESTS)
                later = {name: str(at).encode() for name, at in rests.items() if at > float(known.get(name, 0))}
                transit.put(self._store, db, RESTS, later)

        now, news = time.monotonic(), {key: at for key, at in self._ready_at.items() if at > self._shared[key]}
        self._shared |= news
        # A longer rest pauses the run, and whoever resumes that means it to be tried.
        rests = {
            self._names[key]: self._store.clock() + at - now for key, at in news.items() if at - now <= LONGEST_WAIT
        }
        if rests:
            await asyncio.to_thread(write)
