"""Every kind of request, so that a stored one can be read back."""

from typing import Any

import msgspec

from citeboard.workers.answering import AnswerRequest, ExtractRequest
from citeboard.workers.requests import Request

_AnyRequest = AnswerRequest | ExtractRequest


def decode_request(stored: bytes) -> Request[Any]:
    request: Request[Any] = msgspec.json.decode(stored, type=_AnyRequest)
    return request
