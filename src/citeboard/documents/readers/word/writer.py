"""Lays paragraphs and tables out as canonical text, and moves their marks to its offsets."""

from msgspec.structs import replace

from citeboard.documents.builder import ContentBuilder, shifted
from citeboard.documents.readers.grid import write_grid
from citeboard.documents.readers.word.items import Grid, Item, Paragraph
from citeboard.documents.readers.word.runs import COMMENT_END, COMMENT_REFERENCE, COMMENT_START
from citeboard.records.content import Annotation, Block, Content, Kind


def write(items: list[Item], comments: dict[str, Annotation]) -> Content:
    writer = _Writer()
    writer.write(items)
    content = writer.builder.finish()
    content.annotations = _with_comment_ranges(writer.marks, comments)
    titles = (block for block in content.blocks if block.kind is Kind.TITLE)
    content.title = next((" ".join(content.text[block.start : block.end].split()) for block in titles), "")
    return content


class _Writer:
    def __init__(self) -> None:
        self.builder = ContentBuilder("docx")
        self.marks: list[Annotation] = []
        self._above: list[tuple[str, Block]] = []

    def write(self, items: list[Item]) -> None:
        for item in items:
            if isinstance(item, Grid):
                self._grid(item)
            else:
                self._paragraph(item)

    def _paragraph(self, paragraph: Paragraph) -> None:
        start = self.builder.length
        if paragraph.text:
            block = self.builder.add(
                paragraph.text,
                paragraph.kind,
                level=paragraph.level,
                automatic=paragraph.automatic,
                place=paragraph.place,
            )
            start = block.start
            if block.kind in (Kind.PARAGRAPH, Kind.HEADING, Kind.TITLE):
                self._above.append((paragraph.text, block))
        self.marks += shifted(paragraph.marks, start)
        self.write(paragraph.asides)

    def _grid(self, grid: Grid) -> None:
        offset = self.builder.length
        starts = write_grid(
            self.builder, grid.cells, above=self._above, header_rows=grid.header_rows, locate=grid.contents
        )
        self._above = []
        for position, content in grid.contents.items():
            if position in starts:
                self.marks += shifted(content.marks, starts[position])
                offset = starts[position] + len(content.text)
            else:
                # An empty cell, or one that was joined to the cell before it.
                self.marks += shifted(content.marks, offset)
                offset += len(content.text)
        for content in grid.contents.values():
            self.write(content.asides)


def _with_comment_ranges(marks: list[Annotation], comments: dict[str, Annotation]) -> list[Annotation]:
    boundaries = (COMMENT_START, COMMENT_END, COMMENT_REFERENCE)
    offsets = {(mark.kind, mark.text): mark.start for mark in marks if mark.kind in boundaries}
    annotations = [mark for mark in marks if mark.kind not in boundaries]
    for comment_id, comment in comments.items():
        end = offsets.get((COMMENT_END, comment_id), offsets.get((COMMENT_REFERENCE, comment_id), 0))
        annotations.append(replace(comment, start=min(offsets.get((COMMENT_START, comment_id), end), end), end=end))
    return sorted(annotations, key=lambda annotation: annotation.start)
