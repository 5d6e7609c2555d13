"""The evidence map. Its parts refer to one another by their places in its lists."""

from typing import Literal

from msgspec import Struct

from citeboard.records.entries import EntryKind, Relation, Severity, SignalKind, Status, Style

Role = Literal["claim", "finding", "cell", "gap", "note", "question"]
Flag = Literal[
    "conclusion", "conflict", "addressed", "ungrounded", "unverified", "outside", "confirmed", "corrected", "rejected"
]


class Source(Struct):
    """A document, and what would become of the entries that stand if it were taken away."""

    name: str
    title: str
    characters: int
    state: str
    unread: list[str]  # what could not be read, and why
    read: int | None = None  # the percentage that agents have marked as read, if they marked any
    falls: list[int] = []  # entries that have no other source
    weakens: list[int] = []  # entries that have another


class Quote(Struct, frozen=True):
    source: int
    version: int
    start: int
    end: int
    place: str  # its clause, cell or page
    before: str
    text: str
    after: str
    stale: bool


class Change(Struct, frozen=True):
    """Why an entry is stale."""

    why: str
    old: str | None
    new: str | None


class Node(Struct, kw_only=True):
    """An entry."""

    id: str
    role: Role
    kind: EntryKind
    label: str
    text: str
    status: Status
    author: str
    confidence: float
    severity: Severity | None
    inquiry: int
    quotes: list[int]
    flags: list[Flag]
    marks: list[str]  # what a reader must know before relying on it
    decisions: list[str]  # what people have said of it, or what became of a question
    changes: list[Change]
    workings: list[str]  # calculations that code ran
    sources: list[int] = []  # that it cites, or that the entries beneath it do
    step: int = 0  # of the playback, at which it was posted
    until: int | None = None  # and at which it was superseded

    @property
    def stands(self) -> bool:
        return self.status != "superseded" and "rejected" not in self.flags


class Edge(Struct, frozen=True):
    source: int
    relation: Relation
    target: int


class Part(Struct, frozen=True):
    """A piece of a result, in reading order. A "cell" has its row's name in `cells`, and its column's in `columns`."""

    style: Style | Literal["cell", "item"]
    node: int | None  # None for a heading, which is no evidence
    text: str = ""
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    quoted: bool = False
    file: str = ""  # the deliverable that it belongs to


class Inquiry(Struct):
    """A question or task: one run of it, or what was posted on it outside any run."""

    title: str
    command: str
    run: str | None
    worker: str = ""
    warnings: list[str] = []
    coverage: list[str] = []
    parts: list[Part] = []
    windows: tuple[int, int] = (0, 0)  # that had a first read, and that should have
    withheld: int = 0  # entries of it that are left out as local-only


class Question(Struct, frozen=True):
    """An open signal."""

    text: str
    kind: SignalKind
    priority: Severity
    node: int | None


class Step(Struct, frozen=True):
    label: str
    inquiry: int
    at: str


class EvidenceMap(Struct, kw_only=True):
    title: str
    made: str
    position: int  # in the journal
    sources: list[Source]
    quotes: list[Quote]
    nodes: list[Node]
    edges: list[Edge]
    inquiries: list[Inquiry]
    questions: list[Question]
    steps: list[Step]
    rulings: list[str]
    altered: int  # quotes whose words are not those that the board recorded
    notes: list[str]  # what was left out
