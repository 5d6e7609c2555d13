"""A worker: polls Temporal for the work of one board and its siblings, until it is told to stop."""

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from typing import Any

from temporalio.client import Client
from temporalio.worker import Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from citeboard.board.wiring import Wiring
from citeboard.cluster import workflows
from citeboard.cluster.boards import Boards
from citeboard.cluster.calls import Calls
from citeboard.cluster.convoys import ConvoyWorkflow
from citeboard.cluster.files import Files
from citeboard.cluster.guard import BEAT_SECONDS, Guard, log
from citeboard.cluster.lending import Lending
from citeboard.cluster.steps import Steps
from citeboard.remote.connection import connect

WORKFLOWS: list[type] = [workflows.RunWorkflow, workflows.ReadingWorkflow, workflows.OutlookWorkflow, ConvoyWorkflow]
_STEPS_AT_ONCE = 4  # they compute, and share one interpreter
_SPARE_THREADS = 8


def work(wiring: Wiring, concurrency: int, calls_per_minute: float | None = None) -> None:
    """A first SIGINT or SIGTERM lets the calls in flight finish. A second ends the process."""
    with closing(Boards(wiring)) as boards:
        asyncio.run(_serve(boards, concurrency, calls_per_minute))


async def _serve(boards: Boards, concurrency: int, calls_per_minute: float | None) -> None:
    address, queue = boards.wiring.settings.temporal, boards.home.ids.queue
    client = await connect(address, log)
    steps, calls, files = Steps(boards), Calls(boards, concurrency), Files(boards)
    lending = Lending(boards)
    threads = _STEPS_AT_ONCE + concurrency + files.pool.size + _SPARE_THREADS
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(threads))
    workers = [
        _worker(
            client,
            queue,
            [steps.advance, steps.compute, steps.look, lending.lend, lending.settle],
            _STEPS_AT_ONCE,
            workflows=WORKFLOWS,
            # Or the package would be imported anew for each workflow.
            workflow_runner=SandboxedWorkflowRunner(
                restrictions=SandboxRestrictions.default.with_passthrough_modules("citeboard")
            ),
            # How long the workflows that a dead worker had in memory wait for it.
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        ),
        _worker(
            client,
            queue + workflows.CALLS,
            [calls.call],
            concurrency,
            max_task_queue_activities_per_second=calls_per_minute and calls_per_minute / 60,
        ),
        _worker(client, queue + workflows.FILES, [files.read], files.pool.size),
    ]
    with closing(files.pool):
        async with calls:
            running = [asyncio.create_task(worker.run()) for worker in workers]
            stopping = asyncio.create_task(_signalled().wait())
            log.info("Working for queue %s at %s, with up to %d calls at once.", queue, address, concurrency)
            await asyncio.wait([stopping, *running], return_when=asyncio.FIRST_COMPLETED)
            log.info("Stopping, once the calls in flight have their replies. Ctrl-C stops at once.")
            calls.leave()
            await asyncio.gather(*(worker.shutdown() for worker in workers), *running)


def _worker(client: Client, queue: str, activities: Sequence[Callable[..., Any]], most: int, **options: Any) -> Worker:
    return Worker(
        client,
        task_queue=queue,
        activities=activities,
        max_concurrent_activities=most,
        interceptors=[Guard()],
        max_heartbeat_throttle_interval=timedelta(seconds=BEAT_SECONDS),
        graceful_shutdown_timeout=timedelta(hours=1),
        **options,
    )


def _signalled() -> asyncio.Event:
    loop, event = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(number: int, _: object) -> None:
        if event.is_set():
            os._exit(128 + number)
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(event.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return event
