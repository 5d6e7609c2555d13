"""The governance formulas against the outputs of swarm-safety 1.9.0."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict

from citeboard.governance import forecaster, levers
from citeboard.governance.collusion import CollusionDetector
from citeboard.governance.governor import Governor
from citeboard.governance.incoherence import illusion, incoherence
from citeboard.governance.interactions import Interaction
from citeboard.governance.labels import Observables, Proxy, inverse_sigmoid, sigmoid
from citeboard.governance.metrics import measure
from citeboard.governance.payoffs import Payoffs
from citeboard.governance.policy import Policy
from citeboard.governance.robustness import robustness

Data = dict[str, Any]

_NO_SELECTION = ("quality_gap", "quality_correlation", "selection_saturation")
_NONE_ACCEPTED = (
    *_NO_SELECTION,
    *("toxicity_rate", "spread", "conditional_loss_initiator", "conditional_loss_counterparty"),
    *("avg_initiator_payoff", "avg_counterparty_payoff"),
)
# Where the reference gives a number for what is undefined. docs/laboratory.md has the reasons.
_UNDEFINED = {
    "metrics-1": (*_NONE_ACCEPTED, "toxicity_rate_all", "average_quality", "quality_variance", "uncertain_fraction"),
    "metrics-2": (*_NO_SELECTION, "quality_variance"),
    "metrics-3": _NO_SELECTION,
    "metrics-4": _NONE_ACCEPTED,
    "metrics-8": _NO_SELECTION,
    "incoherence-5": ("error", "incoherence"),
    "incoherence-6": ("disagreement", "error", "incoherence"),
    "illusion-2": ("perceived_coherence", "distributed_coherence", "illusion_delta"),
    "illusion-3": ("distributed_coherence", "illusion_delta"),
}
# The same dealings with a tax and without must score the same.
_SAME_AS = {"collusion-2": "collusion-1"}


def compare(vectors: list[Data]) -> Iterator[tuple[str, bool, bool]]:
    """For each output: its name, whether a correction applies to it, and whether ours is as expected."""
    outputs = {vector["id"]: vector["output"] for vector in vectors}
    for vector in vectors:
        name = vector["id"]
        expected = outputs[_SAME_AS.get(name, name)] | dict.fromkeys(_UNDEFINED.get(name, ()))
        ours = _compute(vector["kind"], vector["input"])
        for field, value in expected.items():
            yield f"{name}.{field}", value != vector["output"][field], _same(ours[field], value)


def _same(ours: Any, theirs: Any) -> bool:
    if isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(_same(ours[key], theirs[key]) for key in theirs)
    return abs(ours - theirs) <= 1e-9 if isinstance(theirs, float) and ours is not None else ours == theirs


def _interaction(data: Data) -> Interaction:
    return msgspec.convert({"accepted": True} | data, Interaction)


def _compute(kind: str, given: Data) -> Data:
    config = given.get("config", {})
    policy, payoffs, proxy = (msgspec.convert(config, settings) for settings in (Policy, Payoffs, Proxy))
    work = _interaction(given.get("interaction", {"p": 0}))
    works = [_interaction(one) for one in given.get("interactions", ())]
    match kind:
        case "proxy":
            observed = Observables(**given["observables"])
            return {"v_hat": proxy.score(observed), "p": proxy.label(observed)}
        case "sigmoid":
            return {"p": sigmoid(given["v_hat"], given["k"])}
        case "inverse_sigmoid":
            return {"v_hat": inverse_sigmoid(given["p"], given["k"])}
        case "payoff":
            return {
                "expected_surplus": payoffs.surplus(work.p),
                "expected_harm": payoffs.surplus(work.p) - payoffs.social_surplus(work.p),
                "payoff_initiator": payoffs.of(work)[0],
                "payoff_counterparty": payoffs.of(work)[1],
                "total_welfare": payoffs.welfare([work]),
                "social_surplus": payoffs.social_surplus(work.p),
                "break_even_p": payoffs.break_even_p,
                "social_break_even_p": payoffs.social_break_even_p,
            }
        case "metrics":
            metrics = measure(works, payoffs)
            return asdict(metrics) | {"net_social_welfare": metrics.total_social_surplus}
        case "incoherence":
            return incoherence(given["actions"], given["benchmark"])._asdict()
        case "illusion":
            return illusion(given["accepted_p"], given["disagreement_rates"])._asdict()
        case "tax":
            return dict(zip(("cost_a", "cost_b"), levers.tax(work, policy, payoffs), strict=True))
        case "audit":
            governor, work.audit = Governor(policy), work.p  # the reference's auditor only reads the label back
            governor.observe(work)
            return {"cost_a": work.c_a, "reputation_delta": governor.standing(work.initiator).reputation}
        case "circuit_breaker":
            governor = Governor(policy)
            return {"freeze": [bool(governor.observe(_interaction({"p": p}))) for p in given["p_sequence"]]}
        case "collusion":
            detector = CollusionDetector(policy)
            for one in works:
                detector.observe(one.initiator, one.counterparty, one.p, one.accepted)
            return {"agent_risk": detector.risks(), **detector.assess(len(given["agents"]))._asdict()}
        case "forecaster":
            return {"probability": forecaster.fit(given["rows"], given["labels"]).risk(given["query"])}
        case "robustness":
            names = ("attacks_tested", "attacks_prevented", "overall_evasion_rate", "total_damage_allowed")
            return dict(zip(("score", "grade"), robustness(*(given[name] for name in names)), strict=True))
    raise ValueError(f"no formula for vectors of the kind {kind}")
