"""What the workspace's API takes and gives, besides the results of commands."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from citeboard.records import results
from citeboard.records.content import Kind
from citeboard.records.entries import Verdict
from citeboard.records.results import Result
from citeboard.records.runs import Effort
from citeboard.records.tables import Table

Dollars = Annotated[float, Field(ge=0, lt=1e9)]


class Request(Result):
    model_config = ConfigDict(defer_build=False, extra="forbid")


class Order(Request):
    """A task, and who is to do it. What is left out comes from the settings."""

    command: Literal["ask", "check", "compare", "table"]
    question: str = Field("", description="For ask.")
    documents: list[str] = Field([], description="The scope, empty for the whole board. For compare: baseline, draft.")
    columns: list[str] = Field([], description="For table: a question for each column.")
    sets: list[str] = Field([], description="For table: the names of shipped sets of columns.")
    sample: int | None = Field(None, ge=1, lt=10**9, description="For table: fill only so many rows.")
    model: str | None = None
    runtime: str | None = None
    effort: Effort | None = None
    budget: Dollars | None = None


class Refresh(Request):
    budget: Dollars | None = Field(None, description="In place of the budget that the run had.")


class Directive(Request):
    text: str


class Word(Request):
    """A person's word on an entry."""

    verdict: Verdict
    value: str | None = Field(None, description="The right wording, for correct.")
    note: str | None = None
    by: str | None = None


class NewRuling(Request):
    """A person's word on which of two documents prevails."""

    document: str
    verb: Literal["governs", "amends", "unrelated"] = Field(description="`unrelated` takes a ruling back.")
    other: str
    by: str | None = None


class Marked(Result):
    marks: dict[str, list[str]] = Field({}, description="By id: what a reader must know before relying on the item.")


class Labelled(Marked):
    topics: dict[str, str] = Field({}, description="By id: what a finding or a note is about, in a few words.")


class ListedRun(results.Run):
    superseded_by: str | None = Field(None, description="The latest run of the same task by the same workers.")


class RunList(Result):
    runs: list[ListedRun]


class ShownRun(ListedRun, Marked):
    summary: list[str] = Field([], description="What was looked at, and what could not be, in sentences.")
    budget_usd: float | None = None


class ShownAnswer(results.Answer, ShownRun):
    pass


class ShownFindings(results.Findings, ShownRun):
    pass


class ShownTable(Table, ShownRun):
    total: int = Field(0, description="How many rows match. `rows` is one page of them.")


class ShownTrace(results.Trace, Labelled):
    pass


class ShownParty(results.Party, Labelled):
    pass


class Entries(Labelled):
    entries: list[results.Entry]
    total: int


class RoundOfJobs(Result):
    number: int
    jobs: int
    answered: int
    refused: int


class Work(Entries):
    """How a run is getting on, or got on. `entries` are the latest of its working notes."""

    signals: list[results.Signal]
    directives: list[str]
    rounds: list[RoundOfJobs]
    log: list[results.Activity]


class Version(Result):
    version: int
    added: str
    characters: int


class ListedDocument(results.DocumentStatus):
    title: str
    uploaded: bool = Field(description="It came through the workspace, and follows no file.")
    versions: list[Version]
    unread: list[results.UnreadPart]


class Documents(Result):
    documents: list[ListedDocument]
    missing: list[str] = Field(description="Folders that are out of reach. Their documents stay on the board.")


class ListedParty(Result):
    name: str
    documents: int


class Parties(Result):
    parties: list[ListedParty]


class SourceCell(Result):
    start: int
    column: int
    text: str


class SourceBlock(Result):
    start: int
    kind: Kind
    level: int
    text: str
    table: int | None
    cells: list[SourceCell]


class Source(Result):
    """A document as paragraphs and rows. A very long one comes in parts, from `start` to `end` of its text."""

    document: str
    version: int
    current: int | None = Field(description="Today's version; null if the document is gone or unreadable.")
    characters: int
    start: int
    end: int
    blocks: list[SourceBlock]
    annotations: list[results.Remark]
    pages: int = Field(description="How many page images there are; 0 unless it is a PDF or a scan.")


class PageBoxes(Result):
    page: int
    width: float
    height: float
    rectangles: list[tuple[float, float, float, float]] = Field(description="Left, top, right, bottom, in points.")


class Boxes(Result):
    pages: list[PageBoxes]


class WorkerChoice(Result):
    model: str
    ready: bool
    sends_to: list[str] = Field(description="The servers that are shown text, or `agent`.")
    leaves_machine: bool
    problem: str | None


class Choices(Result):
    """What an order may name, and what it gets if it names nothing."""

    workers: list[WorkerChoice]
    runtimes: list[str]
    sets: list[str]
    model: str
    runtime: str
    effort: Effort | None
    budget: float | None


class Progress(Result):
    run: str | None
    activity: str
    done: int
    total: int


class Event(Result):
    """The state of the board. One is sent on connecting, and another whenever it differs."""

    position: int
    progress: list[Progress]
    notices: list[str]
