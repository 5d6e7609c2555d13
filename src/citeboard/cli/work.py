"""Commands that start runs."""

import os
from typing import Annotated, Any, Literal

import typer

from citeboard.cli.common import BoardOption, Json, Temporal, Within, finish, opened
from citeboard.cli.options import with_run_options
from citeboard.cli.saving import Files, Out, Redline, Template
from citeboard.records.errors import Error

Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Files and folders to add first.")]
Estimate = Annotated[bool, typer.Option("--estimate", help="Print the settings and the forecast; call nothing.")]


@with_run_options
def ask(
    question: Annotated[str, typer.Argument(help="The question or task, in quotation marks.")],
    paths: Paths = None,
    *,
    within: Within = None,
    out: Out = None,
    template: Template = None,
    options: dict[str, Any],
    estimate: Estimate = False,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Answer a question or do a task, with the exact words behind each claim."""
    _check_order(question, paths or [])
    named = options | {"question": question, "paths": paths or (), "documents": within or ()}
    perform("ask", named, Files(out, template), estimate, board, temporal, as_json)


@with_run_options
def check(
    paths: Paths = None,
    *,
    within: Within = None,
    out: Out = None,
    template: Template = None,
    options: dict[str, Any],
    estimate: Estimate = False,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Find what disagrees, does not add up or is missing."""
    named = options | {"paths": paths or (), "documents": within or ()}
    perform("check", named, Files(out, template), estimate, board, temporal, as_json)


@with_run_options
def compare(
    baseline: Annotated[str, typer.Argument(help="What was agreed: a file, or a document's name.")],
    draft: Annotated[str, typer.Argument(help="What should follow it.")],
    *,
    out: Out = None,
    template: Template = None,
    redline: Redline = None,
    options: dict[str, Any],
    estimate: Estimate = False,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Set a draft against its baseline, term by term."""
    named = options | {"baseline": baseline, "draft": draft}
    perform("compare", named, Files(out, template, redline), estimate, board, temporal, as_json)


def refresh(board: BoardOption = None, temporal: Temporal = None, as_json: Json = False) -> None:
    """Redo what has gone stale, with the workers that first did it."""
    with opened(board, temporal=temporal) as open_board:
        finish(open_board.refresh(), as_json)


def perform(
    command: Literal["ask", "check", "compare", "table"],
    named: dict[str, Any],
    files: Files,
    estimate: bool,
    board: str | None,
    temporal: str | None,
    as_json: bool,
) -> None:
    files.check()
    create = command == "compare" or bool(named["paths"]) or (command == "ask" and _has_a_model(board, temporal, named))
    with opened(board, create=create, temporal=temporal) as open_board:
        files.check_against(open_board, named)
        if estimate:
            finish(open_board.estimate(command, **named), as_json)
        else:
            result = getattr(open_board, command)(**named)
            files.write(open_board, result)
            finish(result, as_json)


def _check_order(question: str, paths: list[str]) -> None:
    """A question that comes after its folder, or without quotation marks, would be taken for paths."""
    exists = os.path.exists  # Path.exists raises for a name as long as a question can be
    missing = [path for path in paths if not path.startswith("~") and not exists(path)]
    if missing and (" " not in question or exists(question)):
        raise Error(
            f"There is no file or folder “{missing[0]}”. "
            'Put the question first, in quotation marks, and check the path: citeboard ask "QUESTION" PATH'
        )


def _has_a_model(board: str | None, temporal: str | None, named: dict[str, Any]) -> bool:
    """A model can answer with no documents, so it needs a board even if no path is named."""
    from citeboard import settings

    chosen = settings.load(
        board=board, temporal=temporal, **{role: named[role] for role in ("model", "reader", "writer", "reviewer")}
    )
    return not named["documents"] and (chosen.writer or chosen.model) != "local"
