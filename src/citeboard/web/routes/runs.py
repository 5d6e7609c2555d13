"""Starting, watching and controlling runs, and their results."""

import json
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from citeboard.board.workspace import Workspace, orders
from citeboard.board.workspace.downloads import Format, download
from citeboard.board.workspace.memo import Follows
from citeboard.outputs import shown
from citeboard.records.results import Estimate, Run
from citeboard.records.sent import Sent
from citeboard.records.workspace import (
    Choices,
    Directive,
    Order,
    Refresh,
    RunList,
    ShownAnswer,
    ShownFindings,
    ShownRun,
    ShownTable,
    Work,
)
from citeboard.runtimes import control
from citeboard.store import runs
from citeboard.store.runs import StoredRun
from citeboard.web.problems import or_not_found
from citeboard.web.routes.common import MOST, Limit, Offset, Open, shared

router = APIRouter(tags=["Runs"])
RunName = Annotated[str, Path(pattern="^r[0-9]{1,9}$")]


@router.get("/choices")
def list_choices(workspace: Open) -> Choices:
    """The workers, whether each is ready and where it sends text; the runtimes; the sets of columns."""
    return orders.choices(workspace.wiring)


@router.post("/estimates")
def estimate_run(workspace: Open, order: Order) -> Estimate:
    """What an order would cost. No model is called."""
    return workspace.runner.estimate(order)


@router.post("/runs")
def start_run(workspace: Open, order: Order) -> Run:
    """Start a run, and return at once. Work that has been done already gives its finished run."""
    return workspace.runner.start(order)


@router.get("/runs", response_model=RunList)
def list_runs(workspace: Open, request: Request) -> Response:
    """Every run, oldest first."""
    return shared(request, workspace.runs, lambda now: now.head)


@router.get("/runs/{run}", response_model=ShownAnswer | ShownFindings | ShownTable | ShownRun)
def show_run(
    workspace: Open,
    request: Request,
    run: RunName,
    where: Annotated[list[str], Query(description="Conditions, such as `Rent > $5,000`.", max_length=20)] = [],  # noqa: B006
    find: Annotated[str, Query(description="Words that a row must hold.")] = "",
    sort: Annotated[int | None, Query(ge=0, le=MOST, description="A column, from 1; 0 is the document.")] = None,
    descending: bool = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Response:
    """A run's result as it stands today. The parameters choose a page of a table's rows, and mean nothing to others."""

    def result() -> ShownRun:
        store, stored = workspace.store, _named(workspace, run)
        if stored.admission.task.command != "table":
            return workspace.result(stored.id)
        from citeboard.outputs.table_pages import page_of, sketch_of

        sketch = workspace.memo.get(("table", stored.id), lambda: sketch_of(store, stored.id), _of(run))
        return page_of(store, sketch, where, find, sort, descending, offset, limit)

    return shared(request, result, _of(run))


@router.get("/runs/{run}/work", response_model=Work)
def show_work(workspace: Open, request: Request, run: RunName) -> Response:
    """A run's working notes, open questions, directives, rounds of jobs and log."""
    return shared(request, lambda: workspace.work(_named(workspace, run).id), _of(run))


@router.get("/runs/{run}/sent", response_model=Sent)
def show_sent(workspace: Open, request: Request, run: RunName) -> Response:
    """Each call of a run: what went to whom, its receipt and its cost."""
    return shared(request, lambda: workspace.board.sent(_named(workspace, run).name), _of(run))


@router.get("/runs/{run}/file", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}})
def download_result(workspace: Open, run: RunName, format: Format) -> Response:
    """A result as Word or Excel, or a comparison's draft marked up. The header `Citeboard-Notes` lists any caveats."""
    name, data, notes = download(workspace.wiring, _named(workspace, run), format)
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Citeboard-Notes": json.dumps(notes)}
    return Response(data, headers=headers, media_type="application/octet-stream")


@router.post("/runs/{run}/pause")
def pause_run(workspace: Open, run: RunName) -> Run:
    """Start no more calls. Those in flight are kept."""
    return shown.summary_of(workspace.store, control.pause(workspace.store, _named(workspace, run).name))


@router.post("/runs/{run}/resume")
def resume_run(workspace: Open, run: RunName) -> Run:
    """Go on from where it stopped."""
    return workspace.runner.resume(_named(workspace, run))


@router.post("/runs/{run}/cancel")
def cancel_run(workspace: Open, run: RunName) -> Run:
    """End it for good. Replies that were paid for are kept for later runs."""
    return shown.summary_of(workspace.store, control.cancel(workspace.store, _named(workspace, run).name))


@router.post("/runs/{run}/steer")
def steer_run(workspace: Open, run: RunName, directive: Directive) -> Run:
    """Tell an unfinished question or task what to look into. It takes that up at its next step."""
    return workspace.board.steer(_named(workspace, run).name, directive.text)


@router.post("/runs/{run}/refresh")
def refresh_run(workspace: Open, run: RunName, terms: Refresh | None = None) -> Run:
    """Do its task again on today's documents, with the same workers. Gives the run that takes its place."""
    return workspace.runner.refresh(_named(workspace, run), terms.budget if terms else None)


def _of(run: str) -> Follows:
    return lambda now: now.of_run(int(run[1:]))


def _named(workspace: Workspace, run: str) -> StoredRun:
    with workspace.store.read() as db, or_not_found():
        return runs.named(db, run)
