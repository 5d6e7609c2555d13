"""The command that makes review tables."""

from typing import Annotated, Any

import typer

from citeboard.cli.common import BoardOption, Json, Temporal, Within
from citeboard.cli.options import with_run_options
from citeboard.cli.saving import Files, Out, Template
from citeboard.cli.work import Estimate, Paths, perform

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


@with_run_options
def table(
    paths: Paths = None,
    *,
    columns: Columns = None,
    sets: Sets = None,
    within: Within = None,
    sample: Sample = None,
    where: Where = None,
    out: Out = None,
    template: Template = None,
    options: dict[str, Any],
    estimate: Estimate = False,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Put the same questions to every document."""
    named = options | {"columns": columns or (), "paths": paths or (), "documents": within or (), "sets": sets or ()}
    perform(
        "table",
        named | {"sample": sample, "where": where or ()},
        Files(out, template),
        estimate,
        board,
        temporal,
        as_json,
    )
