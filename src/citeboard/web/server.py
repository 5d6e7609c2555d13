"""Listens on loopback, or where a port on loopback is forwarded to."""

import threading
from types import FrameType

import uvicorn

from citeboard.board.workspace import Workspace
from citeboard.listening import LOOPBACK, listening
from citeboard.web.app import create_app

_USUAL_PORT = 8737


class Server(uvicorn.Server):
    """It has its port, and so its address, from the start. Without a `port`, it is the last one if that is free."""

    def __init__(self, workspace: Workspace, port: int | None, host: str = LOOPBACK) -> None:
        self._closing = threading.Event()
        ports = [workspace.keepsake.kept.port or _USUAL_PORT, 0] if port is None else [port]
        self._listener = listening(*ports, host=host)
        port = self._listener.getsockname()[1]
        workspace.keepsake.note_port(port)
        self.address = f"http://{LOOPBACK}:{port}/?token={workspace.keepsake.kept.token}"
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
