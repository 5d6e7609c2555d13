"""Documents, which of them prevails, and their text and pages."""

from operator import attrgetter
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from citeboard.board.workspace import Workspace
from citeboard.documents import limits
from citeboard.outputs import inventory, source
from citeboard.outputs.status import rulings_of
from citeboard.records.errors import Error
from citeboard.records.results import Added, Hits, Removed, Rulings
from citeboard.records.workspace import Boxes, Documents, NewRuling, Source
from citeboard.web.problems import or_not_found
from citeboard.web.routes.common import MOST, Offset, Open, shared

router = APIRouter(tags=["Documents"])
Version = Annotated[int | None, Query(ge=1, le=MOST, description="By default the latest.")]

_DOCUMENTS = attrgetter("documents")
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}, "maxItems": 1000}
_FORM = {"multipart/form-data": {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}}}
_NO_FILES = "No file came. Send multipart/form-data, with each file in a field named files."


class _InMemory(MultiPartParser):
    spool_max_size = limits.FILE_BYTES  # so that no document passes through the system's temporary folder


@router.get("/documents", response_model=Documents)
def list_documents(workspace: Open, request: Request) -> Response:
    """Each document with its state, its versions and what could not be read."""
    watcher = workspace.watcher
    return shared(
        request,
        lambda: inventory.documents_of(workspace.store, watcher.missing),
        lambda now: (now.documents, *watcher.missing),
    )


@router.post(
    "/documents", max_body_size=limits.FILE_BYTES, openapi_extra={"requestBody": {"required": True, "content": _FORM}}
)
async def upload_documents(workspace: Open, request: Request, local_only: bool = False) -> Added:
    """Read files. Name one from a folder `folder/file`. One with an earlier upload's name is its new version."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Error(_NO_FILES)
    try:
        form = await _InMemory(request.headers, request.stream()).parse()
    except (MultiPartException, ValueError) as failure:
        raise Error(f"The upload cannot be read ({str(failure).rstrip('.')}). Send it again.") from failure
    files = [(one.filename or "", await one.read()) for one in form.getlist("files") if isinstance(one, UploadFile)]
    await form.close()
    if not files:
        raise Error(_NO_FILES)
    return await run_in_threadpool(workspace.upload, files, local_only)


@router.delete("/documents")
def remove_document(workspace: Open, document: str, purge: bool = False) -> Removed:
    """Take a document off the board. With `purge`, also erase it and all that was derived from it."""
    return workspace.board.remove(document, purge=purge)


@router.get("/rulings", response_model=Rulings)
def list_rulings(workspace: Open, request: Request) -> Response:
    """Which documents govern or amend which."""
    return shared(request, lambda: rulings_of(workspace.store))


@router.post("/rulings")
def give_ruling(workspace: Open, ruling: NewRuling) -> Rulings:
    """It replaces any earlier one on the two documents. The results that it bears on are marked stale."""
    return workspace.board.rule(ruling.document, ruling.verb, ruling.other, by=ruling.by)


@router.get("/search", response_model=Hits)
def search(workspace: Open, request: Request, query: str, limit: Annotated[int, Query(ge=1, le=100)] = 10) -> Response:
    """The passages that best fit a question or some keywords."""
    return shared(request, lambda: workspace.search(query, limit), _DOCUMENTS)


@router.get("/source", response_model=Source)
def read_source(workspace: Open, request: Request, document: str, version: Version = None, at: Offset = 0) -> Response:
    """A document as paragraphs and rows. Of a very long one, the part that holds the offset `at`."""
    return shared(request, lambda: source.part_of(_opened(workspace, document, version), at), _DOCUMENTS)


@router.get("/source/boxes", response_model=Boxes)
def find_boxes(
    workspace: Open, request: Request, document: str, start: Offset, end: Offset, version: Version = None
) -> Response:
    """Where a stretch of text stands on the pages of a PDF or scan."""
    return shared(request, lambda: source.boxes_of(_opened(workspace, document, version), start, end), _DOCUMENTS)


@router.get("/source/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def draw_page(
    workspace: Open, document: str, page: Annotated[int, Query(ge=1, le=MOST)], version: Version = None
) -> Response:
    """A page of a PDF or scan, as an image."""
    return Response(source.page_image(_opened(workspace, document, version), page), media_type="image/png")


def _opened(workspace: Workspace, document: str, version: int | None) -> source.Opened:
    with or_not_found():
        return source.open_version(workspace.store, document, version)
