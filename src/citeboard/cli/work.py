"""Commands that start runs."""

from typing import Annotated, Any, Literal

import typer

from citeboard.cli.common import BoardOption, Json, Model, Within, finish, opened

Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Files and folders to add first.")]
Reader = Annotated[str | None, typer.Option(metavar="NAME", help="The model for the many small jobs.")]
Writer = Annotated[str | None, typer.Option(metavar="NAME", help="The model that judges and writes.")]
Budget = Annotated[float | None, typer.Option(metavar="USD", help="The most that this run may spend.")]
Deadline = Annotated[float | None, typer.Option(metavar="SECONDS", help="Start no model call after this long.")]
Concurrency = Annotated[int | None, typer.Option(metavar="N", help="How many model calls at once [8].")]
Estimate = Annotated[bool, typer.Option("--estimate", help="Print the settings and the forecast; call nothing.")]
_RUN_OPTIONS = ("model", "reader", "writer", "budget", "deadline", "concurrency")


def ask(
    context: typer.Context,
    question: str,
    paths: Paths = None,
    within: Within = None,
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
    """Answer a question, with the exact words behind each claim."""
    perform(context, "ask", question, paths or (), documents=within or (), may_add=bool(paths))


def check(
    context: typer.Context,
    paths: Paths = None,
    within: Within = None,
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
    """Find what disagrees, does not add up or is missing."""
    perform(context, "check", paths or (), documents=within or (), may_add=bool(paths))


def compare(
    context: typer.Context,
    baseline: Annotated[str, typer.Argument(help="What was agreed: a file, or a document's name.")],
    draft: Annotated[str, typer.Argument(help="What should follow it.")],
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
    """Set a draft against its baseline, term by term."""
    perform(context, "compare", baseline, draft, may_add=True)


def refresh(board: BoardOption = None, as_json: Json = False) -> None:
    """Redo what has gone stale, with the workers that first did it."""
    with opened(board) as open_board:
        finish(open_board.refresh(), as_json)


def perform(
    context: typer.Context,
    command: Literal["ask", "check", "compare", "table"],
    *arguments: Any,
    may_add: bool,
    **named: Any,
) -> None:
    """The options that these commands share are taken from the context."""
    given = context.params
    named |= {option: given[option] for option in _RUN_OPTIONS}
    with opened(given["board"], create=may_add) as open_board:
        if given["estimate"]:
            result = open_board.estimate(command, *arguments, **named)
        else:
            result = getattr(open_board, command)(*arguments, **named)
    finish(result, given["as_json"])
