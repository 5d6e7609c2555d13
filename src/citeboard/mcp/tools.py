"""The tools. Their docstrings are what agents read, in every conversation: each word must earn its place."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from mcp.types import ToolAnnotations
from pydantic import Field, WithJsonSchema

from citeboard.board.blackboards import adding, finding, gate, posting, reading, results, state, work
from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.drafts import Draft, unpacked
from citeboard.board.blackboards.replies import Reply
from citeboard.mcp.arguments import terse
from citeboard.mcp.ceiling import written
from citeboard.records.entries import Severity, SignalKind

T = TypeVar("T", bound=Callable[..., Reply])
TOOLS: dict[str, ToolAnnotations] = {}
RUNS = ("bb_ask", "bb_check", "bb_compare", "bb_table")  # these reach a provider if the server has a hosted model

Count = Annotated[int, Field(ge=1, le=10**9)]
Offset = Annotated[int, Field(ge=0, le=10**9, description="The next_offset of the last reply.")]
Names = Annotated[Sequence[str], Field(description="Keep to these documents or folders.")]
Model = Annotated[str, Field(description='"local" quotes and computes; with "agent" you do the jobs.')]
Verbatim = Annotated[str, WithJsonSchema({"type": "string", "verbatim": True})]
Object = Annotated[Any, WithJsonSchema({"type": "object"})]
# Each entry is checked on its own, so that one bad entry does not lose the others.
Entries = Annotated[list[Any], WithJsonSchema({"type": "array", "items": terse(Draft.model_json_schema())})]


def _tool(*, read_only: bool = False, destructive: bool = False, idempotent: bool = True) -> Callable[[T], T]:
    def register(method: T) -> T:
        TOOLS[method.__name__] = ToolAnnotations(
            read_only_hint=read_only, destructive_hint=destructive, idempotent_hint=idempotent, open_world_hint=False
        )
        return method

    return register


class Tools:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    # The tools that agents know from Blackboard MCP

    @_tool()
    def bb_create(self, task: str, metadata: Object = None) -> Reply:
        """Start a blackboard for one question or task. Look in bb_list first."""
        return state.create(self._desk, task, unpacked(metadata))

    @_tool(read_only=True)
    def bb_list(self, offset: Offset = 0) -> Reply:
        """The blackboards of all sessions, newest first, so that you can extend one."""
        return state.list_all(self._desk, offset)

    @_tool()
    def bb_add_document(self, blackboard_id: str, name: str, text: Verbatim, sections: Sequence[str] = ()) -> Reply:
        """Add text that has no file; for files use bb_add_files. The same name again makes a new version."""
        return adding.add_document(self._desk, blackboard_id, name, text.encode(errors="replace").decode(), sections)

    @_tool()
    def bb_add_entries(self, blackboard_id: str, entries: Entries, worker_id: str = "") -> Reply:
        """Record findings, many in a call. Evidence that is not in its document rejects the entry. An entry is grounded
        if its evidence holds all its figures, dates and names. Contradictions are detected. To correct an entry,
        supersede it."""
        return posting.add_entries(self._desk, blackboard_id, entries, worker_id)

    @_tool()
    def bb_add_signal(
        self,
        blackboard_id: str,
        signal_type: SignalKind,
        content: str,
        priority: Severity = "medium",
        origin_entry: str = "",
    ) -> Reply:
        """Record an open question. A high or critical one blocks convergence until an entry addresses it."""
        return posting.add_signal(self._desk, blackboard_id, signal_type, content, priority, origin_entry)

    @_tool(read_only=True)
    def bb_get_state(
        self, blackboard_id: str, entry_status: state.Shown = "current", max_entries: Count = 50, offset: Offset = 0
    ) -> Reply:
        """A blackboard's entries (newest first), open signals, documents and reading progress."""
        return state.get_state(self._desk, blackboard_id, entry_status, max_entries, offset)

    @_tool()
    def bb_mark_read(self, blackboard_id: str, doc_id: str, sections: Sequence[str] = ()) -> Reply:
        """Say that you have read a document (doc_id or name), or some sections of it, other than by bb_read."""
        return reading.mark_read(self._desk, blackboard_id, doc_id, sections)

    @_tool(read_only=True)
    def bb_search(
        self, blackboard_id: str, query: str, max_results: Count = 5, context_chars: Annotated[int, Field(ge=0)] = 0
    ) -> Reply:
        """Search the blackboard's entries, earlier reading notes and all documents, by keywords or an entry id."""
        return finding.search(self._desk, blackboard_id, query, max_results, context_chars)

    @_tool(read_only=True)
    def bb_convergence(self, blackboard_id: str) -> Reply:
        """Whether the blackboard is fit to answer from. Each blocker names its remedy."""
        return gate.convergence(self._desk, blackboard_id)

    @_tool(read_only=True)
    def bb_synthesis(self, blackboard_id: str, force: bool = False, offset: Offset = 0) -> Reply:
        """The cited entries to write your answer from. Refused until the blackboard converges, unless you force it."""
        return gate.synthesis(self._desk, blackboard_id, force, offset)

    @_tool(idempotent=False)
    def bb_iterate(self, blackboard_id: str, expire_stale: bool = True) -> Reply:
        """Start the next round of work. expire_stale closes low and medium signals that are three rounds old."""
        return state.iterate(self._desk, blackboard_id, expire_stale)

    @_tool(idempotent=False)
    def bb_snapshot(self, blackboard_id: str, label: str = "") -> Reply:
        """Name this moment, so that the user can look back at it with `citeboard status --at LABEL`."""
        return state.snapshot(self._desk, blackboard_id, label)

    @_tool(read_only=True)
    def bb_diagram(
        self,
        blackboard_id: str,
        entry_status: Literal["current", "active", "disputed", "stale", "superseded", "retracted", "all"] = "current",
        max_entries: Count = 30,
        include_signals: bool = True,
        direction: Literal["TD", "TB", "LR", "RL", "BT"] = "TD",
    ) -> Reply:
        """A Mermaid diagram of the entries, their documents and their links."""
        from citeboard.board.blackboards.sharing import diagram

        status = None if entry_status == "current" else entry_status
        return diagram(self._desk, blackboard_id, status, max_entries, include_signals, direction.replace("TB", "TD"))

    @_tool(destructive=True)
    def bb_export(self, blackboard_id: str, path: str = "") -> Reply:
        """Write the blackboard as one offline .html page, with a briefing and an evidence map."""
        from citeboard.board.blackboards.sharing import export

        return export(self._desk, blackboard_id, path)

    # Citeboard's own

    @_tool(read_only=True)
    def bb_resume(self, run: str = "", offset: Offset = 0) -> Reply:
        """Where earlier work stands: documents, blackboards, runs, stale answers, next steps. With run: its result."""
        return results.earlier_result(self._desk, run, offset) if run else results.resume(self._desk)

    @_tool()
    def bb_add_files(self, paths: list[str], blackboard_id: str = "") -> Reply:
        """Add files or folders (PDF, Word, Excel, slides, mail, text), and follow their changes."""
        return adding.add_files(self._desk, paths, blackboard_id)

    @_tool(idempotent=False)
    def bb_read(
        self,
        blackboard_id: str = "",
        document: str = "",
        offset: Annotated[int | None, WithJsonSchema({"type": "integer", "description": "In the document."})] = None,
    ) -> Reply:
        """The next unread stretch of text, which then counts as read. Give a document to read that one, even again."""
        return reading.read_next(self._desk, blackboard_id, document, offset)

    @_tool()
    def bb_ask(self, question: str, documents: Names = (), model: Model = "") -> Reply:
        """Answer a question from the documents, with exact quotes, or say that it was not found."""
        return work.ask(self._desk, question, documents, model)

    @_tool()
    def bb_check(self, documents: Names = (), model: Model = "") -> Reply:
        """Find conflicts between documents, wrong sums, name variants, broken references and missing documents."""
        return work.check(self._desk, documents, model)

    @_tool()
    def bb_compare(self, baseline: str, draft: str, model: Model = "") -> Reply:
        """Set a draft against its term sheet or earlier version, term by term. Each is a document's name or a path."""
        return work.compare(self._desk, baseline, draft, model)

    @_tool()
    def bb_table(self, columns: list[str], documents: Names = (), model: Model = "") -> Reply:
        """Put each question in columns to each document, and get a cited row for each."""
        return work.table(self._desk, columns, documents, model)

    @_tool(read_only=True)
    def bb_party(self, name: str, offset: Offset = 0) -> Reply:
        """A company's or person's spellings and roles in the documents, and the entries about it."""
        return results.party(self._desk, name, offset)

    @_tool(idempotent=False)
    def bb_next_job(self, run: str = "", grant: str = "", offset: Offset = 0) -> Reply:
        """Take a job of a run with model "agent": a prompt, and the schema of your reply. For the rest of a long
        prompt, give its grant and offset. When the jobs are done, this gives the result."""
        return work.rest_of_prompt(self._desk, grant, offset) if grant else work.next_job(self._desk, run)

    @_tool()
    def bb_submit_job(self, grant: str, reply: Object) -> Reply:
        """Hand in a job's reply. If it is not accepted, mend it and submit it under the same grant."""
        return work.submit_job(self._desk, grant, reply if isinstance(reply, str) else written(reply))
