"""Drives runs: advance, do the round's jobs, and again, until there is an outcome or a reason to wait."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import OpenJob
from citeboard.records.runs import RunState
from citeboard.runtimes import grants, tickets
from citeboard.runtimes.catalogue import runtime_for
from citeboard.runtimes.committing import commit_conclusion, commit_round
from citeboard.runtimes.governing import crews, labelling, opinions, replaying
from citeboard.runtimes.step import UNREADABLE, Result, Round
from citeboard.runtimes.tickets import Ticket
from citeboard.runtimes.views import Views
from citeboard.store import jobs, runs
from citeboard.store.database import Store, Unreachable
from citeboard.store.journal import Transaction
from citeboard.store.runs import Overtaken, StoredRound, StoredRun
from citeboard.store.watch import watching
from citeboard.workers.crew import is_agent, is_hosted
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL

AfterPosting = Callable[[Transaction, int], None]  # given the position as of which the run saw the board


def answer_locally(store: Store, run: StoredRun, open_tickets: Sequence[Ticket]) -> None:
    replies = {ticket.key: ticket.request.locally().model_dump_json().encode() for ticket in open_tickets}
    with store.write() as tx:
        runs.hold_fence(tx, run.id, run.fence)
        jobs.keep_replies(tx, run.id, replies)


class Coordinator:
    """It keeps nothing between steps: any process can take up any run where the store says it stands."""

    def __init__(
        self,
        store: Store,
        views: Views,
        observer: Observer,
        own_prices: Prices,
        after_posting: AfterPosting,
    ) -> None:
        self._store, self._views, self._observer = store, views, observer
        self._prices, self._after_posting = own_prices, after_posting

    def lift_pause(self, run: StoredRun) -> None:
        if run.state == "paused":
            with suppress(Overtaken):
                self.set_state(run, "running")

    def drive(self, id: int, concurrency: int) -> None:
        """Take a run as far as this process can."""
        while waiting := self.advance(id):
            run, round, open_tickets = waiting
            with suppress(Overtaken):
                if is_agent(open_tickets[0].worker):
                    self.set_state(run, "waiting")
                    return
                self._do(run, round, open_tickets, concurrency)

    def next_job(self, name: str | None) -> tuple[int | None, OpenJob | None]:
        """A job for an outside agent with its run or, if there is none to give just now, the run last tried."""
        with self._store.read() as db:
            if name is None:
                candidates = [run for run in runs.unfinished(db) if is_agent(run.admission.crew.writer)]
                last = candidates[-1:] or runs.listed(db, last=1)
            else:
                candidates = last = [runs.named(db, name)]
        for run in candidates:
            if not is_agent(run.admission.crew.writer):
                raise Error(f"Run {run.name} is not for an agent. Give its command again with --model agent.")
            if job := self._job_of(run.id):
                return run.id, job
        return last[0].id if last else None, None

    def _job_of(self, id: int) -> OpenJob | None:
        while waiting := self.advance(id):
            run, round, open_tickets = waiting
            with suppress(Overtaken):
                self.set_state(run, "waiting")
                if job := grants.grant_one(self._store, run, round, open_tickets, self._observer):
                    return job
                with self._store.read() as db:
                    if tickets.still_open(tickets.of_round(db, run, round)):
                        return None
        return None

    def advance(self, id: int, most: int | None = None) -> tuple[StoredRun, StoredRound, list[Ticket]] | None:
        """Take steps until jobs are open, and give those, or `most` of them. None if the run is over or paused."""
        while True:
            with suppress(Overtaken):
                with self._store.read() as db:
                    run = runs.get(db, id)
                    if run.ended or run.state == "paused":
                        return None
                    round = runs.latest_round(db, id)
                if round and is_hosted(run.admission.crew.writer):
                    self._label_missed(run, round)
                if crews.review(self._store, run, round, self._observer):
                    continue
                with self._store.read() as db:
                    standings = tickets.of_round(db, run, round, most) if round else []
                if round and (open_tickets := tickets.still_open(standings)):
                    return run, round, open_tickets[:most]
                results = [one for one in standings if isinstance(one, Result)]
                if not (round and opinions.ask_for(self._store, run, round, results)):
                    self._step(run, round, results)

    def _label_missed(self, run: StoredRun, round: StoredRound) -> None:
        """The replies of a process that died before it wrote their labels."""
        with self._store.read() as db:
            calls = jobs.answered_since(db, run.id, round.position)
            with watching(self._store, db) as watch:
                calls = [call for call in calls if call.id not in watch.calls and call.job not in round.asides]
            stored = jobs.load(db, [call.job for call in calls])
        arrivals = (tickets.on_arrival(stored[call.job], call) for call in calls if call.job in stored)
        if labels := [label for _, label in arrivals if label]:
            with self._store.write() as tx:
                labelling.record_once(self._store, tx, run.id, labels)

    def _step(self, run: StoredRun, round: StoredRound | None, results: Sequence[Result]) -> None:
        """`results` are of the round's jobs, and then of its asides."""
        is_replay = run.admission.runtime == crews.REPLAY
        runtime = replaying.RUNTIME if is_replay else runtime_for(run.admission.task, run.admission.runtime)
        if runtime.contract != run.admission.contract:
            with self._store.write() as tx:
                runs.conclude(tx, run, "failed", "Another release started it. Give the command again.")
            return
        with self._store.read() as db:
            (crew, _), directives = runs.crew_in_force(db, run), runs.directives(db, run.id)
        view = self._views.of_run(run.position, replace(run.admission, crew=crew))
        keys = round.jobs if round else []
        results, asides = results[: len(keys)], results[len(keys) :]
        if round:
            view.checkpoint = None if round.starts_over else round.checkpoint
            view.results = asides if is_replay else opinions.after_votes(round, results, asides)
            view.horizon, view.directives = round.position, directives
        try:
            step = runtime.advance(view)
        except Unreachable:
            raise  # it is no fault of the run's, which goes on when the board is back
        except BaseException as failure:
            self._pause(run, str(failure) if isinstance(failure, Error) else "It was interrupted.")
            raise
        number = round.number if round else 0
        with self._store.write() as tx:
            runs.hold_round(tx, run, number)
            crews.hold(self._store, tx.db, run)
            if round:
                opinions.record(tx, run, round, results, asides)
            step = crews.weighed(self._store, tx.db, crew, step)
            if isinstance(step, Round):
                commit_round(tx, run, number + 1, step, view.corpus.versions)
            else:
                commit_conclusion(tx, run, step, view.corpus.versions)
            if step.postings or (isinstance(step, Round) and step.notes):
                self._after_posting(tx, run.position)
            for key, result in zip(keys, results, strict=True):
                if result.refusal == UNREADABLE:
                    jobs.revoke(tx, key, UNREADABLE)

    def _do(self, run: StoredRun, round: StoredRound, open_tickets: Sequence[Ticket], concurrency: int) -> None:
        if open_tickets[0].worker == LOCAL:
            answer_locally(self._store, run, open_tickets)
            return
        from citeboard.runtimes.executor import HostedExecutor
        from citeboard.workers.hosted import Fault

        try:
            HostedExecutor(self._store, run, round, self._prices, concurrency, self._observer).do(open_tickets)
        except Fault as fault:
            self._pause(run, str(fault))
            if not fault.passing:
                raise Error(str(fault)) from fault
        except KeyboardInterrupt:
            self._pause(run, "It was interrupted.")
            raise

    def _pause(self, run: StoredRun, reason: str) -> None:
        with suppress(Overtaken, Error):
            self.set_state(run, "paused", reason)

    def set_state(self, run: StoredRun, state: RunState, reason: str = "") -> None:
        if run.state != state:
            with self._store.write() as tx:
                runs.set_state(tx, run, state, reason)
