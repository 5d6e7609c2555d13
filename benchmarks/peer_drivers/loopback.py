"""Keeps a peer on this machine, whatever a later release of its dependencies may try."""

import os
import sys
from typing import Any


def confine() -> None:
    sys.addaudithook(_check)


def _check(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"The peer was about to reach for {host!r}, and was stopped.", file=sys.stderr, flush=True)
        os._exit(3)  # it might swallow an exception
