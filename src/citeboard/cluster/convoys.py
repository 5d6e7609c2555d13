"""The workflow that takes the runs of a batch or a study through, within one budget."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from temporalio import workflow
from temporalio.exceptions import ActivityError, ChildWorkflowError, WorkflowAlreadyStartedError

from citeboard.cluster.workflows import perform
from citeboard.records.runs import run_name
from citeboard.remote import contract
from citeboard.remote.contract import Convoy, Order

LEND, SETTLE = "citeboard.lend", "citeboard.settle"
MOST_EVENTS = 4000  # in a history, before it is begun anew
_AGAIN_SECONDS = 2
_ANY_POSITION = 2**62  # a child starts only if its run has no workflow, so every call in flight is an orphan


@dataclass
class Loan:
    """A run's turn has come, with these limits."""

    sibling: str
    run: int
    budget: int | None
    deadline: float | None


@dataclass
class Bill:
    cost: int
    is_short: bool  # the run ended for want of money


@workflow.defn(name=contract.CONVOY)
class ConvoyWorkflow:
    """Each run is lent a share of what is free as its own hard budget, so no more than the total is ever at stake."""

    @workflow.init
    def __init__(self, convoy: Convoy) -> None:
        self._convoy = convoy
        self._turns: dict[int, asyncio.Task[None]] = {}  # by the run's place

    @workflow.query(name=contract.UNDER_WAY)
    def under_way(self) -> tuple[int, list[int]]:
        """How many have been started, and the places of those among them that are not done."""
        return self._convoy.started, [*self._turns, *self._convoy.short]

    @workflow.run
    async def run(self, _: Convoy) -> None:
        convoy = self._convoy
        while True:
            await workflow.wait_condition(lambda: len(self._turns) < convoy.at_once)
            waiting, info = len(convoy.runs) - convoy.started, workflow.info()
            if info.get_current_history_length() > MOST_EVENTS or info.is_continue_as_new_suggested():
                await self._drained()
                workflow.continue_as_new(convoy)
            if waiting and not (convoy.short and convoy.is_in_order):
                sharers = min(waiting, convoy.at_once - len(self._turns)) if convoy.is_in_order else waiting
                place, convoy.started = convoy.started, convoy.started + 1
                self._turns[place] = asyncio.create_task(self._first_turn(place, self._lent(sharers)))
                continue
            await self._drained()
            if convoy.short:
                await self._second_turn(min(convoy.short))
            elif not waiting:
                return

    async def _drained(self) -> None:
        await workflow.wait_condition(lambda: not self._turns)

    async def _first_turn(self, place: int, share: int | None) -> None:
        if await self._falls_short(place, share) and not self._convoy.is_spent:
            self._convoy.short.append(place)
        del self._turns[place]

    async def _second_turn(self, place: int) -> None:
        """Alone, with all that is left."""
        convoy = self._convoy
        if not (share := self._lent(1)) or await self._falls_short(place, share):
            convoy.is_spent = convoy.is_in_order
        convoy.short.remove(place)

    def _lent(self, sharers: int) -> int | None:
        convoy = self._convoy
        if convoy.free is None:
            return None
        share = 0 if convoy.is_spent else max(convoy.free, 0) // sharers
        convoy.free -= share
        return share

    async def _falls_short(self, place: int, share: int | None) -> bool:
        """A failure stops no other run. Its share is taken as spent, since that cannot be known."""
        convoy = self._convoy
        loan = Loan(*convoy.runs[place], share, convoy.deadline)
        bill = Bill(share or 0, is_short=False)
        with suppress(ActivityError, ChildWorkflowError):
            has_limits = share is not None or convoy.deadline is not None
            loan.run = await perform(LEND, loan, int) if has_limits else loan.run
            if loan.run:
                await self._drive(loan)
            if share is not None:
                bill = await perform(SETTLE, loan, Bill) if loan.run else Bill(0, is_short=False)
        if convoy.free is not None:
            convoy.free += (share or 0) - bill.cost
        return bill.is_short

    async def _drive(self, loan: Loan) -> None:
        """Under the id that the run's own command would give it, so that it never has two workflows."""
        id = "-".join(filter(None, (workflow.info().task_queue, loan.sibling, run_name(loan.run))))
        while True:
            try:
                await workflow.execute_child_workflow(
                    contract.RUN,
                    Order(loan.sibling, loan.run, self._convoy.concurrency, _ANY_POSITION),
                    id=id,
                    parent_close_policy=workflow.ParentClosePolicy.ABANDON,  # or replies on their way would be lost
                )
                return
            except WorkflowAlreadyStartedError:
                await workflow.sleep(_AGAIN_SECONDS)
