"""Real Postgres servers: the one that `.ci/services` started, or one that a test may kill."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

# Read on import, since each test's environment is cleared.
SHARED = os.environ.get("CITEBOARD_TEST_POSTGRES")
_OWNER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # Postgres refuses to run as root


def fresh_board(server: str | None = SHARED) -> str:
    """The URL of a board that does not exist yet."""
    if server is None:
        pytest.fail("This test needs Postgres. Run it through .ci/services.")
    return f"{server}?board=test_{secrets.token_hex(6)}"


class Postgres:
    """A server of the test's own. It keeps its port and its data from `kill` to `start`."""

    def __init__(self, user="citeboard", fsync=False):
        if not shutil.which("initdb"):
            pytest.fail("This test needs Postgres. Run it through .ci/services.")
        self._fsync = fsync
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.password = secrets.token_hex(12)
        self.url = f"postgresql://{user}:{self.password}@127.0.0.1:{self.port}/postgres"
        self._user, self._process = user, None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        (self.folder / "password").write_text(self.password)
        if _OWNER:
            shutil.chown(self.folder, _OWNER)
        initdb = f"initdb -D data -U {self._user} --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync"
        subprocess.run(initdb.split(), cwd=self.folder, user=_OWNER, check=True, stdout=subprocess.DEVNULL)
        self.start()
        return self

    def __exit__(self, *failure):
        self.kill()
        shutil.rmtree(self.folder)

    def fresh_board(self) -> str:
        return fresh_board(self.url)

    def start(self):
        """Returns once it has recovered and takes connections."""
        # Only the server is ever killed, not the machine, so what it wrote need not be forced to the disk.
        command = f"postgres -D data -h 127.0.0.1 -p {self.port} -c fsync={self._fsync} -c unix_socket_directories="
        ready = f"pg_isready -q -h 127.0.0.1 -p {self.port} -U {self._user} -d postgres"
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command.split(), cwd=self.folder, user=_OWNER, stdout=log, stderr=log)
        patience = time.monotonic() + 60
        while subprocess.run(ready.split()).returncode:
            assert self._process.poll() is None and time.monotonic() < patience, (self.folder / "log").read_text()
            time.sleep(0.05)

    def kill(self):
        """`kill -9` for the server and every process of it."""
        if self._process is None:
            return
        self._process.send_signal(signal.SIGSTOP)  # so that it starts no more of them
        pid = self._process.pid
        children = [int(child) for child in _output("pgrep", "-P", pid).split()]
        for child in children:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        # A new server refuses to start while one of them still holds the shared memory.
        while children and set(_output("ps", "-o", "state=", "-p", ",".join(map(str, children))).split()) - {"Z"}:
            time.sleep(0.01)
        self._process.kill()
        self._process.wait()
        self._process = None


def _output(*command) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout
