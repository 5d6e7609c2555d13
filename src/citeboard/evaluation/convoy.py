"""A batch or a study on Temporal: this process admits the runs, and one workflow does them all without it."""

import secrets
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection

from citeboard.board import Board
from citeboard.board.wiring import RunOptions
from citeboard.evaluation.waybill import Member, Sent, read_waybill, write_waybill
from citeboard.outputs import shown, work
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.observer import Observer
from citeboard.records.results import Run, Usage
from citeboard.records.runs import Task, run_name
from citeboard.remote import contract, convoys, handover
from citeboard.runtimes.admission import Setup
from citeboard.settings import Settings
from citeboard.store import runs, series, transit
from citeboard.store.database import Store, has_board
from citeboard.store.location import Address, Place, place_of
from citeboard.store.runs import StoredRun
from citeboard.workers.crew import is_hosted

Admitted = Mapping[str, Sequence[Member]]  # by task or trial, in the order in which they are to be done
_MOST_RUNS = 50_000  # their ids must fit one payload, of 2 MB


class Convoy:
    """For one folder of results. A board has a name of the caller's choosing; the workers' own has none."""

    def __init__(self, folder: Path, chosen: Settings, observer: Observer, *, has_siblings: bool = True) -> None:
        self._folder, self._settings, self._observer = folder, chosen, observer
        self._place = place_of(chosen.board)
        if has_siblings and not isinstance(self._place, Address):
            raise Error(
                "On Temporal, each task or trial has its board beside the workers' own, which must be on Postgres. "
                "Name it with --board postgresql://…, or work here with --temporal off."
            )
        self._board = Board(chosen.board, temporal=chosen.temporal, _observer=observer)
        assert self._board._wiring.cluster
        self._home, self._waybill = self._board._wiring.cluster, read_waybill(folder)
        self._outlook = cache(self._home.outlook)
        if not self._waybill.token:
            self._waybill.token = secrets.token_hex(4)
            write_waybill(folder, self._waybill)

    def close(self) -> None:
        self._board.close()

    def setup(self, workers: Collection[str] = ()) -> Setup:
        """That of the processes that will call them."""
        return self._outlook(frozenset(filter(is_hosted, workers))).setup

    def place(self, name: str) -> Place:
        return self._place_of(self._sibling(name))

    def open(self, name: str, observer: Observer, retrieval: str | None = None) -> Board:
        board = Board(self.place(name), temporal=self._settings.temporal, _observer=observer)
        board._wiring.cluster = convoys.Beside(
            self._home, board._store, observer, self._sibling(name), self._outlook, retrieval
        )
        return board

    def admit(self, board: Board, tasks: Sequence[Task], options: RunOptions) -> list[Member]:
        """Those that have work to do. They get their money, and their time begins, only when their turn comes."""
        wiring = board._wiring
        assert wiring.cluster
        terms = replace(wiring.terms(**options), budget=None if self._settings.budget is None else 0, deadline=None)
        admitted = [wiring.admit(task, terms) for task in tasks]
        for run in admitted:
            wiring.coordinator.lift_pause(run)
        return [Member(wiring.cluster.sibling, run.id) for run in admitted if series.can_go_on(run)]

    def carry(
        self,
        asked: object,
        admit: Callable[[], Admitted],
        free: Callable[[], int | None],
        on_done: Callable[[list[str]], None],
        *,
        at_once: int,
        is_in_order: bool,
    ) -> Admitted:
        """Returns when the workers are done. If the same was `asked` before and never `received`, it joins that."""
        chosen = self._settings
        limits = chosen.budget, chosen.deadline, chosen.concurrency, at_once
        command = content_key(asked, limits, self._home.queue)
        if not (sent := self._waybill.sent) or sent.command != command or convoys.was_stopped(self._home, sent.id):
            self._call_off()
            if not (admitted := {key: list(members) for key, members in admit().items() if members}):
                return {}
            sent = self._send(Sent(f"convoy-{secrets.token_hex(8)}", command, admitted), free())
        members = sent.members

        def convoy() -> contract.Convoy:
            left = None if sent.allowance is None else sent.allowance - self._cost(sent)
            return contract.Convoy(list(members), at_once, chosen.concurrency, left, chosen.deadline, is_in_order)

        def tell(places: set[int]) -> None:
            done = {members[place] for place in places}
            on_done([key for key, own in sent.admitted.items() if done.issuperset(own)])

        convoys.follow(self._home, sent.id, convoy, tell)
        return sent.admitted

    def result(self, board: Board, member: Member) -> tuple[Run, float]:
        """That of its last successor, with the usage and the seconds of them all."""
        store = board._store
        with store.read() as db:
            if not (found := series.since(db, member.run)):
                raise Error(f"Run {run_name(member.run)} is no longer on {store.location}. Give the command again.")
            seconds = sum(series.seconds(db, run) for run in found)
            notices = [one for run in found for one in transit.everything(db, handover.notices_of(run.id)).values()]
        for notice in dict.fromkeys(notices):
            self._observer.notice(notice.decode())
        result, usages = shown.result_of(store, found[-1].id), [dict(work.usage_of(store, run.id)) for run in found]
        result.usage = Usage(**{name: sum(usage[name] for usage in usages) for name in Usage.model_fields})
        return result, seconds

    def received(self) -> None:
        """The results are written, so the next command starts afresh."""
        if self._waybill.sent:
            self._waybill.sent = None
            write_waybill(self._folder, self._waybill)

    def _send(self, sent: Sent, free: int | None) -> Sent:
        if (count := len(sent.members)) > _MOST_RUNS:
            raise Error(f"That is {count:,} runs, and one workflow takes {_MOST_RUNS:,}. Split the work.")
        sent.allowance = None if free is None else free + self._cost(sent)
        self._waybill.sent, self._waybill.has_sent = sent, True
        write_waybill(self._folder, self._waybill)
        return sent

    def _call_off(self) -> None:
        """Its runs are paused before what they spent is counted. Their replies stay, for their successors."""
        if sent := self._waybill.sent:
            self._observer.notice("This command takes over from an earlier one that gave work to the workers.")
            convoys.halt(self._home, sent.id)
            for store, ids in self._stores(sent):
                with store.write() as tx:
                    for run in (run for run in _all_since(tx.db, ids) if run.state == "running"):
                        runs.set_state(tx, run, "paused", "Another command took over.", fence_off=True)
            self.received()

    def _cost(self, sent: Sent) -> int:
        cost = 0
        for store, ids in self._stores(sent):
            with store.read() as db:
                cost += series.cost(db, _all_since(db, ids))
        return cost

    def _stores(self, sent: Sent) -> Iterator[tuple[Store, list[int]]]:
        by_sibling: dict[str, list[int]] = {}
        for sibling, run in sent.members:
            by_sibling.setdefault(sibling, []).append(run)
        for sibling, ids in by_sibling.items():
            if has_board(place := self._place_of(sibling)):
                with closing(Store(place, create=False)) as store:
                    yield store, ids

    def _sibling(self, name: str) -> str:
        """It goes to Temporal, so it tells nothing of the name."""
        return name and f"{self._waybill.token}_{self._home.ids.of(self._waybill.token, name)[:12]}"

    def _place_of(self, sibling: str) -> Place:
        return self._place.sibling(sibling) if sibling and isinstance(self._place, Address) else self._place


def _all_since(db: Connection, ids: Sequence[int]) -> list[StoredRun]:
    return list({run.id: run for id in ids for run in series.since(db, id)}.values())
