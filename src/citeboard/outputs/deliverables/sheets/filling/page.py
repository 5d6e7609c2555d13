"""One sheet of a template, changed in place."""

import re
from collections.abc import Sequence
from copy import deepcopy

from lxml import etree
from openpyxl.formula.translate import Translator

from citeboard.documents.readers.ooxml import Element, local_name
from citeboard.outputs.deliverables.sheets.filling.looks import Looks, S, shows_truly
from citeboard.outputs.deliverables.sheets.filling.references import Area, Place, address, area_of
from citeboard.outputs.deliverables.sheets.layout import lines_needed
from citeboard.outputs.deliverables.sheets.values import Value

_PLACEHOLDER = re.compile(r"\s*(?:\[[^\]]*\]|<[^>]*>|[_.…?]+|TB[CD])?\s*", re.IGNORECASE)
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_BEFORE_MERGES = (
    *("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios"),
    *("autoFilter", "sortState", "dataConsolidate", "customSheetViews"),
)
_LINE = 15  # points
_TALLEST_ROW = 409
_DAYS_BEFORE_1904 = 1462


def words_in(holder: Element) -> str:
    return "".join(text.text or "" for text in (*holder.findall(S + "t"), *holder.findall(f"{S}r/{S}t")))


class Page:
    def __init__(
        self, name: str, part: str, root: Element, strings: Sequence[str], looks: Looks, is_1904: bool
    ) -> None:
        self.name, self.part, self.root = name, part, root
        self._strings, self._looks, self._is_1904 = strings, looks, is_1904
        (self._data,) = root.findall(S + "sheetData")
        self.rules = list(root.iter("{*}dataValidation"))
        self._columns = root.findall(f"{S}cols/{S}col")
        self.written: set[Element] = set()
        self.index()

    def index(self) -> None:
        """Rows and cells may leave out their addresses, and a cell may borrow its formula from another."""
        self.rows: dict[int, Element] = {}
        self.cells: dict[Place, Element] = {}
        shared: dict[str | None, Translator] = {}
        down = 0
        for row in self._data:
            down, across = int(row.get("r", down + 1)), 0
            self.rows[down] = row
            row.set("r", str(down))
            for cell in row.findall(S + "c"):
                across = area_of(cell.get("r", "")).left if cell.get("r") else across + 1
                self.cells[down, across] = cell
                cell.set("r", here := address((down, across)))
                if (formula := cell.find(S + "f")) is not None and formula.get("t") == "shared":
                    if formula.text:
                        shared[formula.get("si")] = Translator(f"={formula.text}", here)
                    formula.text = shared[formula.get("si")].translate_formula(here)[1:]
                    formula.attrib.clear()
        self.merges = [area_of(one.get("ref", "")) for one in self.root.iter(S + "mergeCell")]

    def content(self, place: Place) -> str | float | None:
        """For a formula, its cached value."""
        if (cell := self.cells.get(place)) is None:
            return None
        kind, stored = cell.get("t", "n"), cell.findtext(S + "v")
        if kind == "inlineStr":
            return "".join(map(words_in, cell.findall(S + "is")))
        if not stored:
            return None
        return self._strings[int(stored)] if kind == "s" else float(stored) if kind == "n" else stored

    def words(self, place: Place) -> str:
        content = None if self.formula(place) else self.content(place)
        return f"{content:.15g}" if isinstance(content, float) else (content or "").strip()

    def formula(self, place: Place) -> str:
        return (cell.findtext(S + "f") or "") if (cell := self.cells.get(place)) is not None else ""

    def is_open(self, place: Place) -> bool:
        """Whether it waits for a value, and would show it."""
        is_free = not self.formula(place) and self.cells.get(place) not in self.written
        return is_free and self.span(place)[:2] == place and bool(_PLACEHOLDER.fullmatch(self.words(place)))

    def span(self, place: Place) -> Area:
        return next((merge for merge in self.merges if merge.holds(place)), Area(*place, *place))

    def look(self, place: Place) -> int:
        if (cell := self.cells.get(place)) is not None:
            return int(cell.get("s", 0))
        row = self.rows.get(place[0])
        return int(row.get("s", 0) if row is not None and row.get("s") else self._column(place[1], "style", "0"))

    def has_border(self, place: Place) -> bool:
        return self._looks.has_border(self.look(place))

    def put(self, place: Place, value: Value, look: int | None = None, *, wraps: bool = True) -> None:
        look, span = self.look(place) if look is None else look, self.span(place)
        width = sum(float(self._column(across, "width", "9")) for across in range(span.left, span.right + 1))
        cell, format = self._cell(place), self._looks.format(look)
        cell[:] = []
        cell.attrib.pop("t", "")
        if value.number is None or format == "@":
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, S + "is"), S + "t")
            text.text = _ESCAPE.sub("_x005F_", value.words)
            text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            lines = lines_needed(value.words, width) if wraps else 1
            look = self._looks.varied(look, wrap=lines > 1, text=value.words.startswith(tuple("=+-@")))
            self._heighten(place[0], lines, is_merged=span.left < span.right)
        else:
            is_shifted = value.is_date and self._is_1904
            if value.formula and not is_shifted:
                etree.SubElement(cell, S + "f").text = value.formula
            etree.SubElement(cell, S + "v").text = f"{value.number - _DAYS_BEFORE_1904 * is_shifted:.15g}"
            own = "" if shows_truly(format, value) else value.format
            look = self._looks.varied(look, own, shrink=len(value.words) + 1 > width)
        cell.set("s", str(look))
        self.written.add(cell)

    def merge(self, area: Area) -> None:
        if area.left == area.right:
            return
        if self.root.find(S + "mergeCells") is None:
            before = [one for one in self.root if local_name(one) in _BEFORE_MERGES]
            before[-1].addnext(etree.Element(S + "mergeCells"))
        (holder,) = self.root.findall(S + "mergeCells")
        corners = address((area.top, area.left)), address((area.bottom, area.right))
        etree.SubElement(holder, S + "mergeCell", ref=":".join(corners))
        holder.set("count", str(len(holder)))
        self.merges.append(area)

    def copy_row(self, model: int, count: int) -> None:
        """Give the empty rows below it its formats, merges and formulas."""
        source = self._row(model)
        merges = [one for one in self.root.iter(S + "mergeCell") if area_of(one.get("ref", ""))[::2] == (model, model)]
        for down in range(model + count, model, -1):
            row = deepcopy(source)
            row.set("r", str(down))
            for cell in row.findall(S + "c"):
                origin, formula = cell.get("r", ""), cell.findtext(S + "f")
                cell.set("r", here := address((down, area_of(origin).left)))
                cell.attrib.pop("t", "")
                cell[:] = []
                if formula:
                    etree.SubElement(cell, S + "f").text = Translator(f"={formula}", origin).translate_formula(here)[1:]
            source.addnext(row)
            for merge in merges:
                merge.addnext(etree.Element(merge.tag, ref=re.sub(r"\d+", str(down), merge.get("ref", ""))))
        for holder in self.root.findall(S + "mergeCells"):
            holder.set("count", str(len(holder)))
        self.index()

    def _heighten(self, down: int, lines: int, *, is_merged: bool) -> None:
        """Excel would fit the row again to all but merged cells, unless told that its height is set."""
        row = self._row(down)
        if lines > 1:
            row.set("ht", f"{max(float(row.get('ht', 0)), min(lines * _LINE, _TALLEST_ROW)):g}")
            if is_merged:
                row.set("customHeight", "1")

    def _column(self, across: int, name: str, default: str) -> str:
        own = (one.get(name) for one in self._columns if int(one.get("min", 0)) <= across <= int(one.get("max", 0)))
        return next(own, None) or default

    def _row(self, down: int) -> Element:
        if down not in self.rows:
            row = self.rows[down] = etree.Element(S + "row", r=str(down))
            if down - 1 in self.rows:
                self.rows[down - 1].addnext(row)
            else:
                self._data.insert(sum(other < down for other in self.rows), row)
        return self.rows[down]

    def _cell(self, place: Place) -> Element:
        if place not in self.cells:
            row = self._row(place[0])
            row.attrib.pop("spans", "")
            self.cells[place] = etree.Element(S + "c", r=address(place))
            row.insert(sum((place[0], across) in self.cells for across in range(1, place[1])), self.cells[place])
        return self.cells[place]
