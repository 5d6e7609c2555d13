"""Which runtime does each command's work. Each is imported when first needed."""

import importlib

from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.runtimes.step import Runtime

_FOR_QUESTIONS = {"swarm": "ask"}


def runtime_for(task: Task, name: str) -> Runtime:
    if name not in _FOR_QUESTIONS:
        raise Error(f"There is no runtime “{name}”. Use one of {', '.join(_FOR_QUESTIONS)}.")
    module = _FOR_QUESTIONS[name] if task.command == "ask" else task.command
    runtime: Runtime = importlib.import_module(f"citeboard.runtimes.{module}").RUNTIME
    return runtime
