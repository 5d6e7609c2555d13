"""The Word file that takes the marks: the user's own or, failing that, a new one of the document's text."""

import io
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.ooxml import Element
from citeboard.documents.readers.word import read_package
from citeboard.documents.readers.word.names import W
from citeboard.documents.readers.word.runs import ORIGIN
from citeboard.outputs.redlines.elements import set_text
from citeboard.outputs.redlines.package import Editable
from citeboard.outputs.redlines.pieces import Piece
from citeboard.records.content import Block, Content, Kind

_STYLES = {Kind.TITLE: "Title", Kind.HEADING: "Heading 2"}
_MOST_COLUMNS = 63  # Word's limit


class Copy(NamedTuple):
    package: Editable
    pieces: list[Piece]
    notes: list[str]


def copy_of(name: str, source: bytes, content: Content) -> Copy:
    if content.format != "docx":
        return _typed_out(content, f"{name} is not a .docx file")
    origins: list[Element] = []
    try:
        read = read_package(package := Editable(source), origins)
    except Unreadable:
        return _typed_out(content, f"The board holds no Word file of {name}")
    if read.text != content.text or any("damaged" in part.reason for part in read.unread):
        return _typed_out(content, f"{name} is damaged")
    marks = (mark for mark in read.annotations if mark.kind == ORIGIN)
    return Copy(package, [Piece(mark.start, mark.end, origins[int(mark.text)]) for mark in marks], [])


def _typed_out(content: Content, why: str) -> Copy:
    import docx

    document, spans = docx.Document(), list[tuple[int, int]]()
    for table, grouped in groupby(_spoken(content), lambda block: block.table):
        blocks = list(grouped)
        columns = 1 + max((cell.column for block in blocks for cell in block.cells), default=0)
        if table is None or columns > _MOST_COLUMNS:
            for block in blocks:
                document.add_paragraph(".", _STYLES.get(block.kind))
                spans.append((block.start, block.end))
            continue
        grid = document.add_table(0, columns, "Table Grid")
        for block in blocks:
            cells = grid.add_row().cells
            for cell in block.cells:
                cells[cell.column].paragraphs[0].add_run(".").bold = block.kind is Kind.TABLE_HEADER or None
                spans.append((cell.start, cell.end))
        document.add_paragraph()
    document.core_properties.author = document.core_properties.comments = ""
    document.save(written := io.BytesIO())
    package = Editable(written.getvalue())
    pieces = [Piece(*span, node) for span, node in zip(spans, package.document.iter(W + "t"), strict=True)]
    for piece in pieces:
        set_text(piece.node, content.text[piece.start : piece.end].replace("\n", " "))
    return Copy(package, pieces, [f"{why}, so the marks are in a new Word file of its text, without its layout."])


def _spoken(content: Content) -> Iterator[Block]:
    """Without running headers and page numbers, unless there is nothing else."""
    has_body = any(block.kind is not Kind.FURNITURE for block in content.blocks)
    return (block for block in content.blocks if block.kind is not Kind.FURNITURE or not has_body)
