"""How hard a provider is pressed: how many calls at once, with which key, and when."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from citeboard.workers.endpoints import Key
from citeboard.workers.hosted import Fault

_TRIES = 5  # for each key
_FIRST_WAIT = 0.5
LONGEST_WAIT = 90.0
_LEAST_CREEP = 0.1


@dataclass
class Experience:
    """What earlier rounds learnt of a model's server."""

    at_once: float = float("inf")
    takes_schemas: bool = True
    dropped: set[Key] = field(default_factory=set)
    warmed: dict[int, float] = field(default_factory=dict)  # when each shared prefix was last sent


@dataclass
class Tries:
    """How the calls for one reply have fared."""

    failed: int = 0
    started: float = 0  # when the last one did
    answered: int = 0  # how many other calls had been, when it failed
    wait: float = 0  # before the next, after a fault that is no sign of load


class Stopped(Exception):
    """The round is ending, and no new call may start."""


class Pace:
    """For one model and one round. Halves the calls at once when the server pushes back, and creeps up again."""

    def __init__(self, keys: Sequence[Key], most: int, experience: Experience, notice: Callable[[str], None]) -> None:
        self._most, self._experience, self._notice = most, experience, notice
        experience.at_once = min(experience.at_once, most)
        usable = [key for key in keys if key not in experience.dropped] or list(keys)
        self._ready_at = dict.fromkeys(usable, 0.0)  # the key in use is the first that is ready
        self._in_flight = 0
        self._halved_at = 0.0
        self._stopped = asyncio.Event()
        self._line, self._changed = asyncio.Lock(), asyncio.Event()
        self._answered = 0

    def stop(self) -> None:
        self._stopped.set()
        self._changed.set()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Key]:
        """Wait for room and for a key that is not resting."""
        async with self._line:
            while (key := self._free_key()) is None:
                resting = min(self._ready_at.values()) - time.monotonic()
                self._changed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), resting if resting > 0 else 1)
        self._in_flight += 1
        try:
            yield key
        finally:
            self._in_flight -= 1
            self._changed.set()

    def succeeded(self) -> None:
        self._answered += 1
        at_once = self._experience.at_once
        self._experience.at_once = min(at_once + max(1 / at_once, _LEAST_CREEP), self._most)

    def try_again(self, fault: Fault, key: Key, tries: Tries) -> bool:
        """Take note of a fault. False if it ends the round."""
        if fault.cause in ("key", "quota"):
            return self._drop(key, fault)
        throttled = fault.cause == "throttled"
        # A limit that lets other calls through is no reason to give up.
        tries.failed = 1 if throttled and self._answered > tries.answered else tries.failed + 1
        tries.answered = self._answered
        each = tries.failed / len(self._ready_at) if throttled else tries.failed
        wait = fault.wait if fault.wait is not None else _FIRST_WAIT * 2 ** (each - 1) * random.uniform(0.8, 1.2)
        if throttled or fault.cause == "overloaded":
            wait = self._ease_off([key] if throttled else list(self._ready_at), wait, tries.started)
        else:
            tries.wait = wait
        return fault.passing and each < _TRIES and wait <= LONGEST_WAIT

    async def sit_out(self, tries: Tries) -> None:
        wait, tries.wait = tries.wait, 0
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), wait)

    def _free_key(self) -> Key | None:
        if self._stopped.is_set():
            raise Stopped
        now = time.monotonic()
        ready = (key for key, at in self._ready_at.items() if at <= now)
        return next(ready, None) if self._in_flight < int(self._experience.at_once) else None

    def _ease_off(self, keys: Sequence[Key], wait: float, started: float) -> float:
        """Rest the keys, and put them last. Gives the time until any is ready."""
        now = time.monotonic()
        for key in keys:
            if key in self._ready_at:
                self._ready_at[key] = max(self._ready_at.pop(key), now + wait)
        # Calls that were under way together are one piece of news.
        if started > self._halved_at:
            self._experience.at_once, self._halved_at = max(self._experience.at_once / 2, 1), now
        return min(self._ready_at.values()) - now

    def _drop(self, key: Key, fault: Fault) -> bool:
        others = [at for other, at in self._ready_at.items() if other != key]
        if not others or min(others) - time.monotonic() > LONGEST_WAIT:
            return False
        if self._ready_at.pop(key, None) is not None:
            self._experience.dropped.add(key)
            self._notice(f"{fault} The other keys are used.")
        return True
