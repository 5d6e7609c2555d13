"""The board as a whole."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from citeboard.board.health import examine
from citeboard.outputs.evidence import gather, graph_data
from citeboard.outputs.status import status_of
from citeboard.records.results import BoardStatus, Health
from citeboard.records.workspace import Event
from citeboard.store.backend import Unreachable
from citeboard.web.routes.common import Open, shared

router = APIRouter(tags=["Board"])
_SECONDS_BETWEEN_LOOKS = 0.25


@router.get("/status", response_model=BoardStatus)
def show_status(workspace: Open, request: Request) -> Response:
    """What is known, stale, disputed or unread."""
    return shared(
        request,
        lambda: status_of(workspace.store, workspace.watcher.missing, None),
        lambda now: (now.results, *workspace.watcher.missing),
    )


@router.get("/graph", response_model=dict[str, Any])
def draw_graph(workspace: Open) -> Response:
    """The evidence map, laid out for the page that draws it. Its fields may change: `citeboard export` gives data."""
    data = workspace.memo.get("graph", lambda: msgspec.json.encode(graph_data(gather(workspace.store))))
    return Response(data, media_type="application/json")


@router.get("/health")
def check_health(workspace: Open) -> Health:
    """What `citeboard doctor` finds. It verifies the whole board, and calls no model."""
    wiring = workspace.wiring
    return examine(wiring.store.location, None, False, wiring.observer, wiring.settings.temporal)


@router.get("/events", response_class=EventSourceResponse)
async def follow_events(workspace: Open, request: Request) -> AsyncIterator[Event]:
    """Server-sent events. When `position` moves, whichever process moved it, read again what you show."""
    last = None
    with suppress(Unreachable):  # the page says that it is out of touch, and connects again
        while not request.app.state.closing.is_set():
            if (event := await run_in_threadpool(workspace.event)) != last:
                yield (last := event)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
