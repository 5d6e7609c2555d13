"""One call to a hosted model or a compatible server. Retrying, paying and checking are the executor's."""

import os
import warnings
from typing import Any, NamedTuple

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import AgentRunError, ModelHTTPError, UserError
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from citeboard.records.errors import Error

TIMEOUT_SECONDS = 300
_KEYS = {
    "google": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
}
_PASSING = (408, 409, 425, 429)


class Response(NamedTuple):
    text: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int


class Fault(Exception):
    """A call that gave no reply."""

    def __init__(self, message: str, *, passing: bool, billed: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.passing = passing  # worth trying again
        self.billed = billed  # the model may have done the work
        self.wait = wait


class HostedModel:
    def __init__(self, name: str) -> None:
        warnings.filterwarnings("ignore", "Sampling parameters")  # some models take no temperature
        self._name = name
        self._keys = _KEYS.get(name.partition(":")[0].partition("-")[0], ())
        if self._keys and not any(os.environ.get(variable) for variable in self._keys):
            raise Error(f"{name} needs a key. Set {self._keys[0]}, or leave --model out to work locally.")
        try:
            self._model: Model = infer_model(name)
        except (UserError, ImportError, ValueError) as failure:
            raise Error(f"{name} cannot be used: {str(failure).rstrip('.')}. Check --model.") from failure
        client = getattr(self._model, "client", None)
        if client is not None and hasattr(client, "max_retries"):
            client.max_retries = 0  # a retry inside the SDK would be a call that nobody reserved
        self._structured = bool(self._model.profile.get("supports_json_schema_output"))

    @property
    def destination(self) -> str:
        """The server's address, without any credentials in it."""
        scheme, _, rest = (self._model.base_url or "").partition("://")
        return f"{scheme}://{rest.partition('/')[0].rpartition('@')[2]}" if rest else self._name

    async def __aenter__(self) -> "HostedModel":
        await self._model.__aenter__()
        return self

    async def __aexit__(self, *failure: Any) -> None:
        await self._model.__aexit__(*failure)

    async def ask(self, prompt: str, schema: dict[str, Any], reply_tokens: int, temperature: float) -> Response:
        structured = self._structured
        parameters = ModelRequestParameters()
        if structured:
            parameters = ModelRequestParameters(output_mode="native", output_object=OutputObjectDefinition(schema))
        settings = ModelSettings(max_tokens=reply_tokens, temperature=temperature, timeout=TIMEOUT_SECONDS)
        messages = [ModelRequest.user_text_prompt(prompt)]
        try:
            response = await model_request(
                self._model, messages, model_settings=settings, model_request_parameters=parameters
            )
        except ModelHTTPError as refusal:
            if structured and refusal.status_code in (400, 422, 501):
                # Some servers know no schemas. Every prompt also describes its reply in words.
                self._structured = False
                raise Fault(self._describe(refusal), passing=True, wait=0) from refusal
            passing = refusal.status_code in _PASSING or refusal.status_code >= 500
            raise Fault(self._describe(refusal), passing=passing, wait=refusal.retry_after) from refusal
        except (AgentRunError, OSError, ValueError) as failure:
            message = f"{self.destination} gave no reply that could be read ({self._hide_keys(str(failure))})."
            raise Fault(message, passing=True, billed=not _never_connected(failure)) from failure
        usage = response.usage
        return Response(response.text or "", usage.input_tokens, usage.output_tokens, usage.cache_read_tokens)

    def _describe(self, refusal: ModelHTTPError) -> str:
        said = self._hide_keys(str(refusal.body))
        if refusal.status_code in (401, 403) or "API_KEY_INVALID" in str(refusal.body):
            return f"{self.destination} refused the key. Check {self._keys[0] if self._keys else 'it'}."
        if refusal.status_code == 404:
            return f"{self.destination} has no model {self._name} ({said}). Check --model and the server's address."
        return f"{self.destination} answered with status {refusal.status_code} ({said})."

    def _hide_keys(self, message: str) -> str:
        for variable, secret in os.environ.items():
            if variable.endswith("_API_KEY") and len(secret) > 3:
                message = message.replace(secret, f"${variable}")
        return " ".join(message.split())[:200]


def _never_connected(failure: BaseException | None) -> bool:
    while failure is not None:
        if type(failure).__name__ in ("ConnectError", "ConnectTimeout"):
            return True
        failure = failure.__cause__ or failure.__context__
    return False
