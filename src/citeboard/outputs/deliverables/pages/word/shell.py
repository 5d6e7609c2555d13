"""All of a Word file but its body: ours, or what is left of the user's template once its own text is out."""

from copy import deepcopy
from html import escape

from lxml import etree

from citeboard.documents.readers.ooxml import Element
from citeboard.documents.readers.word.names import W
from citeboard.outputs.deliverables.model import Deliverable
from citeboard.outputs.deliverables.package import RELATIONS, Package, kind_of
from citeboard.outputs.deliverables.pages.flow import one_line
from citeboard.outputs.deliverables.pages.word.styles import DEFAULTS, NAMESPACES, Styles, element
from citeboard.outputs.deliverables.pages.word.theme import THEME

_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_ID = f"{{{RELATIONS}}}id"
_KEPT_PARTS = ("styles", "numbering", "settings", "theme", "fontTable")
_REFERENCES = (W + "headerReference", W + "footerReference")
_SECTION_ORDER = ("pgSz", "pgMar", "paperSrc", "pgBorders", "lnNumType", "pgNumType", "titlePg", "bidi", "docGrid")
# The settings that shape pages, in the schema's order. The others belong to the template's own text and history.
_SETTINGS_ORDER = (
    *("embedTrueTypeFonts", "mirrorMargins", "gutterAtTop", "defaultTabStop", "autoHyphenation", "evenAndOddHeaders"),
    *("characterSpacingControl", "footnotePr", "compat", "themeFontLang", "clrSchemeMapping"),
)
_COMPATIBILITY = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat>'
)
_PAGE = (
    '<w:pgSz w:w="11906" w:h="16838"/>',
    '<w:pgMar w:top="1304" w:right="1304" w:bottom="1304" w:left="1304" w:header="680" w:footer="680" w:gutter="0"/>',
)
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{id}"><w:p><w:pPr><w:spacing w:after="0" w:line="240" w:lineRule="auto"/>'
    f"</w:pPr><w:r><w:{kind}/></w:r></w:p></w:footnote>"
    for id, kind in ((-1, "separator"), (0, "continuationSeparator"))
)
_TWIPS = {"mm": 56.7, "cm": 567, "in": 1440, "pt": 20, "pc": 240, "pi": 240}


class Shell:
    def __init__(self, template: bytes | None) -> None:
        self._package = package = Package(template)
        if template is None:
            blank = f"<w:document {NAMESPACES}><w:body/></w:document>"
            package.add("", f"{RELATIONS}/officeDocument", "word/document.xml", _TYPE.format("document.main"), blank)
        self._main = package.first("", "officeDocument")
        (body,) = package.xml(self._main).findall(W + "body")
        self._section = _main_section(body)
        self._empty()
        self.styles = Styles(self._part("styles", DEFAULTS), self._part("numbering"), template is not None)
        self._number_pages()
        if template is None:
            self._add("fontTable", "fonts", '<w:font w:name="Calibri"><w:family w:val="swiss"/></w:font>')
            kind = "application/vnd.openxmlformats-officedocument.theme+xml"
            package.add(self._main, f"{RELATIONS}/theme", "word/theme/theme1.xml", kind, THEME)

    def section(self, *, wide: bool, first: bool) -> str:
        """The properties that end a section. Only the first has a letterhead, and page numbers run on."""
        section = deepcopy(self._section)
        size = section.findall(W + "pgSz")[0]
        if wide:
            short, long = sorted(_twips(size, side) for side in "wh")
            size.attrib.update({W + "w": str(long), W + "h": str(short), W + "orient": "landscape"})
        if not first:
            section[:] = [child for child in section if child.tag != W + "titlePg"]
            for numbers in section.findall(W + "pgNumType"):
                numbers.attrib.pop(W + "start", "")
        return etree.tostring(section, encoding="unicode")

    def text_width(self, *, wide: bool) -> int:
        size, margins = (self._section.findall(W + tag)[0] for tag in ("pgSz", "pgMar"))
        page = max(_twips(size, "w"), _twips(size, "h")) if wide else _twips(size, "w")
        return max(page - sum(_twips(margins, side) for side in ("left", "right", "gutter")), 1440)

    def filled(self, body: str, footnotes: str, deliverable: Deliverable) -> bytes:
        self._package.put(self._main, f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>")
        self._part("footnotes", _SEPARATORS + footnotes)
        settings = self._part("settings", _COMPATIBILITY)
        kept = {child.tag: child for child in settings}
        kept[W + "footnotePr"] = element('<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>')
        settings[:] = [kept[W + tag] for tag in _SETTINGS_ORDER if W + tag in kept]
        self._describe(deliverable)
        return self._package.saved()

    def _empty(self) -> None:
        """Its comments, notes, pictures, macros and properties go with its text."""
        package, used = self._package, {child.get(_ID) for child in self._section}
        links = package.links(self._main)
        links[:] = [link for link in links if kind_of(link) in _KEPT_PARTS or link.get("Id") in used]
        links = package.links("")
        links[:] = [link for link in links if kind_of(link) in ("officeDocument", "custom-properties")]
        for settings in package.related(self._main, "settings").values():
            package.links(settings).clear()
        package.prune()
        package.set_type(self._main, _TYPE.format("document.main"))

    def _part(self, kind: str, inside: str = "") -> Element:
        name = self._package.first(self._main, kind) or self._add(kind, kind, inside)[0]
        return self._package.xml(name)

    def _add(self, kind: str, root: str, inside: str) -> tuple[str, str]:
        xml = f"<w:{root} {NAMESPACES}>{inside}</w:{root}>"
        return self._package.add(self._main, f"{RELATIONS}/{kind}", f"word/{kind}.xml", _TYPE.format(kind), xml)

    def _number_pages(self) -> None:
        parts = self._package.related(self._main)
        usual = {
            child.tag: self._package.xml(parts[child.get(_ID, "")])
            for child in self._section
            if child.tag in _REFERENCES and child.get(W + "type") == "default"
        }
        fields = [
            (field.get(W + "instr") or field.text or "").split()
            for part in usual.values()
            for field in part.iter(W + "instrText", W + "fldSimple")
        ]
        if any("PAGE" in field for field in fields):
            return
        page, pages = (
            f'<w:fldSimple w:instr=" {of} "><w:r><w:t>1</w:t></w:r></w:fldSimple>' for of in ("PAGE", "NUMPAGES")
        )
        words = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'
        line = (
            f'<w:p><w:pPr><w:pStyle w:val="{self.styles.id("footer")}"/><w:jc w:val="right"/></w:pPr>'
            f"{words.format('Page ')}{page}{words.format(' of ')}{pages}</w:p>"
        )
        if W + "footerReference" in usual:
            usual[W + "footerReference"].append(element(line))
        else:
            _, id = self._add("footer", "ftr", line)
            self._section.insert(0, element(f'<w:footerReference w:type="default" r:id="{id}"/>'))

    def _describe(self, deliverable: Deliverable) -> None:
        package = "http://schemas.openxmlformats.org/package/2006"
        made = f'xsi:type="dcterms:W3CDTF">{escape(deliverable.made[:19])}Z'
        xml = (
            f'<cp:coreProperties xmlns:cp="{package}/metadata/core-properties" '
            'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
            'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
            f"<dc:title>{escape(one_line(deliverable.title)[:255])}</dc:title>"
            f"<dcterms:created {made}</dcterms:created><dcterms:modified {made}</dcterms:modified></cp:coreProperties>"
        )
        kind = "application/vnd.openxmlformats-package.core-properties+xml"
        self._package.add("", f"{package}/relationships/metadata/core-properties", "docProps/core.xml", kind, xml)


def _main_section(body: Element) -> Element:
    """The set-up of the section with the most text, rather than that of a cover or a schedule."""
    references: dict[tuple[object, str | None], Element] = {}
    best, most, length = dict[object, Element](), -1, 0
    inherited: list[Element] = []
    for block in body:
        length += sum(len(text.text or "") for text in block.iter(W + "t"))
        for section in list(block.iter(W + "sectPr"))[:1]:
            references |= {(one.tag, one.get(W + "type")): one for one in section if one.tag in _REFERENCES}
            if length > most:
                best, most, inherited = {child.tag: child for child in section}, length, list(references.values())
            length = 0
    best = {default.tag: default for default in map(element, _PAGE)} | best
    section = element("<w:sectPr/>")
    section.extend(map(deepcopy, [*inherited, *(best[W + tag] for tag in _SECTION_ORDER if W + tag in best)]))
    return section


def _twips(holder: Element, name: str) -> int:
    measure = holder.get(W + name, "0")
    return round(float(measure[:-2]) * _TWIPS[measure[-2:]] if measure[-2:] in _TWIPS else float(measure))
