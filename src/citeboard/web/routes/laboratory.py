"""The laboratory's reports."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import TypeAdapter, ValidationError

from citeboard.records.errors import Error
from citeboard.simulation import reports, scenarios, simulate
from citeboard.simulation.results import Scenarios
from citeboard.web.routes.common import MOST
from citeboard.web.routes.reports import Report, as_trees

router = APIRouter(tags=["Laboratory"])


@router.get("/laboratory")
def list_scenarios() -> Scenarios:
    """The scenarios that come with Citeboard."""
    return scenarios()


@router.get("/laboratory/{scenario}")
def simulate_scenario(scenario: str, seed: Annotated[int | None, Query(ge=0, le=MOST)] = None) -> Report:
    """Runs one of them. No model is called, and nothing is written."""
    for listed in scenarios().scenarios:
        if listed.name == scenario:
            return _report(simulate(listed.file, seed=seed))
    raise HTTPException(404, f"No scenario is called {scenario}. /api/laboratory lists those there are.")


@router.post("/laboratory/report")
def draw_report(result: dict[str, Any]) -> Report:
    """Draws what `simulate`, `sweep` or `redteam` printed with `--json`."""
    try:
        return _report(TypeAdapter(reports.Reportable).validate_python(result))
    except (ValidationError, LookupError, ValueError, ArithmeticError):
        raise Error("That is no result of the laboratory. Save one with `citeboard sweep FILE --json`.") from None


def _report(result: reports.Reportable) -> Report:
    return as_trees(reports.title(result), reports.parts(result))
