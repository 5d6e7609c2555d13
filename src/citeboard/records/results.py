"""What `Board` methods return. `model_dump(mode="json")` of each is its command's `--json`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny

from citeboard.records.entries import Basis, EntryKind, Precedence, Severity, State, Status, Style, Verdict
from citeboard.records.runs import Effort, Outcome, RunState

DocumentState = Literal["added", "changed", "unchanged", "renamed", "removed", "partial", "failed", "skipped"]


class Result(BaseModel):
    # A command uses a few of these models, and building them all would slow every start.
    model_config = ConfigDict(defer_build=True)


class DocumentReport(Result):
    name: str
    state: DocumentState
    reason: str | None = None


class Added(Result):
    documents: list[DocumentReport]
    missing: list[str] = []  # folders that are out of reach; their documents stay on the board
    stale: int = 0  # how many entries on the board are now stale


class Remark(Result):
    """A tracked change, comment, formula or hidden stretch."""

    kind: str
    start: int
    end: int
    text: str
    author: str
    date: str


class Text(Result):
    name: str
    text: str
    version: int
    annotations: list[Remark]


class Citation(Result):
    document: str
    start: int
    end: int
    quote: str
    locator: str
    page: int | None
    version: int  # the offsets index this version's text: the current one, unless the quoted words changed


class Hit(Citation):
    score: float


class Hits(Result):
    hits: list[Hit]


class Change(Result):
    """Why something is stale."""

    document: str
    locator: str
    what: str  # cited, definition, header, lead_in, operand; new_text, which may overturn a "not there"; or ruling
    old: str | None
    new: str | None


class Decision(Result):
    verdict: Verdict
    by: str
    at: str
    value: str | None
    note: str | None
    reopened: bool  # its source text has changed since, so it no longer applies


class Item(Result):
    """What claims, findings and cells share."""

    id: str
    citations: list[Citation]
    stale: bool = False
    changes: list[Change] = []
    disputed: bool = False
    decision: Decision | None = None
    notes: list[Decision] = []


class Calculation(Result):
    expression: str
    result: str
    formula: str
    value: float | None


class Claim(Item):
    """A sentence or table row of an answer, or a heading above them.

    A "sentence" carries on the paragraph or list item before it. A "row" has `cells` under `columns`, and rows that
    follow one another with the same columns are one table. A "field" has a form's label and its value as `cells`.
    An "edit" has the old and the new words as `cells`, stands at its first citation, and its `text` says why.
    """

    text: str
    verified: bool
    unsupported: list[str] = []
    quoted: bool = False
    standing: Literal["current", "displaced"] | None = None
    basis: Basis = "documents"
    doubt: str | None = None
    calculations: list[Calculation] = []
    style: Style = "paragraph"
    file: str | None = None  # the deliverable that it belongs to
    source: str | None = None  # the document which that file fills in or marks up
    columns: list[str] = []
    cells: list[str] = []


class Gap(Item):
    text: str


class Finding(Item):
    kind: str
    topic: str
    message: str
    severity: Severity
    facts: dict[str, str] = {}


class Usage(Result):
    calls: int = 0
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0


class UnreadPart(Result):
    document: str
    place: str | None  # null for the whole document
    reason: str


class Coverage(Result):
    documents: int  # in scope, with text
    chosen: list[str]  # those that search kept to, because the question named them
    passages: int  # shown to the worker
    whole: bool  # all the text in scope was read, not only searched
    retrieval: str
    unread: list[UnreadPart]
    windows: int = 0  # that should have had a first read
    windows_read: int = 0
    left: list[str] = []  # documents that triage left to search alone
    rounds: int = 0  # of work on open questions
    stopped: str | None = None  # why there were no more


class Run(Result):
    run: str
    command: str
    task: str
    model: str
    runtime: str
    effort: Effort | None
    started: str
    outcome: Outcome | RunState
    reason: str | None
    usage: Usage
    coverage: Coverage
    stale: bool
    outdated: bool  # text in its scope has come, changed or gone since, though maybe none that it cites
    synced: list[DocumentReport] = []  # the files that this command found new, changed, gone or unreadable


class Answer(Run):
    state: State | None  # null for a run that is unfinished, cancelled or undone
    answer: str
    claims: list[Claim]
    citations: list[Citation]
    gaps: list[Gap]
    rejected: list[Claim]


class Findings(Run):
    findings: list[Finding]
    rejected: list[Finding]


class Runs(Result):
    runs: list[Run]


class Refreshed(Result):
    runs: list[SerializeAsAny[Run]]  # each with its whole result
    problems: list[str]  # why others could not be redone


class Estimate(Result):
    """The resolved settings, and what the jobs would take."""

    reader: str
    writer: str
    reviewer: str
    runtime: str
    effort: Effort | None  # null if the task will decide
    context: int
    budget_usd: float | None
    calls: int
    guessed: int  # how many of those depend on replies, and so are only guessed at
    reused: int
    input_tokens: int
    cost_usd: float | None  # likely; null for a model with no known price
    most_usd: float | None  # if every reply ran to its limit


class OpenJob(Result):
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True, validate_by_name=True)

    grant: str
    prompt: str
    reply_schema: dict[str, object] = Field(alias="schema")


class NextJob(Result):
    job: OpenJob | None
    run: Run | None


class Submitted(Result):
    accepted: bool
    reasons: list[str]


class Verification(Result):
    ok: bool
    problems: list[str]
    records: int
    documents: int
    citations: int


class DocumentStatus(Result):
    name: str
    state: Literal["read", "partial", "failed", "skipped"]
    reason: str | None
    version: int | None
    local_only: bool


class Entry(Item):
    """Anything on the board, whichever command put it there."""

    run: str | None
    task: str
    kind: EntryKind
    status: Status
    text: str
    author: str
    confidence: float


class Signal(Result):
    """An open question."""

    id: str
    kind: str
    priority: Severity
    text: str
    entry: str | None


class Ruling(Result):
    document: str
    verb: Precedence
    other: str


class Activity(Result):
    position: int
    at: str
    what: str


class BoardStatus(Result):
    position: int  # in the journal
    documents: list[DocumentStatus]
    entries: int
    signals: list[Signal]
    stale: list[Entry]
    disputed: list[Entry]
    reopened: list[Entry]  # decided by a person, on text that has changed since
    rulings: list[Ruling]
    missing: list[str]
    recent: list[Activity]
    next_steps: list[str]


class Rulings(Result):
    rulings: list[Ruling]


class Removed(Result):
    documents: list[DocumentReport]
    purged: bool
    stale: int  # entries that rested on them, and are now stale
    erased: int  # entries that were derived from them, and are gone
    erased_runs: list[str]
    erased_decisions: int
    out_of_reach: list[str]  # where a purged text may still be


class Support(Citation):
    """Text that a citation's meaning depends on."""

    role: str  # definition, header, lead_in, or operand: a figure from which it was calculated


class Trace(Result):
    entry: Entry
    leans_on: list[Support]
    rests_on: list[Entry]  # the findings behind it, then the notes and calculations behind those
    contradicted_by: list[Entry]
    derived_from: list[str]  # every document that its worker was shown


class PartyName(Result):
    name: str
    variant: bool  # only proposed as the same party: it differs by more than case and punctuation
    citations: list[Citation]  # its first mention in each document


class PartyRole(Result):
    role: str
    citation: Citation


class Party(Result):
    name: str
    names: list[PartyName]
    roles: list[PartyRole]
    entries: list[Entry]


class Snapshot(Result):
    label: str
    position: int


class History(Result):
    since: int
    until: int
    documents: list[DocumentReport]
    posted: list[Entry]
    went_stale: list[Entry]
    withdrawn: list[Entry]  # superseded or retracted
    activity: list[Activity]
    snapshots: list[Snapshot]


class Saved(Result):
    file: str
    size: int
    notes: list[str] = []  # what could not be put in it


class Backup(Result):
    file: str
    position: int
    size: int


class Copied(Verification):
    """The verification is the copy's."""

    target: str
    rows: int


class Restored(Result):
    position: int
    safety_copy: str | None


class HealthCheck(Result):
    name: str
    state: Literal["ok", "warning", "failed"]
    detail: str  # with the remedy, unless it is ok


class Health(Result):
    ok: bool
    checks: list[HealthCheck]


class SettingsFile(Result):
    file: str
    trusted: dict[str, str]  # the models and places that it may now name
