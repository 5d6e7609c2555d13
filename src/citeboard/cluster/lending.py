"""The activities that give a convoy's run its limits, and tell what it spent."""

import asyncio

from temporalio import activity

from citeboard.cluster import convoys
from citeboard.cluster.boards import Boards
from citeboard.cluster.convoys import Bill, Loan
from citeboard.store import series


class Lending:
    def __init__(self, boards: Boards) -> None:
        self._boards = boards

    @activity.defn(name=convoys.LEND)
    async def lend(self, loan: Loan) -> int:
        """An admission is fixed, so this gives a successor; or 0, if the run is paused or has no more to do."""

        def work() -> int:
            with self._boards.opened(loan.sibling) as board, board.store.write() as tx:
                run = next(reversed(series.since(tx.db, loan.run)), None)
                if run is None or run.state == "paused" or not series.can_go_on(run):
                    return 0
                successor = series.succeed(tx, run, loan.budget, loan.deadline)
                return 0 if successor.ended else successor.id

        return await asyncio.to_thread(work)

    @activity.defn(name=convoys.SETTLE)
    async def settle(self, loan: Loan) -> Bill:
        def work() -> Bill:
            with self._boards.opened(loan.sibling) as board, board.store.read() as db:
                if not (runs := series.since(db, loan.run)):  # it was purged, with the record of its calls
                    return Bill(loan.budget or 0, is_short=False)
                return Bill(series.cost(db, runs), runs[-1].ended and runs[-1].reason == "budget")

        return await asyncio.to_thread(work)
