"""The command that serves the board to agents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citeboard.cli.common import BoardOption, Json, Temporal
from citeboard.cli.options import with_run_options
from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.board.wiring import RunOptions

_PORT = 8766


@with_run_options
def mcp(
    root: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="Agents may add and write files only here. Repeatable [this folder]."),
    ] = None,
    http: Annotated[bool, typer.Option("--http", help="Serve HTTP on 127.0.0.1, and print its token.")] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help=f"For --http; 0 takes a free one [{_PORT}].")
    ] = None,
    *,
    options: "RunOptions",
    board: BoardOption = None,
    temporal: Temporal = None,
    as_json: Json = False,
) -> None:
    """Serve the board to Claude Code, Codex or any other MCP client."""
    import json
    from contextlib import closing

    from citeboard.board.blackboards.desk import Desk
    from citeboard.board.wiring import Wiring
    from citeboard.mcp.server import Server
    from citeboard.records.observer import Observer

    if port is not None and not http:
        raise Error("A port is only for HTTP. Add --http, or leave --port out.")
    for folder in root or ():
        if not folder.expanduser().is_dir():
            raise Error(f"{folder} is not a folder. Name the folders whose files agents may add.")
    wiring = Wiring(board, Observer(), create=True, temporal=temporal)
    with closing(wiring.store):
        server = Server(Desk(wiring, [folder.expanduser() for folder in root or [Path.cwd()]], options))
        if not http:
            return server.run()
        from citeboard.listening import LOOPBACK, listening
        from citeboard.mcp.http import chosen_token, web_server

        token, listener = chosen_token(), listening(_PORT if port is None else port)
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/mcp"
        address = json.dumps({"url": url, "token": token}) if as_json else f"{url}\nAuthorization: Bearer {token}"
        print(address, flush=True)
        return web_server(server, token).run([listener])
