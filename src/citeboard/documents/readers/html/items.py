"""A page as its reader sees it: paragraphs, tables and page breaks."""

from dataclasses import dataclass, field

from citeboard.documents.builder import shifted
from citeboard.records.content import Annotation, Kind


@dataclass(slots=True)
class Paragraph:
    text: str
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    automatic: int = 0
    quoted: bool = False  # inside a blockquote
    emphasised: bool = False  # all of it is bold, underlined or italic
    marks: list[Annotation] = field(default_factory=list)  # text that is struck out or hidden
    turns_page_at: int = 0  # the offset from which it stands on the next page

    def extend(self, separator: str, other: "Paragraph") -> None:
        separator = separator if self.text and other.text else ""
        self.marks += shifted(other.marks, len(self.text) + len(separator))
        self.text += separator + other.text
        self.emphasised &= other.emphasised


@dataclass(slots=True)
class Cell:
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    items: list["Item"] = field(default_factory=list)


@dataclass(slots=True)
class Grid:
    rows: list[list[Cell]] = field(default_factory=list)
    is_presentation: bool = False
    quoted: bool = False


class PageBreak:
    pass


Item = Paragraph | Grid | PageBreak
