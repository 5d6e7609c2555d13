"""A report as one HTML file that loads nothing and runs nothing."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256

from citeboard.charts.canvas import WIDTH
from citeboard.charts.markup import Html, element, number

_STYLE = """
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin-top: 2.2rem; }
.chart { display: block; max-width: 100%; height: auto; margin: 1.6rem 0; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 1.2rem .3rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid #8884; }
.number { text-align: right; }
"""
_POLICY = f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"
_MARGIN = 12

Cell = str | float | None


def page(title: str, *parts: Html) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{element('title', title)}<style>{_STYLE}</style>"
    )
    body = element("main", element("h1", title), *parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{body}</body></html>\n'


def heading(words: str) -> Html:
    return element("h2", words)


def paragraph(words: str) -> Html:
    return element("p", words)


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Html:
    """Numbers are rounded and set right, and None is a dash."""
    rows = list(rows)
    kinds = ["text" if any(isinstance(row[n], str) for row in rows) else "number" for n in range(len(headers))]

    def line(tag: str, cells: Sequence[Cell]) -> Html:
        shown = (cell if isinstance(cell, str) else number(cell) for cell in cells)
        return element("tr", *(element(tag, cell, class_=kind) for cell, kind in zip(shown, kinds, strict=True)))

    body = element("tbody", *(line("td", row) for row in rows))
    return element("div", element("table", element("thead", line("th", headers)), body), class_="table")


def standalone(chart: Html) -> str:
    """A chart as an image file. An image cannot take the page's colours, so it brings its own."""
    height = float(re.findall(r'viewBox="0 0 \S+ (\S+)"', chart)[0])
    ground = element("rect", width="100%", height="100%", fill="#fff")
    inset = Html(chart.replace("<svg", f'<svg x="{_MARGIN}" y="{_MARGIN}" height="{height:g}"', 1))
    size = {"width": WIDTH + 2 * _MARGIN, "height": height + 2 * _MARGIN}
    box = f"0 0 {size['width']:g} {size['height']:g}"
    return (
        element("svg", ground, inset, xmlns="http://www.w3.org/2000/svg", viewBox=box, color="#1f2328", **size) + "\n"
    )
