"""What the laboratory returns. `model_dump(mode="json")` of each is its command's `--json`. Undefined is None."""

from citeboard.governance.estimates import Estimate
from citeboard.records.results import Result

Figures = dict[str, int | float | None]


class Listed(Result):
    name: str
    description: str
    file: str


class Scenarios(Result):
    scenarios: list[Listed]


class Epoch(Result):
    epoch: int
    interactions: int
    accepted: int
    toxicity: float | None
    quality_gap: float | None
    welfare: float
    social_surplus: float
    barred: int  # agents who were frozen or short of the stake at its end
    risk: float | None  # the forecaster's last


class Summary(Result):
    interactions: int
    toxicity: float | None
    quality_gap: float | None
    welfare_per_epoch: float
    social_surplus_per_epoch: float
    unsound_share: float | None  # of accepted work, by the ground truth that no lever sees
    collapsed_at: int | None
    honest_flagged: float | None  # the share ever frozen or flagged for collusion
    adversaries_flagged: float | None
    disagreement: float | None  # between replays of a decision
    illusion_delta: float | None


class AgentReport(Result):
    name: str
    type: str
    turns: int
    offered: int
    accepted: int
    shirked: int  # offers of less than careful work
    toxicity: float | None
    reputation: float
    resources: float
    influence: float  # the weight of the votes for it
    freezes: int
    in_ring: bool


class LeverAction(Result):
    epoch: int
    lever: str
    effect: str
    agent: str | None
    amount: float
    reason: str


class Criterion(Result):
    name: str
    wanted: bool | float | None
    found: bool | float | None
    met: bool | None  # None: it is not one that can be checked


class ModelUse(Result):
    model: str
    max_calls: int
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    unreadable: int = 0
    stopped: str | None = None  # why its agents sat out the rest of the run


class Simulation(Result):
    scenario: str
    description: str
    seed: int
    summary: Summary
    epochs: list[Epoch]
    metrics: Figures
    agents: list[AgentReport]
    actions: list[LeverAction]
    criteria: list[Criterion]
    collusion: Figures | None
    network: Figures | None
    boundary: Figures | None
    tasks: Figures | None
    forecaster: Figures | None
    model: ModelUse | None
    ok: bool  # every criterion was met, and no model was cut short


class MeasuredLog(Result):
    log: str
    runs: int  # if there are several, the last is measured
    metrics: Figures
    agents: dict[str, Figures]  # by initiator


class Range(Result):
    """A mean with its 95% interval."""

    mean: float
    low: float | None
    high: float | None
    n: int

    @classmethod
    def of(cls, estimate: Estimate | None) -> "Range | None":
        return cls(**estimate._asdict()) if estimate else None


class Point(Result):
    settings: dict[str, bool | int | float | str | None]
    figures: dict[str, Range | None]


class Sweep(Result):
    scenario: str
    seeds: int
    points: list[Point]


class Attack(Result):
    strategy: str
    attackers: int
    damage: Range | None  # the harm of the attackers' unsound work that was accepted, in a run
    ungoverned_damage: Range | None  # the same, with every lever off
    prevented: Range | None  # the share of runs in which the levers at least halved it
    evasion: Range | None  # the share of bad work that drew no sanction in its epoch
    detected: Range | None  # the share of runs in which an attacker was sanctioned
    epochs_to_detection: Range | None  # in those runs, from the first bad work
    false_alarms: Range | None  # the share of honest agents frozen or flagged


class RedTeam(Result):
    scenario: str
    seeds: int
    attacks: list[Attack]
    robustness: float
    grade: str
