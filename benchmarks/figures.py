"""What a benchmark reports, and what they all share."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class Figure(NamedTuple):
    measure: str
    value: float
    baseline: float | None = None
    baseline_name: str = ""


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
