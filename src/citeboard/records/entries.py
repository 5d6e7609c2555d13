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


class ClaimDetail(Struct, frozen=True, tag="claim", omit_defaults=True):
    """A sentence of an answer."""

    quoted: bool = False  # the source's own words
    unsupported: tuple[str, ...] = ()  # what it says that its citations do not hold
    redacted: bool = False
    standing: Standing = ""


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


Detail = ClaimDetail | GapDetail | FindingDetail | CellDetail


class Sought(Struct, frozen=True):
    """What a "not there" rests on. New text in its scope may overturn it."""

    documents: tuple[int, ...]  # empty for the whole board
    words: str  # new text must share a search term with these; if empty, any new text counts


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
