"""The one place where store, search, workers and executor are put together."""

import getpass
import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from msgspec.structs import replace

from citeboard import settings
from citeboard.documents.parsed import ReadFiles
from citeboard.ingest.reindex import keep_index_current
from citeboard.ingest.staleness import catch_up
from citeboard.outputs import shown
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import Estimate, Run, Usage
from citeboard.records.runs import NANO, Admission, Task
from citeboard.runtimes import admission, catalogue
from citeboard.runtimes.admission import Setup, Terms
from citeboard.runtimes.coordinator import Coordinator
from citeboard.runtimes.views import Views
from citeboard.search import Models
from citeboard.store.database import Store
from citeboard.store.location import Place, place_of
from citeboard.store.purge import UNSWEPT, sweep
from citeboard.store.runs import StoredRun
from citeboard.workers.crew import choose_crew, context_of, is_hosted, is_provider

if TYPE_CHECKING:
    from citeboard.remote.client import Cluster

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


def board_settings(path: Location | None, temporal: str | None = None) -> settings.Settings:
    """The settings that hold whatever the worker. They name no model, so none needs trust."""
    return settings.load(board=None if path is None else os.fspath(path), model="local", temporal=temporal)


def board_place(path: Location | None) -> Place:
    return place_of(board_settings(path).board)


def models_of(chosen: settings.Settings, observer: Observer) -> Models:
    folder = None if chosen.embeddings in ("download", "off") else Path(chosen.embeddings).expanduser()
    return Models(folder, observer.notice, enabled=chosen.embeddings != "off")


class Wiring:
    def __init__(self, path: Location | None, observer: Observer, create: bool, temporal: str | None = None) -> None:
        self.settings = board_settings(path, temporal)
        self.observer = observer
        self.store = Store(place_of(self.settings.board), create=create)
        keep_index_current(self.store, observer)
        if not sweep(self.store):  # a purge that was cut short is finished here
            observer.notice(UNSWEPT)
        self.views = Views(self.store, models_of(self.settings, observer), observer, self.settings.prices)
        self.coordinator = Coordinator(self.store, self.views, observer, self.settings.prices, catch_up)

    @cached_property
    def cluster(self) -> "Cluster | None":
        """The workers that read files and do runs, unless this process does."""
        if self.settings.temporal == "off":
            return None
        from citeboard.remote.client import Cluster

        return Cluster(self.settings.temporal, self.store, self.observer)

    def wait_for_no_worker(self) -> None:
        """From now on, reading files or admitting a run fails if no worker is there."""
        if self.cluster:
            self.cluster.can_wait = False

    @property
    def read_files(self) -> ReadFiles | None:
        return self.cluster.read_files if self.cluster else None

    def settings_with(self, **options: object) -> settings.Settings:
        return settings.load(board=self.settings.board, temporal=self.settings.temporal, **options)

    def terms(self, **options: Unpack[RunOptions]) -> Terms:
        if unknown := options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        chosen = self.settings_with(**options)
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
        run = self.admit(task, terms, refreshes)
        self.carry_on(run, terms.concurrency)
        result = shown.result_of(self.store, run.id)
        if run.ended:  # so this call spent nothing; `show` gives what the run itself did
            result.usage = Usage(reused=result.usage.calls + result.usage.reused)
        return result

    def admit(
        self, task: Task, terms: Terms, refreshes: int | None = None, withheld: Collection[int] = ()
    ) -> StoredRun:
        """The documents that are `withheld` are kept from the run, even if its workers might see them."""
        drawn, setup = self._admission(task, terms, refreshes)
        drawn = replace(drawn, withheld=tuple(sorted({*drawn.withheld, *withheld})))
        return admission.admit(self.store, drawn, setup.prices, setup.destination_of)

    def carry_on(self, run: StoredRun, concurrency: int) -> None:
        """Drive a run that was asked for, also if it had been paused."""
        self.coordinator.lift_pause(run)
        self.drive(run.id, concurrency)

    def drive(self, run: int, concurrency: int) -> None:
        (self.cluster or self.coordinator).drive(run, concurrency)

    def setup(self, workers: Collection[str]) -> Setup:
        """That of whoever will make the calls to these workers."""
        if self.cluster:
            return self.cluster.outlook(list(filter(is_hosted, workers))).setup
        return Setup(self.views.models.name, self.settings.prices, admission.from_here)

    def forecast(self, task: Task, terms: Terms) -> Estimate:
        from citeboard.runtimes.forecast import forecast

        drawn, setup = self._admission(task, terms, None)
        return forecast(self.store, self.views, drawn, setup.prices)

    def person(self, by: str | None) -> str:
        try:
            return by or self.settings.user or getpass.getuser()
        except (OSError, KeyError):
            raise Error("It is not known who you are. Give your name with --by.") from None

    def _admission(self, task: Task, terms: Terms, refreshes: int | None) -> tuple[Admission, Setup]:
        if task.command in _OWN_RUNTIME and terms.is_runtime_named and terms.runtime != catalogue.DEFAULT:
            raise Error(f"The {terms.runtime} runtime is for ask and run, not for {task.command}. Leave out --runtime.")
        setup = self.setup(terms.crew.workers)
        return admission.draw_up(self.store, task, terms, setup.retrieval, refreshes, setup.destination_of), setup
