"""Commands on documents."""

import sys
from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Temporal, Within, finish, opened


def add(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files and folders.")],
    local_only: Annotated[
        bool | None, typer.Option(help="Never show these to a hosted model or an agent; or allow it again.")
    ] = None,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Read files and folders. Adding a folder again syncs it."""
    with opened(board, create=True, temporal=temporal) as open_board:
        finish(open_board.add(paths, local_only=local_only), as_json)


def search(
    query: str,
    within: Within = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many hits.")] = 10,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Find passages, best first."""
    with opened(board) as open_board:
        finish(open_board.search(query, documents=within or (), limit=limit), as_json)


def text(
    document: str,
    version: Annotated[int | None, typer.Option(metavar="N", help="An earlier version, counted from 1.")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Print a document's text, which citations' offsets index."""
    from citeboard.cli.terminal import plain

    with opened(board) as open_board:
        result = open_board.text(document, version=version)
    if as_json:
        finish(result, as_json)
    else:
        sys.stdout.write(plain(result.text) + ("" if result.text.endswith("\n") else "\n"))


def remove(
    document: Annotated[str, typer.Argument(help="A document, or a folder or archive of them.")],
    purge: Annotated[
        bool, typer.Option("--purge", help="Erase it, and all that was derived from it, for good.")
    ] = False,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Take a document off the board. Its file is not touched."""
    with opened(board) as open_board:
        finish(open_board.remove(document, purge=purge), as_json)
