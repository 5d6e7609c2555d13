"""The document that every format is written from. Its words are plain text, with no markup.

Deliverable("Fees", [
    Heading("Conclusion"),
    Paragraph([Text("The agency fee is $25,000.", [citation])]),
    Quotation(quoting(citation)),
    Table(["Fee", "Amount"], [Row([Text("Agency"), Text("$25,000", [citation])])]),
], closing=["Searched 3 documents."])
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from citeboard.records.results import Calculation, Citation, Run


class Text(Struct, frozen=True, omit_defaults=True):
    """A sentence or a cell, with all that it rests on."""

    words: str
    citations: Sequence[Citation] = ()
    marks: Sequence[str] = ()  # what a reader must know before relying on it
    calculations: Sequence[Calculation] = ()
    quoted: bool = False  # the source's own words
    strong: bool = False
    redline: bool = False  # its words show changes as "[-old-] {+new+}"
    about: str = ""  # all that its citations bear on, where that is more than its words: a whole row


class Heading(Struct, frozen=True, tag="heading"):
    words: str
    level: int = 1  # to 3


class Paragraph(Struct, frozen=True, tag="paragraph"):
    sentences: Sequence[Text]


class Quotation(Struct, frozen=True, tag="quotation"):
    text: Text


class Listing(Struct, frozen=True, tag="list"):
    items: Sequence[Sequence[Text]]  # the sentences of each
    numbered: bool = False
    start: int = 1


class Fields(Struct, frozen=True, tag="fields"):
    """Labels and their values: the head of a memo, or the blanks of a form."""

    pairs: Sequence[tuple[str, Text]]


class Row(Struct, frozen=True, omit_defaults=True):
    """Its citations, marks and calculations are those of the row as a whole."""

    cells: Sequence[Text]
    citations: Sequence[Citation] = ()
    marks: Sequence[str] = ()
    calculations: Sequence[Calculation] = ()


class Table(Struct, frozen=True, tag="table", omit_defaults=True):
    columns: Sequence[str]
    rows: Sequence[Row]
    name: str = ""  # of its sheet; by default the heading above it
    on_pages: "Sequence[Block] | None" = None  # what stands for it outside spreadsheets, if a grid reads badly there
    aliases: Mapping[str, str] = {}  # for a column, further words by which a template may know it


Block = Heading | Paragraph | Quotation | Listing | Fields | Table


class Deliverable(Struct, frozen=True, omit_defaults=True):
    title: str  # empty for a letter
    blocks: Sequence[Block]
    closing: Sequence[str] = ()  # what was read, and what was not read or not verified
    warnings: Sequence[str] = ()  # shown before all else: the work is unfinished or out of date
    made: str = "2000-01-01T00:00:00Z"  # for the file's properties, so that the same work gives the same bytes
    result: Run | None = None  # what it was built from, which is then its JSON


def quoting(citation: Citation) -> Text:
    return Text(" ".join(citation.quote.split()), [citation], quoted=True)
