"""The pool's hold on one reading process.

A plain subprocess: forking is unsafe among threads, and multiprocessing's spawn runs the user's script again.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from citeboard.documents import limits
from citeboard.documents.pool.frames import GREETING, Found, Reply, Request, Working, receive, send
from citeboard.records.errors import Error

_START_SECONDS = 120


class Died(Exception):
    """The process hung or crashed while it read `member`."""

    def __init__(self, member: str, reason: str) -> None:
        self.member = member
        self.reason = reason


class ReadingProcess:
    def __init__(self) -> None:
        # Its temporary files are copies of confidential documents, and must go even if it is killed.
        self._scratch = tempfile.mkdtemp(prefix="citeboard-")
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "citeboard.documents.pool", self._scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | {"PYTHONPATH": _import_path(), "TMPDIR": self._scratch, "OPENBLAS_NUM_THREADS": "1"},
                # In a group of its own, Ctrl-C passes it by and it can be ended with all that it started.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            shutil.rmtree(self._scratch)
            raise Error(f"A process to read files could not be started ({error}). Check the installation.") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._decoder: msgspec.msgpack.Decoder[Reply] = msgspec.msgpack.Decoder(Reply)
        self._greeted = self._hung = False
        self._deadline = 0.0

    def read(self, name: str, data: bytes, lost: dict[str, str]) -> list[msgspec.Raw]:
        member, documents = "", []
        finished = threading.Event()
        self._deadline = time.monotonic() + (limits.SILENT_SECONDS if self._greeted else _START_SECONDS)
        threading.Thread(target=self._watch, args=(finished,), daemon=True).start()
        try:
            self._await_greeting()
            send(self._requests, Request(name.encode(errors="replace").decode(), data, lost, limits.SILENT_SECONDS))
            while True:
                reply = self._decoder.decode(receive(self._replies))
                self._deadline = time.monotonic() + limits.SILENT_SECONDS
                if isinstance(reply, Working):
                    member = reply.member
                elif isinstance(reply, Found):
                    documents.append(reply.document)
                else:
                    return documents
        except (EOFError, OSError, msgspec.DecodeError):
            raise Died(member, self._cause_of_death()) from None
        finally:
            finished.set()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        """End it and its children. Safe from any thread; the one that reads from it then sees `Died`."""
        if self._process.returncode is not None:
            return
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True, check=False)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _await_greeting(self) -> None:
        printed = b""
        while not self._greeted:
            line = self._replies.readline()
            if not line:
                said = printed.decode(errors="replace").strip() or "it gave no reason"
                raise Error(f"A process to read files could not be started ({said}). Check the installation.")
            self._greeted, printed = line.endswith(GREETING), line

    def _watch(self, finished: threading.Event) -> None:
        while not finished.wait(min(1.0, limits.SILENT_SECONDS / 4)):
            if time.monotonic() > self._deadline:
                self._hung = True
                self.kill()
                return

    def _cause_of_death(self) -> str:
        if self._hung:
            cause = f"Reading it made no progress for {limits.SILENT_SECONDS:g} seconds and was stopped."
        else:
            cause = "Its reader crashed or ran out of memory."
        return f"{cause} Open it and save it again, in smaller parts if it is large."


def _import_path() -> str:
    """This process's own, so that both run the same code, less the folders where the user's files lie."""
    users = {Path.cwd().resolve()}
    if script := getattr(sys.modules.get("__main__"), "__file__", None):
        users.add(Path(script).resolve().parent)
    users.discard(Path(__file__).resolve().parents[3])  # unless this package lies there too
    return os.pathsep.join(str(folder) for entry in sys.path if (folder := Path(entry).resolve()) not in users)
