"""Rooms of 2,000 and 10,000 documents (see `large_room.py`): what each command takes, and how that grows.

    python -m benchmarks.scale DATA_FOLDER [--boards FOLDER] [--sizes N...]

Most of the time goes on the first `add` and `check`. With --boards their boards are kept, and a later run measures only
the rest, on copies. The larger room is five times the work of the smaller.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from unittest import mock

import citeboard
from benchmarks.figures import Figure, show
from benchmarks.large_room import CYCLE, LargeRoom, number_of
from benchmarks.processes import CITEBOARD, Took, took
from tests.support.scripted_swarm import ScriptedSwarm, kind_of

SIZES = (2000, 10_000)
_SEARCHES, _ASKS, _REPEATS = 15, 5, 3
_TASK = "Review the termination rights and their notice periods, and summarise the main risks."

Measures = Iterator[tuple[str, float]]


def run(data: Path, boards: Path | None = None, sizes: Sequence[int] = SIZES) -> Iterator[Figure]:
    smallest: dict[str, float] = {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            kept = (boards or Path(scratch)) / str(size)
            for measure, value in _measured(LargeRoom(data, size), kept, Path(scratch)):
                yield Figure(f"{size:,}: {measure}", value, smallest.get(measure), f"at {sizes[0]:,}")
                if size == sizes[0]:
                    smallest[measure] = value


def _measured(room: LargeRoom, kept: Path, scratch: Path) -> Measures:
    if not (kept / "board").exists():
        yield from _built(room, kept, scratch)
    board = shutil.copytree(kept / "board", scratch / "copy")  # so that no question has been asked before
    command = partial(took, CITEBOARD, watch_memory=True, environment={"CITEBOARD_BOARD": str(board)})
    yield from _medians("add again", [command("add", kept / "room") for _ in range(_REPEATS)])
    yield from _medians("status", [command("status") for _ in range(_REPEATS)])
    questions = room.questions()
    for kind in ("named", "unnamed"):
        asks = [command("ask", getattr(question, kind)) for question in islice(questions, _ASKS)]
        yield from _medians(f"ask, contract {kind}", asks)
        yield f"ask, contract {kind}: slowest, seconds", max(one.seconds for one in asks)
    with citeboard.open(board) as opened:
        opened.search(f"{next(questions).unnamed} When does it end?")  # loads every model
        asked = list(islice(questions, _SEARCHES))
        for kind in ("named", "unnamed"):
            searches = [partial(opened.search, getattr(question, kind)) for question in asked]
            yield from _timed(f"warm search, contract {kind}, a new question", searches)
            yield from _timed(f"warm search, contract {kind}, its vectors kept", searches)
        right = sum(number_of(opened.search(one.named).hits[0].document) == one.document for one in asked)
        yield "searches whose first hit is in the contract named, share", right / len(asked)
        yield from _timed("the swarm's triage and plan, until reading starts", [partial(_plan, opened)])
    with mock.patch.dict(os.environ, CITEBOARD_EMBEDDINGS="off"), citeboard.open(board) as opened:
        opened.search(next(questions).unnamed)
        for kind in ("named", "unnamed"):
            searches = [partial(opened.search, getattr(question, kind)) for question in asked]
            yield from _timed(f"warm search, contract {kind}, by keywords alone", searches)


def _built(room: LargeRoom, kept: Path, scratch: Path) -> Measures:
    unfinished = kept / "unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    room.write(kept / "room")
    yield "MB of text", _megabytes(kept / "room")
    yield from _medians("add", [took(CITEBOARD, "add", kept / "room", "--board", unfinished, watch_memory=True)])
    yield "MB of board", _megabytes(unfinished)
    copy = shutil.copytree(unfinished, scratch / "checked")
    checked = took(CITEBOARD, "check", "--json", "--board", copy, watch_memory=True)
    yield from _medians("check", [checked])
    yield "check: findings", len(json.loads(checked.output)["findings"])
    yield from _medians("status after check", [took(CITEBOARD, "status", "--board", copy, watch_memory=True)])
    shutil.rmtree(copy)
    unfinished.rename(kept / "board")


def _plan(board: citeboard.Board) -> None:
    run, script = board.ask(_TASK, model="agent").run, ScriptedSwarm()
    while (job := board.next_job(run).job) and kind_of(job.prompt) == "plan":
        assert board.submit_job(job.grant, json.dumps(script(job.prompt))).accepted
    assert job is not None
    assert kind_of(job.prompt) == "notes"


def _medians(name: str, processes: Sequence[Took]) -> Measures:
    yield f"{name}: seconds", statistics.median(one.seconds for one in processes)
    yield f"{name}: CPU seconds", statistics.median(one.cpu_seconds for one in processes)
    yield f"{name}: peak MB", max(one.megabytes for one in processes)


def _timed(name: str, calls: Sequence[Callable[[], object]]) -> Measures:
    waits, work = [], []
    for call in calls:
        started, worked = time.perf_counter(), time.process_time()
        call()
        waits.append(time.perf_counter() - started)
        work.append(time.process_time() - worked)
    yield f"{name}: ms", 1000 * statistics.median(waits)
    yield f"{name}: CPU ms", 1000 * statistics.median(work)


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale")
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("--boards", type=Path, help="a folder in which rooms and boards are kept, or found")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help=f"multiples of {CYCLE}")
    arguments = parser.parse_args()
    if any(size <= 0 or size % CYCLE for size in arguments.sizes):
        parser.error(f"a size must be a multiple of {CYCLE}, or the rooms would not have the same mix")
    show(run(arguments.data.resolve(), arguments.boards and arguments.boards.resolve(), arguments.sizes))


if __name__ == "__main__":
    main()
