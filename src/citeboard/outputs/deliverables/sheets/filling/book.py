"""A template workbook, edited in its XML so that all we do not know of stays as it is."""

from collections.abc import Iterator

from lxml import etree

from citeboard.documents.readers.ooxml import Element, local_name
from citeboard.outputs.deliverables.package import RELATIONS, Package
from citeboard.outputs.deliverables.sheets.filling.looks import MAIN, Looks, S, element
from citeboard.outputs.deliverables.sheets.filling.page import Page, words_in
from citeboard.outputs.deliverables.sheets.filling.references import Area, Insertion, Place, address, area_of, areas_in
from citeboard.outputs.deliverables.sheets.filling.totals import recalculate
from citeboard.outputs.deliverables.sheets.layout import Sheet, widths
from citeboard.outputs.deliverables.sheets.values import Value

_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_ID = f"{{{RELATIONS}}}id"
_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName")
_GROWING = ("autoFilter", "table", "sortState", "dimension")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class Book:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        self._main = package.first("", "officeDocument")
        self._root = package.xml(self._main)
        (self._list,) = self._root.findall(S + "sheets")
        self.looks = Looks(package.xml(package.first(self._main, "styles")))
        shared = package.first(self._main, "sharedStrings")
        self._strings = [words_in(one) for one in package.xml(shared).findall(S + "si")] if shared else []
        parts = package.related(self._main, "worksheet")
        listed = [one for one in self._list if one.get(_ID) in parts]
        self._pages = [self._page(one.get("name", ""), parts[one.get(_ID, "")]) for one in listed]
        self.visible = [
            page for page, one in zip(self._pages, listed, strict=True) if one.get("state", "visible") == "visible"
        ]

    def names(self) -> list[str]:
        return [one.get("name", "") for one in self._list]

    def table_areas(self, page: Page) -> list[Area]:
        """The rows of its Excel tables, without their totals."""
        tables = [self._package.xml(part) for part in self._package.related(page.part, "table").values()]
        areas = [(area_of(table.get("ref", "")), int(table.get("totalsRowCount", 0))) for table in tables]
        return [area._replace(bottom=area.bottom - totals) for area, totals in areas]

    def choices(self, page: Page, place: Place) -> list[str]:
        """What the cell's drop-down list offers."""
        for rule in page.rules:
            where = rule.get("sqref") or rule.findtext("{*}sqref") or ""
            if rule.get("type") == "list" and any(area_of(one).holds(place) for one in where.split()):
                source = "".join(str(words) for one in rule.findall("{*}formula1") for words in one.itertext()).strip()
                if source.startswith('"'):
                    return [choice.strip() for choice in source.strip('"').split(",")]
                source = self._defined().get(source.casefold(), source)
                return [
                    other.words(at)
                    for name, area in areas_in(source, page.name)
                    for other in self._pages
                    if other.name.casefold() == name
                    for at in other.cells
                    if area.holds(at) and other.words(at)
                ]
        return []

    def insert_rows(self, page: Page, below: int, count: int, *, like_it: bool) -> None:
        """As Excel would, and the lists, rules, totals and print area that end at that row take the new ones in."""
        insertion = Insertion(page.name, below, count)
        for home, root in self._trees():
            for one in root.iter():
                if one.text and local_name(one) in _FORMULAS:
                    # A running total in the last row is no total of the table.
                    cell = next(one.iterancestors(S + "c"), None)
                    is_in_row = home == page.name and cell is not None and area_of(cell.get("r", "")).top == below
                    is_titles = one.get("name") == "_xlnm.Print_Titles"
                    one.text = insertion.formula(one.text, home, grows=not (is_in_row or is_titles))
        attached = [
            part
            for kind in ("table", "comments", "drawing")
            for part in self._package.related(page.part, kind).values()
        ]
        for root in (page.root, *map(self._package.xml, attached)):
            for one in root.iter():
                _move(one, insertion, like_it)
        page.index()
        if like_it:
            page.copy_row(below, count)

    def add(self, sheet: Sheet) -> None:
        sizes = "".join(
            f'<col min="{at}" max="{at}" width="{size}" customWidth="1"/>' for at, size in enumerate(widths(sheet), 1)
        )
        sifting = (
            "" if sheet.is_prose else f'<autoFilter ref="A1:{address((len(sheet.rows) + 1, len(sheet.columns)))}"/>'
        )
        xml = (
            f'<worksheet xmlns="{MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews>'
            '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
            f"</sheetView></sheetViews><cols>{sizes}</cols><sheetData/>{sifting}"
            '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
        )
        name = f"xl/worksheets/sheet{len(self._list) + 1}.xml"
        part, id = self._package.add(self._main, f"{RELATIONS}/worksheet", name, _TYPE.format("worksheet"), xml)
        number = max(int(one.get("sheetId", 0)) for one in self._list) + 1
        etree.SubElement(self._list, S + "sheet", {"name": sheet.name, "sheetId": str(number), _ID: id})
        page = self._page(sheet.name, part)
        for down, row in enumerate([[Value(column.name) for column in sheet.columns], *sheet.rows], 1):
            look = self.looks.plain(bold=down == 1 or down - 2 in sheet.headings)
            for across, value in enumerate(row, 1):
                if value.words:
                    page.put((down, across), value, look)

    def saved(self) -> bytes:
        recalculate(self._pages, self._defined())
        for page in self._pages:
            for dimension in page.root.findall(S + "dimension"):
                ends = [max((place[side] for place in page.cells), default=1) for side in (0, 1)]
                dimension.set("ref", f"A1:{address((ends[0], ends[1]))}")
        if self._root.find(S + "calcPr") is None:
            [one for one in self._root if local_name(one) in _BEFORE_CALCULATION][-1].addnext(element("<calcPr/>"))
        self._root.findall(S + "calcPr")[0].set("fullCalcOnLoad", "1")
        self._package.unlink(self._main, "calcChain", "vbaProject")
        self._package.set_type(self._main, _TYPE.format("sheet.main"))
        return self._package.saved()

    def _page(self, name: str, part: str) -> Page:
        is_1904 = any(one.get("date1904") in ("1", "true") for one in self._root.findall(S + "workbookPr"))
        return Page(name, part, self._package.xml(part), self._strings, self.looks, is_1904)

    def _defined(self) -> dict[str, str]:
        return {one.get("name", "").casefold(): one.text or "" for one in self._root.iter(S + "definedName")}

    def _trees(self) -> Iterator[tuple[str, Element]]:
        """All that may hold a formula, with the sheet that a bare reference in it means."""
        yield "", self._root
        for page in self._pages:
            yield page.name, page.root
            for drawing in self._package.related(page.part, "drawing").values():
                yield from (
                    ("", self._package.xml(chart)) for chart in self._package.related(drawing, "chart").values()
                )


def _move(one: Element, insertion: Insertion, like_it: bool) -> None:
    name = local_name(one)
    if name == "row" and one.text and one.text.isdigit():  # of a picture's corner, counted from 0
        one.text = str(insertion.row(int(one.text) + 1) - 1)
    elif name == "sqref" and one.text:
        one.text = " ".join(insertion.area(area, grows=like_it) for area in one.text.split())
    elif name in ("row", "c") and one.get("r"):
        one.set("r", insertion.area(one.get("r", ""), grows=False))
    elif name == "brk" and next(one.iterancestors(S + "rowBreaks"), None) is not None:
        one.set("id", str(insertion.row(int(one.get("id", 0)) + 1) - 1))
    elif name != "selection":
        for attribute, grows in (("ref", name in _GROWING), ("sqref", like_it)):
            if areas := one.get(attribute):
                one.set(attribute, " ".join(insertion.area(area, grows=grows) for area in areas.split()))
