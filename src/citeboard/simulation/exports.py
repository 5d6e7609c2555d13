"""Results as files."""

import csv
import io
import os
from collections.abc import Mapping
from pathlib import Path

from citeboard import charts
from citeboard.records.errors import Error
from citeboard.simulation import reports
from citeboard.simulation.reports import Reportable
from citeboard.simulation.results import Attack, Epoch, MeasuredLog, Range, RedTeam, Simulation, Sweep

_ENDINGS = (".html", ".json", ".csv", ".svg")


def save(result: Reportable, file: str | os.PathLike[str]) -> None:
    """By ending: .html (a report with charts), .json, .csv (its main table) or .svg (its main chart)."""
    check(path := Path(file))
    match path.suffix.lower():
        case ".html":
            text = charts.page(reports.title(result), *reports.parts(result))
        case ".svg":
            text = charts.standalone(next(part for part in reports.parts(result) if part.startswith("<svg")))
        case ".json":
            text = result.model_dump_json(indent=2) + "\n"
        case _:
            text = _csv(_rows(result))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="replace"))
    except OSError as failure:
        raise Error(f"{path} cannot be written ({failure.strerror}). Choose another place.") from failure


def check(file: Path) -> None:
    """Refuses, before a long run, what could not be written after it."""
    if file.suffix.lower() not in _ENDINGS:
        raise Error(f"{file} has no ending that the laboratory writes. Use one of {', '.join(_ENDINGS)}.")
    folder = next(parent for parent in file.absolute().parents if os.path.exists(parent))  # noqa: PTH110
    if os.path.isdir(file) or not folder.is_dir() or not os.access(folder, os.W_OK):  # noqa: PTH112
        raise Error(f"{file} cannot be written. Choose another place.")


def check_metrics_csv(file: Path) -> None:
    """A scenario may have come from a stranger, so it may replace only a table that a scenario wrote."""
    if file.suffix.lower() != ".csv":
        raise Error(f"outputs.metrics_csv cannot be {file}. Give it the ending .csv.")
    check(file)
    try:
        with file.open("rb") as existing:
            opening = existing.read(100)
    except OSError:
        return
    if opening and not opening.startswith(",".join(list(Epoch.model_fields)[:4]).encode()):
        raise Error(f"outputs.metrics_csv would overwrite {file}, which holds something else. Choose another name.")


def _rows(result: Reportable) -> list[dict[str, object]]:
    match result:
        case Simulation():
            return [epoch.model_dump() for epoch in result.epochs]
        case MeasuredLog():
            return [{"agent": name, **figures} for name, figures in {"": result.metrics, **result.agents}.items()]
        case Sweep():
            return [{**point.settings, **_spread(point.figures)} for point in result.points]
        case RedTeam():
            names = [name for name in Attack.model_fields if name not in ("strategy", "attackers")]
            return [
                {"strategy": attack.strategy, **_spread({name: getattr(attack, name) for name in names})}
                for attack in result.attacks
            ]


def _spread(figures: Mapping[str, Range | None]) -> dict[str, object]:
    ends = {"": "mean", "_low": "low", "_high": "high"}
    return {name + suffix: getattr(one, end, None) for name, one in figures.items() for suffix, end in ends.items()}


def _csv(rows: list[dict[str, object]]) -> str:
    text = io.StringIO()
    lines = [list(rows[0]), *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in line] for line in lines)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it
    return f"{value:.10g}" if isinstance(value, float) else value
