"""A workspace on loopback, in this process or in one of its own, and a client that holds its token."""

import subprocess
import threading
import time
from contextlib import closing, contextmanager

import httpx

from citeboard.board.workspace import Workspace
from citeboard.web.server import Server
from tests.support.rooms import COMMAND


class Client(httpx.Client):
    def __init__(self, address):
        self.address = address
        self.origin, self.token = address.split("/?token=")
        headers = {"Authorization": f"Bearer {self.token}"}
        super().__init__(base_url=self.origin, headers=headers, timeout=120, trust_env=False, verify=False)

    def read(self, path, **parameters):
        return accepted(self.get(f"/api/{path}", params=parameters))

    def do(self, path, **body):
        return accepted(self.post(f"/api/{path}", json=body))

    def upload(self, files, **parameters):
        """Gives each document's state, by name."""
        parts = [("files", (name, data.encode() if isinstance(data, str) else data)) for name, data in files.items()]
        added = accepted(self.post("/api/documents", files=parts, params=parameters))
        return {report["name"]: report["state"] for report in added["documents"]}

    def finished(self, run):
        """The result, once the run has stopped running."""
        return until(lambda: (result := self.read(f"runs/{run['run']}"))["outcome"] != "running" and result)

    def perform(self, command, **order):
        return self.finished(self.do("runs", command=command, **order))


def accepted(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.05)
    return outcome


@contextmanager
def serving(board):
    with closing(Workspace(board)) as workspace:
        server = Server(workspace, 0)
        thread = threading.Thread(target=server.listen, daemon=True)
        thread.start()
        try:
            with Client(server.address) as client:
                yield client
        finally:
            server.stop()
            thread.join(30)


@contextmanager
def serve_command(board, *options):
    """`citeboard serve`. It is killed at the end, as by a crash, unless it has stopped."""
    command = [*COMMAND, "serve", "--board", str(board), *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            with Client(process.stdout.readline().strip()) as client:
                client.process = process
                yield client
        finally:
            process.kill()


class Held:
    """Keeps a model's replies of one kind back until `release`."""

    def __init__(self, reply):
        self.reply, self.asked, self._released = reply, threading.Event(), threading.Event()
        self.release = self._released.set

    def __call__(self, prompt):
        self.asked.set()
        self._released.wait(120)
        return self.reply(prompt)
