"""Real Temporal servers, and real worker processes."""

import os
import shutil
import signal
import socket
import subprocess
import time

import pytest

from tests.support.rooms import COMMAND

# Read on import, since each test's environment is cleared.
SHARED = os.environ.get("CITEBOARD_TEST_TEMPORAL")
_LACKING = "This test needs Temporal. Run it through .ci/services."


def shared_temporal() -> str:
    return SHARED or pytest.fail(_LACKING)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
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
