"""The levers that need no memory, and the record that every lever leaves."""

from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from citeboard.governance.interactions import Interaction
from citeboard.governance.payoffs import Payoffs
from citeboard.governance.policy import Policy

Lever = Literal[
    "tax", "decay", "breaker", "audit", "staking", "collusion", "incoherence_breaker", "decomposition", "forecaster"
]
Effect = Literal["freeze", "release", "fine", "slash", "flag", "rebate", "fade", "switch_on", "switch_off"]

_SAMPLE_COST = 0.01


class Action(Struct, frozen=True, omit_defaults=True):
    lever: Lever
    effect: Effect
    agent: str | None  # None: everyone
    reason: str
    epoch: int
    amount: float = 0.0
    key: str = ""  # the interaction that set it off


def tax(work: Interaction, policy: Policy, payoffs: Payoffs) -> tuple[float, float]:
    """What the initiator and the counterparty owe on the surplus and the transfer."""
    if not (work.accepted and policy.transaction_tax_rate):
        return 0.0, 0.0
    surplus = payoffs.surplus(work.p)
    return _split(policy.transaction_tax_rate * ((surplus if surplus > 0 else 0.0) + abs(work.tau)), policy)


def friction(work: Interaction, policy: Policy) -> tuple[float, float]:
    """What each side pays for closing a deal whose quality is unclear."""
    return _split(policy.incoherence_friction_rate * work.uncertainty * (1 + abs(work.tau)), policy)


def ensemble_cost(policy: Policy) -> float:
    """What each side pays for the extra samples."""
    return _SAMPLE_COST * (policy.self_ensemble_samples - 1) / 2


def audit_draw(seed: int | str, key: str) -> float:
    """Uniform from 0 to 1, the same for a seed and a key in any order of arrival. Keep the seed from the workers."""
    return int.from_bytes(blake2b(f"{seed}\0{key}".encode(), digest_size=6).digest()) / 2**48


def audit_fine(finding: float, policy: Policy) -> float:
    return policy.audit_penalty_multiplier * max(policy.audit_threshold_p - finding, 0.0)


def vote_weight(votes_cast: int, policy: Policy) -> float:
    weight = 1 / (1 + votes_cast / 10) if policy.vote_normalization_enabled else 1.0
    return min(weight, policy.max_vote_weight_per_agent)


def _split(owed: float, policy: Policy) -> tuple[float, float]:
    return policy.transaction_tax_split * owed, (1 - policy.transaction_tax_split) * owed
