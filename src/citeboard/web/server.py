"""Listens on loopback, or where a port on loopback is forwarded to."""

import errno
import os
import socket
import threading
from ipaddress import IPv4Address
from types import FrameType

import uvicorn

from citeboard.board.workspace import Workspace
from citeboard.records.errors import Error
from citeboard.web.app import create_app

_HOST = "127.0.0.1"
_USUAL_PORT = 8737


class Server(uvicorn.Server):
    """It has its port, and so its address, from the start. Without a `port`, it is the last one if that is free."""

    def __init__(self, workspace: Workspace, port: int | None, host: str = _HOST) -> None:
        self._closing = threading.Event()
        self._listener = _listen(host, [workspace.keepsake.kept.port or _USUAL_PORT, 0] if port is None else [port])
        port = self._listener.getsockname()[1]
        workspace.keepsake.note_port(port)
        self.address = f"http://{_HOST}:{port}/?token={workspace.keepsake.kept.token}"
        config = uvicorn.Config(
            create_app(workspace, self._closing),
            access_log=False,  # it would hold the token, and documents' names
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def listen(self) -> None:
        """Until `stop` or a signal."""
        with self._listener:
            self.run([self._listener])

    def stop(self) -> None:
        self._closing.set()
        self.should_exit = True

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._closing.set()
        super().handle_exit(sig, frame)


def _listen(host: str, ports: list[int]) -> socket.socket:
    try:
        listener = socket.create_server((str(IPv4Address(host)), ports[0]), backlog=256)
    except ValueError:
        raise Error(f"--listen cannot be {host!r}. Give an IPv4 address, such as 0.0.0.0.") from None
    except OSError as failure:
        if failure.errno == errno.EADDRNOTAVAIL:
            raise Error(f"{host} is not an address of this machine. Name another with --listen.") from failure
        if ports[1:]:
            return _listen(host, ports[1:])
        why = os.strerror(failure.errno or 0).lower()
        raise Error(f"Port {ports[0]} cannot be used ({why}). Name another with --port, or leave it out.") from failure
    # Or a reply's body waits 40 ms for its headers to be acknowledged. Connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
