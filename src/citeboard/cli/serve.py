"""The command that starts the web workspace."""

import sys
from contextlib import closing, suppress
from typing import Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Temporal

Port = Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="0 takes any [the last one, or 8737].")]
NewToken = Annotated[bool, typer.Option("--new-token", help="Make earlier addresses of this board useless.")]

Listen = Annotated[
    str,
    typer.Option(metavar="IP", show_default=False, help="In a container, 0.0.0.0. Publish the port on loopback only."),
]


def serve(
    port: Port = None,
    new_token: NewToken = False,
    listen: Listen = "127.0.0.1",
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Open the board in a browser: the work on the left, its source on the right."""
    import gc
    import json

    from citeboard.board.workspace import Workspace
    from citeboard.cli.terminal import log_plainly
    from citeboard.web.server import Server

    log_plainly()
    with closing(Workspace(board, temporal)) as workspace:
        if new_token:
            workspace.keepsake.renew_token()
        server = Server(workspace, port, listen)
        print(json.dumps({"address": server.address}) if as_json else server.address, flush=True)
        print("Open that address in a browser. Whoever has it can use the board. Ctrl-C stops.", file=sys.stderr)
        if listen != "127.0.0.1":
            print(f"It listens on {listen}, unencrypted. Let only a loopback port lead there.", file=sys.stderr)
        for run in workspace.runner.take_up():
            print(f"Going on with run {run}.", file=sys.stderr)
        gc.freeze()
        # A reader gives way at each step in the database, and a run would keep it waiting 5 ms every time.
        sys.setswitchinterval(0.00005)
        with suppress(KeyboardInterrupt):
            server.listen()
