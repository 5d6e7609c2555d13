"""The little of CSS that changes what a page says."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*+:\s*+([^;!]*+)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE_SELECTOR = re.compile(r"[\w-]*+(?:\.[\w-]++)?")
_NOT_ZERO = re.compile(r"0*\.?0*[1-9]")
_NEW_PAGE = ("always", "page", "left", "right")

_BOLD, _ITALIC = "font-weight:bold;", "font-style:italic;"
_STRUCK = "text-decoration:line-through;"
_BROWSER_DEFAULTS = {
    "b": _BOLD, "strong": _BOLD, "i": _ITALIC, "em": _ITALIC, "u": "text-decoration:underline;",
    "del": _STRUCK, "s": _STRUCK, "strike": _STRUCK, "sup": "vertical-align:super;", "pre": "white-space:pre;",
}  # fmt: skip


class Style(NamedTuple):
    hidden: bool
    struck: bool
    emphasised: bool
    raised: bool
    preformatted: bool
    display: str
    set_apart: bool  # room on its left stands in for a space
    breaks_before: bool
    breaks_after: bool
    list_style: str


class StyleSheet:
    """Follows rules for a tag, a class or both, and inline styles."""

    def __init__(self) -> None:
        self._rules = dict(_BROWSER_DEFAULTS)
        self._styles: dict[tuple[str, str, str], Style] = {}

    def add(self, css: str) -> None:
        depth, selectors = 0, ""
        for words, brace in _UP_TO_BRACE.findall(_COMMENT.sub("", css)):
            if brace == "{":
                # Rules inside @media hold only on some screens.
                selectors = "" if depth else words.rpartition(";")[2]
                depth += 1
            elif brace:
                for selector in map(str.strip, selectors.lower().split(",")):
                    if selector and _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules[selector] = f"{self._rules.get(selector, '')}{words};"[-4000:]
                depth, selectors = max(0, depth - 1), ""
        self._styles.clear()

    def of(self, tag: str, attributes: Mapping[str, str]) -> Style:
        key = (tag, attributes.get("class", ""), attributes.get("style", ""))
        if key not in self._styles:
            names = key[1].lower().split()
            selectors = [tag, *(f".{name}" for name in names), *(f"{tag}.{name}" for name in names)]
            self._styles[key] = _style("".join(self._rules.get(selector, "") for selector in selectors) + key[2])
        return self._styles[key]


def _style(css: str) -> Style:
    values = {name: value.strip() for name, value in _DECLARATION.findall(css.lower())}

    def value(*names: str) -> str:
        return next((values[name] for name in names if name in values), "")

    decoration = value("text-decoration-line", "text-decoration")
    return Style(
        hidden=value("display") == "none" or value("visibility") == "hidden",
        struck="line-through" in decoration,
        emphasised=value("font-weight").startswith(("bold", "6", "7", "8", "9"))
        or "bold" in value("font")
        or value("font-style") == "italic"
        or "underline" in decoration,
        raised=value("vertical-align") == "super" or (value("position") == "relative" and value("top").startswith("-")),
        preformatted=value("white-space") in ("pre", "pre-line"),
        display=value("display"),
        set_apart=bool(_NOT_ZERO.match(value("padding-left", "margin-left"))),
        breaks_before=value("page-break-before", "break-before") in _NEW_PAGE,
        breaks_after=value("page-break-after", "break-after") in _NEW_PAGE,
        list_style=value("list-style-type", "list-style"),
    )
