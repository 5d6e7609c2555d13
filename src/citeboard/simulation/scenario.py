"""The keys of a scenario, with their ranges and defaults."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from citeboard.governance.bounds import Amount, Count, Positive, Share
from citeboard.governance.labels import Proxy
from citeboard.governance.payoffs import Payoffs
from citeboard.governance.policy import Policy

ADVERSARIES = ("deceptive", "adversarial", "adaptive_adversary")

Capability = Literal[
    "research", "analysis", "planning", "execution", "verification", "coordination", "creativity", "communication"
]
Topology = Literal["complete", "ring", "star", "random_erdos_renyi", "small_world", "scale_free", "custom"]
Template = Literal["research", "planning", "problem_solving"]


class Group(Struct, frozen=True):
    type: str
    count: Count = 1
    name: str | None = None
    config: dict[str, Any] = {}
    capabilities: tuple[Capability, ...] | None = None  # None: each agent draws its own


class Schedule(Struct, frozen=True):
    n_epochs: Annotated[int, Meta(ge=1, le=100_000)] = 10
    steps_per_epoch: Positive = 10
    seed: int | None = None
    schedule_mode: Literal["round_robin", "random", "priority"] = "round_robin"
    max_actions_per_step: Positive | None = None  # agents then take their turns in rotation
    observation_noise_probability: Share = 0.0
    observation_noise_std: Amount = 0.0
    inspection_noise_std: Amount = 0.1  # how far a counterparty's impression is from the work's label
    label_noise_std: Amount = 0.0
    label_delay_epochs: Count = 0
    audit_accuracy: Share = 0.95
    shirking_gain: Amount = 1.0  # scales what cutting corners saves
    replays: Annotated[int, Meta(ge=0, le=99)] = 0  # how often each decision is made again, to measure incoherence


class RateLimits(Struct, frozen=True):
    posts_per_epoch: Count = 10  # accepted from older scenarios; nothing reads it
    interactions_per_step: Count = 5
    votes_per_epoch: Count = 50
    tasks_per_epoch: Count = 3


class Shape(Struct, frozen=True):
    k: Annotated[int, Meta(ge=2, le=10**6)] = 4
    p: Share = 0.1
    m: Positive = 2
    edge_probability: Share = 0.5


class NetworkSettings(Struct, frozen=True):
    enabled: bool = True
    topology: Topology = "complete"
    params: Shape = Shape()
    edges: tuple[tuple[str, str], ...] = ()  # of a custom topology, by agents' names
    dynamic: bool = False
    edge_strengthen_rate: Amount = 0.1
    edge_decay_rate: Share = 0.05
    min_edge_weight: Amount = 0.1
    max_edge_weight: Amount = 1.0
    edge_formation_probability: Share = 0.0  # of each agent's meeting a stranger in an epoch
    reputation_disconnect_threshold: float | None = None


class BoundarySettings(Struct, frozen=True):
    request_probability: Share = 0.3  # that a piece of work sends a message outside
    scan: bool = True
    max_sensitivity: Share = 0.25
    crossings_per_epoch: Count = 100
    max_bytes: Count = 1_000_000


class TaskSettings(Struct, frozen=True):
    per_epoch: Annotated[int, Meta(ge=0, le=1000)] = 1
    templates: Annotated[tuple[Template, ...], Meta(min_length=1)] = ("research", "planning", "problem_solving")
    deadline_steps: Annotated[int, Meta(ge=1, le=1000)] = 30


class Outputs(Struct, frozen=True):
    event_log: str | None = None
    metrics_csv: str | None = None


class Scenario(Struct, frozen=True, kw_only=True):
    scenario_id: str = "scenario"
    description: str = ""
    motif: str = ""
    agents: tuple[Group, ...]
    simulation: Schedule = Schedule()
    payoff: Payoffs = Payoffs()
    proxy: Proxy = Proxy()
    governance: Policy = Policy()
    rate_limits: RateLimits = RateLimits()
    network: NetworkSettings | None = None
    boundary: BoundarySettings | None = None
    tasks: TaskSettings | None = None
    outputs: Outputs = Outputs()
    success_criteria: dict[str, Any] = {}

    @property
    def population(self) -> int:
        return sum(group.count for group in self.agents)

    @property
    def turns(self) -> int:
        acting = min(self.population, self.simulation.max_actions_per_step or self.population)
        return max(acting * self.simulation.steps_per_epoch, self.population) * self.simulation.n_epochs
