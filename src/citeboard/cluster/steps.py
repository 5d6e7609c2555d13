"""The activities that need no hosted model: a run's steps, its local jobs, and telling how this worker is set up."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from sqlalchemy import Connection
from temporalio import activity

from citeboard.cluster import workflows
from citeboard.cluster.boards import BUG, Boards, Reporter, Served
from citeboard.cluster.guard import log
from citeboard.cluster.workflows import Called, Jobs, Opening
from citeboard.ingest.staleness import catch_up
from citeboard.records.errors import Error
from citeboard.remote.contract import Errand, Order
from citeboard.remote.handover import ASKED, TOLD, Outlook
from citeboard.runtimes import admission, tickets
from citeboard.runtimes.coordinator import Coordinator, answer_locally
from citeboard.runtimes.tickets import Ticket
from citeboard.runtimes.warming import cacheable
from citeboard.store import jobs, places, runs, transit
from citeboard.store.database import Unreachable
from citeboard.store.runs import Overtaken, StoredRun
from citeboard.workers.crew import is_agent
from citeboard.workers.requests import LOCAL

MOST_JOBS = 1000  # of one opening: each makes up to six events of history


class Steps:
    def __init__(self, boards: Boards) -> None:
        self._boards, self._prices = boards, boards.wiring.settings.prices

    @activity.defn(name=workflows.ADVANCE)
    async def advance(self, order: Order) -> Opening:
        def work() -> Opening:
            with self._boards.opened(order.sibling) as board:
                try:
                    return self._advance(board, order)
                except Exception as failure:
                    give_up(board, order.run, None, failure)
                    return Opening("broken")

        return await asyncio.to_thread(work)

    @activity.defn(name=workflows.COMPUTE)
    async def compute(self, wanted: Jobs) -> Called:
        def work() -> Called:
            with self._boards.opened(wanted.sibling) as board:
                try:
                    with board.store.read() as db:
                        run, open_tickets = held_run(db, wanted), tickets_of(db, wanted)
                    answer_locally(board.store, run, open_tickets)
                except Overtaken:
                    return "stopped"
                except Exception as failure:
                    give_up(board, wanted.run, wanted.fence, failure)
                    return "broken"
            return "done"

        return await asyncio.to_thread(work)

    @activity.defn(name=workflows.LOOK)
    async def look(self, errand: Errand) -> None:
        def work() -> None:
            (key,), outlook = errand.keys, Outlook(self._boards.wiring.views.models.name, self._prices, {}, {})
            with self._boards.opened(errand.sibling) as board:
                with board.store.read() as db:
                    asked = transit.get(db, ASKED, key)
                for model in msgspec.json.decode(asked or b"[]", type=list[str]):
                    try:
                        outlook.destinations[model] = admission.from_here(model)
                    except Error as failure:
                        outlook.problems[model] = str(failure)
                with board.store.write_cache() as db:
                    if transit.remove(db, ASKED, [key]):
                        transit.put(board.store, db, TOLD, {key: msgspec.json.encode(outlook)})

        await asyncio.to_thread(work)

    def _advance(self, board: Served, order: Order) -> Opening:
        store, reporter = board.store, Reporter(board, order.run)
        if order.position:
            with store.write() as tx:
                jobs.abandon(tx, order.run, order.position)
        with store.read() as db:
            if not runs.listed(db, runs.numbered(order.run)):  # it was purged
                return Opening("stopped")
        with self._boards.views(board, reporter) as views:
            coordinator = Coordinator(store, views, reporter, self._prices, catch_up)
            while waiting := coordinator.advance(order.run, MOST_JOBS):
                run, round, open_tickets = waiting
                if not is_agent(open_tickets[0].worker):
                    return _opening(board, run.id, round.number, run.fence, open_tickets)
                with suppress(Overtaken):
                    coordinator.set_state(run, "waiting")
                    break
        return Opening("stopped")


def _opening(board: Served, run: int, round: int, fence: int, open_tickets: Sequence[Ticket]) -> Opening:
    with board.store.read() as db:
        place_of = places.of_jobs(db, run, round, [ticket.key for ticket in open_tickets])
    opening = Opening(None, round, fence, is_local=open_tickets[0].worker == LOCAL)
    for ticket in (one for one in open_tickets if one.key in place_of):
        opening.places.append(place_of[ticket.key])
        if not opening.is_local and (text := cacheable(ticket.request)):
            prefix = board.ids.of(ticket.worker, ticket.request.reply_type.__name__, text)
            opening.prefixes.setdefault(prefix, []).append(place_of[ticket.key])
    return opening


def held_run(db: Connection, wanted: Jobs) -> StoredRun:
    """Raises `Overtaken` if the run has been paused, resumed, ended or purged since the jobs were opened."""
    for run in runs.listed(db, runs.numbered(wanted.run)):
        if not run.ended and run.fence == wanted.fence:
            return run
    raise Overtaken


def tickets_of(db: Connection, wanted: Jobs) -> list[Ticket]:
    """For those of the jobs that are still open."""
    stored = jobs.load(db, places.wanted_at(db, wanted.run, wanted.round, wanted.places))
    return [ticket for job in stored.values() if (ticket := tickets.on_arrival(job, None)[0])]


def give_up(board: Served, run: int, fence: int | None, failure: Exception) -> None:
    """Pause the run with the reason, unless the board was only out of reach."""
    if isinstance(failure, Unreachable):
        raise failure
    if not isinstance(failure, Error):
        log.error("An activity failed.", exc_info=failure)
    board.pause(run, fence, str(failure) if isinstance(failure, Error) else BUG)
