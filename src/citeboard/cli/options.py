"""The options of every command that starts runs."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from citeboard.cli.common import Model


def _option(name: str, kind: type, metavar: str, help: str) -> inspect.Parameter:
    annotation = Annotated[kind | None, typer.Option(metavar=metavar, help=help)]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


_RUN_OPTIONS = [
    inspect.Parameter("model", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Model),
    _option("reader", str, "NAME", "The model for the many small jobs."),
    _option("writer", str, "NAME", "The model that judges and writes."),
    _option("reviewer", str, "NAME", "The model that checks a long text."),
    _option("effort", str, "LEVEL", "quick, standard or thorough [as the task needs]."),
    _option("runtime", str, "NAME", "How workers are coordinated [swarm]."),
    _option("budget", float, "USD", "The most that may be spent."),
    _option("deadline", float, "SECONDS", "Start no model call after this long."),
    _option("concurrency", int, "N", "How many model calls at once [8]."),
    _option("context", int, "TOKENS", "How much the model holds [as its provider's do]."),
    _option("scan", str, "ACTION", "warn of, or block, credentials and personal data on their way out [off]."),
]


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Puts these options in the place of a command's keyword-only `options`, which then receives them as a dict."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        options = {option.name: given.pop(option.name) for option in _RUN_OPTIONS}
        command(**given, options=options)

    own = inspect.signature(command).parameters.values()
    parameters = [one for parameter in own for one in (_RUN_OPTIONS if parameter.name == "options" else [parameter])]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
