"""Commands that keep a board and its settings in order."""

from pathlib import Path
from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Model, Temporal, finish, opened, watching


def verify(board: BoardOption = None, as_json: Json = False) -> None:
    """Check the journal's chain, the stored texts and every citation."""
    with opened(board) as open_board:
        finish(open_board.verify(), as_json)


def backup(file: str, board: BoardOption = None, as_json: Json = False) -> None:
    """Copy the whole board to one file."""
    with opened(board) as open_board:
        finish(open_board.backup(file), as_json)


def copy(target: str, board: BoardOption = None, as_json: Json = False) -> None:
    """Copy the whole board to a new folder or Postgres URL, and verify it there."""
    with opened(board) as open_board:
        finish(open_board.copy(target), as_json)


def restore(file: str, board: BoardOption = None, as_json: Json = False) -> None:
    """Replace the board by a backup or a JSON export, keeping a safety copy."""
    from citeboard.board.wiring import board_place
    from citeboard.store import backups

    # The board is not opened first, as it may be the damaged one.
    with watching() as observer:
        finish(backups.restore(board_place(board), Path(file), observer), as_json)


def doctor(
    smoke: Annotated[bool, typer.Option("--smoke", help="Also run one tiny task, with the chosen model.")] = False,
    model: Model = None,
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Check the set-up, and name the remedy for what is lacking."""
    from citeboard.board.health import examine

    with watching() as observer:
        finish(examine(board, model, smoke, observer, temporal), as_json)


def init(board: BoardOption = None, as_json: Json = False) -> None:
    """Write a commented citeboard.toml in this folder."""
    from citeboard import settings
    from citeboard.records.results import SettingsFile

    finish(SettingsFile(file=str(settings.write_template(board)), trusted=settings.trust() if board else {}), as_json)


def trust(as_json: Json = False) -> None:
    """Accept the models and servers that this folder's citeboard.toml names."""
    from citeboard import settings
    from citeboard.records.results import SettingsFile

    finish(SettingsFile(file=str(Path(settings.FILE_NAME).absolute()), trusted=settings.trust()), as_json)
