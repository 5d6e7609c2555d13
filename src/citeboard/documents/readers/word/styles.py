"""What a paragraph or run inherits from its style."""

import re
from typing import NamedTuple

from citeboard.documents.readers.ooxml import Element, integer, is_true
from citeboard.documents.readers.word.names import W, switch, value

_HEADING_NAME = re.compile(r"heading ?([1-9])")
_DEEPEST_INHERITANCE = 50
_LEAST_RISE, _SMALL_TYPE = 5, 16  # in half points
_FONT_PROPERTIES = ("bold", "hidden", "raised", "struck")


class Style(NamedTuple):
    """The properties that matter to the text. None stands for "not stated"."""

    lineage: tuple[str, ...] = ()  # its id and those of the styles it is based on, nearest first
    name: str = ""  # in lower case; built-in names are English in every language of Word
    outline: int | None = None  # from 0; 9 is body text
    list_id: str | None = None
    list_level: int | None = None
    bold: bool | None = None
    hidden: bool | None = None
    raised: bool | None = None
    struck: bool | None = None

    def with_paragraph(self, properties: Element | None) -> "Style":
        if properties is None:
            return self
        style = self
        if (outline := value(properties, "outlineLvl")) is not None:
            style = style._replace(outline=integer(outline, 9))
        numbering = properties.find(W + "numPr")
        if (list_id := value(numbering, "numId")) is not None:
            style = style._replace(list_id=list_id)
        if (level := value(numbering, "ilvl")) is not None:
            style = style._replace(list_level=integer(level))
        return style

    def with_run(self, properties: Element | None) -> "Style":
        if properties is None:
            return self
        position = value(properties, "vertAlign")
        if (
            integer(value(properties, "position")) >= _LEAST_RISE
            and 0 < integer(value(properties, "sz")) <= _SMALL_TYPE
        ):
            position = "superscript"  # made by hand, as converters from PDF do
        return self.with_font(
            Style(
                bold=switch(properties, "b"),
                hidden=switch(properties, "vanish"),
                raised=None if position is None else position == "superscript",
                struck=switch(properties, "dstrike") or switch(properties, "strike"),
            )
        )

    def with_font(self, other: "Style") -> "Style":
        stated = {name: setting for name in _FONT_PROPERTIES if (setting := getattr(other, name)) is not None}
        return self._replace(**stated) if stated else self


class Styles:
    """The styles part."""

    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._elements = {style.get(W + "styleId", ""): style for style in styles}
        self._resolved: dict[str, Style] = {}
        self._default = next(
            (
                style.get(W + "styleId", "")
                for style in styles
                if style.get(W + "type") == "paragraph" and is_true(style.get(W + "default"))
            ),
            "",
        )

    def of_paragraph(self, properties: Element | None) -> Style:
        return self.named(value(properties, "pStyle") or self._default).with_paragraph(properties)

    def of_run(self, properties: Element | None, paragraph: Style) -> Style:
        if (style_id := value(properties, "rStyle")) is not None:
            paragraph = paragraph.with_font(self.named(style_id))
        return paragraph.with_run(properties)

    def named(self, style_id: str) -> Style:
        if style_id not in self._resolved:
            self._resolved[style_id] = self._resolve(style_id)
        return self._resolved[style_id]

    def _resolve(self, style_id: str) -> Style:
        lineage = [style_id]
        while len(lineage) < _DEEPEST_INHERITANCE:
            parent = value(self._elements.get(lineage[-1]), "basedOn")
            if parent is None or parent in lineage:
                break
            lineage.append(parent)
        style = Style(tuple(lineage))
        for ancestor in reversed(lineage):
            element = self._elements.get(ancestor)
            style = style._replace(name=(value(element, "name") or ancestor).lower())
            if heading := _HEADING_NAME.fullmatch(style.name):
                style = style._replace(outline=int(heading[1]) - 1)
            if element is not None:
                style = style.with_paragraph(element.find(W + "pPr")).with_run(element.find(W + "rPr"))
        return style
