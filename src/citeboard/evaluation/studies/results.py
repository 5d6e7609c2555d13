"""What `study` returns. `model_dump(mode="json")` of a `Study` or a `Forecast` is its `--json`."""

from typing import Literal

from pydantic import Field

from citeboard.evaluation.studies.design import Rule
from citeboard.records.results import Result
from citeboard.records.runs import Effort

# "unanswered" is the worker's own failure, and scores nothing. "missing" is not its fault, and is left out.
Mark = Literal["right", "wrong", "unanswered", "missing"]
Verdict = Literal["better", "worse", "equivalent", "inconclusive", "indeterminate"]
GateState = Literal["passed", "failed", "unproven"]
Role = Literal["reader", "writer", "reviewer", "all"]


class Arm(Result):
    """An arm's settings, resolved."""

    name: str
    reader: str
    writer: str
    reviewer: str | None  # null if the writer reviews
    runtime: str
    effort: Effort | None
    context: int | None
    deadline: float | None
    retrieval: str


class Trial(Result):
    """One arm's one attempt at one case."""

    case: str
    arm: str
    repetition: int
    mark: Mark
    reason: str | None = None  # why it is unanswered or missing
    scores: dict[str, bool] = Field(default={})  # by scorer
    answer: str = ""  # its first line
    calls: int = 0
    cost_usd: float = 0.0
    run: str | None = None
    board: str | None = None  # within the study's folder


class ArmResult(Arm):
    cases: int  # of which every repetition was scored
    success: float | None
    interval: tuple[float, float] | None
    marks: dict[Mark, int]  # of its trials
    calls: int
    cost_usd: float | None  # null for an agent, or a model with no known price
    cost_per_case_usd: float | None
    cost_per_success_usd: float | None


class Comparison(Result):
    """`arm` less `against`, on the cases that both have."""

    arm: str
    against: str
    pairs: int
    missing: int
    gained: list[str]
    lost: list[str]
    difference: float | None = None
    bootstrap: tuple[float, float] | None = None
    interval: tuple[float, float] | None = None  # the bootstrap's, widened to the score interval
    p: float | None = None
    p_holm: float | None = None
    verdict: Verdict = "indeterminate"
    reason: str | None = None  # why it is indeterminate


class SliceResult(Result):
    arm: str
    success: float | None
    difference: float | None  # from the first arm
    interval: tuple[float, float] | None  # null with too few cases, or too many missing


class Slice(Result):
    by: str
    value: str
    cases: int
    arms: list[SliceResult]


class Cheapest(Result):
    """Among arms that differ only in the model of this role."""

    role: Role
    best: str  # the arm with most success
    arm: str | None  # the cheapest that is shown to be within the margin of it; null if indeterminate
    model: str | None
    undecided: list[str]  # cheaper arms, shown neither to be worse nor to be within the margin


class Gate(Result):
    state: GateState
    rule: Rule
    reason: str
    comparison: Comparison | None


class Report(Result):
    title: str
    version: int
    plan: str  # the hash of all that was fixed before the first trial
    dataset: str  # the hash of the cases and their documents
    frozen: str
    release: str
    cases: int
    repetitions: int
    scorers: list[str]
    judge: str | None
    margin: float
    arms: list[ArmResult]
    comparisons: list[Comparison]
    slices: list[Slice]
    cheapest: list[Cheapest]
    gate: Gate | None
    trials: list[Trial]


class Progress(Result):
    arm: str
    done: int
    total: int


class Standing(Result):
    """Where a study stands."""

    study: str
    title: str
    version: int
    outcome: Literal["completed", "incomplete", "waiting", "running", "paused"]
    updated: str
    progress: list[Progress]
    cost_usd: float  # of all its versions, judging included
    gate: GateState | None = None  # null without a gate, and when its baseline is being pinned
    problems: list[str] = Field(default=[])
    next_steps: list[str] = Field(default=[])
    files: list[str] = Field(default=[])  # the frozen report, as JSON and HTML


class Study(Standing):
    report: Report | None = None  # null until nothing waits


class Studies(Result):
    studies: list[Standing]


class ForecastLine(Result):
    name: str  # an arm, or the judge
    workers: list[str]
    trials: int  # still to do
    calls: int
    cost_usd: float | None


class Forecast(Result):
    study: str
    cases: int
    repetitions: int
    lines: list[ForecastLine]
    cost_usd: float | None
    spent_usd: float
    budget_usd: float | None
    recipients: list[str]  # the hosted models that would be called
    documents: list[str]  # the files and folders whose text they would be sent
