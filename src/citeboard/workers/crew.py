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


def choose_crew(model: str, reader: str | None = None, writer: str | None = None) -> Crew:
    crew = Crew(_crew(reader or model).reader, _crew(writer or model).writer)
    if len({(worker == LOCAL, is_agent(worker)) for worker in (crew.reader, crew.writer)}) > 1:
        raise Error("The roles of one run must be all local, all agents or all hosted models. Set --model as well.")
    return crew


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
