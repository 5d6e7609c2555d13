"""Streamable HTTP: on loopback only, and only for the bearer of the token."""

import hmac
import os
import secrets

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from citeboard.board.blackboards.adding import LONGEST_DOCUMENT
from citeboard.listening import LOOPBACK
from citeboard.mcp.server import Server
from citeboard.records.errors import Error

TOKEN_VARIABLE = "CITEBOARD_MCP_TOKEN"
_SHORTEST_TOKEN = 16
_LONGEST_REQUEST = 8 * LONGEST_DOCUMENT  # JSON may take six bytes for a character


def chosen_token() -> str:
    """The user's, so that a client's set-up outlives a restart, or else a new one."""
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(32)
    if len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token:
        raise Error(
            f"{TOKEN_VARIABLE} needs {_SHORTEST_TOKEN} or more ASCII characters, and no space. Set or unset it."
        )
    return token


def web_server(server: Server, token: str) -> uvicorn.Server:
    """The SDK refuses other hosts' names and origins, so a web page cannot reach it through the user's browser."""
    inner = server.streamable_http_app(
        host=LOOPBACK, stateless_http=True, json_response=True, max_request_body_size=_LONGEST_REQUEST
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _bears(Headers(scope=scope), token):
            await inner(scope, receive, send)
        else:
            advice = "Send the header Authorization: Bearer TOKEN, with the token that `citeboard mcp --http` printed."
            await PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return uvicorn.Server(uvicorn.Config(guarded, log_level="warning", ws="none", timeout_graceful_shutdown=2))


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())
