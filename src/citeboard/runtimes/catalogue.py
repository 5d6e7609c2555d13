"""Which runtime does each command's work. Each is imported when first needed."""

import importlib

from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.runtimes.step import Runtime

_FOR_QUESTIONS = {
    "swarm": "ask",
    "single": "single",
    "classic": "classic.loop",
    "patchboard": "patchboard",
    "workspace": "workspace",
}
NAMES = tuple(_FOR_QUESTIONS)
DEFAULT = "swarm"  # the only one that works with no model, and the name under which other commands run


def check_name(name: str) -> None:
    if name not in NAMES:
        raise Error(f"There is no runtime “{name}”. Use one of {', '.join(NAMES)}.")


def runtime_for(task: Task, name: str) -> Runtime:
    check_name(name)
    module = _FOR_QUESTIONS[name] if task.command == "ask" else task.command
    runtime: Runtime = importlib.import_module(f"citeboard.runtimes.{module}").RUNTIME
    return runtime
