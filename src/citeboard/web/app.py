"""Puts the routes, the pages and the guard together."""

import mimetypes
import threading
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from citeboard.board.workspace import Workspace
from citeboard.outputs import evidence
from citeboard.records.results import Result
from citeboard.web.guard import Guard
from citeboard.web.problems import REFUSALS, Problem, explain_refusals
from citeboard.web.routes import ROUTERS
from citeboard.web.shortcut import Shortcut

_STATIC = Path(__file__).with_name("static")
_LARGEST_JSON = 2_000_000
_ABOUT = (
    "All that the workspace shows and does. Send the token that `citeboard serve` printed as `Authorization: Bearer "
    "TOKEN`, or as the parameter `token`. A refusal has one field, `error`. Offsets count code points."
)


def create_app(workspace: Workspace, closing: threading.Event) -> ASGIApp:
    """Streams of events end once `closing` is set."""
    app = FastAPI(
        title="Citeboard",
        version=version("citeboard"),
        description=_ABOUT,
        docs_url=None,  # those pages load their scripts from the internet
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=_LARGEST_JSON,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.workspace, app.state.closing = workspace, closing
    _build(Result)
    explain_refusals(app)
    for router in ROUTERS:
        app.include_router(
            router,
            prefix="/api",
            dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the description: the guard does the checking
            responses={status: {"model": Problem, "description": why} for status, why in REFUSALS.items()},
        )

    @app.get("/", include_in_schema=False)
    @app.get("/api", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
    app.mount("/static/graph", StaticFiles(directory=evidence.STATIC))
    app.mount("/static", StaticFiles(directory=_STATIC))
    return Guard(Shortcut(app, workspace), workspace.keepsake.kept.token)


def _build(model: type[Result]) -> None:
    """Records are otherwise built on first use, which two threads must not do at once."""
    model.model_rebuild()
    for derived in model.__subclasses__():
        _build(derived)
