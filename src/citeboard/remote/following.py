"""Starts a workflow, or joins the one that is under way, and waits for it through outages."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import exceptions
from temporalio.api.enums.v1 import PendingActivityState, PendingWorkflowTaskState, TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.service import RPCError

from citeboard.records.errors import Error
from citeboard.remote.connection import in_background, refusal
from citeboard.remote.contract import BOARD_AWAY

NO_WORKER = "No worker is polling for this board. Start `citeboard worker` with the same board, server and release."
_LOOK_SECONDS = 0.5
_BRIEF = timedelta(seconds=5)
_QUIET_SECONDS = 2  # of no work being taken up, before asking why
_STALLED_SECONDS = 20
_MANY_TRIES = 5
_POLL_SECONDS = 70  # a worker asks again every minute, and Temporal lists it for five


async def pollers(client: Client, queue: str) -> set[str]:
    """The workers that have asked for work of late."""
    request = DescribeTaskQueueRequest(
        namespace=client.namespace,
        task_queue=TaskQueue(name=queue),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    )
    found = await client.workflow_service.describe_task_queue(request, timeout=_BRIEF)
    return {one.identity for one in found.pollers if time.time() - one.last_access_time.seconds < _POLL_SECONDS}


class Following:
    """One workflow, which must bear being started again: that is done if Temporal has lost it."""

    def __init__(
        self, client: Client, queue: str, name: str, id: str, argument: Callable[[], object], **start: Any
    ) -> None:
        self._client, self._queue, self._id = client, queue, f"{queue}-{id}"
        self._address = client.service_client.config.target_host
        self._is_away = False
        self._busy_at, self._events = time.monotonic(), 0
        self.step: tuple[str, int, int] | None = None  # how far an activity says it is
        self._result = in_background(self._see_through(name, argument, start))

    def result(self, notice: Callable[[str], None], meanwhile: Callable[[], None] = lambda: None) -> Any:
        """Giving up, as by Ctrl-C, leaves the workflow running."""
        said = set()
        try:
            while not wait([self._result], _LOOK_SECONDS).done:
                if (holdup := in_background(self._holdup()).result()) and holdup not in said:
                    said.add(holdup)
                    notice(holdup)
                meanwhile()
            return self._result.result()
        finally:
            self.leave()

    def leave(self) -> None:
        self._result.cancel()

    async def _see_through(self, name: str, argument: Callable[[], object], start: dict[str, Any]) -> Any:
        while True:
            try:
                given = await asyncio.to_thread(argument)
                handle = await self._client.start_workflow(
                    name,
                    given,
                    id=self._id,
                    task_queue=self._queue,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                    start_signal_args=[given] if "start_signal" in start else [],
                    **start,
                )
                self._is_away = False
                return await handle.result()
            except RPCError as failure:
                if refused := refusal(failure, self._address, self._client.namespace):
                    raise refused from None
                self._is_away = True
                await asyncio.sleep(1)
            except WorkflowFailureError as failure:
                if isinstance(failure.cause, exceptions.TimeoutError):
                    raise Error(NO_WORKER) from None
                raise Error(
                    f"Workflow {self._id} ended early ({failure.cause}). Nothing that was stored is lost: see the "
                    "workers' logs, and give the command again."
                ) from None

    async def _holdup(self) -> str | None:
        """Why nothing moves, if that is known."""
        with suppress(RPCError, TimeoutError):
            return await asyncio.wait_for(self._look(), _BRIEF.seconds)
        if self._is_away or time.monotonic() - self._busy_at > _BRIEF.seconds:
            return f"Temporal at {self._address} does not answer. The work goes on when it is back."
        return None

    async def _look(self) -> str | None:
        described = (await self._client.get_workflow_handle(self._id).describe(rpc_timeout=_BRIEF)).raw_description
        pending, now = described.pending_activities, time.monotonic()
        started = [one for one in pending if one.state == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED]
        beats = [one.heartbeat_details.payloads for one in started if one.heartbeat_details.payloads]
        self.step = tuple(await self._client.data_converter.decode(beats[0])) if beats else None
        failures = {one.last_failure.application_failure_info.type for one in pending if one not in started}
        if BOARD_AWAY in failures:
            return "The workers cannot reach the board. The work goes on when they can."
        if described.pending_workflow_task.attempt > _MANY_TRIES:
            return f"The workers keep failing on workflow {self._id}. See their logs."
        task = described.pending_workflow_task.state
        is_waiting = bool(pending) or task == PendingWorkflowTaskState.PENDING_WORKFLOW_TASK_STATE_SCHEDULED
        events, self._events = self._events, described.workflow_execution_info.history_length
        if started or not is_waiting or events != self._events:
            self._busy_at = now
        elif now - self._busy_at > _QUIET_SECONDS and not await pollers(self._client, self._queue):
            return f"{NO_WORKER} Waiting."
        elif now - self._busy_at > _STALLED_SECONDS:
            return "No worker has taken up the work for a while: they are busy, or have stopped. Waiting."
        return None
