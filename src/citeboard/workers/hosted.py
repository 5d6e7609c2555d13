"""One call to a hosted model or a compatible server. Retrying, paying and checking are the executor's."""

import asyncio
import re
import warnings
from contextlib import AsyncExitStack
from contextvars import ContextVar
from functools import cache
from typing import Any, Literal, NamedTuple

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import CachePoint, ModelRequest, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from citeboard.workers import outbound
from citeboard.workers.endpoints import Endpoint, Key, hide_keys
from citeboard.workers.prices import Tokens

TIMEOUT_SECONDS = 300.0
_LOCAL_PATIENCE = 4  # a server on this machine is slow, and answers its queue one by one
_PASSING = (408, 409, 425)
_GAVE_UP = (504, 524)  # a gateway stopped waiting, and the model may have gone on
# As servers word it whose errors pydantic-ai does not sort: llama.cpp, Ollama, LM Studio, TGI.
_TOO_LONG = re.compile(
    r"(?i)exceed\w*\W[^.]{0,40}context[ _](?:size|length|window|limit)|max_new_tokens` must be"
    r"|context[ _](?:size|length|window)[^.]{0,40}exceed|(?:prompt|input) is too long"
    r"|(?:greater|longer) than the (?:context|maximum model) length"
)
_OF_SCHEMAS = re.compile(r"(?i)schema|grammar|response_format")

Cause = Literal["throttled", "overloaded", "key", "quota", "schema", "too_long", "other"]


_was_answered = ContextVar("was_answered", default=False)


class _Unreserved(Exception):
    """A client was about to send a prompt again to have more of its reply, as Google's does unasked."""


class Asking(NamedTuple):
    prompt: str
    shared: int  # how many of its first characters are worth caching
    schema: dict[str, Any] | None  # None to rely on the prompt, which also describes its reply in words
    reply_tokens: int
    temperature: float


class Response(NamedTuple):
    text: str
    cut_off: bool
    tokens: Tokens


class Fault(Exception):
    """A call that gave no reply."""

    def __init__(
        self, message: str, cause: Cause = "other", *, passing: bool, billed: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.passing = passing  # the run can go on later as it is
        self.billed = billed  # the model may have done the work
        self.wait = wait


@cache
def _hush_sampling_warnings() -> None:
    """Some models take no temperature. Only once, since each new filter has other warnings given again."""
    warnings.filterwarnings("ignore", "Sampling parameters")


class HostedModel(AsyncExitStack):
    """Making one checks the set-up and costs nothing: clients are made at the first call, and closed on exit."""

    def __init__(self, name: str) -> None:
        super().__init__()
        _hush_sampling_warnings()
        self._endpoint = Endpoint(name)
        self.name, self.keys, self.destination = name, self._endpoint.keys, self._endpoint.destination
        self.seconds = TIMEOUT_SECONDS * (1 if outbound.leaves_machine(self.destination) else _LOCAL_PATIENCE)
        self._http: httpx2.AsyncClient | None = None
        self._models: dict[Key, Model] = {}

    async def ask(self, asking: Asking, key: Key) -> Response:
        model = await self._model(key)
        parameters = ModelRequestParameters()
        if structured := asking.schema if model.profile.get("supports_json_schema_output") else None:
            parameters = ModelRequestParameters(output_mode="native", output_object=OutputObjectDefinition(structured))
        settings = ModelSettings(max_tokens=asking.reply_tokens, temperature=asking.temperature)
        messages = [ModelRequest([self._content(model, asking)])]
        _was_answered.set(False)
        try:
            async with asyncio.timeout(self.seconds):
                response = await model_request(
                    model, messages, model_settings=settings, model_request_parameters=parameters, instrument=False
                )
        except _Unreserved:
            return Response("", cut_off=True, tokens=Tokens(0, 0))
        # The causes are dropped, since a traceback would print what the server said of the key.
        except exceptions.ModelHTTPError as refusal:
            raise self._refused(refusal, key, structured=bool(structured)) from None
        except exceptions.UserError as unfit:
            cause: Cause = "schema" if structured else "other"
            message = f"{self.name} cannot take this job ({hide_keys(str(unfit))}). Choose another --model."
            raise Fault(message, cause, passing=False) from None
        except (exceptions.AgentRunError, httpx2.HTTPError, OSError, ValueError) as failure:
            raise self._broken(failure) from None
        usage = response.usage
        tokens = Tokens(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
        return Response(response.text or "", response.finish_reason == "length", tokens)

    async def _model(self, key: Key) -> Model:
        if self._http is None:
            self._http = self._endpoint.http_client(self.seconds)
            self._http.event_hooks = {"request": [_only_once], "response": [_note_answer]}
            self.push_async_callback(self._http.aclose)
        if key not in self._models:
            self._models[key] = self._endpoint.model(key, self._http)
            await self.enter_async_context(self._models[key])
        return self._models[key]

    def _content(self, model: Model, asking: Asking) -> UserPromptPart:
        """Servers that take no cache points find a shared start for themselves."""
        shared, own = asking.prompt[: asking.shared], asking.prompt[asking.shared :]
        marks = self._endpoint.provider == "anthropic" or model.profile.get("openai_supports_prompt_cache_breakpoints")
        return UserPromptPart([shared, CachePoint(), own] if marks and shared and own.strip() else asking.prompt)

    def _refused(self, refusal: exceptions.ModelHTTPError, key: Key, *, structured: bool) -> Fault:
        server, status, body, wait = self.destination, refusal.status_code, str(refusal.body), _wait(refusal)
        said = hide_keys(_complaint(refusal.body))
        answered = f"{server} answered with status {status} ({said})."
        if isinstance(refusal, exceptions.ModelQuotaExceededError):
            return Fault(f"{server} says that the quota of {key.label} is used up ({said}).", "quota", passing=True)
        if status in (401, 403) or isinstance(refusal, exceptions.ModelAuthenticationError) or "KEY_INVALID" in body:
            return Fault(f"{server} refused the key. Check {key.label}.", "key", passing=False)
        if status == 429:
            return Fault(answered, "throttled", passing=True, wait=wait)
        if status == 413 or isinstance(refusal, exceptions.ModelContextWindowExceededError) or _TOO_LONG.search(body):
            remedy = "Give the number of tokens that it really holds with --context."
            return Fault(f"A prompt was too long for {self.name} ({said}). {remedy}", "too_long", passing=False)
        if status == 404:
            remedy = f"Check --model and {self._endpoint.address_variable}."
            return Fault(f"{server} has no model {self.name} ({said}). {remedy}", passing=False)
        if structured and (status in (400, 422, 501) or (status == 500 and _OF_SCHEMAS.search(body))):
            return Fault(answered, "schema", passing=False)
        if status == 503 or isinstance(refusal, exceptions.ModelUnavailableError):
            return Fault(answered, "overloaded", passing=True, wait=wait)
        return Fault(answered, passing=status in _PASSING or status >= 500, billed=status in _GAVE_UP, wait=wait)

    def _broken(self, failure: Exception) -> Fault:
        if _never_connected(failure):
            remedy = f"Check that it is running and in reach, and {self._endpoint.address_variable}."
            return Fault(f"No connection could be made to {self.destination}. {remedy}", passing=True)
        if isinstance(failure, TimeoutError | httpx2.TimeoutException | exceptions.ModelTimeoutError):
            message = f"{self.destination} gave no reply in {self.seconds:g} seconds."
            return Fault(message, "overloaded", passing=True, billed=True)
        message = f"{self.destination} gave no reply that could be read ({hide_keys(str(failure))})."
        return Fault(message, passing=True, billed=True)


async def _note_answer(response: httpx2.Response) -> None:
    _was_answered.set(response.is_success)


async def _only_once(request: httpx2.Request) -> None:
    if _was_answered.get():
        raise _Unreserved


def _wait(refusal: exceptions.ModelHTTPError) -> float | None:
    """Some servers give fractions of a second, which the standard and pydantic-ai do not know."""
    seconds = (refusal.headers or {}).get("retry-after", "")
    return float(seconds) if re.fullmatch(r"\d+\.\d+", seconds) else refusal.retry_after


def _complaint(body: object) -> str:
    """The sentence in a server's error, without the JSON around it."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body).rstrip(".")


def _never_connected(failure: BaseException | None) -> bool:
    while failure is not None:
        if type(failure).__name__ in ("ConnectError", "ConnectTimeout"):
            return True
        failure = failure.__cause__ or failure.__context__
    return False
