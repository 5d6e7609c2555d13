"""The command that makes review tables."""

from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Model, Within
from citeboard.cli.work import Budget, Concurrency, Deadline, Estimate, Paths, Reader, Writer, perform

Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="QUESTION", help='Repeatable. May state its type: "amount: What is the cap?".'),
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="FILE", help="A TOML file of columns, contract-review or obligations. Repeatable."),
]
Sample = Annotated[int | None, typer.Option(metavar="N", help="Fill only N rows, and forecast the cost of the rest.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="CONDITION", help='Keep rows such as "Rent > 5000" or "2 is absent". Repeatable.'),
]


def table(
    context: typer.Context,
    paths: Paths = None,
    columns: Columns = None,
    sets: Sets = None,
    within: Within = None,
    sample: Sample = None,
    where: Where = None,
    model: Model = None,
    reader: Reader = None,
    writer: Writer = None,
    budget: Budget = None,
    deadline: Deadline = None,
    concurrency: Concurrency = None,
    estimate: Estimate = False,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Put the same questions to every document."""
    choices = {"documents": within or (), "sets": sets or (), "sample": sample, "where": where or ()}
    perform(context, "table", columns or (), paths or (), may_add=bool(paths), **choices)
