"""A document as a viewer shows it: its paragraphs and rows, its page images, and where a passage stands on them."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from citeboard.documents.errors import Unreadable
from citeboard.records.content import Block, Content
from citeboard.records.errors import Error
from citeboard.records.results import Remark
from citeboard.records.workspace import Boxes, PageBoxes, Source, SourceBlock, SourceCell
from citeboard.store import documents, schema
from citeboard.store.database import Store

# A part is as much as a browser lays out at once. A long credit agreement is one part, so that its Find works.
_PART_CHARACTERS = 800_000
_PART_ELEMENTS = 12_000
_BOXED_CHARACTERS = 30_000  # each page under a highlight is read again


class Opened(NamedTuple):
    name: str
    version: int
    current: int | None
    content: Content
    file: bytes  # empty unless it has page images


def open_version(store: Store, name: str, number: int | None) -> Opened:
    """By default the latest. A removed document can still be opened, for the results that cite it."""
    table = schema.versions
    with store.read() as db:
        named = documents.filed(db, schema.documents.c.name == name, removed=True)
        document = documents.named(named or documents.filed(db, removed=True), name, exactly=True)
        rows = db.execute(select(*table.c["id", "number", "source"]).where(table.c.document == document.id)).all()
        if not rows:
            raise Error(f"{document.name} was not read. {document.reason}")
        chosen = next((row for row in rows if row.number == (number or len(rows))), None)
        if chosen is None:
            raise Error(f"{document.name} has no version {number}. It has {len(rows)}, counted from 1.")
        content, file = documents.content(db, chosen.id), None
        if content.format in ("pdf", "image"):
            file = db.scalar(select(schema.sources.c.data).where(schema.sources.c.hash == chosen.source))
    current = next((row.number for row in rows if row.id == document.version), None)
    return Opened(document.name, chosen.number, current, content, file or b"")


def part_of(opened: Opened, at: int) -> Source:
    """The part that holds an offset."""
    content = opened.content
    blocks, start, end = _part(content.blocks, at, len(content.text))
    return Source(
        document=opened.name,
        version=opened.version,
        current=opened.current,
        characters=len(content.text),
        start=start,
        end=end,
        blocks=[_block(content.text, block) for block in blocks],
        annotations=[
            Remark(**msgspec.structs.asdict(note)) for note in content.annotations if start <= note.start <= end
        ],
        pages=_page_count(opened),
    )


def boxes_of(opened: Opened, start: int, end: int) -> Boxes:
    from citeboard.documents.readers.pdf import boxes

    _need_pages(opened)
    try:
        found = boxes(opened.file, opened.content, start, min(end, start + _BOXED_CHARACTERS))
    except Unreadable as failure:
        raise Error(f"The pages of {opened.name} cannot be shown. {failure}") from failure
    return Boxes(pages=[PageBoxes(**box._asdict()) for box in found])


def page_image(opened: Opened, number: int) -> bytes:
    """A PNG."""
    from citeboard.documents.readers.pdf.pictures import picture

    _need_pages(opened)
    if number > (count := _page_count(opened)):
        raise Error(f"{opened.name} has no page {number}. It has {count}.")
    try:
        image = picture(opened.file, opened.content.format, number)
    except Unreadable as failure:
        raise Error(f"Page {number} of {opened.name} cannot be shown. {failure}") from failure
    image.save(saved := io.BytesIO(), "PNG", compress_level=1)
    return saved.getvalue()


def _need_pages(opened: Opened) -> None:
    if not opened.file:
        raise Error(f"{opened.name} has no page images. Read it as text.")


def _page_count(opened: Opened) -> int:
    if not opened.file:
        return 0
    from citeboard.documents.readers.pdf.pictures import page_count

    return page_count(opened.file, opened.content.format)


def _part(blocks: Sequence[Block], at: int, length: int) -> tuple[Sequence[Block], int, int]:
    first, start, elements = 0, 0, 0
    for index, block in enumerate(blocks):
        if index > first and (elements > _PART_ELEMENTS or block.end - start > _PART_CHARACTERS):
            if at < block.start:
                return blocks[first:index], start, block.start
            first, start, elements = index, block.start, 0
        elements += 1 + len(block.cells)
    return blocks[first:], start, length


def _block(text: str, block: Block) -> SourceBlock:
    return SourceBlock(
        start=block.start,
        kind=block.kind,
        level=block.level,
        text=text[block.start : block.end],
        table=block.table,
        cells=[
            SourceCell(start=cell.start, column=cell.column, text=text[cell.start : cell.end]) for cell in block.cells
        ],
    )
