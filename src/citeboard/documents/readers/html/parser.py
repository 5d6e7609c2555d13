"""From markup to paragraphs and tables.

It follows lxml's events and builds no tree: lxml's tree silently drops what comes after </html>, and whatever lies
deeper than its limit, as text after many unclosed <font> tags does.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from citeboard.documents.progress import still_working
from citeboard.documents.readers.html.items import Cell, Grid, Item, PageBreak, Paragraph
from citeboard.documents.readers.html.lists import Numbering, whole_number
from citeboard.documents.readers.html.styles import Style, StyleSheet
from citeboard.documents.readers.html.tables import lay_out
from citeboard.documents.readers.notation import superscript, with_fractions
from citeboard.records.content import Annotation, Kind

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"}
    | {"fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol", "p"}
    | {"pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul", *_HEADINGS}
)
_NOT_TEXT = frozenset(
    {"script", "style", "title", "template", "noscript", "iframe", "noembed", "datalist", "desc", "xml", "ix:header"}
)
_DEEPEST_TABLE = 40
_WIDEST_SPAN = 1000
_LONGEST_JOINED = 20_000
_FULL_LINE = 50

_SPACES = re.compile(r"\s+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_INVISIBLE = re.compile(r"[\x00-\x08\xad\u200b\u2060\ufeff]")
_FIELD = re.compile(r"[^\W\d][\w ]{1,24}:")


class _Context(NamedTuple):
    """What an element hands down to all that is inside it."""

    sink: list[Item]
    grid: Grid | None = None
    tables: int = 0
    in_head_rows: bool = False
    numbering: Numbering | None = None
    heading: int = 0
    aside: str = ""  # text goes elsewhere: the tag that holds it, or the kind of annotation that it becomes
    quoted: bool = False
    emphasised: bool = False
    raised: bool = False
    preformatted: bool = False


def parse(markup: str) -> tuple[str, list[Item]]:
    """A page's title and what it shows."""
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True, no_network=True)  # type: ignore[call-overload]
    parser.feed(markup.encode("utf-8", "replace") or b" ")
    parser.close()
    return " ".join(page.title.split()), page.items


class _Page:
    def __init__(self) -> None:
        self.title = ""
        self.items: list[Item] = []
        self._styles = StyleSheet()
        self._context = _Context(self.items)
        self._open: list[tuple[_Context, Style | None]] = []  # each open element's outer context; its style if shown
        self._aside: list[str] = []
        self._label = ""  # a list item's number, until its first words come
        self._broken: Paragraph | None = None  # the line just before a <br>
        self._pieces: list[str] = []
        self._length = 0
        self._marks: list[Annotation] = []
        self._emphasised = True

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._context
        style = self._styles.of(tag, attributes)
        self._open.append((outer, None))
        if outer.aside in _NOT_TEXT:
            return
        if tag in _NOT_TEXT or (tag == "option" and "selected" not in attributes):
            self._set_context(outer._replace(aside=tag if tag in _NOT_TEXT else "datalist"))
            return
        # A page that hides its whole body shows it by script.
        is_hidden = (style.hidden or "hidden" in attributes) and tag not in ("html", "body")
        if is_hidden or outer.aside == "hidden":
            self._set_context(outer._replace(aside="hidden"))
            self._aside.append(" " if tag in _BLOCKS else "")
            return
        self._open[-1] = (outer, style)
        is_block = _is_block(tag, style)
        if is_block or style.breaks_before:
            self._end_paragraph()
        if style.breaks_before:
            outer.sink.append(PageBreak())
        context = self._block_context(tag, attributes, style) if is_block else outer
        self._set_context(_styled(context, style))
        if not is_block:
            self._start_inline(tag, attributes, style)

    def end(self, tag: str) -> None:
        if not self._open:
            return
        outer, style = self._open.pop()
        inner = self._context
        if style and (_is_block(tag, style) or style.breaks_after):
            self._end_paragraph()
        self._set_context(outer)
        if style is None:
            return
        if inner.grid and inner.grid is not outer.grid:
            outer.sink.extend(lay_out(inner.grid))
            still_working()
        if style.breaks_after:
            outer.sink.append(PageBreak())
        if tag == "li":
            self._label = ""
        elif style.display == "inline-block":
            self.data(" ")

    def data(self, text: str) -> None:
        context = self._context
        if context.aside:
            self._aside.append(text)
        elif context.preformatted:
            first, *others = _BLANK_LINE.split(text)
            self._write(first if self._pieces else first.lstrip())
            for other in others:
                self._end_paragraph()
                self._write(other.lstrip())
        else:
            text = _SPACES.sub(" ", _INVISIBLE.sub("", text))
            if context.raised and text.replace(",", "").strip().isdigit():
                text = superscript(text)  # or a note's number would become a figure's last digit
            self._write(text.lstrip() if not self._pieces or self._pieces[-1].endswith(" ") else text)

    def close(self) -> None:
        while self._open:
            self.end("div")
        self._end_paragraph()

    def _block_context(self, tag: str, attributes: Mapping[str, str], style: Style) -> _Context:
        context = self._context
        if tag in _HEADINGS:
            return context._replace(heading=_HEADINGS[tag])
        if tag == "blockquote":
            return context._replace(quoted=True)
        if tag in ("ol", "ul"):
            depth = context.numbering.depth + 1 if context.numbering else 1
            return context._replace(numbering=Numbering(tag, attributes, style.list_style, depth))
        if tag == "li":
            if self._label:  # an item that holds nothing but an inner list
                self._add(Paragraph(self._label.strip(), quoted=context.quoted))
            self._label = context.numbering.label(attributes, style.list_style) if context.numbering else "• "
        if tag == "table" and context.tables < _DEEPEST_TABLE:
            grid = Grid(is_presentation=attributes.get("role") == "presentation", quoted=context.quoted)
            return context._replace(grid=grid, tables=context.tables + 1, in_head_rows=False)
        if context.grid is None:
            return context
        if tag in ("thead", "tbody", "tfoot"):
            return context._replace(in_head_rows=tag == "thead")
        if tag == "tr" or (tag in ("td", "th") and not context.grid.rows):
            context.grid.rows.append([])
        if tag in ("td", "th"):
            columns, rows = (max(1, whole_number(attributes.get(span), 1)) for span in ("colspan", "rowspan"))
            cell = Cell(min(columns, _WIDEST_SPAN), rows, is_header=tag == "th" or context.in_head_rows)
            context.grid.rows[-1].append(cell)
            return context._replace(sink=cell.items, heading=0)
        return context

    def _start_inline(self, tag: str, attributes: Mapping[str, str], style: Style) -> None:
        if tag == "br":
            self._end_paragraph(is_line_break=True)
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self.data(" ☒ " if "checked" in attributes else " ☐ ")
        elif tag == "input" and attributes.get("type", "text") in ("text", "number", "date", "email"):
            self.data(f" {attributes.get('value', '')} ")
        elif style.set_apart or style.display == "inline-block" or tag in _BLOCKS:
            self.data(" ")

    def _set_context(self, context: _Context) -> None:
        if context.aside != self._context.aside:
            self._end_aside()
        self._context = context

    def _end_aside(self) -> None:
        kind, text = self._context.aside, "".join(self._aside)
        self._aside = []
        if kind == "style":
            self._styles.add(text)
        elif kind == "title":
            self.title = self.title or text
        elif kind in ("hidden", "deletion") and text.strip():
            self._marks.append(Annotation(kind, self._length, self._length, " ".join(text.split())))

    def _write(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self._length += len(text)
            self._emphasised &= self._context.emphasised or not any(map(str.isalnum, text))

    def _end_paragraph(self, is_line_break: bool = False) -> None:
        context = self._context
        if context.aside == "deletion":
            self._end_aside()
        broken, self._broken = self._broken, None
        if not self._pieces and not self._marks:
            return
        written = "".join(self._pieces).rstrip()
        text = with_fractions(written)
        for mark in self._marks:
            start = mark.start if len(text) == len(written) else len(with_fractions(written[: mark.start]))
            mark.start = mark.end = min(start, len(text))
        paragraph = Paragraph(text, quoted=context.quoted, emphasised=self._emphasised, marks=self._marks)
        self._pieces, self._length, self._marks, self._emphasised = [], 0, [], True
        if broken and text and (context.heading or _runs_on(broken.text, text)):
            broken.extend(" " if context.heading else "\n", paragraph)
            paragraph = broken
        else:
            self._add(self._labelled(paragraph) if text else paragraph)
        if is_line_break and text and len(paragraph.text) < _LONGEST_JOINED:
            self._broken = paragraph

    def _labelled(self, words: Paragraph) -> Paragraph:
        if not self._label:
            return words
        paragraph = Paragraph(self._label, automatic=len(self._label), quoted=words.quoted, emphasised=True)
        paragraph.level = self._context.numbering.depth if self._context.numbering else 1
        paragraph.extend("", words)
        self._label = ""
        return paragraph

    def _add(self, paragraph: Paragraph) -> None:
        if self._context.heading:
            paragraph.kind, paragraph.level = Kind.HEADING, self._context.heading
        self._context.sink.append(paragraph)


def _is_block(tag: str, style: Style) -> bool:
    if tag in ("div", "p") and style.display in ("inline", "inline-block"):
        return False
    return tag in _BLOCKS or style.display == "block"


def _styled(context: _Context, style: Style) -> _Context:
    if not (style.struck or style.emphasised or style.raised or style.preformatted):
        return context
    return context._replace(
        aside="deletion" if style.struck else context.aside,
        emphasised=context.emphasised or style.emphasised,
        raised=context.raised or style.raised,
        preformatted=context.preformatted or style.preformatted,
    )


def _runs_on(line: str, following: str) -> bool:
    """Whether the <br> between two lines falls inside a sentence."""
    if _FIELD.match(following) or line.endswith((".", ":", ";", "?", "!")):
        return False
    is_full = len(line) - line.rfind("\n") > _FULL_LINE and not _FIELD.match(line)
    return following[0].islower() or (is_full and following[0] not in "(•-")
