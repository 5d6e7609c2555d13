"""Commands for picking work up again, and for people's word on it."""

from typing import Annotated, Literal

import typer

from citeboard.cli.common import BoardOption, By, Json, finish, opened, opened_or_empty

Id = Annotated[str, typer.Argument(help="Of a claim, finding or cell; its first few characters will do.")]
_MOMENT = "A snapshot's label, a run (r3), one of its rounds (r3.1) or a journal position."


def status(
    at: Annotated[str | None, typer.Option(metavar="MOMENT", help=f"As it was then. {_MOMENT}")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """What is known, stale, disputed or unread, and what to do next."""
    with opened_or_empty(board) as open_board:
        finish(open_board.status(at=at), as_json)


def decide(
    id: Id,
    verdict: Literal["confirm", "correct", "reject", "annotate"],
    value: Annotated[str | None, typer.Option(metavar="TEXT", help="The right wording, for a correction.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Your reason or remark.")] = None,
    by: By = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Confirm, correct, reject or annotate a claim, finding or cell."""
    with opened(board) as open_board:
        finish(open_board.decide(id, verdict, value=value, note=note, by=by), as_json)


def rule(
    document: str,
    verb: Literal["governs", "amends", "unrelated"],
    other: str,
    by: By = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Say that one document governs or amends another."""
    with opened(board) as open_board:
        finish(open_board.rule(document, verb, other, by=by), as_json)


def trace(id: Id, board: BoardOption = None, as_json: Json = False) -> None:
    """Walk from a claim, finding or cell down to its sources."""
    with opened(board) as open_board:
        finish(open_board.trace(id), as_json)


def party(name: str, board: BoardOption = None, as_json: Json = False) -> None:
    """A party's names and roles, and every entry about it."""
    with opened(board) as open_board:
        finish(open_board.party(name), as_json)


def history(
    since: Annotated[str | None, typer.Argument(help=_MOMENT)] = None,
    until: Annotated[str | None, typer.Argument(help="Another; the default is now.")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """What changed between two moments."""
    with opened(board) as open_board:
        finish(open_board.history(since, until), as_json)


def snapshot(label: str, board: BoardOption = None, as_json: Json = False) -> None:
    """Give this moment a name, for `history` and `status --at`."""
    with opened(board) as open_board:
        finish(open_board.snapshot(label), as_json)
