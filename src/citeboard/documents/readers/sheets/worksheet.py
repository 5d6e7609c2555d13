"""The cells of one worksheet, streamed: only those that hold something take memory."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from citeboard.documents.progress import still_working
from citeboard.documents.readers.grid import GridCell, check_cell_count
from citeboard.documents.readers.notation import STRUCK_OUT, struck_out, superscript
from citeboard.documents.readers.number_formats import display, display_text
from citeboard.documents.readers.number_formats.codes import BUILT_IN
from citeboard.documents.readers.ooxml import Element, Package, attribute, children, integer, is_true, local_name
from citeboard.documents.readers.sheets.addresses import Position, address, corners, position

if TYPE_CHECKING:
    from openpyxl.formula.translate import Translator

NOT_COMPUTED = "[not computed]"

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LAST_COLUMN = 16_384
_ROWS_BETWEEN_SIGNS_OF_LIFE = 10_000


class CellStyle(NamedTuple):
    code: str | None = None
    bold: bool = False
    struck: bool = False


class Workbook:
    """What the sheets of one file share."""

    def __init__(self, package: Package, part: str, root: Element) -> None:
        self.package = package
        self.date_1904 = is_true(attribute(root, "{*}workbookPr", "date1904"))
        self.awaits_calculation = is_true(attribute(root, "{*}calcPr", "fullCalcOnLoad"))
        self.styles = _cell_styles(package.related_xml(part, "styles"))
        self.cell_count = 0
        self.strings: list[str] = []
        for name in package.related(part, "sharedStrings")[:1]:
            for item in package.stream(name, "si"):
                self.strings.append(rich_text(item))
                check_cell_count(len(self.strings))


@dataclass
class Sheet:
    """What a worksheet shows, and what lies behind it."""

    cells: dict[Position, GridCell] = field(default_factory=dict)
    formulas: dict[Position, str] = field(default_factory=dict)
    hidden: dict[Position, str] = field(default_factory=dict)  # why: "hidden row"


class SheetReader:
    """Reads the worksheet in `part`. `prefix` stands before its addresses."""

    def __init__(self, workbook: Workbook, part: str, prefix: str) -> None:
        self._workbook = workbook
        self._part = part
        self._prefix = prefix
        self._sheet = Sheet()
        self._hidden_columns: set[int] = set()
        self._shared_formulas: dict[str, Translator] = {}
        self._has_results = False

    def read(self) -> Sheet:
        package = self._workbook.package
        row = -1
        for count, element in enumerate(
            package.stream(self._part, "row", "cols", "mergeCell", place=self._prefix[:-1])
        ):
            name = local_name(element)
            if name == "row":
                row = integer(element.get("r"), row + 2) - 1
                self._row(element, row)
            elif name == "cols":
                self._columns(element)
            else:
                self._merge(element.get("ref", ""))
            if count % _ROWS_BETWEEN_SIGNS_OF_LIFE == 0:
                still_working()
        self._mark_declared_headers()
        if self._workbook.awaits_calculation and not self._has_results:
            # Programs that write formulas without working them out store a zero for each.
            for (row, column), formula in self._sheet.formulas.items():
                cell = self._sheet.cells.get((row, column)) or self._cell_at(row, column, "", bold=False)
                self._sheet.cells[row, column] = replace(cell, text=f"{formula} {NOT_COMPUTED}")
        return self._sheet

    def _columns(self, element: Element) -> None:
        for column in element[:_LAST_COLUMN]:
            if is_true(column.get("hidden")):
                first, last = max(integer(column.get("min")), 1), min(integer(column.get("max")), _LAST_COLUMN)
                self._hidden_columns.update(range(first - 1, last))

    def _row(self, element: Element, row: int) -> None:
        hidden = "hidden row" if is_true(element.get("hidden")) else ""
        column = -1
        for cell in element:
            if (reference := cell.get("r")) is None:
                column += 1
            elif len(cell):
                row, column = position(reference) or (row, column + 1)
            if len(cell):
                self._cell(cell, row, column, hidden or ("hidden column" if column in self._hidden_columns else ""))
        check_cell_count(self._workbook.cell_count)

    def _cell(self, element: Element, row: int, column: int, hidden: str) -> None:
        stored: str | None = None
        formula = ""
        for child in element:
            name = local_name(child)
            if name == "v":
                stored = child.text or ""
            elif name == "is":
                stored = rich_text(child)
            elif name == "f":
                formula = self._formula(child, address(row, column))
        style = self._workbook.styles.get(integer(element.get("s")), CellStyle())
        kind = element.get("t", "n")
        text = self._shown(stored, kind, style.code) if stored else ""
        if stored and not text and kind == "n" and (plain := display(stored, None)) != "0":
            text, hidden = plain, "hidden by its number format"
        if formula:
            self._sheet.formulas[row, column] = formula
            self._has_results |= stored not in (None, "", "0")
            if stored is None or (not stored and kind != "str"):
                text = f"{formula} {NOT_COMPUTED}"
        if style.struck and STRUCK_OUT not in text:  # runs with fonts of their own have been marked already
            text = struck_out(text)
        self._workbook.cell_count += 1
        if text:
            self._sheet.cells[row, column] = self._cell_at(row, column, text, style.bold)
            if hidden:
                self._sheet.hidden[row, column] = hidden

    def _cell_at(self, row: int, column: int, text: str, bold: bool) -> GridCell:
        return GridCell(text, row, column, 1, 1, self._prefix + address(row, column), bold)

    def _shown(self, stored: str, kind: str, code: str | None) -> str:
        match kind:
            case "n":
                return display(stored.strip(), code, self._workbook.date_1904)
            case "s" if 0 <= (index := integer(stored, -1)) < len(self._workbook.strings):
                return display_text(self._workbook.strings[index], code)
            case "s":
                self._workbook.package.report_damage(self._prefix[:-1])
                return ""
            case "b":
                return "TRUE" if is_true(stored) else "FALSE"
            case "d":
                return _iso_date(stored.strip(), code)
            case "str":
                return display_text(_unescaped(stored), code)
        return stored.strip()

    def _formula(self, element: Element, at: str) -> str:
        """A formula that was filled down is stored once, and the other cells point to it."""
        formula = f"={element.text}" if element.text else ""
        if element.get("t") != "shared":
            return formula
        from openpyxl.formula.tokenizer import TokenizerError
        from openpyxl.formula.translate import Translator, TranslatorError

        key = element.get("si", "")
        try:
            if formula:
                self._shared_formulas[key] = Translator(formula, at)
            elif key in self._shared_formulas:
                return str(self._shared_formulas[key].translate_formula(at))
        except (TokenizerError, TranslatorError, ValueError, IndexError):
            pass  # the value is still shown; only the note of its formula is lost
        return formula

    def _merge(self, area: str) -> None:
        if (found := corners(area)) and (cell := self._sheet.cells.get(found[0])):
            last_row, last_column = found[1]
            self._sheet.cells[found[0]] = replace(
                cell, rows=last_row - cell.row + 1, columns=last_column - cell.column + 1
            )

    def _mark_declared_headers(self) -> None:
        """The header of a range formatted as a table is bold on screen, though not in its cells' own styles."""
        package, cells = self._workbook.package, self._sheet.cells
        for name in package.related(self._part, "table"):
            table = package.xml(name)
            if table is not None and table.get("headerRowCount") != "0" and (found := corners(table.get("ref", ""))):
                (row, first), (_, last) = found
                for column in range(first, last + 1):
                    if (row, column) in cells:
                        cells[row, column] = replace(cells[row, column], bold=True)


def rich_text(item: Element | None) -> str:
    """The text of a string item, without its phonetic guides."""
    text = ""
    for child in children(item):
        if (name := local_name(child)) == "t":
            text += child.text or ""
        elif name == "r":
            piece = child.findtext("{*}t", "")
            if attribute(child, "{*}rPr/{*}vertAlign", "val") == "superscript":
                piece = superscript(piece)
            text += struck_out(piece) if _is_on(child, "{*}rPr/{*}strike") else piece
    return _unescaped(text)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = int(escape[1], 16)
        return chr(code) if code in (9, 10, 13) or 0x20 <= code < 0xD800 else " "

    return _ESCAPE.sub(character, text).replace("\r\n", "\n").replace("\r", "\n").strip()


def _iso_date(stored: str, code: str | None) -> str:
    try:
        moment = datetime.fromisoformat(stored).replace(tzinfo=None)
    except ValueError:
        return stored
    serial = (moment - datetime(1899, 12, 30)) / timedelta(days=1)
    return display(repr(serial), code) if code and code != "General" and moment.year > 1900 else stored


def _cell_styles(root: Element | None) -> dict[int, CellStyle]:
    if root is None:
        return {}
    codes = BUILT_IN | {
        integer(custom.get("numFmtId")): custom.get("formatCode", "")
        for custom in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(root.iterfind("{*}fonts/{*}font")))
    styles = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        font = fonts.get(integer(style.get("fontId")))
        code = codes.get(integer(style.get("numFmtId")))
        styles[number] = CellStyle(code, _is_on(font, "{*}b"), _is_on(font, "{*}strike"))
    return styles


def _is_on(font: Element | None, path: str) -> bool:
    switch = None if font is None else font.find(path)
    return switch is not None and is_true(switch.get("val", "1"))
