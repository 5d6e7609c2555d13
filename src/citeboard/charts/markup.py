"""Elements whose text stays text."""

import math
import re
from html import escape

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Html(str):
    """Markup that is safe as it stands. Jinja takes it so."""

    def __html__(self) -> str:
        return self


def element(name: str, /, *children: str, **attributes: str | float) -> Html:
    """`stroke_width=2` is stroke-width, and `class_` is class."""
    written = "".join(_attribute(key, value) for key, value in attributes.items())
    inside = "".join(child if isinstance(child, Html) else _safe(child) for child in children)
    return Html(f"<{name}{written}>{inside}</{name}>")


def number(value: float | None) -> str:
    """Three significant figures, or all the whole ones. A dash where it is undefined."""
    if value is None or not math.isfinite(value):
        return "–"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 9) + 0:.3g}"


def _attribute(key: str, value: str | float) -> str:
    name, written = key.rstrip("_").replace("_", "-"), _safe(value) if isinstance(value, str) else f"{value:.6g}"
    return f' {name}="{written}"'


def _safe(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
