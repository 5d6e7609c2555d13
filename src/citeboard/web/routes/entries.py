"""Entries, what they rest on, people's word on them, and parties."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from citeboard.outputs import inventory, marked
from citeboard.records.entries import EntryKind, Status
from citeboard.records.results import Entry
from citeboard.records.workspace import Entries, Parties, ShownParty, ShownTrace, Word
from citeboard.store import entries
from citeboard.web.problems import or_not_found
from citeboard.web.routes.common import Limit, Offset, Open, shared

router = APIRouter(tags=["Entries"])


@router.get("/entries", response_model=Entries)
def list_entries(
    workspace: Open,
    request: Request,
    query: Annotated[str, Query(max_length=500, description="Words that an entry must hold.")] = "",
    status: Status | None = None,
    kind: EntryKind | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Response:
    """Search the entries. Without a `status`, all that are neither superseded nor retracted."""
    return shared(request, lambda: inventory.entries_of(workspace.store, query, status, kind, offset, limit))


@router.get("/entries/{id}", response_model=ShownTrace)
def trace_entry(workspace: Open, request: Request, id: str) -> Response:
    """An entry, with the entries and the text that it rests on."""
    with or_not_found():
        return shared(request, lambda: marked.shown_trace(workspace.store, id))


@router.post("/entries/{id}/decide")
def decide_entry(workspace: Open, id: str, word: Word) -> Entry:
    """Confirm, correct, reject or annotate it. A run in progress drops a rejected entry at its next step."""
    with workspace.store.read() as db, or_not_found():
        entries.named(db, id)
    return workspace.board.decide(id, word.verdict, value=word.value, note=word.note, by=word.by)


@router.get("/parties", response_model=Parties)
def list_parties(workspace: Open, request: Request) -> Response:
    """The parties that documents introduce, the most often named first."""
    return shared(request, lambda: inventory.parties_of(workspace.store), lambda now: now.documents)


@router.get("/parties/{name:path}", response_model=ShownParty)
def show_party(workspace: Open, request: Request, name: str) -> Response:
    """A party's names and roles, and every entry about it."""
    with or_not_found():
        return shared(request, lambda: workspace.party(name))
