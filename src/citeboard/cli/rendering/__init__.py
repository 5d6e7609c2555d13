"""Results as a person reads them in a terminal."""

from citeboard.cli.rendering import board, findings, table, upkeep, work
from citeboard.cli.rendering.page import Page, draw
from citeboard.records.results import Result

__all__ = ["board", "findings", "render", "table", "upkeep", "work"]  # importing these registers what they draw


def render(result: Result) -> None:
    draw(result, Page())
