"""The command that runs studies."""

import sys
from contextlib import closing, redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from citeboard.cli.common import Json, Temporal, finish, watching
from citeboard.cli.work import Estimate
from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.evaluation.studies.results import Forecast

_GATE_STATUS = {"passed": 0, "failed": 1, "unproven": 3}


def study(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A study file, in TOML.")],
    budget: Annotated[float | None, typer.Option(metavar="USD", help="The most that it may cost in all.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the forecast, and call the models that it names.")] = False,
    pin: Annotated[bool, typer.Option("--pin", help="Make this result the gate's baseline.")] = False,
    concurrency: Annotated[int | None, typer.Option(metavar="N", help="How many calls at once in a trial [8].")] = None,
    parallel: Annotated[int, typer.Option(metavar="N", help="How many trials at once [4].", show_default=False)] = 4,
    estimate: Estimate = False,
    board: Annotated[str | None, typer.Option(metavar="PATH", help="Results go in PATH-studies [.citeboard].")] = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Compare runtimes, models and efforts on your own cases, or gate a release.

    With a gate, the exit status is 0 if it passed, 1 if it failed and 3 if it is unproven.
    """
    import citeboard.cli.rendering.studies  # noqa: F401 (importing it registers what it draws)
    from citeboard.evaluation.studies.running import Runner

    with (
        watching() as observer,
        closing(
            Runner(
                file,
                board=board,
                budget=budget,
                concurrency=concurrency,
                parallel=parallel,
                temporal=temporal,
                observer=observer,
            )
        ) as runner,
    ):
        if estimate:
            return finish(runner.forecast(), as_json)
        result = runner.run(lambda forecast: _accept(forecast, yes), pin=pin)
    finish(result, as_json)
    raise typer.Exit(_GATE_STATUS[result.gate] if result.gate else int(result.outcome == "incomplete"))


def _accept(forecast: "Forecast", yes: bool) -> None:
    from citeboard.cli.rendering import render

    with redirect_stdout(sys.stderr):
        render(forecast)
    if not (yes or (sys.stdin.isatty() and typer.confirm("Go on?", err=True))):
        raise Error(f"Nothing was sent to {', '.join(forecast.recipients)}. To accept the forecast, add --yes.")
