"""Stands around every activity: beats its heart, and keeps the words of its failures from Temporal."""

import asyncio
import logging
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from citeboard.remote.contract import BOARD_AWAY, LATER
from citeboard.store.database import Unreachable

BEAT_SECONDS = 2
log = logging.getLogger("citeboard")
# What the activity's heartbeats say. Its threads see the same list, and may fill it.
pulse: ContextVar[list[object]] = ContextVar("pulse")


class Later(Exception):
    """Free this worker's slot, and have the activity tried again soon."""


class Guard(Interceptor):
    """Activities must be `async`, and do what blocks with `asyncio.to_thread`."""

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Guarded(next)


class _Guarded(ActivityInboundInterceptor):
    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        pulse.set([])
        beating = asyncio.create_task(_beat())
        try:
            return await self.next.execute_activity(input)
        except Later:
            told = ApplicationError(LATER, type=LATER, next_retry_delay=timedelta(seconds=0.5))
        except Unreachable as failure:
            log.warning("%s", failure)
            told = ApplicationError(BOARD_AWAY, type=BOARD_AWAY)
        except Exception as failure:
            log.exception("%s failed.", activity.info().activity_type)
            told = ApplicationError(type(failure).__name__, type=type(failure).__name__, non_retryable=True)
        finally:
            beating.cancel()
        raise told


async def _beat() -> None:
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        activity.heartbeat(*pulse.get())
