"""The activity that makes one attempt at a job on a hosted model."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress

from temporalio import activity

from citeboard.cluster import workflows
from citeboard.cluster.boards import Boards, Served
from citeboard.cluster.guard import Later, log
from citeboard.cluster.resting import SharedPace
from citeboard.cluster.steps import give_up, held_run, tickets_of
from citeboard.cluster.workflows import Called, Jobs
from citeboard.records.errors import Error
from citeboard.runtimes.calling import Caller, Line
from citeboard.runtimes.ledger import Ledger
from citeboard.runtimes.pacing import Experience, Stopped
from citeboard.runtimes.tickets import Ticket
from citeboard.store import jobs, places
from citeboard.store.database import Unreachable
from citeboard.store.jobs import Call, CallState, Receipt
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.workers.hosted import Fault, HostedModel
from citeboard.workers.prices import Prices

_KEEPING_SECONDS = 600  # how long a reply that was paid for waits for a board that is out of reach
_FENCE_SECONDS = 2


class _Ledger(Ledger):
    patience = 2  # the money may be held by a dead worker's call, whose next attempt needs this slot

    async def settle(self, call: Call, state: CallState, receipt: Receipt | None, reply: bytes | None = None) -> None:
        until = time.monotonic() + _KEEPING_SECONDS
        while True:
            try:
                return await super().settle(call, state, receipt, reply)
            except Unreachable as failure:
                if time.monotonic() > until:
                    raise
                log.warning("A reply waits for the board. %s", failure)
            await asyncio.sleep(2)


class _Shift:
    """What this worker's calls for one round share, for as long as any is under way."""

    def __init__(self, board: Served, wanted: Jobs, run: StoredRun, round: StoredRound, own_prices: Prices) -> None:
        self._board, self._wanted, self.terms = board, wanted, (run, round)
        self._notices: list[str] = []
        self.notice = self._notices.append
        self.ledger = _Ledger(board.store, run, round, self.notice)
        self.caller = Caller(self.ledger, run.admission.context, own_prices, self.notice)
        self.users = 0
        self._watching = asyncio.create_task(self._watch_fence())

    async def pass_on_notices(self) -> None:
        while self._notices:
            await asyncio.to_thread(self._board.tell, self._wanted.run, self._notices.pop(0))

    async def close(self) -> None:
        self._watching.cancel()
        await asyncio.to_thread(self.ledger.close)

    async def _watch_fence(self) -> None:
        """A call that sits out a rate limit takes no lease, and so would not meet the fence."""

        def check() -> None:
            with suppress(Error), self._board.store.read() as db:
                held_run(db, self._wanted)

        try:
            while True:
                await asyncio.sleep(_FENCE_SECONDS)
                await asyncio.to_thread(check)
        except Overtaken as overtaken:
            self.caller.stop(overtaken)


class Calls(AsyncExitStack):
    """Clients and their connections, and what has been learnt of each server, are kept from job to job."""

    def __init__(self, boards: Boards, concurrency: int) -> None:
        super().__init__()
        self._boards, self._concurrency = boards, concurrency
        self._models: dict[str, tuple[HostedModel, Experience]] = {}
        self._shifts: dict[tuple[str, int, int, int], _Shift] = {}

    def leave(self) -> None:
        """Calls that have not begun go to other workers."""
        for shift in self._shifts.values():
            shift.caller.stop(Later())

    @activity.defn(name=workflows.CALL)
    async def call(self, wanted: Jobs) -> Called:
        info = activity.info()
        holder = jobs.in_activity(f"{info.workflow_run_id}/{info.activity_id}", info.attempt)
        work = asyncio.create_task(self._call(wanted, holder, is_first=info.attempt == 1))
        while not work.done():
            with suppress(asyncio.CancelledError):  # Temporal has given up on it, but its reply is paid for
                await asyncio.wait([work])
        return work.result()

    async def _call(self, wanted: Jobs, holder: str, *, is_first: bool) -> Called:
        def read() -> tuple[Ticket | None, StoredRun, StoredRound | None]:
            if not is_first:
                with board.store.write() as tx:
                    jobs.take_over(tx, wanted.run, holder)
            with board.store.read() as db:
                # Terms that are out of date do no harm: the lease checks the fence again.
                terms = known or (held_run(db, wanted), places.outline(db, wanted.run, wanted.round))
                return next(iter(tickets_of(db, wanted)), None), *terms

        key = wanted.sibling, wanted.run, wanted.round, wanted.fence
        known = self._shifts[key].terms if key in self._shifts else None
        board = await asyncio.to_thread(self._boards.take, wanted.sibling)
        try:
            ticket, run, round = await asyncio.to_thread(read)
            if ticket is None or round is None:
                return "done"
            if key not in self._shifts:
                self._shifts[key] = _Shift(board, wanted, run, round, self._boards.wiring.settings.prices)
            shift = self._shifts[key]
            shift.users += 1
            try:
                return await self._attempt(shift, ticket, holder)
            finally:
                shift.users -= 1
                if not shift.users:
                    await self._shifts.pop(key).close()
                await shift.pass_on_notices()
        except Overtaken:
            return "stopped"
        except (Later, jobs.Taken):
            raise Later from None
        except Fault as fault:
            await asyncio.to_thread(board.pause, wanted.run, wanted.fence, str(fault))
            return "stopped" if fault.passing else "broken"
        except Exception as failure:
            await asyncio.to_thread(give_up, board, wanted.run, wanted.fence, failure)
            return "broken"
        finally:
            await asyncio.to_thread(self._boards.give_back, board)

    async def _attempt(self, shift: _Shift, ticket: Ticket, holder: str) -> Called:
        if ticket.worker not in shift.caller.lines:
            model, experience = self._model(ticket.worker)
            pace = SharedPace(self._boards.home, model, self._concurrency, experience, shift.notice)
            shift.caller.open(Line(model, pace, experience))
        try:
            is_answered = await shift.caller.attempt(ticket, holder)
        except Stopped:
            raise shift.caller.trouble or Later from None
        return "again" if is_answered and await shift.ledger.next_attempt(ticket) else "done"

    def _model(self, name: str) -> tuple[HostedModel, Experience]:
        if name not in self._models:
            self._models[name] = self.push_async_exit(HostedModel(name)), Experience()
        return self._models[name]
