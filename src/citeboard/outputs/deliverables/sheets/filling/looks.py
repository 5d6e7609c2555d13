"""A workbook's cell formats: read, and varied without changing any that it has."""

import re
from copy import deepcopy

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

from citeboard.documents.readers.ooxml import Element
from citeboard.outputs.deliverables.package import parse
from citeboard.outputs.deliverables.sheets.values import Value

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
S = f"{{{MAIN}}}"
_FIRST_OWN_FORMAT = 164


def element(xml: str) -> Element:
    return parse(f'<any xmlns="{MAIN}">{xml}</any>')[0]


class Looks:
    """A look is an index into the workbook's list of cell formats."""

    def __init__(self, root: Element) -> None:
        self._root = root
        (self._looks,) = root.findall(S + "cellXfs")
        self._varied: dict[tuple[object, ...], int] = {}

    def has_border(self, look: int) -> bool:
        border = self._root.findall(f"{S}borders/{S}border")[int(self._looks[look].get("borderId", 0))]
        return any(side.get("style", "none") != "none" for side in border)

    def format(self, look: int) -> str:
        id = self._looks[look].get("numFmtId", "0")
        own = {one.get("numFmtId"): one.get("formatCode", "") for one in self._root.findall(f"{S}numFmts/*")}
        return own.get(id) or BUILTIN_FORMATS.get(int(id), "General")

    def varied(
        self, look: int, format: str = "", *, wrap: bool = False, shrink: bool = False, text: bool = False
    ) -> int:
        key = (look, format, wrap, shrink, text)
        if key not in self._varied:
            made = deepcopy(self._looks[look])
            if format:
                made.attrib.update({"numFmtId": self._format_id(format), "applyNumberFormat": "1"})
            if text:
                made.set("quotePrefix", "1")
            if wrap or shrink:
                if made.find(S + "alignment") is None:
                    made.insert(0, element('<alignment vertical="top"/>'))
                if made[0].get("wrapText") not in ("1", "true") or shrink:
                    made[0].attrib.update({"wrapText": str(int(wrap)), "shrinkToFit": str(int(shrink))})
                    made.set("applyAlignment", "1")
            is_same = etree.tostring(made) == etree.tostring(deepcopy(self._looks[look]))
            self._varied[key] = look if is_same else _appended(self._looks, made)
        return self._varied[key]

    def plain(self, *, bold: bool = False) -> int:
        """For cells that the template has no model for."""
        if ("plain", bold) not in self._varied:
            (fonts,) = self._root.findall(S + "fonts")
            font = deepcopy(fonts[0])
            font[:] = [element("<b/>"), *(child for child in font if child.tag != S + "b")]
            made = element(
                f'<xf numFmtId="0" fontId="{_appended(fonts, font) if bold else 0}" fillId="0" borderId="0" '
                'applyFont="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>'
            )
            self._varied["plain", bold] = _appended(self._looks, made)
        return self._varied["plain", bold]

    def _format_id(self, format: str) -> str:
        if self._root.find(S + "numFmts") is None:
            self._root.insert(0, element("<numFmts/>"))
        (formats,) = self._root.findall(S + "numFmts")
        ids = {one.get("formatCode"): one.get("numFmtId", "") for one in formats}
        if format not in ids:
            taken = [int(one.get("numFmtId", 0)) for one in self._root.iter(S + "numFmt")]
            ids[format] = str(max([_FIRST_OWN_FORMAT - 1, *taken]) + 1)
            _appended(formats, etree.Element(S + "numFmt", numFmtId=ids[format], formatCode=format))
        return ids[format]


def shows_truly(format: str, value: Value) -> bool:
    """Whether the template's own format shows the value in its kind and currency, and rounds nothing off."""
    if format == "General" or is_date_format(format) or value.is_date:
        return value.is_date == is_date_format(format) and (value.is_date or value.format == "0")
    if re.search(r'" (?:per|a) \w+"', value.format):  # its period would be lost
        return False
    units = set(re.findall(r"[$€£¥₹%]|[A-Z]{3}|bps", value.format))
    theirs = set(re.findall(r"[$€£¥₹%]|[A-Z]{3}|bps", re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", format)))
    if (units and units != theirs) or ("%" in theirs) != ("%" in units) or re.search(r"[0#],+(?![0#,])", format):
        return False
    decimals = max(map(len, re.findall(r"\.([0#]+)", format)), default=0) + 2 * ("%" in theirs)
    number = round((value.number or 0) / value.step) * value.step if value.step else 0
    return abs(round(number, decimals) - number) < 1e-9


def _appended(holder: Element, child: Element) -> int:
    holder.append(child)
    holder.set("count", str(len(holder)))
    return len(holder) - 1
