"""PowerPoint: a slide for each heading, and more where it overflows. Sources are at the foot, quotes in the notes."""

import io
import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.package import Package, drop, parse
from citeboard.outputs.deliverables.pages import flow
from citeboard.outputs.deliverables.pages.flow import Piece

_DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
_LEFT, _TOP, _WIDTH, _HEIGHT = 48, 96, 864, 376  # of a slide's body, in points
_BODY, _CELL, _FOOT = 17, 12, 9  # sizes of type
_MOST_COLUMNS = 7
_LONGEST_FOOT = 620  # characters
_COLOURS = {"mark": "9C2A00", "unknown": "9C2A00", "deleted": "B00020", "inserted": "0B5CAD"}
_INK = "1F3864"
_TITLE_LAYOUT, _TEXT_LAYOUT, _BARE_LAYOUT = 0, 1, 5


def write(deliverable: model.Deliverable) -> bytes:
    deck = _Deck(flow.one_line(deliverable.title))
    for block in flow.flow(deliverable, _MOST_COLUMNS):
        deck.add(block)
    return deck.saved(datetime.fromisoformat(deliverable.made[:19]))


class _Deck:
    def __init__(self, title: str) -> None:
        self._file: Any = _blank()
        self._notes, self._cited = flow.Notes(), list[tuple[Any, list[int]]]()
        self._name = self._title = title
        self._slide: Any = None  # the one that takes more text
        self._caption: Any = None  # under the title
        self._used, self._is_continued = 0.0, False
        if title:
            cover = self._file.slides.add_slide(self._file.slide_layouts[_TITLE_LAYOUT])
            cover.shapes.title.text = title
            cover.shapes.title.text_frame.paragraphs[0].runs[0].font.size = Pt(40 if len(title) < 70 else 28)
            self._caption = cover.placeholders[1]

    def add(self, block: model.Block) -> None:
        match block:
            case model.Heading(level=1):
                if self._title != self._name and not self._is_continued:
                    self._start(_BARE_LAYOUT)
                self._title, self._slide, self._is_continued = block.words, None, False
            case model.Heading() if self._slide is None and self._is_continued:
                self._title, self._is_continued = block.words, False
            case model.Heading():
                self._line([model.Text(block.words, strong=True)], keep=3)
            case model.Paragraph():
                self._line(block.sentences)
            case model.Quotation():
                self._line([model.Text(f"“{block.text.words}”", block.text.citations, block.text.marks, quoted=True)])
            case model.Listing():
                for number, item in enumerate(block.items, block.start):
                    self._line(item, label=number if block.numbered else "•")
            case model.Fields() if self._caption and not self._cited and not self._caption.text and _is_caption(block):
                self._caption.text = "\n".join(flow.one_line(f"{label}: {value.words}") for label, value in block.pairs)
                for paragraph in self._caption.text_frame.paragraphs:
                    paragraph.alignment, paragraph.runs[0].font.size = PP_ALIGN.LEFT, Pt(_BODY)
            case model.Fields():
                for label, value in block.pairs:
                    self._line([model.Text(f"{label}:", strong=True), value])
            case model.Table():
                self._table(block)

    def saved(self, made: datetime) -> bytes:
        if self._caption and not self._caption.text:
            drop(self._caption.element)
        written = self._notes.written()
        for slide, numbers in self._cited:
            if numbers:
                slide.notes_slide.notes_text_frame.text = "\n".join(f"{n}. {written[n - 1]}" for n in numbers)
                foot = "   ".join(f"[{n}]\u00a0{self._notes.places[n - 1]}" for n in numbers)
                if len(foot) > _LONGEST_FOOT:
                    foot = f"Sources {numbers[0]} to {numbers[-1]} are in the notes to this slide."
                frame = slide.shapes.add_textbox(Pt(_LEFT - 7), Pt(482), Pt(_WIDTH - 50), Pt(50)).text_frame
                frame.word_wrap = True
                _fill(frame.paragraphs[0], [Piece(foot)], _FOOT, "595959")
        about = self._file.core_properties
        about.title, about.author, about.last_modified_by, about.comments = self._name[:255], "", "", ""
        about.created = about.modified = made
        self._file.save(file := io.BytesIO())
        package = Package(file.getvalue())
        package.unlink("", "thumbnail")
        return package.saved()

    def _start(self, layout: int) -> Any:
        slide = self._file.slides.add_slide(self._file.slide_layouts[layout])
        slide.shapes.title.text = self._title + (" (continued)" if self._is_continued and self._title else "")
        if len(slide.shapes.title.text) > 65:
            slide.shapes.title.text_frame.paragraphs[0].runs[0].font.size = Pt(18)
        number = deepcopy(list(slide.slide_layout.placeholders)[-1].element)
        number.xpath("p:nvSpPr/p:cNvPr")[0].set("id", str(len(slide.shapes) + 2))
        number.spPr.clear()  # so that it stands where the master has it
        slide.shapes.element.append(number)
        self._is_continued, self._used = True, 0
        self._cited.append((slide, []))
        return slide

    def _line(self, sentences: Iterable[model.Text], label: int | str = "", keep: int = 0) -> None:
        for part in _parts(self._notes.pieces(sentences), _WIDTH - 30, _BODY):
            height = _height(part, _WIDTH - 30, _BODY) + 9
            if self._slide is None or self._used + height + keep * _BODY * 1.2 > _HEIGHT:
                self._slide = self._start(_TEXT_LAYOUT)
            frame = self._slide.placeholders[1].text_frame
            paragraph = frame.add_paragraph() if self._used else frame.paragraphs[0]
            paragraph.space_before = Pt(9)
            _label(paragraph, label)
            self._write(paragraph, part, _BODY)
            self._used, label = self._used + height, ""

    def _table(self, table: model.Table) -> None:
        sizes = [_WIDTH * share for share in flow.shares(table, _WIDTH / (_CELL * 0.52))]

        def height(row: Sequence[Sequence[Piece]]) -> float:
            return max(_height(cell, size - 14, _CELL) for cell, size in zip(row, sizes, strict=True)) + 8

        header = [[Piece(name, "strong")] for name in table.columns]
        pages, used = list[list[list[list[Piece]]]](), 0.0
        for row in table.rows:
            cells = [
                _parts(self._notes.pieces([one]), size - 14, _CELL) for one, size in zip(row.cells, sizes, strict=True)
            ]
            for index in range(max(map(len, cells))):
                part = [cell[index] if index < len(cell) else [] for cell in cells]
                if not pages or used + height(part) > _HEIGHT:
                    pages.append([header])
                    used = height(header)
                pages[-1].append(part)
                used += height(part)
        figures, self._slide = flow.figure_columns(table), None
        for rows in pages:
            shapes = self._start(_BARE_LAYOUT).shapes
            grid = shapes.add_table(len(rows), len(sizes), Pt(_LEFT), Pt(_TOP), Pt(_WIDTH), Pt(20 * len(rows))).table
            for column, size in zip(grid.columns, sizes, strict=True):
                column.width = Pt(size)
            for line, contents in zip(grid.rows, rows, strict=True):
                line.height = Pt(height(contents))
                for across, (cell, pieces) in enumerate(zip(line.cells, contents, strict=True)):
                    paragraph = cell.text_frame.paragraphs[0]
                    paragraph.alignment = PP_ALIGN.RIGHT if across in figures else None
                    self._write(paragraph, pieces or [Piece(" ")], _CELL)
                    if contents is header:
                        cell.fill.solid()
                        cell.fill.fore_color.rgb = _colour(_INK)

    def _write(self, paragraph: Any, pieces: Sequence[Piece], size: int) -> None:
        self._cited[-1][1].extend(int(words) for words, style in pieces if style == "note")
        _fill(paragraph, pieces, size)


def _blank() -> Any:
    """The library's own deck, made wide and quiet."""
    file: Any = Presentation()
    file.slide_width, file.slide_height = Pt(960), Pt(540)
    file.element.sldSz.attrib.pop("type", None)
    master = file.slide_master
    title, body, *_, number = master.placeholders
    cover, caption, *_ = file.slide_layouts[_TITLE_LAYOUT].placeholders
    boxes = ((title, 22, 66), (body, _TOP - 6, _HEIGHT + 12), (cover, 150, 150), (caption, 310, 180))
    for shape, top, height in boxes:
        shape.left, shape.top, shape.width, shape.height = Pt(_LEFT - 7), Pt(top), Pt(_WIDTH + 14), Pt(height)
    number.left, number.top, number.width, number.height = Pt(862), Pt(500), Pt(56), Pt(26)
    title.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    (level,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    level.set("algn", "l")
    level[-1].attrib.update({"sz": "2600", "b": "1"})
    level[-1][0][:] = [parse(f'<a:srgbClr {_DRAWING} val="{_INK}"/>')]
    return file


def _is_caption(fields: model.Fields) -> bool:
    return len(fields.pairs) <= 6 and not any(value.citations or value.marks for _, value in fields.pairs)


def _label(paragraph: Any, label: int | str) -> None:
    properties = paragraph.font._element.getparent()
    properties.remove(properties[-1])  # the default run properties, which asking for the font has just added
    if not label:
        properties.attrib.update({"marL": "0", "indent": "0"})
        properties.append(parse(f"<a:buNone {_DRAWING}/>"))
    elif isinstance(label, int):
        # A list goes on from the first number that it has on this slide.
        before = properties.getparent().xpath("preceding-sibling::a:p[1]/a:pPr/a:buAutoNum/@startAt")
        start = before[0] if before and label > 1 else label
        properties.append(parse(f'<a:buFont {_DRAWING} typeface="+mj-lt"/>'))
        properties.append(parse(f'<a:buAutoNum {_DRAWING} type="arabicPeriod" startAt="{start}"/>'))


def _fill(paragraph: Any, pieces: Iterable[Piece], size: int, colour: str = "") -> None:
    for words, style in pieces:
        for index, line in enumerate(words.split("\n")):
            if index:
                paragraph.add_line_break()
            run = paragraph.add_run()
            run.text, run.font.size = line, Pt(size)
            run.font.bold = style in ("strong", "mark") or None
            run.font.underline = style == "inserted" or None
            if shade := _COLOURS.get(style, colour):
                run.font.color.rgb = _colour(shade)
            run.font._element.attrib.update(
                {"note": {"baseline": "30000"}, "deleted": {"strike": "sngStrike"}}.get(style, {})
            )


def _colour(digits: str) -> Any:
    kind: Any = RGBColor
    return kind.from_string(digits)


def _height(pieces: Iterable[Piece], width: float, size: int) -> float:
    across = max(width / (size * 0.49), 1)
    return sum(len(line) // across + 1 for line in "".join(words for words, _ in pieces).split("\n")) * size * 1.2


def _parts(pieces: list[Piece], width: float, size: int) -> list[list[Piece]]:
    """Cut between words into parts that each fit a slide."""
    room = _HEIGHT * 0.8
    if _height(pieces, width, size) <= room:
        return [pieces]
    parts: list[list[Piece]] = [[]]
    for words, style in pieces:
        parts[-1].append(Piece("", style))
        for word in re.findall(r"\S{1,60}\s*|\s+", words):
            if style != "note" and _height([*parts[-1], Piece(word)], width, size) > room:
                parts.append([Piece("", style)])
            parts[-1][-1] = Piece(parts[-1][-1].words + word, style)
    return parts
