"""The one place where store, search, workers and executor are put together."""

import getpass
import os
from pathlib import Path
from typing import TypedDict, Unpack

from citeboard import settings
from citeboard.ingest.reindex import keep_index_current
from citeboard.ingest.staleness import catch_up
from citeboard.outputs import shown
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import Estimate, Run, Usage
from citeboard.records.runs import NANO, Admission, Task
from citeboard.runtimes import admission, catalogue
from citeboard.runtimes.admission import Terms
from citeboard.runtimes.coordinator import Coordinator
from citeboard.runtimes.views import Views
from citeboard.search import Models
from citeboard.store.database import Store
from citeboard.store.location import Place, place_of
from citeboard.store.purge import UNSWEPT, sweep
from citeboard.workers.crew import choose_crew, context_of, is_provider

Location = str | os.PathLike[str]
_OWN_RUNTIME = ("check", "compare", "table")


class RunOptions(TypedDict, total=False):
    """Who does a task, and within what limits. What is left out comes from the settings."""

    model: str | None
    reader: str | None
    writer: str | None
    reviewer: str | None
    runtime: str | None
    effort: str | None
    context: int | None
    scan: str | None
    budget: float | None
    deadline: float | None
    concurrency: int | None


def board_settings(path: Location | None) -> settings.Settings:
    """The settings that hold whatever the worker. They name no model, so none needs trust."""
    return settings.load(board=None if path is None else os.fspath(path), model="local")


def board_place(path: Location | None) -> Place:
    return place_of(board_settings(path).board)


def models_of(chosen: settings.Settings, observer: Observer) -> Models:
    folder = None if chosen.embeddings in ("download", "off") else Path(chosen.embeddings).expanduser()
    return Models(folder, observer.notice, enabled=chosen.embeddings != "off")


class Wiring:
    def __init__(self, path: Location | None, observer: Observer, create: bool) -> None:
        self.settings = board_settings(path)
        self.observer = observer
        self.store = Store(place_of(self.settings.board), create=create)
        keep_index_current(self.store, observer)
        if not sweep(self.store):  # a purge that was cut short is finished here
            observer.notice(UNSWEPT)
        self.views = Views(self.store, models_of(self.settings, observer), observer, self.settings.prices)
        self.coordinator = Coordinator(self.store, self.views, observer, self.settings.prices, catch_up)

    def terms(self, **options: Unpack[RunOptions]) -> Terms:
        if unknown := options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        chosen = settings.load(board=self.settings.board, **options)
        budget = None if chosen.budget is None else round(chosen.budget * NANO)
        crew = choose_crew(chosen.model, chosen.reader, chosen.writer, chosen.reviewer)
        context = chosen.context or context_of(crew)
        catalogue.check_name(chosen.runtime)
        limits = budget, chosen.deadline, chosen.concurrency
        is_tier_open = is_provider(chosen.model) and not (chosen.effort or chosen.reader or chosen.writer)
        latitude = options.get("runtime") is not None, is_tier_open
        return Terms(crew, *limits, chosen.runtime, chosen.effort, context, chosen.scan, chosen.votes, *latitude)

    def perform(self, task: Task, terms: Terms, refreshes: int | None = None) -> Run:
        """Do a task, or as much as is left of it, and give its result."""
        run = admission.admit(self.store, self._admission(task, terms, refreshes), self.settings.prices)
        self.coordinator.carry_on(run, terms.concurrency)
        result = shown.result_of(self.store, run.id)
        if run.ended:  # so this call spent nothing; `show` gives what the run itself did
            result.usage = Usage(reused=result.usage.calls + result.usage.reused)
        return result

    def forecast(self, task: Task, terms: Terms) -> Estimate:
        from citeboard.runtimes.forecast import forecast

        return forecast(self.store, self.views, self._admission(task, terms, None), self.settings.prices)

    def person(self, by: str | None) -> str:
        try:
            return by or self.settings.user or getpass.getuser()
        except (OSError, KeyError):
            raise Error("It is not known who you are. Give your name with --by.") from None

    def _admission(self, task: Task, terms: Terms, refreshes: int | None) -> Admission:
        if task.command in _OWN_RUNTIME and terms.is_runtime_named and terms.runtime != catalogue.DEFAULT:
            raise Error(f"The {terms.runtime} runtime is for ask and run, not for {task.command}. Leave out --runtime.")
        return admission.draw_up(self.store, task, terms, self.views.models.name, refreshes)
