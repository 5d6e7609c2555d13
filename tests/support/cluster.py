"""Real Temporal servers, and real worker processes."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict

import pytest

from citeboard.remote.connection import in_background
from citeboard.store import schema
from tests.support.rooms import COMMAND

# Read on import, since each test's environment is cleared.
SHARED = os.environ.get("CITEBOARD_TEST_TEMPORAL")
_LACKING = "This test needs Temporal. Run it through .ci/services."


def shared_temporal() -> str:
    return SHARED or pytest.fail(_LACKING)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=150):
    patience = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < patience, "It never came about."
        time.sleep(0.05)
    return found


class Temporal:
    """A server of the test's own. It keeps its port, and with `file` its state, from `kill` to `start`."""

    def __init__(self, file=None):
        if not shutil.which("temporal"):
            pytest.fail(_LACKING)
        self._file, self._port = file, free_port()
        self.address = f"127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.kill()

    def start(self):
        command = f"temporal server start-dev --headless --ip 127.0.0.1 --port {self._port}".split()
        command += ["--db-filename", str(self._file)] if self._file else []
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        ready = f"temporal operator namespace describe --namespace default --address {self.address}".split()
        wait_until(lambda: subprocess.run(ready, capture_output=True).returncode == 0)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Workers:
    """Processes of `citeboard worker` for one board, with their logs in a folder."""

    def __init__(self, board, temporal, folder, environment=None):
        self.board, self.temporal, self.processes = board, temporal, []
        self.where = ["--board", os.fspath(board), "--temporal", temporal]
        self._folder, self._environment, self._logs = folder, environment or {}, []

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.kill()
        print(self.log())

    def start(self, *options, count=1, command=COMMAND, **environment):
        """Returns once they poll."""
        started = []
        for _ in range(count):
            self._logs.append(self._folder / f"worker-{len(self._logs)}.log")
            with self._logs[-1].open("wb") as log:
                words, variables = [*command, "worker", *self.where, *options], self._environment | environment
                started.append(subprocess.Popen(words, stdout=log, stderr=log, env=os.environ | variables))
        self.processes += started
        for process, log in zip(started, self._logs[-count:], strict=True):
            wait_until(lambda: "Working for" in log.read_text() or process.poll() is not None)  # noqa: B023
            assert process.poll() is None, log.read_text()
        return started

    def kill(self):
        for process in self.processes:
            process.send_signal(signal.SIGKILL)
            process.wait()

    def log(self):
        return "".join(log.read_text() for log in self._logs)


def patched(code):
    """The command, in a process where this has run first."""
    return [sys.executable, "-c", f"{code}\nfrom citeboard.cli import main\nmain()"]


def histories(board):
    """Every history of the board's workflows, by workflow id. A run's are in order."""
    cluster = board._wiring.cluster
    client, start = cluster.connect(), "-".join(filter(None, [cluster.queue, cluster.sibling]))

    async def fetch():
        listed = [one async for one in client.list_workflows(f"WorkflowId STARTS_WITH '{start}-'")]
        found = defaultdict(list)
        for one in sorted(listed, key=lambda one: one.start_time):
            history = await client.get_workflow_handle(one.id, run_id=one.run_id).fetch_history()
            found[one.id.removeprefix(f"{start}-")].append(history.events)
        return found

    return in_background(fetch()).result()


def calls(board):
    with board._store.read() as db:
        return db.execute(schema.calls.select().order_by(schema.calls.c.id)).all()


def in_transit(board):
    with board._store.read() as db:
        return Counter(row.shelf for row in db.execute(schema.transit.select()))


FEE = "What is the fee?"


def fee_row(prompt):
    """Fills a table's row for one of the orders of `governed.furnish`."""
    return {"cells": [{"column": 1, "state": "found", "value": re.search(r"\$\d{4}", prompt)[0], "passages": [1]}]}


def fees(table):
    return sorted(row.cells[0].value for row in table.rows)


def every_fee(orders):
    return [f"${1100 + 7 * number}" for number in range(orders)]


class Gate:
    """A script that holds back `held` replies, after the first `free`, until it is opened."""

    def __init__(self, free, held, script=fee_row):
        self.free, self.held, self.opened = [], [], threading.Event()
        self._limits, self._script, self._lock = (free, held), script, threading.Lock()

    def __call__(self, prompt):
        with self._lock:
            room = [one for one, most in zip((self.free, self.held), self._limits, strict=True) if len(one) < most]
            if room:
                room[0].append(prompt)
        if room and room[0] is self.held:
            self.opened.wait(120)
        return self._script(prompt)

    def await_full(self):
        wait_until(lambda: len(self.held) == self._limits[1])
