"""What routes share."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel

from citeboard.board.workspace import Workspace

MOST = 2**31 - 1
Offset = Annotated[int, Query(ge=0, le=MOST)]
Limit = Annotated[int, Query(ge=1, le=5000)]


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Open = Annotated[Workspace, Depends(_workspace)]


class _Reader:
    """Gives a result that depends only on the board and the address, made once for all who ask for it."""

    def __init__(self, workspace: Workspace, request: Request) -> None:
        self._workspace, self._key = workspace, (request.scope["path"], request.scope["query_string"])

    def __call__(self, make: Callable[[], BaseModel]) -> Response:
        self._workspace.watcher.nudge()
        return Response(
            self._workspace.memo.get(self._key, lambda: make().model_dump_json()), media_type="application/json"
        )


async def _reader(workspace: Open, request: Request) -> _Reader:
    return _Reader(workspace, request)


Shared = Annotated[_Reader, Depends(_reader)]
