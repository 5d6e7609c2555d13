"""The commands of the governance laboratory."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from citeboard.cli.common import Json, finish
from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.records.observer import Observer
    from citeboard.records.results import Result
    from citeboard.simulation.reports import Reportable

_SCENARIO = typer.Argument(metavar="SCENARIO", help="A YAML file, or a shipped scenario's name.")
Seed = Annotated[int | None, typer.Option(metavar="N", help="Fixes the result [the scenario's, or 0].")]
Epochs = Annotated[int | None, typer.Option(metavar="N", min=1, help="In place of the scenario's.")]
Steps = Annotated[int | None, typer.Option(metavar="N", min=1, help="Steps in an epoch, in place of the scenario's.")]
Out = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="Also write it: .html, .json, .csv or .svg. Repeatable.")
]
# The laboratory needs no board, but a script may give every command the same options.
AnyBoard = Annotated[str | None, typer.Option("--board", hidden=True)]


def simulate(
    scenario: Annotated[str | None, _SCENARIO] = None,
    seed: Seed = None,
    epochs: Epochs = None,
    steps: Steps = None,
    out: Out = None,
    log: Annotated[str | None, typer.Option(metavar="FILE", help="Add every event to this .jsonl file.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="What drives agents of the type “model”.")] = None,
    max_calls: Annotated[int, typer.Option(metavar="N", min=1, help="The most calls to that model.")] = 200,
    measure: Annotated[str | None, typer.Option(metavar="LOG", help="Measure a JSONL log, and run nothing.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the shipped scenarios.")] = False,
    board: AnyBoard = None,
    as_json: Json = False,
) -> None:
    """Try a governance policy on a simulated swarm."""
    from citeboard import simulation

    if (scenario is not None) + (measure is not None) + listing != 1:
        raise Error("Give one of a scenario, --measure LOG, or --list to see the shipped scenarios.")
    if measure is not None:
        with _working(out):
            _deliver(simulation.measure_log(measure), out, as_json)
    elif scenario is None:
        _show(simulation.scenarios(), as_json)
    else:
        with _working(out) as observer:
            result = simulation.simulate(
                scenario,
                seed=seed,
                epochs=epochs,
                steps=steps,
                log=log,
                model=model,
                max_calls=max_calls,
                _observer=observer,
            )
        _deliver(result, out, as_json)
        if not result.ok:
            raise typer.Exit(1)


def sweep(
    file: Annotated[str, typer.Argument(metavar="FILE", help="YAML that names a scenario and what to vary.")],
    out: Out = None,
    board: AnyBoard = None,
    as_json: Json = False,
) -> None:
    """Simulate over a grid of settings and many seeds."""
    from citeboard import simulation

    with _working(out) as observer:
        result = simulation.sweep(file, _observer=observer)
    _deliver(result, out, as_json)


def redteam(
    scenario: Annotated[str, _SCENARIO],
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs of each attack.")] = 10,
    seed: Seed = None,
    epochs: Epochs = None,
    steps: Steps = None,
    out: Out = None,
    board: AnyBoard = None,
    as_json: Json = False,
) -> None:
    """Run eight attacks against a scenario's levers."""
    from citeboard import simulation

    with _working(out) as observer:
        result = simulation.redteam(scenario, seeds=seeds, seed=seed, epochs=epochs, steps=steps, _observer=observer)
    _deliver(result, out, as_json)


@contextmanager
def _working(out: list[str] | None) -> Iterator["Observer"]:
    from pathlib import Path

    from citeboard.cli.terminal import TerminalObserver
    from citeboard.simulation import exports

    for file in out or ():
        exports.check(Path(file))
    with closing(TerminalObserver()) as observer:
        yield observer


def _deliver(result: "Reportable", out: list[str] | None, as_json: bool) -> None:
    from citeboard.simulation import save

    for file in out or ():
        save(result, file)
    _show(result, as_json)


def _show(result: "Result", as_json: bool) -> None:
    if not as_json:
        import citeboard.cli.rendering.laboratory  # noqa: F401 (registers what it draws)
    finish(result, as_json, only_reports=True)
