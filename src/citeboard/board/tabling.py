"""What is done for a table besides its run: the filter, and the forecast for the rows that a sample left out."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from citeboard.board.wiring import Wiring
from citeboard.outputs.tables import keep_matching
from citeboard.records.runs import Task
from citeboard.records.tables import Table
from citeboard.runtimes.admission import Terms


def tabulate(wiring: Wiring, task: Task, terms: Terms, where: Sequence[str]) -> Table:
    table = cast(Table, wiring.perform(task, terms))
    if task.sample is not None and table.outcome == "completed":
        table.forecast = wiring.forecast(replace(task, sample=None), terms)
    if where:
        keep_matching(table, task.columns, where)
    return table
