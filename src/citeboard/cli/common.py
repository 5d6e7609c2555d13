"""What the commands share: their options, the open board, and the way a result is printed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from citeboard.board import Board
    from citeboard.records.observer import Observer
    from citeboard.records.results import Result

BoardOption = Annotated[
    str | None, typer.Option("--board", metavar="PATH", help="The board's folder or Postgres URL [.citeboard].")
]
Temporal = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="The Temporal server whose workers do the work [off].")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Within = Annotated[
    list[str] | None, typer.Option("--in", metavar="DOCUMENT", help="Keep to this document or folder. Repeatable.")
]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Whose word this is [your login name].")]
Model = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="local (the default), gemini, anthropic, openai, PROVIDER:NAME or agent[:NAME]."),
]


@contextmanager
def watching() -> Iterator["Observer"]:
    from citeboard.cli.terminal import TerminalObserver

    observer = TerminalObserver()
    try:
        yield observer
    except KeyboardInterrupt:
        observer.notice("Stopped. The board is whole: give the same command again to go on.")
        raise
    finally:
        observer.close()


@contextmanager
def opened(path: str | None, *, create: bool = False, temporal: str | None = None) -> Iterator["Board"]:
    from citeboard.board import Board

    with watching() as observer, Board(path, temporal=temporal, _observer=observer, _create=create) as board:
        yield board


@contextmanager
def opened_or_empty(path: str | None) -> Iterator["Board"]:
    """Asking what there is, where there is no board, leaves none behind."""
    import tempfile

    from citeboard.board.wiring import board_place
    from citeboard.store.database import has_board

    place = board_place(path)
    is_there = place.exists() if isinstance(place, Path) else has_board(place)
    with tempfile.TemporaryDirectory() as empty, opened(path if is_there else empty) as board:
        yield board


def finish(result: "Result", as_json: bool, *, only_reports: bool = False) -> None:
    """Print a result. Exit with 1 if the work left something to look at; not if the command `only_reports` on it."""
    from citeboard.cli.verdict import needs_attention

    if as_json:
        import json

        # Escaped to ASCII, so that no control character of a document reaches a terminal, whatever its encoding.
        sys.stdout.write(json.dumps(result.model_dump(mode="json")) + "\n")
    else:
        from citeboard.cli.rendering import render

        render(result)
    sys.stdout.flush()
    if not only_reports and needs_attention(result):
        raise typer.Exit(1)
