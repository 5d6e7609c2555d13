"""Figures lined up by period across NVIDIA's two 10-Ks, against the filer's own XBRL tags.

Every company-wide figure that both filings tag in a table is asked for by its row's label as the later one prints it.
Many labels, such as "Basic" or "Other", stand in several tables, so not every question has one answer.
"""

import html
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

import citeboard
from benchmarks.figures import Figure, read_rows
from citeboard.records.tables import Table
from citeboard.text.quantities import find_quantities

_BASELINE = "the first row with that label in each filing"
_CELL = re.compile(r"<td\b[^>]*>(.*?)</td>", re.DOTALL)

Fact = dict[str, Any]


def run(data: Path) -> list[Figure]:
    folder = data / "tenk_series"
    tagged = [one for one in read_rows(folder / "labels.jsonl") if not one["dimensions"]]
    facts = [one for one in tagged if one["across_filings"]]
    pages = {name: (folder / name).read_bytes().decode() for name in facts[0]["documents"]}
    asked = [(fact, label) for fact in facts if (label := _label(fact, pages))]
    labels = sorted({label for _, label in asked})
    with tempfile.TemporaryDirectory() as scratch, citeboard.open(scratch) as board:
        table = board.table([f"amount: {label}" for label in labels], [folder / name for name in pages], model="local")
        texts = {name: board.text(Path(name).name).text for name in pages}
    given = [(fact, _lined_up(table, labels.index(label), fact)) for fact, label in asked]
    concepts = defaultdict(set)
    for fact in tagged:
        concepts[_label(fact, pages)].add(fact["concept"])
    right = [fact for fact, (values, _) in given if values == _expected(fact)]
    plain = [fact for fact, label in asked if all(_in_first_row(fact, name, label, texts[name]) for name in pages)]
    flagged = [fact for fact, (_, restated) in given if restated]
    restated = [fact for fact, _ in asked if fact["across_filings"] == "differs"]
    groups = {
        "any label": [fact for fact, _ in asked],
        "labels with one meaning": [fact for fact, label in asked if len(concepts[label]) == 1],
    }
    lined_up = [
        Figure(
            f"filings, {name} ({len(group)}): both figures right and in one period",
            mean(fact in right for fact in group),
            mean(fact in plain for fact in group),
            _BASELINE,
        )
        for name, group in groups.items()
    ]
    return [
        *lined_up,
        Figure(f"filings: restatements shown ({len(restated)})", mean(fact in flagged for fact in restated)),
        Figure("filings: unchanged figures shown as restated", sum(fact not in restated for fact in flagged)),
    ]


def _label(fact: Fact, pages: dict[str, str]) -> str:
    """Empty for a figure in prose."""
    for place in fact["evidence"]:
        page, start = pages[place["document"]], place["start"]
        row = page.rfind("<tr", 0, start)
        if place["document"] == max(pages) and row > page.rfind("</tr>", 0, start):
            cells = (html.unescape(re.sub(r"<[^>]*>", "", cell)) for cell in _CELL.findall(page, row, start))
            return next((" ".join(cell.split()) for cell in cells if re.search("[A-Za-z]", cell)), "")
    return ""


def _expected(fact: Fact) -> dict[str, float]:
    return {Path(name).name: abs(float(value)) for name, value in fact["answer"].items()}


def _lined_up(table: Table, column: int, fact: Fact) -> tuple[dict[str, float], bool]:
    """A label with several meanings gives a series for each. The one that starts from the tagged figure is judged."""
    expected = _expected(fact)
    for series in table.series:
        figures = [one for one in series.figures if one.period == fact["period"][-10:]]
        sizes = {one.citation.document: _size(one.value) for one in figures}
        if series.column == column and sizes.get(min(expected)) == expected[min(expected)]:
            return sizes, any(one.restates for one in figures)
    return {}, False


def _size(value: str) -> float:
    figure = find_quantities(value, scale="in units")[0]
    return float(abs(figure.value) / (100 if figure.kind == "percent" else 1))


def _in_first_row(fact: Fact, name: str, label: str, text: str) -> bool:
    """Generous: the printed digits may stand in any column, and their scale is not asked for."""
    row = re.search(rf"^\W*{re.escape(label)}\s*[|\t].*", text, re.MULTILINE)
    return row is not None and any(one["text"] in row[0] for one in fact["evidence"] if one["document"] == name)
