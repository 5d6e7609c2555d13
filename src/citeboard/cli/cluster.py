"""The command that lends this machine to a cluster."""

import sys
from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Temporal
from citeboard.records.errors import Error

Concurrency = Annotated[
    int | None, typer.Option(metavar="N", help="How many model calls this worker makes at once [8].")
]
Rate = Annotated[
    float | None,
    typer.Option(metavar="N", min=1, max=1e6, help="The most model calls that all workers start."),
]


def worker(
    concurrency: Concurrency = None, calls_per_minute: Rate = None, board: BoardOption = None, temporal: Temporal = None
) -> None:
    """Read files and do runs for a board, as Temporal hands them out."""
    import gc
    import logging

    from citeboard import settings
    from citeboard.cli.terminal import log_plainly

    chosen = settings.load(board=board, model="local", temporal=temporal, concurrency=concurrency)
    if chosen.temporal == "off":
        raise Error("A worker needs a Temporal server. Name one with --temporal HOST:PORT.")
    import citeboard.remote  # noqa: F401 (it says what to install)
    from citeboard.board.wiring import Wiring
    from citeboard.cluster.worker import work
    from citeboard.records.observer import Observer

    log_plainly("%(asctime)s %(message)s", logging.INFO)
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)  # it would repeat each failure, with less
    wiring = Wiring(board, Observer(), create=True, temporal=temporal)
    gc.freeze()
    # A writer gives way at each statement, and a busy thread would keep it, and the board's lock, 5 ms every time.
    sys.setswitchinterval(0.0002)
    work(wiring, chosen.concurrency, calls_per_minute)
