"""Commands on runs, and an outside agent's way to their jobs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Temporal, finish, opened, opened_or_empty
from citeboard.cli.saving import Files, Out, Redline, Template
from citeboard.records.errors import Error

RunName = Annotated[str, typer.Argument(metavar="RUN", help="As `runs` lists it: r12.")]
jobs = typer.Typer(help="Let your own agent answer the jobs of `--model agent`.", no_args_is_help=True)


def runs(board: BoardOption = None, as_json: Json = False) -> None:
    """List the runs, with their cost and whether they are stale."""
    with opened_or_empty(board) as open_board:
        finish(open_board.runs(), as_json)


def show(
    run: RunName,
    out: Out = None,
    template: Template = None,
    redline: Redline = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Print a run's result, marking what has gone stale."""
    files = Files(out, template, redline)
    files.check()
    with opened(board) as open_board:
        result = open_board.show(run)
        files.write(open_board, result)
        finish(result, as_json, only_reports=True)


def steer(run: RunName, directive: str, board: BoardOption = None, as_json: Json = False) -> None:
    """Tell an unfinished run what to look into, or how to write."""
    with opened(board) as open_board:
        finish(open_board.steer(run, directive), as_json, only_reports=True)


def pause(run: RunName, board: BoardOption = None, as_json: Json = False) -> None:
    """Stop work on a run, keeping what is done."""
    with opened(board) as open_board:
        finish(open_board.pause(run), as_json, only_reports=True)


def resume(run: RunName, board: BoardOption = None, temporal: Temporal = None, as_json: Json = False) -> None:
    """Go on with a run."""
    with opened(board, temporal=temporal) as open_board:
        finish(open_board.resume(run), as_json)


def cancel(run: RunName, board: BoardOption = None, as_json: Json = False) -> None:
    """End a run. Replies that were paid for are kept."""
    with opened(board) as open_board:
        finish(open_board.cancel(run), as_json)


def undo(run: RunName, board: BoardOption = None, as_json: Json = False) -> None:
    """Retract what a run wrote."""
    with opened(board) as open_board:
        finish(open_board.undo(run), as_json, only_reports=True)


@jobs.command("next")
def next_job(
    run: Annotated[str | None, typer.Option(metavar="RUN", help="Only from this run.")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Take a job: its grant, its prompt and the schema of its reply."""
    with opened(board) as open_board:
        finish(open_board.next_job(run), as_json)


@jobs.command()
def submit(
    grant: str,
    file: Annotated[str, typer.Argument(help="The reply, as JSON; - for standard input.")],
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Hand in a job's reply. One that fails its checks comes back with the reasons."""
    from citeboard.documents.decoding import decode

    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        reply = decode(data) if data else ""
    except OSError as failure:
        raise Error(f"{file} cannot be read ({failure.strerror}). Name the file that holds the reply.") from failure
    with opened(board) as open_board:
        finish(open_board.submit_job(grant, reply), as_json)
