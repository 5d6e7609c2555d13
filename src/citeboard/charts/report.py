"""A report as one HTML file that loads nothing and runs nothing."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256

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
    opening, _, rest = chart.partition(">")
    return f'{opening} color="#1f2328"><rect width="100%" height="100%" fill="#fff"></rect>{rest}\n'
