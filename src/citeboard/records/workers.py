"""How workers have behaved, what the levers did about it, and how a run's decisions bear replaying."""

from typing import Literal

from citeboard.records.results import Result, Run


class Figures(Result):
    """Of a set of replies. What is undefined is null."""

    replies: int
    sent_back: int
    claims: int
    uncited: int  # claims with a figure, date or quotation that the worker was shown, but did not cite
    invented: int
    overturned: int  # later withdrawn as wrong, or corrected or rejected by a person
    toxicity: float | None  # the mean of 1 - p over the replies that were taken
    quality_gap: float | None  # mean p of those taken, less that of those sent back
    conditional_loss: float | None  # the mean payoff of those taken, less that of all
    calibration_error: float | None  # mean p less the share that proved right, where people or retractions tell
    brier_score: float | None


class Worker(Figures):
    worker: str
    state: Literal["working", "frozen", "trusted"]
    reliability: float  # from 0 to 1, today, over all runs
    reason: str | None = None  # why it is frozen
    until: str | None = None


class RunFigures(Figures):
    run: str


class LeverAction(Result):
    position: int
    at: str
    lever: Literal["breaker", "reputation", "audit", "ensemble", "collusion"]
    action: str
    worker: str
    run: str | None
    reason: str


class Workers(Result):
    run: str | None  # if the figures and actions are of one run
    workers: list[Worker]
    runs: list[RunFigures]
    actions: list[LeverAction]  # the latest, oldest first


class ReplayedDecision(Result):
    job: int  # counted from 1 among the run's judging jobs
    kind: str
    on: str  # such as "term 3", as the job's prompt numbers them
    original: str
    replays: dict[str, int]  # how often each choice was made
    disagreement: float | None  # the share of replays that differ from the commonest
    error: float | None  # the share that differ from the run's own choice
    incoherence: float | None


class Replay(Run):
    """`run`, `outcome` and `usage` are the replay's own."""

    replayed: str
    times: int
    decisions: list[ReplayedDecision]
    disagreement: float | None  # these three are means over the decisions replayed at least twice
    error: float | None
    incoherence: float | None
    perceived_coherence: float | None  # the mean label of the run's own replies
    distributed_coherence: float | None  # 1 - disagreement
    illusion_delta: float | None  # above zero, the run looks surer than it is
