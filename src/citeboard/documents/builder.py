"""Lays a reader's blocks out as canonical text, so that every format looks alike."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.records.content import Annotation, Block, Content, Kind, Table, TableCell

CELL_SEPARATOR = " | "


class CellText(NamedTuple):
    """A cell on its way into a row."""

    text: str
    column: int
    place: str = ""


class ContentBuilder:
    """A blank line parts blocks, and a line break the rows of one table.

    Readers append pages, annotations and unread parts straight to `content`.
    """

    def __init__(self, format: str) -> None:
        self.content = Content("", format)
        self._pieces: list[str] = []
        self._length = 0

    @property
    def length(self) -> int:
        """Where the text has reached."""
        return self._length

    def add(
        self,
        text: str,
        kind: Kind = Kind.PARAGRAPH,
        *,
        level: int = 0,
        automatic: int = 0,
        place: str = "",
        ocr: bool = False,
    ) -> Block:
        """Append a block, exactly as given."""
        start = self._write(text, "\n\n")
        block = Block(start, self._length, kind, level, automatic, place, ocr=ocr)
        self.content.blocks.append(block)
        return block

    def add_table(self, table: Table) -> int:
        """Register a table and return the index that its rows refer to."""
        self.content.tables.append(table)
        return len(self.content.tables) - 1

    def add_row(
        self, table: int, cells: Iterable[CellText], kind: Kind = Kind.ROW, *, place: str = "", ocr: bool = False
    ) -> Block | None:
        """Append the cells that hold text as one row. An empty row adds nothing."""
        filled = [cell for cell in cells if cell.text]
        if not filled:
            return None
        blocks = self.content.blocks
        separator = "\n" if blocks and blocks[-1].table == table else "\n\n"
        start = offset = self._write(CELL_SEPARATOR.join(cell.text for cell in filled), separator)
        placed = []
        for cell in filled:
            placed.append(TableCell(offset, offset + len(cell.text), cell.column, cell.place))
            offset += len(cell.text) + len(CELL_SEPARATOR)
        blocks.append(Block(start, self._length, kind, place=place, table=table, cells=tuple(placed), ocr=ocr))
        return blocks[-1]

    def finish(self) -> Content:
        self.content.text = "".join(self._pieces)
        return self.content

    def _write(self, text: str, separator: str) -> int:
        if self._pieces:
            self._pieces.append(separator)
            self._length += len(separator)
        start = self._length
        self._pieces.append(text)
        self._length += len(text)
        if self._length > limits.CHARACTERS:
            raise Unreadable(f"It holds more than {limits.CHARACTERS:,} characters. Split it into smaller files.")
        return start


def shifted(marks: list[Annotation], by: int) -> list[Annotation]:
    return [replace(mark, start=mark.start + by, end=mark.end + by) for mark in marks]
