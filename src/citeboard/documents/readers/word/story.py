"""Paragraphs and tables in page order, for the body and for each note, comment, header and text box."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Literal

from msgspec.structs import replace

from citeboard.documents.progress import still_working
from citeboard.documents.readers.drawings import read_chart, read_diagram
from citeboard.documents.readers.grid import GridCell
from citeboard.documents.readers.ooxml import (
    MC,
    Element,
    Package,
    R,
    alternative,
    attribute,
    children,
    integer,
    is_true,
    local_name,
)
from citeboard.documents.readers.word.fields import Fields
from citeboard.documents.readers.word.items import Grid, Item, Paragraph, flatten
from citeboard.documents.readers.word.names import W, switch, value
from citeboard.documents.readers.word.notes import Notes
from citeboard.documents.readers.word.numbering import Numbering
from citeboard.documents.readers.word.runs import (
    COMMENT_END,
    COMMENT_REFERENCE,
    COMMENT_START,
    Revision,
    Runs,
    is_deleted,
    revision_of,
)
from citeboard.documents.readers.word.styles import Style, Styles
from citeboard.records.content import Kind, Unread

_LONGEST_HEADING = 200
_LONGEST_BOLD_HEADING = 120
_WORDS_OF_A_SENTENCE = 8
_UNITS_PER_INCH = 914_400
_WIDEST_SPAN = 1000
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)|table of figures")
_PAGE_NUMBER = re.compile(r"\t[-\w]{1,8}$")
_REVISIONS = (W + "del", W + "moveFrom")


class Story:
    """One flow of text. It has its own open fields, and shares styles, lists and notes with the others."""

    def __init__(
        self,
        package: Package,
        part: str,
        styles: Styles,
        numbering: Numbering,
        notes: Notes,
        origins: list[Element] | None,
    ) -> None:
        self._package = package
        self._part = part
        self._styles = styles
        self._numbering = numbering
        self._notes = notes
        self._origins = origins
        self._fields = Fields(numbering)

    def read(self, container: Element | None, revision: Revision | None = None) -> list[Item]:
        items: list[Item] = []
        carried = Paragraph()  # what stands before a deleted paragraph mark joins the next paragraph
        run_in: Paragraph | None = None  # a heading whose mark is hidden shares its line with the next
        for element, change in _blocks(container, revision):
            name = local_name(element)
            if name == "p":
                paragraph, ending = self._paragraph(element, change, carried)
                carried = paragraph if ending == "deleted" else Paragraph()
                if ending == "deleted":
                    continue
                if run_in is None:
                    items.append(paragraph)
                else:
                    run_in.extend(paragraph, " ")
                    run_in.kind = Kind.PARAGRAPH if paragraph.text else run_in.kind
                run_in = (run_in or paragraph) if ending == "hidden" and paragraph.text else None
            elif name == "tbl":
                items += [_stripped(carried), *self._table(element, change)]
                carried, run_in = Paragraph(), None
            elif name == "altChunk":
                self._report("inserted file", "Word merges it only on opening. Open the file in Word and save it.")
            else:
                carried.mark(name, element.get(W + "id", ""))
        items.append(_stripped(carried))
        return [item for item in items if isinstance(item, Grid) or item.text or item.marks or item.asides]

    def _paragraph(
        self, element: Element, revision: Revision | None, paragraph: Paragraph
    ) -> tuple[Paragraph, Literal["shown", "hidden", "deleted"]]:
        """Read on into `paragraph`, and say what became of the mark that ends it."""
        properties = element.find(W + "pPr")
        mark = None if properties is None else properties.find(W + "rPr")
        style = self._styles.of_paragraph(properties)
        runs = Runs(paragraph, self._styles, self._fields, self._attach, style, self._origins)
        if _deletion(mark) is not None or is_deleted(revision):
            runs.read(element, revision)
            return paragraph, "deleted"
        is_section_break = properties is not None and properties.find(W + "sectPr") is not None and len(element) == 1
        # Counted first: a number inside the paragraph, or in its text boxes, comes after its own.
        label = None if is_section_break else self._numbering.next_label(style)
        runs.read(element, revision)
        self._fields.end_paragraph()
        paragraph.strip()
        hidden = self._styles.of_run(mark, style).hidden
        if label is not None:
            paragraph.level = label.level
            if label.text and (paragraph.text or not (label.is_bullet or hidden)):
                paragraph.number(label.text)
        _classify(paragraph, style, runs.in_contents)
        return paragraph, "hidden" if hidden else "shown"

    def _table(self, table: Element, revision: Revision | None) -> list[Item]:
        still_working()
        cells: list[GridCell] = []
        flows: list[list[Item]] = []
        struck: list[Item] = []
        merging: dict[int, int] = {}  # column -> index of the cell that is merged downwards
        header_rows = 0
        numbers = count()
        for row in _descendants(table, "tr"):
            properties = row.find(W + "trPr")
            if deletion := _deletion(properties):
                struck.append(_struck_row(row, deletion))
                continue
            number = next(numbers)
            if switch(properties, "tblHeader") and header_rows == number:
                header_rows += 1
            column = max(0, integer(value(properties, "gridBefore")))
            for cell in _descendants(row, "tc"):
                layout = cell.find(W + "tcPr")
                span = min(max(1, integer(value(layout, "gridSpan"))), _WIDEST_SPAN)
                flow = self.read(cell, revision)
                if not flow and column in merging and _continues(layout, "vMerge"):
                    above = cells[merging[column]]
                    cells[merging[column]] = replace(above, rows=number - above.row + 1)
                elif not flow and cells and cells[-1].row == number and _continues(layout, "hMerge"):
                    cells[-1] = replace(cells[-1], columns=cells[-1].columns + span)
                else:
                    merging[column] = len(cells)
                    cells.append(GridCell("", number, column, 1, span, bold=_is_shaded(layout)))
                    flows.append(flow)
                column += span
        if _is_layout(cells, flows):
            return [item for flow in flows for item in flow] + struck
        contents = {(cell.row, cell.column): flatten(flow) for cell, flow in zip(cells, flows, strict=True)}
        filled = [
            replace(cell, text=content.text, bold=content.bold or (cell.bold and cell.row == 0))
            for cell, content in zip(cells, contents.values(), strict=True)
        ]
        if not header_rows and _has_styled_header(table, filled):
            header_rows = 1
        return [Grid(filled, contents, header_rows or None), *struck]

    def _attach(self, anchor: Element, paragraph: Paragraph) -> None:
        name = local_name(anchor)
        if name == COMMENT_REFERENCE or name.endswith("noteReference"):
            self._notes.attach(anchor, paragraph, self._read_part)
        else:
            paragraph.asides += self._drawing(anchor)

    def _read_part(self, part: str, container: Element) -> list[Item]:
        return Story(self._package, part, self._styles, self._numbering, self._notes, self._origins).read(container)

    def _drawing(self, parent: Element | None) -> list[Item]:
        items: list[Item] = []
        for element in children(parent):
            match local_name(element):
                case "AlternateContent":
                    items += self._drawing(alternative(element))
                case "txbxContent":
                    items += self._read_part(self._part, element)
                case "textpath" if text := element.get("string", "").strip():
                    items.append(Paragraph(text))  # WordArt, and watermarks such as "DRAFT"
                case "chart" if (root := self._linked(element.get(R + "id"))) is not None:
                    chart = read_chart(root)
                    items += [*map(Paragraph, chart.titles), Grid(chart.cells, header_rows=1)]
                case "relIds" if (root := self._linked(element.get(R + "dm"))) is not None:
                    items += [Paragraph(text, level=depth) for text, depth in read_diagram(root)]
                case "OLEObject":
                    self._report(
                        f"embedded object ({element.get('ProgID', 'unknown kind')})",
                        "It is a file inside this one. Open it from Word, save it on its own and add that.",
                    )
                case "inline" | "anchor" if _is_scanned_page(element):
                    self._report(
                        "picture that fills a page", "Its words were not read. Save the file as a PDF and add that."
                    )
                case _:
                    items += self._drawing(element)
        return items

    def _linked(self, relation_id: str | None) -> Element | None:
        return self._package.xml(self._package.target(self._part, relation_id))

    def _report(self, place: str, reason: str) -> None:
        if Unread(place, reason) not in self._package.unread:
            self._package.unread.append(Unread(place, reason))


def _blocks(container: Element | None, revision: Revision | None) -> Iterator[tuple[Element, Revision | None]]:
    """Paragraphs, tables and comment boundaries, from inside whatever wraps them."""
    for element in children(container):
        name = local_name(element)
        if name in ("p", "tbl", "altChunk", COMMENT_START, COMMENT_END):
            yield element, revision
        elif name in ("ins", "moveTo", "del", "moveFrom"):
            yield from _blocks(element, revision_of(element))
        elif element.tag == MC + "AlternateContent":
            yield from _blocks(alternative(element), revision)
        elif not name.endswith("Pr"):
            yield from _blocks(element, revision)


def _descendants(parent: Element, name: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, which content controls may wrap."""
    for element in parent:
        if element.tag == W + name:
            yield element
        elif local_name(element) in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _descendants(element, name)


def _deletion(properties: Element | None) -> Revision | None:
    return next((revision_of(element) for element in children(properties) if element.tag in _REVISIONS), None)


def _struck_row(row: Element, deletion: Revision) -> Paragraph:
    texts = ("".join(cell.itertext(W + "t", W + "delText", with_tail=False)) for cell in _descendants(row, "tc"))
    paragraph = Paragraph()
    paragraph.mark("deletion", " | ".join(filter(None, texts)), deletion.author, deletion.date)
    return paragraph


def _stripped(paragraph: Paragraph) -> Paragraph:
    paragraph.strip()
    return paragraph


def _continues(layout: Element | None, merge: str) -> bool:
    return layout is not None and layout.find(W + merge) is not None and value(layout, merge) != "restart"


def _is_scanned_page(drawing: Element) -> bool:
    width, height = (integer(attribute(drawing, "{*}extent", side)) / _UNITS_PER_INCH for side in ("cx", "cy"))
    is_picture = drawing.find("{*}graphic/{*}graphicData/{*}pic") is not None
    return is_picture and width > 5 and height > 7 and not is_true(drawing.get("behindDoc"))


def _is_shaded(layout: Element | None) -> bool:
    return (attribute(layout, W + "shd", W + "fill") or "auto").lower() not in ("auto", "ffffff")


def _has_styled_header(table: Element, cells: list[GridCell]) -> bool:
    """Word ticks "header row" on every new table, so the tick counts only under a style that shows it."""
    properties = table.find(W + "tblPr")
    style = (value(properties, "tblStyle") or "TableGrid").lower()
    first = [cell for cell in cells if cell.row == 0]
    ticked = is_true(attribute(properties, W + "tblLook", W + "firstRow"))
    return ticked and "accent" in style and len(first) > 2 and not any(cell.text[:1].isdigit() for cell in first)


def _is_layout(cells: list[GridCell], flows: list[list[Item]]) -> bool:
    """A table that only frames text or other tables, and whose cells are best read one after another."""
    filled = [cell for cell, flow in zip(cells, flows, strict=True) if flow]
    if len({cell.column for cell in filled}) < 2:
        return True
    return len({cell.row for cell in filled}) == 1 and any(isinstance(item, Grid) for flow in flows for item in flow)


def _classify(paragraph: Paragraph, style: Style, in_contents: bool) -> None:
    words = paragraph.text[paragraph.automatic :]
    # Agreements give whole clauses a heading style, for its numbering.
    is_sentence = words.endswith((".", ";", ":", ",", "; and", "; or")) and len(words.split()) >= _WORDS_OF_A_SENTENCE
    if _CONTENTS_STYLE.fullmatch(style.name) or (in_contents and _PAGE_NUMBER.search(words)):
        paragraph.kind = Kind.CONTENTS
    elif style.name == "title" and len(words) <= 2 * _LONGEST_HEADING:
        paragraph.kind = Kind.TITLE
    elif style.outline is not None and 0 <= style.outline < 9:
        paragraph.level = style.outline + 1
        if len(words) <= _LONGEST_HEADING and not is_sentence:
            paragraph.kind = Kind.HEADING
    elif paragraph.bold and len(words) <= _LONGEST_BOLD_HEADING and not is_sentence and any(map(str.isalpha, words)):
        paragraph.kind = Kind.PARAGRAPH if paragraph.text.startswith("•") else Kind.HEADING
