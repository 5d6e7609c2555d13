"""The commands that measure workers and overrule the levers."""

from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, By, Json, finish, opened, opened_or_empty


def workers(
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="Only this run.")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Show how reliable each model and agent has been, and what was done about it."""
    import citeboard.cli.rendering.workers  # noqa: F401  (registers how the results are drawn)

    with opened_or_empty(board) as open_board:
        finish(open_board.workers(run), as_json)


def release(
    worker: Annotated[str, typer.Argument(metavar="WORKER", help="As `citeboard workers` names it.")],
    trust: Annotated[bool, typer.Option("--trust", help="Never freeze it again.")] = False,
    by: By = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Let a frozen model or agent work again, with a clean slate."""
    import citeboard.cli.rendering.workers  # noqa: F401

    with opened(board) as open_board:
        finish(open_board.release(worker, trust=trust, by=by), as_json)


def replay(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A finished run; or a replay, to see its report.")],
    times: Annotated[int, typer.Option(metavar="N", help="How often to ask each judging job again.")] = 3,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="The most that may be spent [the run's].")] = None,
    board: BoardOption = None,
    as_json: Json = False,
) -> None:
    """Make a run's decisions again, and report how often they change."""
    import citeboard.cli.rendering.workers  # noqa: F401

    with opened(board) as open_board:
        finish(open_board.replay(run, times=times, budget=budget), as_json)
