"""From the user's choice of model to who answers each role."""

from citeboard.records.errors import Error
from citeboard.records.runs import Crew
from citeboard.workers.requests import LOCAL

# A provider's cheap model reads, and its middling one writes.
_PROVIDERS = {
    "gemini": Crew("google:gemini-3.5-flash-lite", "google:gemini-3.8-flash"),
    "anthropic": Crew("anthropic:claude-haiku-5-5", "anthropic:claude-sonnet-5-5"),
    "openai": Crew("openai:gpt-6-luna", "openai:gpt-6.1-terra"),
}
# Larger contexts exist, but cost more by the token and are read less well. Ollama drops what exceeds its default.
_CONTEXTS = dict.fromkeys(["google", "anthropic", "openai", "agent", LOCAL], 200_000) | {"ollama": 4096}
_UNKNOWN_CONTEXT = 32_000


def choose_crew(model: str, reader: str | None = None, writer: str | None = None, reviewer: str | None = None) -> Crew:
    crew = Crew(
        _crew(reader or model).reader, _crew(writer or model).writer, _crew(reviewer).writer if reviewer else ""
    )
    if len({(worker == LOCAL, is_agent(worker)) for worker in crew.workers}) > 1:
        raise Error("The roles of one run must be all local, all agents or all hosted models. Set --model as well.")
    return crew


def context_of(crew: Crew) -> int:
    """How many tokens the worker with the least room is taken to hold, unless the user says."""
    return min(_CONTEXTS.get(worker.partition(":")[0], _UNKNOWN_CONTEXT) for worker in crew.workers)


def is_provider(model: str) -> bool:
    return model in _PROVIDERS


def is_agent(worker: str) -> bool:
    return worker.partition(":")[0] == "agent"


def is_hosted(worker: str) -> bool:
    return worker != LOCAL and not is_agent(worker)


def _crew(model: str) -> Crew:
    if model in _PROVIDERS:
        return _PROVIDERS[model]
    provider, _, name = model.partition(":")
    if model not in (LOCAL, "agent") and not (provider and name and model.isprintable()):
        raise Error(f"“{model}” is not a model. Use local, gemini, anthropic, openai, agent or PROVIDER:NAME.")
    model = f"google:{name}" if provider == "gemini" else model
    return Crew(model, model)
