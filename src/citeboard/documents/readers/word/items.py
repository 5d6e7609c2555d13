"""A Word document between its XML and its canonical text: paragraphs and tables, with offsets of their own."""

from dataclasses import dataclass, field

from citeboard.documents.builder import shifted
from citeboard.documents.readers.grid import GridCell
from citeboard.records.content import Annotation, Kind


@dataclass(slots=True)
class Paragraph:
    """Text, what is marked in it, and the notes, comments and text boxes that hang from it."""

    text: str = ""
    marks: list[Annotation] = field(default_factory=list)
    asides: list["Item"] = field(default_factory=list)
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    automatic: int = 0
    place: str = ""
    has_bold: bool = False
    has_plain: bool = False

    @property
    def bold(self) -> bool:
        return self.has_bold and not self.has_plain

    def mark(self, kind: str, text: str = "", author: str = "", date: str = "") -> None:
        """Mark the point that the text has reached."""
        self.marks.append(Annotation(kind, len(self.text), len(self.text), text, author, date))

    def extend(self, other: "Paragraph", separator: str = "") -> None:
        if self.text and other.text:
            self.text += separator
        self.marks += shifted(other.marks, len(self.text))
        self.text += other.text
        self.asides += other.asides
        self.has_bold |= other.has_bold
        self.has_plain |= other.has_plain

    def strip(self) -> None:
        lead = len(self.text) - len(self.text.lstrip())
        self.text = self.text.strip()
        for mark in self.marks:
            mark.start, mark.end = (min(max(offset - lead, 0), len(self.text)) for offset in (mark.start, mark.end))

    def prefix(self, words: str) -> None:
        self.text = words + self.text
        self.marks = shifted(self.marks, len(words))

    def number(self, label: str) -> None:
        words = f"{label} " if self.text else label
        self.prefix(words)
        self.automatic = len(words)


@dataclass(slots=True)
class Grid:
    """A table. `contents` holds the marks and asides of its cells, by row and column."""

    cells: list[GridCell]
    contents: dict[tuple[int, int], Paragraph] = field(default_factory=dict)
    header_rows: int | None = None


Item = Paragraph | Grid


def flatten(items: list[Item]) -> Paragraph:
    """Several paragraphs and tables as one text, a line to each paragraph or row."""
    whole = Paragraph()
    for item in items:
        if isinstance(item, Paragraph):
            whole.extend(item, "\n")
            continue
        rows: dict[int, Paragraph] = {}
        for cell in item.cells:
            content = item.contents.get((cell.row, cell.column)) or Paragraph(cell.text)
            rows.setdefault(cell.row, Paragraph()).extend(content, " | ")
        for row in rows.values():
            whole.extend(row, "\n")
    return whole
