"""Four workers against one, and what a job costs each part of a cluster.

It starts a Postgres and a Temporal development server of its own, both writing to the disk, so they must be on PATH.
A job fills one row of a table from a contract of about 9,000 characters. The model is a script on loopback.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import citeboard
from benchmarks.figures import Figure
from tests.support.cluster import Temporal, Workers, patched
from tests.support.model_server import MODEL, ModelServer, number_of
from tests.support.postgres import Postgres
from tests.support.rooms import write
from tests.support.structured import invented_clauses

_JOBS, _CLAUSES, _SLOTS, _LATENCY = 256, 20, 4, 1.0
_TIMES_THE_LOCK = """
import contextlib, os, time
from citeboard.store.postgres.server import Server
writing, log = Server.writing, open(os.environ["LOCK_LOG"], "a", buffering=1)

@contextlib.contextmanager
def timed(server):
    with writing(server) as held:
        started = time.perf_counter()
        yield held
    print(time.perf_counter() - started, file=log)

Server.writing = timed
"""


class _Took(NamedTuple):
    seconds: float
    here: float  # CPU seconds, as are the next three
    workers: float
    temporal: float
    postgres: float
    locked: float  # seconds for which workers held the write lock
    writes: float


class _Rig(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.server = self.enter_context(ModelServer())
        self.temporal = self.enter_context(Temporal(self.folder / "temporal.db"))
        self.postgres = self.enter_context(Postgres(fsync=True))
        self.locks = write(self.folder, "locks", "")
        environment = self.server.environment() | {"CITEBOARD_EMBEDDINGS": "off", "LOCK_LOG": str(self.locks)}
        self.enter_context(mock.patch.dict(os.environ, environment))
        self.workers = Workers(self.postgres.fresh_board(), self.temporal.address, self.folder)
        self.callback(self.workers.kill)
        self._questions = 0

    def add_workers(self, count: int) -> None:
        self.workers.start("--concurrency", str(_SLOTS), count=count, command=patched(_TIMES_THE_LOCK))

    def reading(self, board: citeboard.Board, room: Path) -> _Took:
        before = self._meters()
        assert [one.state for one in board.add([room]).documents] == ["added"] * _JOBS
        return self._since(before)

    def table(self, board: citeboard.Board, concurrency: int, latency: float) -> _Took:
        """Each has a question of its own, so no reply is reused."""

        def reply(prompt: str) -> dict[str, object]:
            time.sleep(latency)
            cited = number_of(prompt, "The fee is")
            return {"cells": [{"column": 1, "state": "found", "value": "$4,000", "passages": [cited]}]}

        self.server.script(reply)
        self._questions += 1
        before = self._meters()
        table = board.table([f"What is fee {self._questions}?"], model=MODEL, concurrency=concurrency)
        took = self._since(before)
        assert (table.outcome, {row.cells[0].value for row in table.rows}) == ("completed", {"$4,000"})
        assert _JOBS <= table.usage.calls < _JOBS * 1.1  # an audit is a call too
        return took

    def _since(self, before: _Took) -> _Took:
        return _Took(*(now - then for now, then in zip(self._meters(), before, strict=True)))

    def _meters(self) -> _Took:
        held = [float(line) for line in self.locks.read_text().split()]
        workers = sum(_cpu_seconds(process.pid) for process in self.workers.processes)
        servers = _cpu_seconds(self.temporal.process.pid), _cpu_seconds(self.postgres._process.pid)
        return _Took(time.perf_counter(), time.process_time(), workers, *servers, sum(held), len(held))


def run(data: Path) -> Iterator[Figure]:
    with _Rig() as rig:
        clauses = invented_clauses(_JOBS * _CLAUSES)
        for number in range(_JOBS):
            own = ["The fee is $4,000.", *clauses[number::_JOBS]]
            write(rig.folder / "room", f"{number}.txt", "\n\n".join(f"{n}. {one}" for n, one in enumerate(own, 1)))
        here = rig.enter_context(citeboard.open(rig.folder / "board", temporal="off"))
        there = rig.enter_context(citeboard.open(rig.workers.board, temporal=rig.temporal.address))
        rig.add_workers(1)
        read_here, read_there = rig.reading(here, rig.folder / "room"), rig.reading(there, rig.folder / "room")

        # A first table with no latency has each process import its clients, which is no cost of a job.
        rig.table(here, 4 * _SLOTS, 0)
        embedded = rig.table(here, 4 * _SLOTS, _LATENCY)
        rig.table(there, 8 * _SLOTS, 0)
        one = rig.table(there, 8 * _SLOTS, _LATENCY)
        rig.add_workers(3)
        rig.table(there, 8 * _SLOTS, 0)
        four = rig.table(there, 8 * _SLOTS, _LATENCY)
        flat_out, embedded_flat_out = rig.table(there, 8 * _SLOTS, 0), rig.table(here, 4 * _SLOTS, 0)

    each = 1000 / _JOBS
    yield Figure(f"{_JOBS} jobs of 1 s, seconds: one worker", one.seconds, _JOBS * _LATENCY / _SLOTS, "the model alone")
    yield Figure(f"{_JOBS} jobs of 1 s, seconds: four workers", four.seconds, embedded.seconds, "embedded, 16 at once")
    yield Figure("four workers against one, times as fast", one.seconds / four.seconds, 3.2, "target")
    yield Figure("CPU ms per job: workers", four.workers * each, embedded.here * each, "embedded, with the model")
    yield Figure("CPU ms per job: Temporal", four.temporal * each)
    yield Figure("CPU ms per job: Postgres", four.postgres * each)
    yield Figure("CPU ms per job: client, with the model", four.here * each)
    yield Figure("ms under the write lock per job: one worker", one.locked * each)
    yield Figure("ms under the write lock per job: four workers", four.locked * each)
    yield Figure("write transactions per job: four workers", four.writes / _JOBS)
    rates = _JOBS / flat_out.seconds, _JOBS / embedded_flat_out.seconds
    yield Figure("jobs a second with no latency: four workers", *rates, "embedded")
    yield Figure("adding, ms per file: one worker", read_there.seconds * each, read_here.seconds * each, "embedded")
    for part in ("here", "workers", "temporal", "postgres"):
        yield Figure(f"adding, CPU ms per file: {part.replace('here', 'client')}", getattr(read_there, part) * each)


def _cpu_seconds(pid: int) -> float:
    """Of a process and all that it has started, on Linux."""
    folder = Path("/proc", str(pid))
    try:
        ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
        children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
    except OSError:
        return 0
    return ticks / os.sysconf("SC_CLK_TCK") + sum(map(_cpu_seconds, children))
