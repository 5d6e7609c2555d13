"""One document with its figures and names read, so that every check shares the work."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache

from citeboard.documents.passages import passages_in, words_start
from citeboard.records.content import UNSPOKEN, Kind, Passage, TableCell
from citeboard.records.documents import Document, Span
from citeboard.text import quantities
from citeboard.text.folding import fold
from citeboard.text.names import Name, find_names
from citeboard.text.quantities import Quantity, find_quantities, find_scale_note
from citeboard.text.quantities.units import units_named_in

_COUNT_AND_SHARE = re.compile(r"[\d,]+ ?\([\d.]+ ?%?\)")
_PER = re.compile(r"/|\bper\b")
_OF_TIME = re.compile(r"\b(?:years?|dates?|period|fy|since|built|born|vintage|maturity|expir\w+|due)\b", re.IGNORECASE)
_UNIT_OF_TIME = re.compile(r"\([^)]*(?:day|week|month|year|hour)s\b|\b(?:days|hours)\b(?! ended)")


class Scan:
    def __init__(self, document: Document) -> None:
        self.document, self.content, self.text = document, document.content, document.content.text
        self.is_mail = self.content.format in ("eml", "msg")

    def passages(self) -> Iterator[tuple[Passage, list[Quantity]]]:
        """The document's own statements, each with its figures. Offsets are those of the whole text."""
        return iter(self._passages)

    @cached_property
    def names(self) -> list[Name]:
        return find_names(self.text)

    def words(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())

    def span(self, passage: Passage) -> Span:
        return Span(self.document.id, passage.start, passage.end)

    def around(self, start: int, end: int) -> Span:
        """The passages that hold a stretch of text."""
        touched, passages = passages_in(self.content, start, end), self.content.passages
        if touched:
            start, end = min(start, passages[touched[0]].start), max(end, passages[touched[-1]].end)
        return Span(self.document.id, start, end)

    def cells(self, passage: Passage) -> list[tuple[TableCell, str]]:
        """The cells of a row, each with its column's header. Any other passage has none."""
        block = self.content.blocks[passage.block]
        if block.table is None or passage.kind is not Kind.ROW:
            return []
        columns = self.content.tables[block.table].columns
        return [
            (cell, columns[cell.column] if cell.column < len(columns) else "")
            for cell in block.cells
            if cell.start < passage.end and passage.start < cell.end
        ]

    @cached_property
    def _passages(self) -> list[tuple[Passage, list[Quantity]]]:
        return [(passage, self._figures(passage)) for passage in self.content.passages if passage.kind not in UNSPOKEN]

    def _figures(self, passage: Passage) -> list[Quantity]:
        cells, table = self.cells(passage), self.content.blocks[passage.block].table
        if not cells or table is None:
            return self._read(words_start(self.content, passage), passage.end)
        label = self.text[cells[0][0].start : cells[0][0].end]
        scale = "" if "per share" in label.lower() else self.content.tables[table].scale
        figures = []
        for cell, header in cells:
            found = self._read(max(cell.start, passage.start), min(cell.end, passage.end), _scale(header, scale))
            if len(found) == 1 and len(found[0].text) == cell.end - cell.start:
                found = [_in_unit(found[0], header, label if cell is not cells[0][0] else "")]
            elif len(found) == 2 and _COUNT_AND_SHARE.fullmatch(self.text, cell.start, cell.end):
                found[1] = found[1]._replace(kind="percent", unit="%")
            figures += found
        return figures

    def _read(self, start: int, end: int, scale: str = "") -> list[Quantity]:
        found = find_quantities(self.text[start:end], scale=scale)
        return [figure._replace(start=figure.start + start, end=figure.end + start) for figure in found]


@lru_cache(maxsize=1024)
def _scale(header: str, of_table: str) -> str:
    has_own_unit = any(kind != "money" for kind, _ in _units(fold(header)))
    return "" if has_own_unit else find_scale_note(header) or of_table


def _units(folded: str) -> list[tuple[quantities.Kind, str]]:
    """ "Year ended" names no unit, as "Term (years)" does."""
    is_timed = _UNIT_OF_TIME.search(folded)
    return [unit for unit in units_named_in(folded) if unit[0] != "ratio" and (unit[0] != "duration" or is_timed)]


def _in_unit(figure: Quantity, header: str, label: str) -> Quantity:
    """A figure alone in a cell takes its unit from the column's header or, failing that, the row's label."""
    if figure.kind == "date" and figure.text.isdecimal() and label and not _OF_TIME.search(header or label):
        figure = figure._replace(kind="number", value=Fraction(int(figure.text)), precision=Fraction(1), dates=())
    if figure.kind not in ("number", "money"):
        return figure
    for words in (header, "" if any(map(str.isdigit, label)) else label):
        above, *below = _PER.split(fold(words), maxsplit=1)
        units = _units(above)
        if figure.kind == "number" and len(units) == 1:
            figure = figure._replace(kind=units[0][0], unit=units[0][1])
        rates = [name for kind, name in units_named_in("".join(below)) if kind in ("measure", "duration")]
        if figure.kind != "number" and len(rates) == 1 and not figure.per:
            figure = figure._replace(per=rates[0])
    return figure
