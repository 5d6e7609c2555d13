"""Lays a page's items out as canonical text."""

from citeboard.documents.builder import ContentBuilder, shifted
from citeboard.documents.readers.grid import write_grid
from citeboard.documents.readers.html.items import Grid, Item, Paragraph
from citeboard.documents.readers.html.pages import split_pages
from citeboard.documents.readers.html.tables import count_header_rows, placed_cells
from citeboard.documents.structure.markers import BULLETS, read_marker
from citeboard.records.content import Block, Kind

_LONGEST_HEADING = 160


def write(builder: ContentBuilder, items: list[Item], *, is_mail: bool = False) -> None:
    """In mail, a blockquote holds an earlier message; elsewhere it only indents."""
    content = builder.content
    pages = split_pages(items)
    above: list[tuple[str, Block]] = []
    for number, page in enumerate(pages, 1):
        for item in page:
            first = len(content.blocks)
            if isinstance(item, Paragraph):
                _write_paragraph(builder, item, above)
            elif isinstance(item, Grid):
                _write_table(builder, item, above)
                above = []
            else:
                continue
            written = content.blocks[first:]
            if is_mail and item.quoted:
                for block in written:
                    block.kind = Kind.QUOTED
            if written and len(pages) > 1 and (not content.pages or content.pages[-1][1] < number):
                content.pages.append((written[0].start if content.pages else 0, number))
            if isinstance(item, Paragraph) and item.turns_page_at:
                content.pages.append((written[0].start + item.turns_page_at, number + 1))


def _write_paragraph(builder: ContentBuilder, paragraph: Paragraph, above: list[tuple[str, Block]]) -> None:
    start = builder.length
    if paragraph.text:
        kind = Kind.HEADING if _is_styled_heading(paragraph) else paragraph.kind
        block = builder.add(paragraph.text, kind, level=paragraph.level, automatic=paragraph.automatic)
        start = block.start
        if kind is not Kind.FURNITURE:
            above.append((paragraph.text, block))
    builder.content.annotations += shifted(paragraph.marks, start)


def _write_table(builder: ContentBuilder, grid: Grid, above: list[tuple[str, Block]]) -> None:
    cells = list(placed_cells(grid))
    offset = builder.length
    places = {(cell.row, cell.column) for cell, _ in cells}
    starts = write_grid(
        builder, [cell for cell, _ in cells], above=above, header_rows=count_header_rows(grid), locate=places
    )
    for cell, words in cells:
        start = starts.get((cell.row, cell.column))
        for mark in words.marks:
            # An empty cell, or one joined to the cell before it, has no place of its own.
            mark.start = mark.end = offset if start is None else start + mark.start
        builder.content.annotations += words.marks
        offset = offset if start is None else start + len(cell.text)


def _is_styled_heading(paragraph: Paragraph) -> bool:
    """Filings have no <h1>: a heading is a short line in bold, underlined or italic type."""
    text = paragraph.text
    if paragraph.kind is not Kind.PARAGRAPH or not paragraph.emphasised or len(text) > _LONGEST_HEADING:
        return False
    if text[0] in BULLETS or text.endswith((",", ";", ":")) or sum(map(str.isalpha, text)) < 3:
        return False
    if read_marker(text, 0, len(text)):
        return not text.endswith(".") or len(text.split()) < 8
    return not text.endswith(".") and (text[0].isupper() or text[0].isdigit())
