"""A study file resolved: all that is fixed before the first trial."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from citeboard import settings
from citeboard.board.wiring import RunOptions, models_of
from citeboard.evaluation.studies.baselines import read_baseline
from citeboard.evaluation.studies.cases import Case, beside, load_cases
from citeboard.evaluation.studies.corpora import Corpora
from citeboard.evaluation.studies.design import ArmDesign, read_design
from citeboard.evaluation.studies.results import Arm
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.observer import Observer
from citeboard.records.runs import Crew, Task
from citeboard.runtimes.catalogue import DEFAULT, runtime_for
from citeboard.search import Models
from citeboard.workers.crew import choose_crew
from citeboard.workers.requests import LOCAL

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Setup(NamedTuple):
    """An arm, and what it takes to run it."""

    arm: Arm
    crew: Crew
    options: RunOptions
    models: Models
    key: str  # differs once its answers could


class Slot(NamedTuple):
    """A trial to be done."""

    case: Case
    setup: Setup
    repetition: int

    @property
    def board(self) -> str:
        """No reply is shared between boards, so each arm and repetition pays for its own."""
        name = re.sub(r"[^a-z0-9]+", "-", self.setup.arm.name.lower())[:30].strip("-") or "arm"
        return f"boards/{name}-{self.repetition}-{content_key(self.setup.key, self.case.prompt.corpus.key)[:10]}"

    @property
    def key(self) -> str:
        """It holds nothing of how the case is scored, so rescoring finds the same trial."""
        return content_key(self.board, self.case.prompt.digest)[:20]


class Plan:
    """`retrieval` tells how the runs will search, if that is not in this process."""

    def __init__(
        self,
        file: Path,
        results: Path,
        chosen: settings.Settings,
        observer: Observer,
        retrieval: Callable[[], str] | None = None,
    ) -> None:
        self.design = design = read_design(file)
        self.title, self.release = design.title.strip() or file.stem, version("citeboard")
        self.baseline_file = beside(file.parent, design.gate.baseline) if design.gate else None
        self.baseline = read_baseline(self.baseline_file) if self.baseline_file else None
        datasets = [path for name in design.dataset if (path := beside(file.parent, name)).is_file()]
        workbooks = [path.with_suffix(ending) for path in datasets for ending in _WORKBOOKS]  # it was saved from one
        corpora = Corpora({file, results, *datasets, *workbooks, *filter(None, [self.baseline_file])})
        self.cases = load_cases(design, file.parent, corpora)
        origins = {path for case in self.cases for path in case.prompt.corpus.origins}
        in_reach = (path for path in workbooks if path.is_file() and any(map(path.is_relative_to, origins)))
        for path in sorted(corpora.kept_off.union(in_reach))[:10]:
            observer.notice(f"{path} may hold the answers, so no worker is given it.")
        self._chosen, self._retrieval = chosen, retrieval
        self._models = cache(lambda source: models_of(replace(chosen, embeddings=source), observer))
        self.judge = self._judge()
        self.setups = [self._setup(arm, chosen.embeddings) for arm in design.arms]
        is_quoted = any(setup.crew.writer == LOCAL for setup in self.setups)
        if is_quoted and any("exact" in case.key.scorers and case.key.expected for case in self.cases):
            observer.notice('The local worker quotes whole sentences, which “exact” fails. Try scorers = "contains".')
        is_by_cases = design.gate is not None and design.gate.rule == "cases"
        if is_by_cases and (self.judge or self.gated.crew.writer != LOCAL):
            raise Error("The rule “cases” is for results that never vary: a local arm, and no judge. Use “margin”.")
        self.dataset = content_key([(case.id, case.digest, case.slices) for case in self.cases])
        gate = design.gate and (design.gated_arm, design.gate.rule)
        arms = [setup.key for setup in self.setups]
        self.digest = content_key(self.title, self.dataset, arms, design.repetitions, self.judge, design.margin, gate)

    @property
    def gated(self) -> Setup:
        return next(setup for setup in self.setups if setup.arm.name == self.design.gated_arm)

    def slots(self) -> Iterator[Slot]:
        """Case by case, so that all arms meet the same hour of a provider's day, and a stop leaves whole pairs."""
        for case in self.cases:
            for repetition in range(1, self.design.repetitions + 1):
                yield from (Slot(case, setup, repetition) for setup in self.setups)

    def _judge(self) -> str | None:
        if not any(case.key.rubric for case in self.cases):
            return None
        if (judge := choose_crew(self.design.judge or LOCAL).writer) == LOCAL:
            raise Error("Code cannot judge a rubric. Name a model or an agent as “judge” in the study file.")
        return judge

    def _setup(self, arm: ArmDesign, embeddings: str) -> Setup:
        options = RunOptions(
            model=arm.model,
            reader=arm.reader,
            writer=arm.writer,
            reviewer=arm.reviewer,
            runtime=arm.runtime or DEFAULT,
            effort=arm.effort,
            context=arm.context,
        )
        try:
            chosen = settings.load(board=self._chosen.board, temporal=self._chosen.temporal, **options)
            crew = choose_crew(chosen.model, chosen.reader, chosen.writer, chosen.reviewer)
            contract = runtime_for(Task("ask"), chosen.runtime).contract
            self._check_local(crew, chosen.runtime)
            models, retrieval = self._search_models(arm, embeddings)
        except Error as failure:
            raise Error(f"Arm “{arm.name}”: {failure}") from None
        resolved = Arm(
            name=arm.name,
            reader=crew.reader,
            writer=crew.writer,
            reviewer=crew.reviewer or None,
            runtime=chosen.runtime,
            effort=chosen.effort,
            context=chosen.context,
            deadline=chosen.deadline,
            retrieval=retrieval,
        )
        return Setup(resolved, crew, options, models, content_key(dict(resolved), arm.model, contract, self.release))

    def _check_local(self, crew: Crew, runtime: str) -> None:
        if crew.writer == LOCAL and runtime != DEFAULT:
            raise Error(f"The {runtime} runtime needs a model. Name one as “model”, such as agent.")
        if crew.writer == LOCAL and (bare := [case.id for case in self.cases if not case.prompt.corpus.files]):
            raise Error(
                f"The local worker can only quote, and case {bare[0]} has no documents. "
                "Name their folder as “documents” in the study file, or name a “model”."
            )

    def _search_models(self, arm: ArmDesign, usual: str) -> tuple[Models, str]:
        if arm.embeddings == "off" or not any(case.prompt.corpus.files for case in self.cases):
            return self._models("off"), self._models("off").name
        models = self._models("download" if arm.embeddings == "on" and usual == "off" else usual)
        name = self._retrieval() if self._retrieval else models.name
        if arm.embeddings == "on" and name == self._models("off").name:
            lack = "the workers lack" if self._retrieval else "cannot be had"
            raise Error(f"It asks for the search models, which {lack}. See `citeboard doctor`.")
        return models, name
