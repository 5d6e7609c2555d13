"""Which element of a Word file gave each stretch of its canonical text."""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import attrgetter

from citeboard.documents.readers.ooxml import Element, local_name
from citeboard.outputs.redlines.elements import Pen, parent_of, set_text, split_after, split_before, text_node
from citeboard.outputs.redlines.marks import Unplaceable

_START, _END = attrgetter("start"), attrgetter("end")


@dataclass(slots=True)
class Piece:
    start: int
    end: int
    node: Element  # a child of a run: text, a tab, a break or a symbol

    @property
    def run(self) -> Element:
        return parent_of(self.node)


class Pieces:
    """In the order of the text. Automatic numbers and the lines between paragraphs and cells have none."""

    def __init__(self, text: str, pieces: list[Piece], pen: Pen) -> None:
        self.all = sorted((piece for piece in pieces if piece.start < piece.end), key=_START)
        self._text, self._pen = text, pen

    def touching(self, start: int, end: int) -> list[Piece]:
        return self.all[bisect_right(self.all, start, key=_END) : bisect_left(self.all, end, key=_START)]

    def before(self, offset: int) -> list[Piece]:
        """Those that start before it, the nearest last."""
        return self.all[: bisect_left(self.all, offset, key=_START)]

    def within(self, start: int, end: int) -> list[Piece]:
        """Cut to fit, each in a run of its own."""
        self.cut(start)
        self.cut(end)
        found = self.touching(start, end)
        for piece in found:
            self._indexes(piece)
            split_before(piece.node, self._pen)
            split_after(piece.node, self._pen)
        return found

    def cut(self, offset: int) -> None:
        at = bisect_right(self.all, offset, key=_END)
        if at < len(self.all) and (piece := self.all[at]).start < offset:
            text, index = piece.node.text or "", self._indexes(piece)[offset - piece.start]
            rest = text_node(piece.node, text[index:], local_name(piece.node))
            set_text(piece.node, text[:index])
            piece.node.addnext(rest)
            self.all.insert(at + 1, Piece(offset, piece.end, rest))
            piece.end = offset

    def _indexes(self, piece: Piece) -> list[int]:
        """Where each character stands in the element, which may also hold spaces and marks that the reader left out."""
        wanted, text = self._text[piece.start : piece.end], piece.node.text
        if text is None or text == wanted or len(text) == len(wanted) == 1:
            return list(range(len(wanted)))
        indexes: list[int] = []
        for index, character in enumerate(text):
            if len(indexes) < len(wanted) and _folded(character) == _folded(wanted[len(indexes)]):
                indexes.append(index)
            elif not (character.isspace() or unicodedata.category(character) == "Cf"):
                break
        else:
            if len(indexes) == len(wanted):
                return indexes
        raise Unplaceable("Word holds these words as symbols or as a fraction")


def _folded(character: str) -> str:
    return unicodedata.normalize("NFKC", character) if character.isprintable() else " "
