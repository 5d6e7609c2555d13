"""The client's side of a convoy: the boards beside the workers' own, and the workflow that works on them."""

import time
from collections.abc import Callable, Collection, Coroutine
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace
from temporalio.client import WorkflowExecutionStatus, WorkflowHandle, WorkflowQueryFailedError
from temporalio.service import RPCError, RPCStatusCode

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.remote import contract
from citeboard.remote.client import Cluster
from citeboard.remote.connection import in_background, refusal
from citeboard.remote.contract import Convoy
from citeboard.remote.following import NO_WORKER
from citeboard.remote.handover import Outlook
from citeboard.store.database import Store

T = TypeVar("T")
_LOOK_SECONDS = 2
_BRIEF = timedelta(seconds=3)


class Beside(Cluster):
    """One of many boards. `ask` remembers how the workers are set up, for all of them."""

    def __init__(
        self,
        home: Cluster,
        store: Store,
        observer: Observer,
        sibling: str,
        ask: Callable[[frozenset[str]], Outlook],
        retrieval: str | None,
    ) -> None:
        super().__init__(home.address, store, observer, home, sibling)
        self._ask, self._retrieval = ask, retrieval

    def outlook(self, models: Collection[str]) -> Outlook:
        told = self._ask(frozenset(models))
        return replace(told, retrieval=self._retrieval or told.retrieval)


def follow(home: Cluster, id: str, convoy: Callable[[], Convoy], on_done: Callable[[set[int]], None]) -> None:
    """Starts it, or joins it, or finds it done. `on_done` is told now and then which of its runs are."""
    if _status(home, id) == WorkflowExecutionStatus.COMPLETED:
        return
    handle = _handle(home, id)
    due, say = 0.0, cache(home.observer.notice)  # each thing once

    def look() -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        try:
            started, under_way = in_background(handle.query(contract.UNDER_WAY, rpc_timeout=_BRIEF)).result()
        except (RPCError, WorkflowQueryFailedError):
            if _lacks_workers(home):
                say(f"{NO_WORKER} Waiting.")
        else:
            say(f"The workers have it all, as workflow {handle.id}. You may leave: the same command joins it again.")
            on_done(set(range(started)).difference(under_way))
        due = time.monotonic() + _LOOK_SECONDS

    home.start(contract.CONVOY, id, convoy).result(say, look)


def was_stopped(home: Cluster, id: str) -> bool:
    """As by an operator. Runs that it had started may still be spending their shares."""
    return _status(home, id) not in (None, WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.COMPLETED)


def halt(home: Cluster, id: str) -> None:
    """It starts no more runs. Those under way go on."""
    _unless_unknown(home, _handle(home, id).terminate(reason="Another command took over."))


def _status(home: Cluster, id: str) -> WorkflowExecutionStatus | None:
    described = _unless_unknown(home, _handle(home, id).describe())
    return described.status if described else None


def _handle(home: Cluster, id: str) -> WorkflowHandle[Any, Any]:
    return home.connect().get_workflow_handle(f"{home.queue}-{id}")


def _lacks_workers(home: Cluster) -> bool:
    try:
        return not home.workers()
    except Error:  # Temporal itself is away, which is said elsewhere
        return False


def _unless_unknown(home: Cluster, request: Coroutine[Any, Any, T]) -> T | None:
    try:
        return in_background(request).result()
    except RPCError as failure:
        if refused := refusal(failure, home.address, home.connect().namespace):
            raise refused from None
        if failure.status == RPCStatusCode.NOT_FOUND:
            return None
        raise Error(f"Temporal at {home.address} does not answer. Check that it is running and in reach.") from None
