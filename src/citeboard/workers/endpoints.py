"""Where a hosted model is, the keys that open it, and the client that speaks to it."""

import inspect
import os
import re
import ssl
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from citeboard.records.errors import Error
from citeboard.workers import outbound

_CONNECT_SECONDS = 15
_NO_KEY = "none"  # the clients insist on one


class _Family(NamedTuple):
    key_variables: tuple[str, ...]  # each also has a plural, which holds several keys
    address_variable: str
    address: str


_OPENAI = _Family(("OPENAI_API_KEY",), "OPENAI_BASE_URL", "https://api.openai.com/v1")
_FAMILIES = {
    "google": _Family(
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"
    ),
    "anthropic": _Family(("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "openai": _OPENAI,
    "openai-chat": _OPENAI,
    "openai-responses": _OPENAI,
    "ollama": _Family(("OLLAMA_API_KEY",), "OLLAMA_BASE_URL", "http://127.0.0.1:11434/v1"),
}


class Key(NamedTuple):
    label: str  # what messages call it
    secret: str

    def __repr__(self) -> str:
        return self.label


class Endpoint:
    """Reads the environment, and calls nothing. Providers outside `_FAMILIES` are set up as pydantic-ai does it."""

    def __init__(self, worker: str) -> None:
        self.worker = worker
        self.provider, _, self._name = worker.partition(":")
        if family := _FAMILIES.get(self.provider):
            self.address_variable = family.address_variable
            self._address = self._address_in(family)
            self.keys = _keys_in(family) or [self._without_key(family)]
        else:
            self.address_variable = "the server's address"
            self._address = self._inferred().base_url or ""
            self.keys = [Key(f"the key of {self.provider}", "")]

    @property
    def destination(self) -> str:
        """Where the text ends up, without any credentials in it."""
        if self.provider == "ollama" and self._name.endswith(("-cloud", ":cloud")):
            return "https://ollama.com"  # the server on this machine only passes such prompts on
        scheme, _, rest = self._address.partition("://")
        return f"{scheme}://{rest.partition('/')[0].rpartition('@')[2]}" if rest else self.worker

    def http_client(self, seconds: float) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            verify=_trusted_certificates(),
            timeout=httpx2.Timeout(seconds, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            # A proxy named in the environment would carry a local server's prompts off the machine.
            trust_env=outbound.leaves_machine(self._address),
        )

    def model(self, key: Key, http: httpx2.AsyncClient) -> Model:
        if self.provider not in _FAMILIES:
            model = self._inferred(http)
        elif self.provider == "openai-chat" and not re.match(r"gpt-(?!oss)|o\d|chatgpt", self._name):
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.profiles.openai import OpenAIModelProfile

            # Other makers' servers may ignore OpenAI's newer name for the limit, and then nothing bounds the cost.
            older = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
            model = OpenAIChatModel(self._name, provider=self._provider(key, http), profile=older)
        else:
            model = infer_model(self.worker, lambda _: self._provider(key, http))
        client = getattr(model, "client", None)
        if client is not None and hasattr(client, "max_retries"):
            client.max_retries = 0  # a retry inside the SDK would be a call that nobody reserved
        return model

    def _provider(self, key: Key, http: httpx2.AsyncClient) -> Provider[Any]:
        if self.provider == "google":
            from google.genai import Client, types
            from pydantic_ai.providers.google import GoogleProvider

            # Left to itself this client loads the certificates anew, for connections that it never makes.
            certificates = dict.fromkeys(["verify", "ssl"], _trusted_certificates())
            options = types.HttpOptions(
                base_url=self._address,
                httpx_async_client=http,
                client_args={"verify": _trusted_certificates()},
                async_client_args=certificates,
            )
            return GoogleProvider(client=Client(vertexai=False, api_key=key.secret, http_options=options))
        if self.provider == "anthropic":
            from pydantic_ai.providers.anthropic import AnthropicProvider

            return AnthropicProvider(api_key=key.secret, base_url=self._address, http_client=http)
        from pydantic_ai.providers.ollama import OllamaProvider
        from pydantic_ai.providers.openai import OpenAIProvider

        kind = OllamaProvider if self.provider == "ollama" else OpenAIProvider
        return kind(api_key=key.secret, base_url=self._address, http_client=http)

    def _inferred(self, http: httpx2.AsyncClient | None = None) -> Model:
        def provider(name: str) -> Provider[Any]:
            kind: Callable[..., Provider[Any]] = infer_provider_class(name)
            takes_ours = {"openai_client", "http_client"} <= inspect.signature(kind).parameters.keys()
            return kind(http_client=http) if takes_ours else infer_provider(name)

        try:
            return infer_model(self.worker, provider if http else infer_provider)
        except (UserError, ImportError, ValueError) as failure:
            if variable := re.search(r"\b[A-Z_]+_API_KEY\b", str(failure)):
                raise self._lacking(variable[0]) from None
            raise Error(
                f"{self.worker} cannot be used: {hide_keys(str(failure)).rstrip('.')}. Check --model."
            ) from None

    def _address_in(self, family: _Family) -> str:
        address = os.environ.get(family.address_variable, "").strip().rstrip("/") or family.address
        try:
            parts = urlsplit(address)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and httpx2.URL(address)
        except (ValueError, httpx2.InvalidURL):
            usable = False
        if not usable:
            raise Error(f"{family.address_variable} is not an address. Set it to one like {family.address}.")
        return f"{address}/v1" if self.provider == "ollama" and not parts.path else address

    def _without_key(self, family: _Family) -> Key:
        if self.provider == "ollama" or (family is _OPENAI and self._address != family.address):
            return Key(family.key_variables[0], _NO_KEY)
        raise self._lacking(family.key_variables[0])

    def _lacking(self, variable: str) -> Error:
        return Error(f"{self.worker} needs a key. Set {variable}, or leave --model out to work locally.")


def hide_keys(message: str) -> str:
    """Servers repeat keys in their complaints."""
    for variable, value in os.environ.items():
        if variable.endswith(("_API_KEY", "_API_KEYS")):
            for secret in sorted(_listed(value), key=len, reverse=True):
                message = message.replace(secret, f"${variable}") if len(secret) > 3 else message
    return " ".join(message.split())[:200]


def _listed(value: str) -> list[str]:
    return value.replace(",", " ").split()


def _keys_in(family: _Family) -> list[Key]:
    for variable in (name + plural for name in family.key_variables for plural in ("S", "")):
        if secrets := _listed(os.environ.get(variable, "")):
            if not all(secret.isascii() and secret.isprintable() for secret in secrets):
                raise Error(f"{variable} holds a character that no key has. Copy the key again.")
            if len(secrets) == 1:
                return [Key(variable, secrets[0])]
            return [Key(f"key {place} of {variable}", secret) for place, secret in enumerate(secrets, 1)]
    return []


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
