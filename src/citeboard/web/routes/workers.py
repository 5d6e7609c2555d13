"""Workers' reliability and the levers' actions."""

from fastapi import APIRouter
from pydantic import BaseModel

from citeboard.records.workers import Workers
from citeboard.web.problems import or_not_found
from citeboard.web.routes.common import Open

router = APIRouter(tags=["Workers"])


class Release(BaseModel):
    worker: str
    trust: bool = False


@router.get("/workers")
def list_workers(workspace: Open, run: str | None = None) -> Workers:
    """How reliable each model and agent has been, and what was done about it: on the whole board, or in one run."""
    with or_not_found():
        return workspace.board.workers(run)


@router.post("/workers/release")
def release_worker(workspace: Open, release: Release) -> Workers:
    """Let a frozen worker work again. With `trust`, it is never frozen again."""
    return workspace.board.release(release.worker, trust=release.trust)
