"""Which runtime does each command's work. Each is imported when first needed."""

import importlib

from citeboard.records.runs import Task
from citeboard.runtimes.step import Runtime


def runtime_for(task: Task) -> Runtime:
    runtime: Runtime = importlib.import_module(f"citeboard.runtimes.{task.command}").RUNTIME
    return runtime
