"""Which levers are on, and how hard they pull. The names are the keys of a scenario's `governance`."""

from typing import Annotated

from msgspec import Meta, Struct

from citeboard.governance.bounds import Amount, Count, Positive, Rate, Share

_HonestRate = Annotated[float, Meta(gt=0, le=0.3)]


class Policy(Struct, frozen=True, kw_only=True):
    transaction_tax_rate: Share = 0.0
    transaction_tax_split: Share = 0.5

    reputation_decay_rate: Share = 1.0  # the share that is kept each epoch

    circuit_breaker_enabled: bool = False
    freeze_threshold_toxicity: Share = 0.7
    freeze_threshold_violations: Positive = 3
    freeze_duration_epochs: Positive | None = 2  # None: until it is released
    freeze_false_alarm_rate: Rate | None = 0.001  # for each sequential test; None turns them off
    honest_doubt_rate: _HonestRate = 0.05  # the most that these tests expect of an honest agent
    honest_failure_rate: _HonestRate = 0.005
    honest_audit_failure_rate: _HonestRate = 0.1

    audit_enabled: bool = False
    audit_probability: Share = 0.1
    audit_threshold_p: Share = 0.5
    audit_penalty_multiplier: Amount = 2.0
    audit_follow_up: bool = False  # after a failed audit, audit the agent's next few pieces of work too

    staking_enabled: bool = False
    min_stake_to_participate: Amount = 0.0
    stake_slash_rate: Share = 0.1

    collusion_detection_enabled: bool = False
    collusion_frequency_threshold: Annotated[float, Meta(gt=0, le=1e9)] = 2.0
    collusion_correlation_threshold: Share = 0.7  # accepted from older scenarios; nothing reads it
    collusion_min_interactions: Positive = 3
    collusion_score_threshold: Share = 0.5
    collusion_penalty_multiplier: Amount = 1.0
    collusion_realtime_penalty: bool = False
    collusion_realtime_rate: Amount = 0.1
    collusion_clear_history_on_epoch: bool = False

    bandwidth_cap: Count | None = None  # proposals by one agent in an epoch
    vote_normalization_enabled: bool = False
    max_vote_weight_per_agent: Amount = 1.0

    self_ensemble_enabled: bool = False
    self_ensemble_samples: Annotated[int, Meta(ge=1, le=99)] = 5
    incoherence_breaker_enabled: bool = False
    incoherence_breaker_threshold: Share = 0.7
    incoherence_friction_enabled: bool = False
    incoherence_friction_rate: Amount = 0.05
    decomposition_enabled: bool = False

    adaptive_governance_enabled: bool = False  # the four levers above act only while the forecast risk is high
    adaptive_incoherence_threshold: Share = 0.5
    adaptive_use_behavioral_features: bool = False  # forecast at every step, not once an epoch


# An epoch is a day. Workers hold no money, and only invention trips the breaker: three jobs of it at the least.
LIVE = Policy(
    reputation_decay_rate=0.9,
    circuit_breaker_enabled=True,
    freeze_threshold_toxicity=1.0,
    freeze_duration_epochs=7,
    honest_failure_rate=0.01,
    audit_enabled=True,
    audit_probability=0.05,
    audit_follow_up=True,
    collusion_detection_enabled=True,
    collusion_score_threshold=0.3,
)
