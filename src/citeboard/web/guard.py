"""Stands before every request: the Host, the Origin and the token. Puts the content policy on every reply."""

import hmac
import re
from importlib.resources import files

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citeboard.web.problems import problem

# Any port, so that a tunnel works. A name of somebody else's that resolves to loopback does not.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """There is no cookie: a browser would hand it to every other server on this machine, whatever its port."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        is_code = scope["path"].startswith("/static/")  # the same on every machine, so no secret

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if is_code else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        answering = self._refusal(HTTPConnection(scope), is_code) or self._app
        return await answering(scope, receive, with_headers)

    def _refusal(self, request: HTTPConnection, is_code: bool) -> Response | None:
        host = request.headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return problem(403, "The workspace answers only at 127.0.0.1. Use the address that it printed.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return problem(403, "A page of another site may not use the workspace. Open the address that it printed.")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        if is_code or hmac.compare_digest(given.encode(errors="replace"), self._token):
            return None
        refusal = problem(401, "The token is missing or wrong. Use the one that `citeboard serve` printed.")
        if request.scope["path"] == "/":
            refusal = HTMLResponse(files(__package__).joinpath("static/locked.html").read_bytes(), 401)
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal
