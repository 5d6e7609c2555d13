"""Presentations: each slide's title, then its shapes in reading order, its notes and its comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citeboard.documents import limits
from citeboard.documents.builder import ContentBuilder
from citeboard.documents.errors import Unreadable
from citeboard.documents.progress import still_working
from citeboard.documents.readers.comments import comment_by, signed
from citeboard.documents.readers.drawings import body_text, paragraph_text, read_chart, read_diagram
from citeboard.documents.readers.grid import GridCell, Line, write_grid
from citeboard.documents.readers.numerals import numeral
from citeboard.documents.readers.ooxml import (
    A,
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
from citeboard.records.content import Annotation, Content, Kind, Unread

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("ftr", "hdr", "dt", "sldNum")
_SCHEME = re.compile(r"(alphaLc|alphaUc|romanLc|romanUc)?.*?(ParenBoth|ParenR|Plain)?")
_FORMATS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_PATTERNS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_DEEPEST_CUT = 20


class Shape(NamedTuple):
    """A shape and its box. `role` is its placeholder type, if it has one."""

    element: Element
    role: str
    left: int
    top: int
    right: int
    bottom: int


def read_slides(data: bytes) -> Content:
    """Read a .pptx file."""
    package = Package(data, "PowerPoint")
    part, root = package.main_part("ppt/presentation.xml", "presentation")
    entries = root.findall(f"{_P}sldIdLst/{_P}sldId")
    if len(entries) > limits.PAGES:
        raise Unreadable(f"It has more than {limits.PAGES:,} slides. Split it into smaller files.")
    deck = _Deck(package, part)
    for number, entry in enumerate(entries, 1):
        deck.write_slide(package.target(part, entry.get(R + "id")), number)
        still_working()
    content = deck.builder.finish()
    if all(block.kind is Kind.FURNITURE for block in content.blocks):
        raise package.without_text()
    content.unread = package.unread
    return content


class _Deck:
    def __init__(self, package: Package, part: str) -> None:
        self.builder = ContentBuilder("pptx")
        self._package = package
        self._authors = {
            author.get("id", ""): author.get("name", "")
            for kind in ("commentAuthors", "authors")
            for author in children(package.related_xml(part, kind))
        }
        self._templates: dict[str, list[Element]] = {}
        self._part = self._place = ""
        self._above: list[Line] = []

    def write_slide(self, part: str, number: int) -> None:
        self._part, self._place, self._above = part, f"slide {number}", []
        content = self.builder.content
        root = self._package.xml(part)
        if root is None:
            self._package.report_damage(self._place)
            return
        first = len(content.blocks)
        self._write_shapes(root.find(f"{_P}cSld/{_P}spTree"))
        if root.find(f".//{_P}pic") is not None and all(b.kind is Kind.FURNITURE for b in content.blocks[first:]):
            self._report("It holds pictures but no text. Save it as a PDF and add that, to have it read by OCR.")
        self._write_notes()
        self._write_comments(first)
        if written := content.blocks[first:]:
            content.pages.append((written[0].start, number))
            if not is_true(root.get("show", "1")):
                content.annotations.append(Annotation("hidden", written[0].start, written[-1].end, "hidden slide"))

    def _write_shapes(self, group: Element | None) -> None:
        shapes = [self._shape(element) for element in _shape_elements(group)]
        body = [shape for shape in shapes if shape.role not in _TITLES + _FURNITURE]
        blocks = self.builder.content.blocks
        for shape in (
            *(shape for shape in shapes if shape.role in _TITLES),
            *_reading_order(body, _DEEPEST_CUT),
            *(shape for shape in shapes if shape.role in _FURNITURE),
        ):
            first = len(blocks)
            self._write_shape(shape)
            if len(blocks) > first and is_true(attribute(shape.element, f"*/{_P}cNvPr", "hidden")):
                hidden = Annotation("hidden", blocks[first].start, blocks[-1].end, "hidden shape")
                self.builder.content.annotations.append(hidden)

    def _write_shape(self, shape: Shape) -> None:
        element = shape.element
        text_body = element.find(_P + "txBody")
        if element.tag == _P + "grpSp":
            self._write_shapes(element)
        elif shape.role in _TITLES:
            title = " ".join(body_text(text_body).split())
            if self._place == "slide 1" and not self.builder.content.title:
                self.builder.content.title = title
            self._add(title, Kind.HEADING, level=1)
        elif shape.role in _FURNITURE:
            self._add(body_text(text_body), Kind.FURNITURE)
        elif text_body is not None:
            for label, text, depth in _paragraphs(text_body):
                self._add(label + text, level=depth + 1 if label or depth else 0, automatic=len(label))
        elif (table := element.find(f".//{A}tbl")) is not None:
            self._write_grid(_table_cells(table), _declared_header(table))
        elif (root := self._linked(element, "chart", "id")) is not None:
            chart = read_chart(root)
            for title in chart.titles:
                self._add(title)
            self._write_grid(chart.cells, 1)
            if not chart.cells:
                self._report("Its chart does not store data that can be read. Add the workbook behind it.")
        elif (root := self._linked(element, "relIds", "dm")) is not None:
            for text, depth in read_diagram(root):
                self._add(text, level=depth)
        elif (program := attribute(element, ".//{*}oleObj", "progId") or "").startswith(("Excel", "Word", "Acro")):
            self._report(f"It embeds another file ({program}). Save that on its own and add it.")

    def _write_notes(self) -> None:
        notes = self._package.related_xml(self._part, "notesSlide")
        for element in [] if notes is None else notes.iter(_P + "sp"):
            # A page number is a field alone in its box, which LibreOffice does not mark as a placeholder.
            is_typed = any(run.findtext(A + "t") for run in element.iter(A + "r"))
            if is_typed and _role(element) not in _FURNITURE and (text := body_text(element)):
                self.builder.add(text, Kind.NOTE, place=f"{self._place}, notes")

    def _write_comments(self, first: int) -> None:
        content = self.builder.content
        span = (content.blocks[first].start, content.blocks[-1].end) if len(content.blocks) > first else None
        for root in map(self._package.xml, self._package.related(self._part, "comments")):
            for comment in [] if root is None else root.iter("{*}cm", "{*}reply"):
                if text := comment.findtext("{*}text", "").strip() or body_text(comment.find("{*}txBody")):
                    author = self._authors.get(comment.get("authorId", ""), "")
                    remark = Annotation("comment", 0, 0, text, author, comment.get("dt") or comment.get("created", ""))
                    block = self.builder.add(signed(remark), Kind.COMMENT, place=f"{self._place}, {comment_by(author)}")
                    remark.start, remark.end = span or (block.start, block.start)
                    content.annotations.append(remark)

    def _add(self, text: str, kind: Kind = Kind.PARAGRAPH, *, level: int = 0, automatic: int = 0) -> None:
        if text:
            self._above.append(
                (text, self.builder.add(text, kind, level=level, automatic=automatic, place=self._place))
            )

    def _write_grid(self, cells: list[GridCell], header_rows: int | None) -> None:
        write_grid(self.builder, cells, above=self._above, header_rows=header_rows, place=self._place)
        self._above = []

    def _report(self, reason: str) -> None:
        self._package.unread.append(Unread(self._place, reason))

    def _linked(self, element: Element, tag: str, key: str) -> Element | None:
        return self._package.xml(self._package.target(self._part, attribute(element, f".//{{*}}{tag}", R + key)))

    def _shape(self, element: Element) -> Shape:
        """A placeholder that was never moved has its box on the layout, or else on the master."""
        role = _role(element)
        frame = _frame(element)
        if frame is None and role:
            index = attribute(element, f"*/*/{_P}ph", "idx")
            placeholders = self._inherited_placeholders()
            matches = [other for other in placeholders if index and attribute(other, f"*/*/{_P}ph", "idx") == index]
            matches += [other for other in placeholders if _role(other) == role]
            frame = next((found for other in matches if (found := _frame(other)) is not None), None)
        left, top = (integer(attribute(frame, A + "off", axis)) for axis in ("x", "y"))
        width, height = (integer(attribute(frame, A + "ext", axis)) for axis in ("cx", "cy"))
        return Shape(element, role, left, top, left + width, top + height)

    def _inherited_placeholders(self) -> list[Element]:
        layouts = self._package.related(self._part, "slideLayout")[:1]
        names = layouts + [master for layout in layouts for master in self._package.related(layout, "slideMaster")]
        for name in names:
            if name not in self._templates:
                root = self._package.xml(name)
                self._templates[name] = [] if root is None else [sp for sp in root.iter(_P + "sp") if _role(sp)]
        return [placeholder for name in names for placeholder in self._templates[name]]


def _shape_elements(group: Element | None) -> Iterator[Element]:
    """The shapes that may hold text. Pictures, lines and backdrops would only blur the reading order."""
    for element in children(group):
        name = local_name(element)
        if name == "AlternateContent":
            yield from _shape_elements(alternative(element))
        elif name in ("grpSp", "graphicFrame") or (name == "sp" and body_text(element)):
            yield element


def _role(element: Element) -> str:
    placeholder = element.find(f"*/*/{_P}ph") if element.tag != _P + "grpSp" else None
    return "" if placeholder is None else placeholder.get("type", "body")


def _frame(element: Element) -> Element | None:
    own = element.find(_P + "xfrm")
    return element.find(f"*/{A}xfrm") if own is None else own


def _reading_order(shapes: list[Shape], depth: int) -> list[Shape]:
    """Columns from left to right where the shapes form columns, and otherwise from the top down."""
    if len(shapes) > 1 and depth:
        if len(columns := _groups(shapes, across=True)) > 1 and not _are_labelled_rows(columns):
            return [shape for column in columns for shape in _reading_order(column, depth - 1)]
        if len(bands := _groups(shapes, across=False)) > 1:
            # Bands that together form columns stay together: headings side by side, each over its own text.
            joined = bands[:1]
            for band in bands[1:]:
                both = _groups(joined[-1] + band, across=True)
                if len(both) > 1 and len(columns) == 1 and len(_groups(joined[-1], across=True)) > 1:
                    joined[-1] = joined[-1] + band
                else:
                    joined.append(band)
            return [shape for band in joined for shape in _reading_order(band, depth - 1)]
    return sorted(shapes, key=lambda shape: (shape.top, shape.left))


def _groups(shapes: list[Shape], *, across: bool) -> list[list[Shape]]:
    """Split at each clear gap. Boxes often overlap a little, so a tenth of each is ignored."""
    extents = [(shape.left, shape.right) if across else (shape.top, shape.bottom) for shape in shapes]
    groups: list[list[Shape]] = []
    reach = 0
    for (start, end), shape in sorted(zip(extents, shapes, strict=True), key=lambda pair: pair[0]):
        margin = (end - start) // 10
        if not groups or start + margin > reach:
            groups.append([])
            reach = start
        groups[-1].append(shape)
        reach = max(reach, end - margin)
    return groups


def _are_labelled_rows(columns: list[list[Shape]]) -> bool:
    """Boxes set out as a table: three or more down the left, each level with one to its right."""
    left, right = columns[:2]
    return len(left) == len(right) > 2 and all(len(band) == 2 for band in _groups(left + right, across=False))


def _paragraphs(text_body: Element) -> Iterator[tuple[str, str, int]]:
    """The automatic number, text and depth of each paragraph."""
    counters: dict[int, tuple[tuple[str, int], int]] = {}
    for paragraph in text_body.iterfind(A + "p"):
        if not (text := paragraph_text(paragraph)):
            continue
        depth = min(max(integer(attribute(paragraph, A + "pPr", "lvl")), 0), 8)
        numbering = paragraph.find(f"{A}pPr/{A}buAutoNum")
        previous = counters.get(depth)
        counters = {level: counter for level, counter in counters.items() if level < depth}
        label = ""
        if numbering is not None:
            scheme = numbering.get("type", "")[:40], integer(numbering.get("startAt"), 1)
            counters[depth] = scheme, previous[1] + 1 if previous and previous[0] == scheme else scheme[1]
            style, punctuation = found.groups("") if (found := _SCHEME.fullmatch(scheme[0])) else ("", "")
            shown = numeral(counters[depth][1], _FORMATS.get(style, "decimal"))
            label = _PATTERNS.get(punctuation, "{}.").format(shown) + " "
        yield label, text, depth


def _table_cells(table: Element) -> list[GridCell]:
    cells = []
    for row, row_element in enumerate(table.iterfind(A + "tr")):
        for column, cell in enumerate(row_element.iterfind(A + "tc")):
            if not is_true(cell.get("hMerge")) and not is_true(cell.get("vMerge")):
                rows, columns = (max(1, integer(cell.get(span))) for span in ("rowSpan", "gridSpan"))
                bold = all(is_true(attribute(run, A + "rPr", "b")) for run in cell.iter(A + "r"))
                cells.append(GridCell(body_text(cell), row, column, rows, columns, bold=bold))
    return cells


def _declared_header(table: Element) -> int | None:
    """Every new table has "header row" ticked, so in two columns, which may be a term sheet, it proves nothing."""
    is_wide = len(table.findall(f"{A}tblGrid/{A}gridCol")) > 2
    return 1 if is_wide and is_true(attribute(table, A + "tblPr", "firstRow")) else None
