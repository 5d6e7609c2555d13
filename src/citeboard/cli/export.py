"""The command that writes the board to one file."""

from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, finish, opened


def export(
    file: Annotated[str, typer.Argument(help="Its ending chooses the form: .html, .json or .mmd (Mermaid).")],
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Write the board as an evidence map, as data or as a diagram."""
    with opened(board) as open_board:
        saved = open_board.export(file)
    if as_json:
        finish(saved, as_json)
    else:
        from citeboard.cli.rendering.export import draw_export
        from citeboard.cli.rendering.page import Page

        draw_export(saved, Page())
