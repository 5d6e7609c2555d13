"""What routes share."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel

from citeboard.board.workspace import Workspace
from citeboard.board.workspace.memo import Follows
from citeboard.web.shortcut import address_of

MOST = 2**31 - 1
Offset = Annotated[int, Query(ge=0, le=MOST)]
Limit = Annotated[int, Query(ge=1, le=5000)]


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Open = Annotated[Workspace, Depends(_workspace)]


def shared(request: Request, make: Callable[[], BaseModel], follows: Follows = lambda now: now.results) -> Response:
    """A result that depends only on the address and on what it `follows`, made once for all who ask for it."""
    workspace: Workspace = request.app.state.workspace
    workspace.watcher.nudge()
    address = address_of(request.scope)
    return Response(
        workspace.memo.get(address, lambda: make().model_dump_json().encode(), follows), media_type="application/json"
    )
