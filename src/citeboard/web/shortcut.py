"""Answers a repeated question without a thread, since each hand-over between threads waits on a busy run."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from citeboard.board.workspace import Workspace
from citeboard.records.errors import Error


def address_of(scope: Scope) -> Hashable:
    return scope["path"], scope["query_string"]


class Shortcut:
    """Gives again what `routes.common.shared` last gave for an address, if that still holds."""

    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = None
        if scope.get("method") == "GET" and not self._workspace.watcher.is_due:
            turn = self._workspace.memo.take_turn()
            await asyncio.sleep(0)  # requests that came together then share one look at the board
            with suppress(Error):  # the route will meet it too, and explain it
                body = self._workspace.memo.peek(address_of(scope), turn)
        await (Response(body, media_type="application/json") if body else self._app)(scope, receive, send)
