"""The workflows. They decide only what is done when: the state of the work is in the board."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal

from temporalio import workflow
from temporalio.common import RetryPolicy

from citeboard.remote import contract
from citeboard.remote.contract import Ending, Errand, Order

ADVANCE, COMPUTE, CALL, READ, LOOK = (f"citeboard.{name}" for name in ("advance", "compute", "call", "read", "look"))
# Each kind of work has a queue of its own, so that none waits behind another.
CALLS, FILES = "-calls", "-files"
SILENT_SECONDS = 10  # after which a worker is taken to be gone
_MOST_EVENTS = 2000  # in a history, before it is begun anew
_COMPUTED_TOGETHER = 50
_AGAIN = RetryPolicy(timedelta(seconds=0.5), maximum_interval=timedelta(seconds=5))
_WARM_SECONDS = 240  # as in `runtimes.warming`

Called = Literal["done", "again"] | Ending


@dataclass
class Opening:
    """Some or all of a round's open jobs, or why there are none."""

    ending: Ending | None = None
    round: int = 0
    fence: int = 0
    is_local: bool = False
    places: list[int] = field(default_factory=list)
    prefixes: dict[str, list[int]] = field(default_factory=dict)  # the places whose prompts start with each


@dataclass
class Jobs:
    sibling: str
    run: int
    round: int
    fence: int
    places: list[int]


async def perform(activity: str, argument: object, result_type: Any = None, queue: str = "") -> Any:
    """Until it is done: a worker that falls silent, or cannot reach the board, leaves it to the next."""
    return await workflow.execute_activity(
        activity,
        argument,
        result_type=result_type,
        task_queue=workflow.info().task_queue + queue,
        start_to_close_timeout=timedelta(days=7),
        heartbeat_timeout=timedelta(seconds=SILENT_SECONDS),
        retry_policy=_AGAIN,
    )


@workflow.defn(name=contract.RUN)
class RunWorkflow:
    """Advance, do the open jobs, and again."""

    @workflow.init
    def __init__(self, order: Order) -> None:
        self._order = order
        self._is_nudged = False

    @workflow.signal(name=contract.NUDGE)
    def nudge(self, order: Order) -> None:
        """The run was asked for again, perhaps just as this workflow found it paused."""
        self._order.concurrency, self._is_nudged = order.concurrency, True

    @workflow.run
    async def run(self, _: Order) -> Ending:
        order, endings = self._order, set[Ending]()
        while True:
            self._is_nudged = False
            opening: Opening = await perform(ADVANCE, replace(order, warmed={}), Opening)
            order.position = 0
            if opening.ending and not self._is_nudged:
                return "broken" if "broken" in endings else opening.ending
            endings = await self._do(opening)
            info = workflow.info()
            if not endings and (
                info.get_current_history_length() > _MOST_EVENTS or info.is_continue_as_new_suggested()
            ):
                workflow.continue_as_new(order)

    async def _do(self, opening: Opening) -> set[Ending]:
        """The first job of each cold prefix goes ahead of the others that have it, and fills the provider's cache."""
        order, endings = self._order, set[Ending]()
        order.warmed = {prefix: at for prefix, at in order.warmed.items() if workflow.time() - at < _WARM_SECONDS}
        prefix_of = {place: prefix for prefix, places in opening.prefixes.items() for place in places}
        cold = {prefix: places for prefix, places in opening.prefixes.items() if prefix not in order.warmed}
        waiting = {place for places in cold.values() for place in places[1:]}
        places, size = sorted(opening.places, key=waiting.__contains__), _COMPUTED_TOGETHER if opening.is_local else 1
        queue = (places[start : start + size] for start in range(0, len(places), size))

        async def work_through() -> None:
            for some in queue:
                prefix = prefix_of.get(some[0])
                if some[0] in waiting:
                    await workflow.wait_condition(lambda: prefix in order.warmed)  # noqa: B023 (it is awaited here)
                called: Called = "again"
                started, jobs = workflow.time(), Jobs(order.sibling, order.run, opening.round, opening.fence, some)
                while called == "again" and not endings:
                    called = await (perform(COMPUTE, jobs) if opening.is_local else perform(CALL, jobs, queue=CALLS))
                if called in ("stopped", "broken"):
                    endings.add(called)
                if prefix:
                    order.warmed[prefix] = started

        await asyncio.gather(*(work_through() for _ in range(min(order.concurrency, len(places)))))
        return endings


@workflow.defn(name=contract.READING)
class ReadingWorkflow:
    @workflow.run
    async def run(self, errand: Errand) -> Ending:
        files = (perform(READ, Errand(errand.sibling, [key]), queue=FILES) for key in errand.keys)
        return "broken" if "broken" in await asyncio.gather(*files) else "stopped"


@workflow.defn(name=contract.OUTLOOK)
class OutlookWorkflow:
    @workflow.run
    async def run(self, errand: Errand) -> None:
        """A local activity does not queue behind other runs' steps."""
        await workflow.execute_local_activity(
            LOOK, errand, start_to_close_timeout=timedelta(minutes=3), retry_policy=_AGAIN
        )
