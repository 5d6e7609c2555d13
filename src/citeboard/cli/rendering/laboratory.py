"""Simulations, sweeps and red teams."""

from citeboard.charts import number
from citeboard.cli.rendering.page import Page, draw
from citeboard.simulation import reports, tables
from citeboard.simulation.results import MeasuredLog, RedTeam, Scenarios, Simulation, Sweep
from citeboard.simulation.tables import Table


@draw.register
def _scenarios(result: Scenarios, page: Page) -> None:
    page.grid([(one.name, "bold"), one.description] for one in result.scenarios)


@draw.register
def _simulation(result: Simulation, page: Page) -> None:
    _report(page, reports.title(result), tables.of_simulation(result))


@draw.register
def _sweep(result: Sweep, page: Page) -> None:
    _report(page, reports.title(result), [tables.of_sweep(result)])


@draw.register
def _red_team(result: RedTeam, page: Page) -> None:
    _report(page, reports.title(result), tables.of_red_team(result))


@draw.register
def _log(result: MeasuredLog, page: Page) -> None:
    _report(page, reports.title(result), [tables.figures("All interactions", result.metrics)])


def _report(page: Page, title: str, parts: list[Table]) -> None:
    page.line((title, "bold"))
    for table in parts:
        page.heading(table.title)
        rows = [[cell if isinstance(cell, str) else number(cell) for cell in row] for row in table.rows]
        page.grid(rows, table.headers if len(table.headers) > 2 else (), indent=2)
