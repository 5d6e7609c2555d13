"""What a benchmark reports, and what they all share."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Figure(NamedTuple):
    measure: str
    value: float
    baseline: float | None = None
    baseline_name: str = ""


def show(figures: Iterable[Figure]) -> None:
    for figure in figures:
        beside = "" if figure.baseline is None else f"   {figure.baseline_name}: {_rounded(figure.baseline)}"
        print(f"  {figure.measure:<72}{_rounded(figure.value):>9}{beside}", flush=True)


def _rounded(value: float) -> str:
    return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.0f}"


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
