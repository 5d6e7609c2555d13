"""The command that shows what left the machine."""

from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, finish, opened_or_empty


def sent(
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="Only this run, in more detail.")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Show what text went to which model or agent, in jobs."""
    import citeboard.cli.rendering.sent  # noqa: F401  (registers how the log is drawn)

    with opened_or_empty(board) as open_board:
        finish(open_board.sent(run), as_json)
