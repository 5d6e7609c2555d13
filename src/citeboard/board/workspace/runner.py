"""Admits runs at once, and drives them on threads of their own."""

import logging
import threading
import time
from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from citeboard.board.tasks import synced
from citeboard.board.wiring import Wiring
from citeboard.board.workspace.desks import Desks
from citeboard.board.workspace.keepsake import Keepsake
from citeboard.board.workspace.orders import drawn_up
from citeboard.outputs import shown
from citeboard.records.errors import Error
from citeboard.records.results import Estimate, Run
from citeboard.records.runs import NANO, Task
from citeboard.records.workspace import Order
from citeboard.runtimes import control
from citeboard.runtimes.admission import Terms
from citeboard.runtimes.refresh import stale_tasks
from citeboard.store import runs
from citeboard.store.backend import Unreachable
from citeboard.store.runs import Overtaken, StoredRun

_SECONDS_AWAY = 600
_BUG = "Something went wrong inside Citeboard. The terminal that runs `citeboard serve` has the details."


class Runner:
    def __init__(self, wiring: Wiring, desks: Desks, keepsake: Keepsake) -> None:
        self._wiring, self._store, self._desks, self._keepsake = wiring, wiring.store, desks, keepsake
        self._turns: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def start(self, order: Order) -> Run:
        """The run that has done or is doing this very work, or else a new one."""
        return self._admit(*drawn_up(self._wiring, order), refreshes=None)

    def estimate(self, order: Order) -> Estimate:
        with self._desks.taken() as desk:
            return desk.forecast(*drawn_up(desk, order))

    def refresh(self, run: StoredRun, budget: float | None) -> Run:
        """Do a run's task again on today's documents, with the workers that it had."""
        if run.admission.task.command not in ("ask", "check", "compare", "table"):
            raise Error(f"Run {run.name} was part of other work. Refresh that instead.")
        synced(self._wiring)
        concurrency = self._wiring.settings.concurrency
        stale = (one for one in stale_tasks(self._store, concurrency) if one[2] == run.id)
        task, terms, refreshes = next(stale, (run.admission.task, Terms.of(run.admission, concurrency), None))
        return self._admit(task, terms if budget is None else replace(terms, budget=round(budget * NANO)), refreshes)

    def resume(self, run: StoredRun) -> Run:
        control.resume(self._store, run.name)
        return self._set_going(run)

    def take_up(self) -> list[str]:
        """Go on with the runs that an earlier workspace was driving when it stopped. Gives their names."""
        with self._store.read() as db:
            left = [run for run in runs.unfinished(db) if run.state == "running"]
        return [self._set_going(run).run for run in left if run.key in self._keepsake.kept.driving]

    def _admit(self, task: Task, terms: Terms, refreshes: int | None) -> Run:
        run = self._wiring.admit(task, terms, refreshes)
        return self.resume(run) if run.state == "paused" else self._set_going(run)

    def _set_going(self, run: StoredRun) -> Run:
        summary = shown.summary_of(self._store, run.id)
        if not run.ended:
            self._keepsake.note_run(run.key, driving=True)
            threading.Thread(target=self._drive, args=(run,), name=f"citeboard-{run.name}", daemon=True).start()
        return summary

    def _drive(self, run: StoredRun) -> None:
        """While the board's server is away, the run cannot even be paused. If it stays away, a restart takes it up."""
        for _ in range(_SECONDS_AWAY):
            with suppress(Unreachable):
                self._drive_once(run)
                return
            time.sleep(1)

    def _drive_once(self, run: StoredRun) -> None:
        # A run that was paused and resumed may still have its earlier thread, waiting for a call in flight.
        with self._turns[run.id], self._desks.taken(run.name) as desk:
            self._keepsake.note_run(run.key, driving=True)
            try:
                desk.drive(run.id, desk.settings.concurrency)
            except Unreachable:
                raise
            except Error as failure:
                self._pause(run.id, str(failure))
            except Exception:
                logging.getLogger("citeboard").exception("Run %s stopped.", run.name)
                self._pause(run.id, _BUG)
            self._keepsake.note_run(run.key, driving=False)

    def _pause(self, id: int, reason: str) -> None:
        with suppress(Overtaken, Error), self._store.write() as tx:
            runs.set_state(tx, runs.get(tx.db, id), "paused", reason)
