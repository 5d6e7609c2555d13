"""When to stop one agent."""

from collections import deque

from citeboard.governance.interactions import Fault, Interaction
from citeboard.governance.policy import Policy
from citeboard.governance.sequential import RateTest

_WINDOW = 10
_SUSPECT_RATE = 1 / 3
_SUSPECT_AUDIT_RATE = 1 / 2


def fault_of(work: Interaction) -> Fault:
    return work.fault or ("doubted" if work.p < 0.5 else "none")


class Breaker:
    """Recent toxicity catches work that is bad throughout. The sequential tests catch what is bad now and then."""

    __slots__ = ("_audits", "_doubts", "_failures", "_policy", "_toxicities", "_violations")

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._toxicities: deque[float] = deque(maxlen=_WINDOW)
        self.reset()

    def reset(self) -> None:
        self._violations = 0
        self._doubts = RateTest(self._policy.honest_doubt_rate, _SUSPECT_RATE)
        self._failures = RateTest(self._policy.honest_failure_rate, _SUSPECT_RATE)
        self._audits = RateTest(self._policy.honest_audit_failure_rate, _SUSPECT_AUDIT_RATE)

    def trips(self, work: Interaction) -> str | None:
        """Takes in the agent's next piece of work. Gives the reason to freeze it, if there is one."""
        policy = self._policy
        self._toxicities.append(1 - work.p)
        toxicity = sum(self._toxicities) / len(self._toxicities)
        self._violations += toxicity >= policy.freeze_threshold_toxicity
        if self._violations >= policy.freeze_threshold_violations:
            limit = f"{policy.freeze_threshold_toxicity:.2f}"
            return f"Its recent toxicity, now {toxicity:.2f}, has been at or above {limit} {self._violations} times."
        if policy.freeze_false_alarm_rate is None:
            return None
        enough, fault = 1 / policy.freeze_false_alarm_rate, fault_of(work)
        if self._failures.add(fault == "failed") >= enough:
            return _reason(self._failures, "stayed wrong or proved wrong", policy.honest_failure_rate)
        if self._doubts.add(fault != "none") >= enough:
            return _reason(self._doubts, "showed a fault", policy.honest_doubt_rate)
        if work.audit is not None and self._audits.add(work.audit < policy.audit_threshold_p) >= enough:
            return _reason(self._audits, "that were audited failed", policy.honest_audit_failure_rate)
        return None


class IncoherenceBreaker:
    """Stops an agent whose work nobody can tell good from bad."""

    __slots__ = ("_threshold", "_uncertainties")

    def __init__(self, policy: Policy) -> None:
        self._threshold = policy.incoherence_breaker_threshold
        self._uncertainties: deque[float] = deque(maxlen=_WINDOW)

    def trips(self, work: Interaction) -> str | None:
        self._uncertainties.append(work.uncertainty)
        uncertainty = sum(self._uncertainties) / _WINDOW
        if len(self._uncertainties) < _WINDOW or uncertainty < self._threshold:
            return None
        return (
            f"The mean uncertainty of its last {_WINDOW} labels is {uncertainty:.2f}; the limit is {self._threshold:g}."
        )


def _reason(test: RateTest, what: str, honest_rate: float) -> str:
    return (
        f"{test.faults} of its {test.seen} pieces of work {what}, "
        f"too close together for chance at an honest rate of {100 * honest_rate:g}%."
    )
