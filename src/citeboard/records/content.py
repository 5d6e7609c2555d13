"""What a file says: its canonical text and the structure found in it.

Every offset counts code points of `Content.text`. These records are stored as JSON arrays, in field order:
add a field only at the end, with a default.
"""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    """What a block or passage is."""

    TITLE = "title"
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    TABLE_HEADER = "table_header"
    ROW = "row"
    NOTE = "note"  # footnote, endnote, speaker's note
    COMMENT = "comment"  # a reviewer's remark, not the document's own words
    QUOTED = "quoted"  # an earlier message below a reply
    CONTENTS = "contents"  # a line of a contents page: never a section, never a fact
    FURNITURE = "furniture"  # running header or footer, page number, rule


# Contents pages, page furniture and reviewers' remarks are not what a document says.
UNSPOKEN = frozenset({Kind.CONTENTS, Kind.FURNITURE, Kind.COMMENT})


class Record(Struct, array_like=True, gc=False):
    """Compact and quick to build: a long filing has tens of thousands of these."""


class TableCell(Record):
    """A cell that holds text. `column` indexes `Table.columns`."""

    start: int
    end: int
    column: int
    place: str = ""  # "Sheet1!B7", where the format has addresses


class Table(Record):
    """What the rows of one table are read with."""

    columns: tuple[str, ...] = ()  # stacked and merged headers joined: "FY2024 Q1"; empty in a table without any
    caption: str = ""  # the title above it
    scale: str = ""  # as written: "in millions, except per share data"
    header_spans: tuple[tuple[int, int], ...] = ()  # where the caption, scale and column headers stand


class Block(Record):
    """A paragraph, heading or table row, as the reader met it."""

    start: int
    end: int
    kind: Kind = Kind.PARAGRAPH
    level: int = 0  # heading or list depth from 1, where the format states it
    automatic: int = 0  # how many leading characters are an automatic number or bullet, with the space after it
    place: str = ""  # the format's own address: "slide 4", "Sheet1!A7:F7", "footnote 2"
    table: int | None = None  # index into `Content.tables`
    cells: tuple[TableCell, ...] = ()
    ocr: bool = False


class Annotation(Record):
    """Something kept about a stretch of text that is not part of it."""

    kind: str  # insertion, deletion, comment, formula, hidden, struck
    start: int
    end: int
    text: str = ""
    author: str = ""
    date: str = ""


class Unread(Record):
    """A part of a file that could not be read."""

    place: str  # "page 4"
    reason: str  # the cause and the remedy


class Section(Record):
    """A node of the clause tree. It runs to the end of its last descendant; sections are listed in text order."""

    start: int
    end: int
    parent: int | None = None
    number: str = ""  # in full, as cited: "2.06(a)", "Article IV", "Schedule 1"
    heading: str = ""  # without the number
    annex: bool = False  # a schedule, exhibit, annex or appendix


class Passage(Record):
    """A sentence, clause or table row: the unit that is searched, shown to workers and cited."""

    start: int
    end: int
    kind: Kind
    block: int  # the block in which it starts
    section: int | None  # the innermost section
    hash: str  # of its words, whatever their spacing and automatic number: it survives edits elsewhere
    occurrence: int = 0  # how many earlier passages of the document have the same hash
    lead_in: int | None = None  # the earlier passage whose sentence it carries on, as a list item does


class Definition(Record):
    """A defined term. `start` and `end` hold the words that define it."""

    term: str
    start: int
    end: int


class Reference(Record):
    """A cross-reference such as "Section 4.2(b)" or "Exhibit A"."""

    start: int
    end: int
    label: str  # comparable with `Section.number`
    section: int | None = None  # its target, if the document has it
    external: bool = False  # it points into a statute or another document


class PartyMention(Record):
    """A party as the document introduces it."""

    name: str
    start: int
    end: int
    aliases: tuple[str, ...] = ()  # defined short names and roles: "Borrower", "BVT"


class Content(Record):
    """One file, read. A reader fills the fields up to `date`; `documents.structure` finds the rest."""

    text: str
    format: str  # "pdf", "docx", "txt", ...
    blocks: list[Block] = []
    tables: list[Table] = []
    pages: list[tuple[int, int]] = []  # (offset, page from 1): text from that offset on is on that page
    annotations: list[Annotation] = []
    unread: list[Unread] = []
    title: str = ""
    date: str = ""  # ISO 8601
    sections: list[Section] = []
    passages: list[Passage] = []  # in order, never overlapping, covering all but white space
    definitions: list[Definition] = []
    references: list[Reference] = []
    parties: list[PartyMention] = []
