"""The text inside one paragraph, with its tracked changes accepted."""

import re
from collections.abc import Callable
from typing import NamedTuple

from citeboard.documents.readers.notation import superscript, with_fractions
from citeboard.documents.readers.ooxml import MC, Element, alternative, attribute, children, is_true, local_name
from citeboard.documents.readers.word.equations import M, linear
from citeboard.documents.readers.word.fields import Fields
from citeboard.documents.readers.word.items import Paragraph
from citeboard.documents.readers.word.names import W
from citeboard.documents.readers.word.styles import Style, Styles
from citeboard.documents.readers.word.symbols import is_symbol_font, symbol
from citeboard.records.content import Annotation

COMMENT_START = "commentRangeStart"
COMMENT_END = "commentRangeEnd"
COMMENT_REFERENCE = "commentReference"
ORIGIN = "origin"

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TEXT = frozenset({"t", "sym", *_SIGNS})
_ANCHORS = frozenset({"footnoteReference", "endnoteReference", COMMENT_REFERENCE, "drawing", "pict", "object"})
_NOT_TEXT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "rt"})
_SLASH_AND_DIGIT = re.compile(r"[/\u2044][0-9]")
_INVISIBLE = str.maketrans("", "", "\u00ad\u200b\ufeff")


class Revision(NamedTuple):
    """A tracked change that is in force for the runs inside it."""

    kind: str
    author: str
    date: str


def revision_of(element: Element) -> Revision:
    kind = "insertion" if local_name(element) in ("ins", "moveTo", "cellIns") else "deletion"
    return Revision(kind, element.get(W + "author", ""), element.get(W + "date", ""))


class Runs:
    """Reads one paragraph's runs into `paragraph`. `attach` is given each note, comment and drawing.

    If there is a list of `origins`, each element that gives text joins it, and its text is marked with its index.
    """

    def __init__(
        self,
        paragraph: Paragraph,
        styles: Styles,
        fields: Fields,
        attach: Callable[[Element, Paragraph], None],
        style: Style,
        origins: list[Element] | None = None,
    ) -> None:
        self.paragraph = paragraph
        self.in_contents = fields.inside("TOC")
        self._styles = styles
        self._fields = fields
        self._attach = attach
        self._style = style
        self._origins = origins
        self._custom_mark_follows = False

    def read(self, parent: Element | None, revision: Revision | None) -> None:
        for element in children(parent):
            name = local_name(element)
            if element.tag == W + "r":
                self._run(element, revision)
            elif name in ("ins", "moveTo", "del", "moveFrom"):
                # Text that one person added and another struck out is gone, whichever wraps the other.
                self.read(element, revision if is_deleted(revision) else revision_of(element))
            elif name in (COMMENT_START, COMMENT_END):
                self.paragraph.mark(name, element.get(W + "id", ""))
            elif name == "fldSimple":
                self._fields.begin()
                self._fields.add_code(element.get(W + "instr", ""))
                self._fields.separate()
                self.read(element, revision)
                self._write(self._fields.end(), self._style, revision)
            elif element.tag in (M + "oMath", M + "oMathPara"):
                self._write(linear(element), self._style, revision)
            elif element.tag == MC + "AlternateContent":
                self.read(alternative(element), revision)
            elif name not in _NOT_TEXT:
                self.read(element, revision)

    def _run(self, run: Element, revision: Revision | None) -> None:
        properties = run.find(W + "rPr")
        style = self._styles.of_run(properties, self._style)
        self._run_content(run, style, attribute(properties, W + "rFonts", W + "ascii") or "", revision)

    def _run_content(self, run: Element | None, style: Style, font: str, revision: Revision | None) -> None:
        for element in children(run):
            name, start = local_name(element), len(self.paragraph.text)
            if name in ("t", "delText"):
                self._write(self._text(element.text or "", font), style, revision)
            elif name in _SIGNS:
                self._write(_SIGNS[name], style, revision)
            elif name == "sym":
                self._write(self._text(_character(element), element.get(W + "font", "")), style, revision)
            elif name == "AlternateContent":
                self._run_content(alternative(element), style, font, revision)
            elif name == "ruby":
                self.read(element, revision)
            elif name == COMMENT_REFERENCE:
                self._attach(element, self.paragraph)
            elif is_deleted(revision):
                continue
            elif name == "instrText":
                self._fields.add_code(element.text or "")
            elif name == "fldChar":
                self._field_boundary(element, style, revision)
            elif name in _ANCHORS and not style.hidden:
                self._custom_mark_follows = is_true(element.get(W + "customMarkFollows"))
                self._attach(element, self.paragraph)
            if self._origins is not None and name in _TEXT and len(self.paragraph.text) > start:
                self.paragraph.marks.append(
                    Annotation(ORIGIN, start, len(self.paragraph.text), str(len(self._origins)))
                )
                self._origins.append(element)

    def _text(self, text: str, font: str) -> str:
        if self._custom_mark_follows:
            self._custom_mark_follows = False
            return ""
        if is_symbol_font(font) or (len(text) == 1 and "\uf020" <= text <= "\uf0ff"):
            return "".join(symbol(ord(character), font) for character in text)
        return text if text.isascii() else text.translate(_INVISIBLE)

    def _field_boundary(self, element: Element, style: Style, revision: Revision | None) -> None:
        match element.get(W + "fldCharType"):
            case "begin":
                self._fields.begin(element.find(W + "ffData"))
            case "separate":
                self._fields.separate()
                self.in_contents |= self._fields.inside("TOC")
            case "end":
                self._write(self._fields.end(), style, revision)

    def _write(self, text: str, style: Style, revision: Revision | None) -> None:
        if not text:
            return
        paragraph = self.paragraph
        start = len(paragraph.text)
        if revision is not None and is_deleted(revision):
            self._annotate(Annotation("deletion", start, start, text, revision.author, revision.date))
        elif not self._fields.shows_text():
            return
        elif style.hidden:
            self._annotate(Annotation("hidden", start, start, text))
        elif style.struck:  # comparison programs, and people, delete this way
            self._annotate(Annotation("deletion", start, start, text))
        else:
            paragraph.text += superscript(text) if style.raised else text
            if _SLASH_AND_DIGIT.search(paragraph.text, max(start - 1, 0)):
                paragraph.text = with_fractions(paragraph.text)
            if any(map(str.isalnum, text)):
                paragraph.has_bold |= bool(style.bold)
                paragraph.has_plain |= not style.bold
            if revision is not None:
                self._annotate(
                    Annotation("insertion", start, len(paragraph.text), text, revision.author, revision.date)
                )

    def _annotate(self, new: Annotation) -> None:
        """Word cuts one change into a run for each change of font: join them again."""
        marks = self.paragraph.marks
        last = marks[-1] if marks else None
        if last and (last.kind, last.end, last.author, last.date) == (new.kind, new.start, new.author, new.date):
            last.end = new.end
            last.text += new.text
        else:
            marks.append(new)


def is_deleted(revision: Revision | None) -> bool:
    return revision is not None and revision.kind == "deletion"


def _character(element: Element) -> str:
    try:
        code = int(element.get(W + "char", ""), 16)
    except ValueError:
        return ""
    return chr(code) if 0x20 <= code < 0xD800 or 0xE000 <= code <= 0xFFFF else ""
