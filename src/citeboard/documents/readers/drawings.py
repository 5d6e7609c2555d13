"""Charts and SmartArt, which are the same in every Office format."""

from collections import defaultdict
from typing import NamedTuple

from citeboard.documents.readers.grid import GridCell
from citeboard.documents.readers.notation import struck_out, superscript
from citeboard.documents.readers.number_formats import display
from citeboard.documents.readers.ooxml import A, Element, attribute, integer, is_true

_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"


class Chart(NamedTuple):
    """A chart's titles, and its data as a grid whose first row names the series."""

    titles: list[str]
    cells: list[GridCell]


def paragraph_text(paragraph: Element) -> str:
    """The text of a DrawingML paragraph."""
    text = ""
    for element in paragraph.iter("{*}t", A + "br"):
        run = element.getparent()
        piece = "\n" if element.tag == A + "br" else element.text or ""
        if integer(attribute(run, A + "rPr", "baseline")) > 0:
            piece = superscript(piece)
        text += piece if attribute(run, A + "rPr", "strike") in (None, "noStrike") else struck_out(piece)
    return text.strip()


def body_text(body: Element | None) -> str:
    return "" if body is None else "\n".join(filter(None, map(paragraph_text, body.iter(A + "p"))))


def read_chart(root: Element) -> Chart:
    """The values that the chart was last drawn with."""
    date_1904 = is_true(attribute(root, _C + "date1904", "val"))
    titles = [body_text(title) or title.findtext(f".//{_C}v", "").strip() for title in root.iter(_C + "title")]
    cells = []
    rows: dict[tuple[str, int], int] = {}
    for column, series in enumerate(root.iter(_C + "ser"), 1):
        cells.append(GridCell(series.findtext(f"{_C}tx//{_C}v", "").strip() or f"Series {column}", 0, column))
        categories = _points(_either(series, "cat", "xVal"), date_1904)
        for index, text in sorted(_points(_either(series, "val", "yVal"), date_1904).items()):
            key = categories.get(index, ""), index
            if key not in rows:
                rows[key] = len(rows) + 1
                cells.append(GridCell(key[0], rows[key], 0))
            cells.append(GridCell(text, rows[key], column))
    # The chart's own title comes first in the file, and reads best last, as the table's caption.
    return Chart([title for title in reversed(titles) if title], cells if rows else [])


def _either(series: Element, name: str, other: str) -> Element | None:
    found = series.find(_C + name)
    return series.find(_C + other) if found is None else found


def _points(source: Element | None, date_1904: bool) -> dict[int, str]:
    if source is None:
        return {}
    code = source.findtext(f".//{_C}formatCode")
    inner, *outer = source.findall(f".//{_C}lvl") or [source]
    points = {}
    for point in inner.iter(_C + "pt"):
        text = point.findtext(_C + "v", "").strip()
        points[integer(point.get("idx"))] = display(text, point.get("formatCode", code), date_1904) if code else text
    # An outer category ("2024") is given once, at the first point that it covers.
    for level in outer:
        groups = {integer(point.get("idx")): point.findtext(_C + "v", "") for point in level.iter(_C + "pt")}
        group = ""
        for index in sorted(points):
            group = groups.get(index, group)
            points[index] = f"{group} {points[index]}".strip()
    return points


def read_diagram(root: Element) -> list[tuple[str, int]]:
    """The text and depth of each box of a SmartArt diagram, parents before their children."""
    texts = {point.get("modelId", ""): body_text(point) for point in root.iter(_DIAGRAM + "pt")}
    below: dict[str, list[str]] = defaultdict(list)
    for link in sorted(root.iter(_DIAGRAM + "cxn"), key=lambda link: integer(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            below[link.get("srcId", "")].append(link.get("destId", ""))
    placed = {child for group in below.values() for child in group}
    waiting = [(point, 0) for point in sorted(texts, key=placed.__contains__)[::-1]]
    boxes = []
    while waiting:
        point, depth = waiting.pop()
        if text := texts.pop(point, ""):
            boxes.append((text, max(depth, 1)))
        waiting += [(child, depth + 1) for child in reversed(below.pop(point, []))]
    return boxes
