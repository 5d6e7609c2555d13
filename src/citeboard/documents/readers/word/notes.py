"""Footnotes, endnotes and comments: each is read where the text first refers to it."""

from collections import Counter
from collections.abc import Callable

from citeboard.documents.readers.comments import comment_by, signed
from citeboard.documents.readers.numerals import numeral
from citeboard.documents.readers.ooxml import Element, Package, children, integer, is_true, local_name
from citeboard.documents.readers.word.items import Item, Paragraph, flatten
from citeboard.documents.readers.word.names import W, value
from citeboard.documents.readers.word.runs import COMMENT_REFERENCE
from citeboard.records.content import Annotation, Kind

ReadPart = Callable[[str, Element], list[Item]]

_DEFAULT_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    """The notes and comments of one document."""

    def __init__(self, package: Package, part: str, body: Element) -> None:
        self.comments: dict[str, Annotation] = {}  # by id, as read; the writer finds their ranges
        self._section = body.find(W + "sectPr")
        self._counts: Counter[str] = Counter()
        self._waiting = {
            (kind, element.get(W + "id", "")): (name, element)
            for kind in ("footnote", "endnote", "comment")
            for name in package.related(part, f"{kind}s")
            for element in children(package.xml(name))
        }

    def attach(self, reference: Element, paragraph: Paragraph, read: ReadPart) -> None:
        kind, note_id = local_name(reference).removesuffix("Reference"), reference.get(W + "id", "")
        if (kind, note_id) not in self._waiting:
            return
        part, element = self._waiting.pop((kind, note_id))
        note = flatten(read(part, element))
        if kind == "comment":
            author = element.get(W + "author", "")
            note.kind, note.place = Kind.COMMENT, comment_by(author)
            self.comments[note_id] = Annotation("comment", 0, 0, note.text, author, element.get(W + "date", ""))
            note.prefix(signed(self.comments[note_id]).removesuffix(note.text))
            paragraph.mark(COMMENT_REFERENCE, note_id)
        else:
            numbered = not is_true(reference.get(W + "customMarkFollows"))
            note.kind, note.place = Kind.NOTE, f"{kind} {self._next_number(kind)}" if numbered else kind
            paragraph.mark("note", note.place)
        paragraph.asides.append(note)

    def attach_remaining_comments(self, paragraph: Paragraph, read: ReadPart) -> None:
        """Comments whose anchor is gone, as in a deleted row, still say something."""
        for (kind, note_id), (_, element) in list(self._waiting.items()):
            if kind == "comment":
                self.attach(element.makeelement(W + COMMENT_REFERENCE, {W + "id": note_id}), paragraph, read)

    def _next_number(self, kind: str) -> str:
        properties = None if self._section is None else self._section.find(f"{W}{kind}Pr")
        number = integer(value(properties, "numStart"), 1) + self._counts[kind]
        self._counts[kind] += 1
        return numeral(number, value(properties, "numFmt") or _DEFAULT_FORMATS[kind])
