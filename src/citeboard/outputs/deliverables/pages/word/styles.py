"""The styles and lists that a document uses: the template's own where it has them, and otherwise ours."""

import re

from citeboard.documents.readers.ooxml import Element
from citeboard.documents.readers.word.names import VAL, W, value
from citeboard.outputs.deliverables.package import RELATIONS, parse

NAMESPACES = f'xmlns:w="{W[1:-1]}" xmlns:r="{RELATIONS}"'
DEFAULTS = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>'
    '<w:sz w:val="22"/><w:szCs w:val="22"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:widowControl/></w:pPr>'
    "</w:pPrDefault></w:docDefaults>"
)
_INK = '<w:color w:val="1F3864"/>'
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="B7C1D3"'
_TIGHT = '<w:spacing w:before="{0}" w:after="{0}" w:line="240" w:lineRule="auto"/><w:ind w:left="0" w:firstLine="0"/>'
_LEFT = '<w:jc w:val="left"/>'
_BUILT_IN = re.compile(r"Normal|Title|heading \d|Body Text|Quote|List \w+|foot.*|Strong")


def _heading(level: int, size: int, before: int) -> tuple[str, str, str]:
    spacing = f'<w:spacing w:before="{before}" w:after="100"/>'
    paragraph = f'<w:keepNext/><w:keepLines/>{spacing}<w:outlineLvl w:val="{level - 1}"/>'
    return "Normal", paragraph, f'<w:b/>{_INK}<w:sz w:val="{size}"/>'


# Each has the style that it is based on, its paragraph properties and its run properties.
_PARAGRAPH_STYLES = {
    "Normal": ("", "", ""),
    "Body Text": ("Normal", '<w:spacing w:after="140" w:line="264" w:lineRule="auto"/>', ""),
    "Title": (
        "Normal",
        '<w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="8" w:space="6" w:color="1F3864"/></w:pBdr>'
        '<w:spacing w:after="280"/>',
        f'<w:b/>{_INK}<w:sz w:val="38"/>',
    ),
    "heading 1": _heading(1, 28, 320),
    "heading 2": _heading(2, 23, 220),
    "heading 3": _heading(3, 22, 180),
    "Quote": (
        "Body Text",
        '<w:pBdr><w:left w:val="single" w:sz="12" w:space="10" w:color="B7C1D3"/></w:pBdr>'
        '<w:ind w:left="425" w:right="425" w:firstLine="0"/>',
        "",
    ),
    "List Bullet": ("Body Text", '<w:spacing w:after="80"/>', ""),
    "List Number": ("Body Text", '<w:spacing w:after="80"/>', ""),
    **{
        f"Numbered Clause {level}": ("Body Text", f'<w:ind w:left="{680 * level}" w:hanging="680"/>', "")
        for level in (1, 2, 3)
    },
    "Table Text": ("Normal", _TIGHT.format(50) + _LEFT, '<w:sz w:val="18"/>'),
    "Table Heading": ("Table Text", "<w:keepNext/>", "<w:b/>"),
    "Field Text": ("Normal", _TIGHT.format(30) + _LEFT, ""),
    "Table Gap": ("Normal", '<w:spacing w:before="0" w:after="0" w:line="160" w:lineRule="exact"/>', ""),
    "footnote text": ("Normal", _TIGHT.format(20) + _LEFT, '<w:sz w:val="17"/>'),
    "footer": ("Normal", "", '<w:color w:val="595959"/><w:sz w:val="18"/>'),
}
_CHARACTER_STYLES = {
    "Strong": "<w:b/>",
    "footnote reference": '<w:vertAlign w:val="superscript"/>',
    "Caution": '<w:b/><w:color w:val="9C2A00"/>',
    "Deleted Words": '<w:strike/><w:color w:val="B00020"/>',
    "Inserted Words": '<w:color w:val="0B5CAD"/><w:u w:val="single"/>',
}
_MARGINS = '<w:tblCellMar><w:left w:w="{}" w:type="dxa"/><w:right w:w="85" w:type="dxa"/></w:tblCellMar>'
_BORDERS = "".join(f"<w:{side} {_RULE}/>" for side in ("top", "left", "bottom", "right", "insideH", "insideV"))
_TABLE_STYLES = {
    "Report Table": f"<w:tblPr><w:tblBorders>{_BORDERS}</w:tblBorders>{_MARGINS.format(85)}</w:tblPr>"
    '<w:tblStylePr w:type="firstRow"><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="E4EAF4"/></w:tcPr>'
    "</w:tblStylePr>",
    "Field Table": f"<w:tblPr>{_MARGINS.format(0)}</w:tblPr>",
}


def element(xml: str) -> Element:
    return parse(f"<w:any {NAMESPACES}>{xml}</w:any>")[0]


class Styles:
    """Styles are known by name, since their ids differ with the language of the Word that made the template."""

    def __init__(self, styles: Element, numbering: Element, is_template: bool) -> None:
        self._root, self._numbering, self._is_template = styles, numbering, is_template
        self._named = {(value(style, "name") or "").lower(): style for style in styles.findall(W + "style")}
        self.id("Normal")

    def id(self, name: str) -> str:
        style = self._named.get(name.lower())
        if style is None:
            style = self._named[name.lower()] = self._made(name)
            self._root.append(style)
        return style.get(W + "styleId", "")

    def is_numbered(self, name: str) -> bool:
        return self._list_of(self.id(name)) is not None

    def new_list(self, name: str, start: int) -> str:
        """The number of a list that starts afresh, in the look that the style gives it."""
        shape = self._list_of(self.id(name))
        if shape is None:
            shape = self._new_shape(bullets=name == "List Bullet")
        number = self._next("num", "numId")
        restart = f'<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{start}"/></w:lvlOverride>'
        made = element(f'<w:num w:numId="{number}"><w:abstractNumId w:val="{shape}"/>{restart}</w:num>')
        self._numbering.insert(len(self._numbering) - len(self._numbering.findall(W + "numIdMacAtCleanup")), made)
        return number

    def _list_of(self, id: str) -> str | None:
        by_id = {style.get(W + "styleId"): style for style in self._named.values()}
        while (style := by_id.pop(id, None)) is not None:
            if (found := style.find(f"{W}pPr/{W}numPr/{W}numId")) is not None:
                lists = [one for one in self._numbering.findall(W + "num") if one.get(W + "numId") == found.get(VAL)]
                return value(lists[0], "abstractNumId") if lists else None
            id = value(style, "basedOn") or ""
        return None

    def _new_shape(self, *, bullets: bool) -> str:
        id = self._next("abstractNum", "abstractNumId")
        form, label = ("bullet", "•") if bullets else ("decimal", "%1.")
        made = element(
            f'<w:abstractNum w:abstractNumId="{id}"><w:multiLevelType w:val="singleLevel"/><w:lvl w:ilvl="0">'
            f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{label}"/><w:lvlJc w:val="left"/>'
            '<w:pPr><w:ind w:left="425" w:hanging="425"/></w:pPr></w:lvl></w:abstractNum>'
        )
        before = [one for one in self._numbering if one.tag in (W + "numPicBullet", W + "abstractNum")]
        self._numbering.insert(len(before), made)
        return id

    def _next(self, tag: str, attribute: str) -> str:
        return str(max((int(one.get(W + attribute, 0)) for one in self._numbering.findall(W + tag)), default=0) + 1)

    def _made(self, name: str) -> Element:
        if name in _PARAGRAPH_STYLES:
            base, paragraph, run = _PARAGRAPH_STYLES[name]
            if self._is_template:  # our colour would clash with theirs
                paragraph, run = paragraph.replace("1F3864", "auto"), run.replace(_INK, "")
            kind, inside = "paragraph", f'<w:basedOn w:val="{self.id(base)}"/>' if base else ""
            if name == "Title" or name.startswith("heading"):
                inside += f'<w:next w:val="{self.id("Body Text")}"/>'
            inside += f"<w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr>"
        elif name in _CHARACTER_STYLES:
            kind, inside = "character", f"<w:rPr>{_CHARACTER_STYLES[name]}</w:rPr>"
        else:
            kind, inside = "table", _TABLE_STYLES[name]
        id, taken = name.title().replace(" ", ""), {style.get(W + "styleId") for style in self._named.values()}
        while id in taken:
            id += "0"
        flag = ' w:default="1"' if name == "Normal" else "" if _BUILT_IN.fullmatch(name) else ' w:customStyle="1"'
        return element(f'<w:style w:type="{kind}"{flag} w:styleId="{id}"><w:name w:val="{name}"/>{inside}</w:style>')
