"""Automatic numbers, which the file does not hold: Word counts them out each time it shows the document."""

import re
from typing import NamedTuple

from citeboard.documents.readers.numerals import numeral
from citeboard.documents.readers.ooxml import Element, attribute, integer
from citeboard.documents.readers.word.names import VAL, W, switch, value
from citeboard.documents.readers.word.styles import Style, Styles
from citeboard.documents.readers.word.symbols import bullet

_LEVELS = 9
_LONGEST_PATTERN = 255
_PLACEHOLDER = re.compile(r"%([1-9])")


class Level(NamedTuple):
    """How one level of a list is counted and shown."""

    start: int = 0
    format: str = "decimal"
    pattern: str = ""  # "Section %1.%2"
    restart_after: int = _LEVELS  # it starts again after an item of this level, counted from 1, or a higher one
    legal: bool = False  # every level appears in digits
    style: str = ""
    font: str = ""
    capitals: bool = False
    hidden: bool = False


class WordList(NamedTuple):
    """A list as paragraphs refer to it. Lists made from one definition share its counters."""

    levels: dict[int, Level]
    counters: dict[int, int]
    pending_starts: dict[int, int]  # "restart at": each applies once, when its level is first used


class Label(NamedTuple):
    """What stands before a list item."""

    text: str
    level: int  # from 1
    is_bullet: bool = False


class Numbering:
    """Hands out labels to paragraphs, which must ask in document order."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._definitions = _by_id(root, "abstractNum", "abstractNumId")
        self._instances = _by_id(root, "num", "numId")
        self._counters: dict[str, dict[int, int]] = {}
        self._lists: dict[str, WordList] = {}
        self._latest: tuple[WordList, int] | None = None

    def next_label(self, style: Style) -> Label | None:
        if style.list_id is None or style.list_id not in self._instances:
            return None
        word_list = self._list(style.list_id)
        depth = _depth(style, word_list)
        if depth not in word_list.levels:
            return None
        self._latest = word_list, depth
        return _advance(word_list, depth)

    def next_inline(self, level: int | None) -> str:
        """The number of a LISTNUM field, which goes on with the latest list, by default one level down."""
        if self._latest is None:
            return ""
        word_list, depth = self._latest
        depth = depth + 1 if level is None else level - 1
        return _advance(word_list, depth).text if depth in word_list.levels else ""

    def _list(self, list_id: str) -> WordList:
        if list_id not in self._lists:
            definition_id = self._definition_id(list_id)
            levels = {
                depth: _level(level) for depth, level in _by_depth(self._definitions.get(definition_id), "lvl").items()
            }
            starts = {}
            for depth, override in _by_depth(self._instances[list_id], "lvlOverride").items():
                if (level := override.find(W + "lvl")) is not None:
                    levels[depth] = _level(level)
                if (start := value(override, "startOverride")) is not None and depth in levels:
                    starts[depth] = integer(start)
                    levels[depth] = levels[depth]._replace(start=starts[depth])
            self._lists[list_id] = WordList(levels, self._counters.setdefault(definition_id, {}), starts)
        return self._lists[list_id]

    def _definition_id(self, list_id: str) -> str:
        """A definition may only point to a list style, whose own list holds the levels."""
        definition_id = value(self._instances[list_id], "abstractNumId") or ""
        link = value(self._definitions.get(definition_id), "numStyleLink")
        if link is None:
            return definition_id
        for other_id, other in self._definitions.items():
            if value(other, "styleLink") == link:
                return other_id
        return value(self._instances.get(self._styles.named(link).list_id or ""), "abstractNumId") or definition_id


def _by_id(root: Element | None, tag: str, key: str) -> dict[str, Element]:
    return {} if root is None else {element.get(W + key, ""): element for element in root.iterfind(W + tag)}


def _by_depth(parent: Element | None, tag: str) -> dict[int, Element]:
    found = {integer(depth): element for depth, element in _by_id(parent, tag, "ilvl").items()}
    return {depth: element for depth, element in found.items() if 0 <= depth < _LEVELS}


def _level(element: Element) -> Level:
    font = element.find(W + "rPr")
    # A format newer than Word 2007 is wrapped, with an older one to fall back on.
    formats = [found.get(VAL, "") for found in element.iter(W + "numFmt")]
    return Level(
        start=integer(value(element, "start")),
        format=formats[-1] if formats else "decimal",
        pattern=(value(element, "lvlText") or "")[:_LONGEST_PATTERN],
        restart_after=integer(value(element, "lvlRestart"), _LEVELS),
        legal=bool(switch(element, "isLgl")),
        style=value(element, "pStyle") or "",
        font=attribute(font, W + "rFonts", W + "ascii") or "",
        capitals=bool(switch(font, "caps")),
        hidden=bool(switch(font, "vanish")),
    )


def _depth(style: Style, word_list: WordList) -> int:
    if style.list_level is not None:
        return style.list_level
    linked = {level.style: depth for depth, level in word_list.levels.items() if level.style}
    return next((linked[style_id] for style_id in style.lineage if style_id in linked), 0)


def _advance(word_list: WordList, depth: int) -> Label:
    levels, counters, pending_starts = word_list
    level = levels[depth]
    # A level that was skipped counts as used: after a first "1.1" comes "2".
    for higher in range(depth):
        if higher in pending_starts:
            counters[higher] = pending_starts.pop(higher)
        elif higher in levels:
            counters.setdefault(higher, levels[higher].start)
    if depth in pending_starts:
        counters[depth] = pending_starts.pop(depth)
    else:
        counters[depth] = counters[depth] + 1 if depth in counters else level.start
    for lower in range(depth + 1, _LEVELS):
        if depth < levels.get(lower, Level()).restart_after:
            counters.pop(lower, None)

    def shown(placeholder: re.Match[str]) -> str:
        index = int(placeholder[1]) - 1
        if index > depth or index not in levels:
            return ""
        style = levels[index].format
        if level.legal and style not in ("decimalZero", "none"):
            style = "decimal"
        return numeral(counters[index], style)

    if level.hidden:
        return Label("", depth + 1)
    if level.format == "bullet":
        return Label(bullet(level.pattern, level.font), depth + 1, is_bullet=True)
    text = _PLACEHOLDER.sub(shown, level.pattern).strip()
    return Label(text.upper() if level.capitals else text, depth + 1)
