"""What runs post on the board. Every claim, finding and cell of a result is an entry."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from citeboard.records.documents import Span

State = Literal["found", "not_found", "absent", "redacted", "unread"]
Severity = Literal["low", "medium", "high", "critical"]
EntryKind = Literal["observation", "analysis", "calculation", "strategy", "gap"]
Status = Literal["active", "disputed", "superseded", "stale", "retracted"]
Verdict = Literal["confirm", "correct", "reject", "annotate"]
Precedence = Literal["governs", "amends"]
Standing = Literal["", "current", "displaced"]  # of a quote, where the user has said that one document prevails
Basis = Literal["documents", "judgement", "outside"]  # the last is knowledge that is not from the documents
Relation = Literal["supports", "contradicts", "supersedes", "addresses", "rests_on"]
SignalKind = Literal["question", "convergence_gap", "contradiction_resolution", "source_gap"]
SignalStatus = Literal["open", "addressed", "expired"]
Style = Literal["title", "heading", "subheading", "paragraph", "sentence", "bullet", "numbered", "row", "field", "edit"]


class Layout(Struct, frozen=True, omit_defaults=True):
    """Where a claim stands in a longer text. See `results.Claim`."""

    style: Style = "paragraph"
    file: str = ""
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    source: int | None = None  # the document that its file fills in or marks up


class Calculation(Struct, frozen=True, omit_defaults=True):
    """Stated by a model, worked out by code."""

    expression: str  # "$4,000 * 12"
    result: str  # as it stands in the text: "$48,000"
    formula: str = ""  # for a spreadsheet: "4000*12"; empty if it has no such form
    value: float | None = None  # of the formula
    operands: tuple[Span, ...] = ()  # the text that its figures come from; on the board, these are grounds instead


class ClaimDetail(Struct, frozen=True, tag="claim", omit_defaults=True):
    """A sentence of an answer."""

    quoted: bool = False  # the source's own words
    unsupported: tuple[str, ...] = ()  # what it says that its citations do not hold
    redacted: bool = False
    standing: Standing = ""
    basis: Basis = "documents"
    calculations: tuple[Calculation, ...] = ()
    layout: Layout = Layout()
    doubt: str = ""  # why a reviewer or the coherence check would not pass it


class NoteDetail(Struct, frozen=True, tag="note", omit_defaults=True):
    """A worker's entry on the way to a result: a note of a reading, a plan, an open question or a finding."""

    label: str = ""  # what it is about, in a few words
    iteration: int = 0
    severity: Severity | None = None
    basis: Basis = "documents"
    unsupported: tuple[str, ...] = ()
    calculations: tuple[Calculation, ...] = ()
    tags: tuple[str, ...] = ()


class GapDetail(Struct, frozen=True, tag="gap"):
    """What an answer could not give."""

    state: State


class FindingDetail(Struct, frozen=True, tag="finding", omit_defaults=True):
    kind: str
    topic: str
    severity: Severity
    facts: dict[str, str] = {}  # particular to its kind, such as who gains by a change


class LineItem(Struct, frozen=True):
    """A row of a document's own table that gives one figure for each of several periods."""

    filer: str  # whose figures they are; empty if the document does not say
    label: str
    figures: tuple[tuple[str, str], ...]  # a period, which starts with its year, and the figure with its scale


class CellDetail(Struct, frozen=True, tag="cell", omit_defaults=True):
    """A cell of a review table. The entry's text is its value."""

    row: tuple[int, ...]  # a document, then its amendments
    column: int
    state: State
    unsupported: tuple[str, ...] = ()
    recipe: str = ""  # the content key of all that made it, by which a later table reuses it
    quoted: bool = False  # the value is the clause's own words, not an answer of the column's type
    replaces: str = ""  # the value before the amendment that gave this one
    period: str = ""
    lines: tuple[LineItem, ...] = ()  # what its first citations are, in order


Detail = ClaimDetail | NoteDetail | GapDetail | FindingDetail | CellDetail


class Sought(Struct, frozen=True):
    """What a "not there" rests on. New text in its scope may overturn it."""

    documents: tuple[int, ...]  # empty for the whole board
    words: str  # new text must share a search term with these; if empty, any new text counts


class Link(Struct, frozen=True):
    relation: Relation
    target: str  # the id of an entry of the same run or, for an entry of no run, of the same inquiry


class Posting(Struct, frozen=True, kw_only=True):
    """An entry on its way to the board."""

    id: str  # from content, so that a person's decision finds it again after a rerun
    kind: EntryKind
    text: str
    detail: Detail
    author: str = "local"
    citations: tuple[Span, ...] = ()
    shown: tuple[int, ...] = ()  # uncited documents whose text it may repeat: purge follows these too
    sought: Sought | None = None
    confidence: float = 1.0
    signal: Severity | None = None  # opens a signal of this priority until someone decides it
    signal_kind: SignalKind | None = None  # by default, as the entry's kind suggests
    links: tuple[Link, ...] = ()


class Ruling(Struct, frozen=True):
    """The user's word that one document prevails over another."""

    document: int
    verb: Precedence
    other: int


def prevailing_over(document: int, among: Sequence[Ruling]) -> set[int]:
    """The documents that govern or amend one, directly or through others."""
    above, frontier = set[int](), {document}
    while frontier := {ruling.document for ruling in among if ruling.other in frontier} - above:
        above |= frontier
    return above
