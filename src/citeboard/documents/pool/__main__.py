"""A reading process: takes files on standard input and replies on standard output, until its input closes."""

import faulthandler
import gc
import os
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, NoReturn

import msgspec

from citeboard.documents import progress
from citeboard.documents.parsed import Parsed
from citeboard.documents.pool.frames import GREETING, Done, Found, Request, Working, receive, send
from citeboard.documents.reading import FileReading


def main(scratch: str) -> NoReturn:
    requests, replies = _take_pipes()
    gc.set_threshold(50_000, 20, 100)  # readers make many small objects and few cycles
    with suppress(OSError):  # when memory runs out, Linux should end this process and not the user's
        Path("/proc/self/oom_score_adj").write_text("1000")
    inbox: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox, scratch), daemon=True).start()
    try:
        replies.write(GREETING)
        replies.flush()
        while True:
            _answer(inbox.get(), replies)
    except OSError:
        _leave(scratch)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes out of reach of whatever a parser, or a program that it runs, reads or prints."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    return pipes


def _listen(requests: IO[bytes], inbox: SimpleQueue[Request], scratch: str) -> None:
    """Runs beside the parser, so that the parent's death is noticed even in the middle of a file."""
    try:
        while True:
            inbox.put(msgspec.msgpack.decode(receive(requests), type=Request))
    finally:
        _leave(scratch)


def _leave(scratch: str) -> NoReturn:
    shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # with tesseract or LibreOffice, if one is running
    os._exit(1)


def _answer(request: Request, replies: IO[bytes]) -> None:
    current, announced = "", 0.0
    sending = threading.Lock()  # a reader may report progress from its own threads

    def announce(member: str) -> None:
        nonlocal current, announced
        with sending:
            current, announced = member, time.monotonic()
            # A parser stuck in C code stops `_listen` too. This timer ends the process if no parent is left to.
            faulthandler.dump_traceback_later(request.silent_seconds * 2, exit=True)
            send(replies, Working(member))

    def still_at_it() -> None:
        if time.monotonic() > announced + request.silent_seconds / 100:
            announce(current)

    progress.listener.set(still_at_it)
    for document in FileReading(request.lost, announce).read(request.name, request.data):
        try:
            packed = msgspec.msgpack.encode(document)
        except UnicodeEncodeError:
            reason = "It holds characters that are not valid Unicode. Open it, save it again and add that copy."
            packed = msgspec.msgpack.encode(Parsed(document.member, document.source, None, "failed", reason))
        document.content = None
        send(replies, Found(msgspec.Raw(packed)))
    faulthandler.cancel_dump_traceback_later()
    send(replies, Done())


if __name__ == "__main__":
    main(sys.argv[1])
