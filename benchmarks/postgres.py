"""A board on Postgres beside one in a folder: size, cost of a write, time under the write lock, and search.

Run it through `.ci/services`. The server's CPU is read from /proc, so it must be on this machine.
"""

import os
import random
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import citeboard
from benchmarks.figures import Figure, read_rows
from citeboard.records.runs import Admission, Crew, Task
from citeboard.search import terms
from citeboard.store import index, jobs, runs
from citeboard.store.database import Store

CALLS = 1000
QUESTIONS = 100


def run(data: Path) -> Iterator[Figure]:
    if not (server := os.environ.get("CITEBOARD_TEST_POSTGRES")):
        print("  It needs a server: .ci/services python -m benchmarks DATA postgres")
        return
    folder = data / "legalbench_rag"
    questions = [row["question"] for row in random.Random(0).sample(read_rows(folder / "labels.jsonl"), QUESTIONS)]
    measured, found = [], []
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, CITEBOARD_EMBEDDINGS="off"):
        for location in (f"{server}?board=benchmark_{secrets.token_hex(4)}", scratch):
            with citeboard.open(location) as board:
                figures = _add(board, folder / "documents")
                found.append(_search(board, questions, figures))
                measured.append(figures | _call(board._store))
    for measure, value in measured[0].items():
        yield Figure(measure, value, measured[1][measure], "SQLite")
    same = sum(one == other for one, other in zip(*found, strict=True))
    yield Figure(f"questions of {QUESTIONS} with the same candidates, hits and scores, in order", same)


def _add(board: citeboard.Board, folder: Path) -> dict[str, float]:
    empty = _size(board._store)
    with _timing_the_lock(board._store) as held:
        count = len(board.add([folder]).documents)
    files = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    size = _size(board._store) - empty
    return {
        f"kB on the board for each of {count} contracts": size / count / 1000,
        "  as a multiple of its file's": size / files,
        "  ms under the write lock to file one": 1000 * sum(held) / count,
    }


def _search(board: citeboard.Board, questions: list[str], figures: dict[str, float]) -> list[object]:
    found: list[object] = []
    seconds = []
    for question in questions:
        started = time.perf_counter()
        with board._store.read() as db:
            candidates = index.matching(db, list(dict.fromkeys(terms(question))), None, 100)
        seconds.append(time.perf_counter() - started)
        found.append((candidates, board.search(question.rpartition("; ")[2]).hits))
    figures["the 100 best passages for a long question: median ms"] = 1000 * statistics.median(seconds)
    return found


def _call(store: Store) -> dict[str, float]:
    """The two writes that every model call takes: its lease, with a budget, and its reply of 2 kB."""
    keys = [secrets.token_hex(32) for _ in range(CALLS)]
    with store.write() as tx:
        run = runs.admit(tx, Admission(Task("check"), 1, Crew("a:b", "a:b"), "keywords", budget=10**12), "key", None)
        for key in keys:
            jobs.post(tx, key, "a:b", b"{}", ())
    ours, theirs = time.process_time(), _server_cpu(store)
    with _timing_the_lock(store) as held:
        for key in keys:
            with store.write() as tx:
                call = jobs.lease(
                    tx, run, key, 0, holder=jobs.this_process(), destination="", seconds=60, reservation=9
                )
            with store.write() as tx:
                jobs.settle(tx, call, "answered", jobs.Receipt(5), secrets.token_hex(1000).encode())
    return {
        "a call's lease or reply: median ms under the write lock": 1000 * statistics.median(held),
        "  mean": 1000 * statistics.mean(held),
        "  CPU ms in Citeboard": 1000 * (time.process_time() - ours) / len(held),
        "  CPU ms in the server": 1000 * (_server_cpu(store) - theirs) / len(held),
    }


@contextmanager
def _timing_the_lock(store: Store) -> Iterator[list[float]]:
    """From asking for it, with nobody else writing, until the commit is on the disk."""
    writing, held = store.backend.writing, list[float]()

    @contextmanager
    def timed() -> Iterator[object]:
        started = time.perf_counter()
        with writing() as opened:
            yield opened
        held.append(time.perf_counter() - started)

    with mock.patch.object(store.backend, "writing", timed):
        yield held


def _size(store: Store) -> int:
    with store.read() as db:
        if store.folder:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        else:
            query = """SELECT sum(pg_total_relation_size(oid)) FROM pg_class
                WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace"""
        return int(db.exec_driver_sql(query).scalar_one())


def _server_cpu(store: Store) -> float:
    """Of the process behind the connection that a lone thread always gets."""
    if store.folder:
        return 0
    with store.read() as db:
        pid = db.exec_driver_sql("SELECT pg_backend_pid()").scalar_one()
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
