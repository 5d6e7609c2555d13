"""What `run` and `score` return. `model_dump(mode="json")` of each is its command's `--json`."""

from typing import Any, Literal, Self

from pydantic import Field

from citeboard.records.results import Coverage, Estimate, Result, Run, Usage

Grade = Literal["pass", "fail", "ungraded"]
_SUMMED = ("calls", "reused", "input_tokens", "cost_usd", "most_usd")


class TaskRun(Run):
    """`task` is the task's id. `run` is empty if it failed before it had one."""

    files: list[str] = Field(default=[])
    missing: list[str] = Field(default=[])  # deliverables that could not be written
    notes: list[str] = Field(default=[])
    board: str = ""
    skipped: bool = False  # an earlier command had finished it

    @classmethod
    def failed(cls, task: str, reason: str, model: str, runtime: str, started: str) -> Self:
        return cls(
            run="",
            command="ask",
            task=task,
            model=model,
            runtime=runtime,
            effort=None,
            started=started,
            outcome="failed",
            reason=reason,
            usage=Usage(),
            coverage=Coverage(documents=0, chosen=[], passages=0, whole=False, retrieval="", unread=[]),
            stale=False,
            outdated=False,
        )


class Batch(Result):
    tasks: list[TaskRun]
    cost_usd: float  # of these tasks in this folder, by this command and earlier ones
    next_steps: list[str]


class TaskEstimate(Estimate):
    task: str
    deliverables: list[str] = Field(default=[])


class BatchEstimate(Result):
    """The sum over the tasks that are not finished."""

    tasks: list[TaskEstimate]
    budget_usd: float | None
    calls: int
    reused: int
    input_tokens: int
    cost_usd: float | None
    most_usd: float | None
    problems: list[str]

    @classmethod
    def of(cls, tasks: list[TaskEstimate], budget: float | None, problems: list[str]) -> Self:
        each = {name: [getattr(one, name) for one in tasks] for name in _SUMMED}
        sums: dict[str, Any] = {name: None if None in values else sum(values) for name, values in each.items()}
        return cls(tasks=tasks, budget_usd=budget, problems=problems, **sums)


class Lead(Result):
    """An entry of a task's board that holds what a criterion asks for."""

    id: str
    text: str


class CriterionResult(Result):
    id: str
    title: str
    verdict: Grade  # of two judges, a pass only if both pass it
    reasoning: str
    on_board: Literal["yes", "apart", "no"] | None = None  # for a miss; "apart" if only two entries together hold it
    entries: list[Lead] = Field(default=[])


class Judgement(Result):
    """One judge's word on a task."""

    judge_model: str
    n_passed: int
    n_grading_errors: int
    all_pass: bool
    near_pass: bool
    verdicts: list[Grade]


class TaskScore(Result):
    """A task's scores.json: LAB's fields, then ours."""

    score: float  # the share of judges by whom every criterion passed
    max_score: float = 1.0
    summary: str
    all_pass: bool
    n_criteria: int
    n_passed: int
    n_grading_errors: int
    criteria_results: list[CriterionResult]
    run_id: str
    task: str
    judge_model: str
    scored_at: str
    near_pass: bool
    work_type: str
    cost_usd: float  # of doing the task
    judges: list[Judgement]


class Tally(Result):
    """With two judges, each count is the mean of theirs."""

    tasks: int
    criteria: int
    passed: float
    ungraded: float
    all_pass: float
    near_pass: float
    cost_per_task_usd: float
    all_pass_per_dollar: float | None  # null if the work cost nothing


class Scores(Result):
    outcome: Literal["completed", "incomplete", "waiting"]
    tasks: list[TaskScore]
    total: Tally
    by_type: dict[str, Tally]
    judging_cost_usd: float | None  # null if LAB's scorer judged
    problems: list[str]
    next_steps: list[str]
