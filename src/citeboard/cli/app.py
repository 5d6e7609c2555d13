"""The commands, grouped as the help shows them."""

from collections.abc import Callable
from typing import Annotated

import typer

from citeboard.cli import (
    cluster,
    documents,
    export,
    laboratory,
    mcp,
    review,
    runs,
    sent,
    serve,
    study,
    table,
    tasks,
    upkeep,
    work,
    workers,
)

app = typer.Typer(
    help="Cited answers from your documents, kept on a board that knows when they go out of date.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

_COMMANDS: list[Callable[..., None]] = [
    work.ask,
    work.check,
    work.compare,
    table.table,
    work.refresh,
    tasks.run,
    tasks.score,
    serve.serve,
    mcp.mcp,
    cluster.worker,
    export.export,
    documents.add,
    documents.search,
    documents.text,
    documents.remove,
    review.status,
    review.decide,
    review.rule,
    review.trace,
    review.party,
    review.history,
    review.snapshot,
    runs.runs,
    runs.show,
    runs.steer,
    runs.pause,
    runs.resume,
    runs.cancel,
    runs.undo,
    sent.sent,
    workers.workers,
    workers.release,
    workers.replay,
    study.study,
    laboratory.simulate,
    laboratory.sweep,
    laboratory.redteam,
    upkeep.verify,
    upkeep.backup,
    upkeep.copy,
    upkeep.restore,
    upkeep.doctor,
    upkeep.init,
    upkeep.trust,
]
for command in _COMMANDS:
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)  # or a long summary is cut short
app.add_typer(runs.jobs, name="jobs")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"citeboard {version('citeboard')}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass
