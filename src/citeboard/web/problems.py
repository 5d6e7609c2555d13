"""Every refusal is `{"error": "one sentence with cause and remedy"}`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from citeboard.records.errors import Error
from citeboard.store.backend import Unreachable

REFUSALS = {
    400: "It cannot be done as asked.",
    401: "The token is missing or wrong.",
    403: "The Host or Origin is not the workspace's own.",
    404: "There is no such thing on the board.",
    413: "The request is too large.",
    422: "A parameter or field is not of the documented form.",
    503: "The board's server is away. Try again.",
}
TOO_LARGE = "That is more than the workspace takes at once. Send less, or add large files with `citeboard add`."


class Problem(BaseModel):
    error: str


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # As ASCII, since the message may repeat input that is not valid text.
    return Response(json.dumps({"error": message}), status, headers, "application/json")


@contextmanager
def or_not_found() -> Iterator[None]:
    try:
        yield
    except Unreachable:
        raise
    except Error as failure:
        raise HTTPException(404, str(failure)) from failure


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(Error)
    async def _expected(request: Request, failure: Error) -> Response:
        return problem(503 if isinstance(failure, Unreachable) else 400, str(failure))

    @app.exception_handler(HTTPException)
    async def _refused(request: Request, failure: HTTPException) -> Response:
        return problem(
            failure.status_code, TOO_LARGE if failure.status_code == 413 else failure.detail, failure.headers
        )

    @app.exception_handler(RequestValidationError)
    async def _malformed(request: Request, failure: RequestValidationError) -> Response:
        first = failure.errors()[0]
        return problem(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}. /api describes each request.")
