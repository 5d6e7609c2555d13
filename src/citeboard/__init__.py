"""Cited answers from your documents, kept on a board that knows when they go out of date."""

# Everything heavy is imported on first use, so that `citeboard --help` starts at once.
import os
from typing import TYPE_CHECKING

from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.board import Board

__all__ = ["Board", "Error", "match_names", "open"]


def open(path: "str | os.PathLike[str] | None" = None, *, temporal: str | None = None) -> "Board":
    """Open the board in a folder or at a Postgres URL, or start one there. The default is the `board` setting.

    With `temporal`, a server's HOST:PORT, its workers read the files and do the runs.
    """
    from citeboard.board import Board

    return Board(path, temporal=temporal)


def match_names(a: str, b: str) -> float:
    """From 0 to 1. Above 0.5, the two are likely names of the same party."""
    from citeboard.text import names

    return names.match_names(a, b)


def __getattr__(name: str) -> object:
    if name == "Board":
        from citeboard.board import Board

        return Board
    raise AttributeError(f"module 'citeboard' has no attribute {name!r}")
