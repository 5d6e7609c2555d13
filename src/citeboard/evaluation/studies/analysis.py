"""From marked trials to the figures of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import get_args

from citeboard.evaluation.studies import decisions, statistics
from citeboard.evaluation.studies.cases import Case
from citeboard.evaluation.studies.decisions import Scores
from citeboard.evaluation.studies.results import Arm, ArmResult, Cheapest, Mark, Role, Slice, SliceResult, Trial

_ROLES = ("reader", "writer", "reviewer")
_MOST_VALUES = 30  # of one column; the commonest are shown


def scores_of(arm: str, trials: Sequence[Trial]) -> Scores:
    marks = defaultdict[str, list[Mark]](list)
    for trial in trials:
        if trial.arm == arm:
            marks[trial.case].append(trial.mark)
    return {id: None if "missing" in own else Fraction(own.count("right"), len(own)) for id, own in marks.items()}


def arm_result(arm: Arm, trials: Sequence[Trial], *, is_priced: bool) -> ArmResult:
    scores, own = scores_of(arm.name, trials), [trial for trial in trials if trial.arm == arm.name]
    known, marks = _known(scores), Counter(trial.mark for trial in own)
    counted = [trial for trial in own if scores[trial.case] is not None]
    cost, successes = sum(trial.cost_usd for trial in counted), sum(trial.mark == "right" for trial in counted)
    return ArmResult(
        **dict(arm),
        cases=len(known),
        success=_mean(known),
        interval=statistics.wilson_interval(float(sum(known)), len(known)) if known else None,
        marks={mark: marks[mark] for mark in get_args(Mark)},
        calls=sum(trial.calls for trial in own),
        cost_usd=sum(trial.cost_usd for trial in own) if is_priced else None,
        cost_per_case_usd=cost / len(counted) if is_priced and counted else None,
        cost_per_success_usd=cost / successes if is_priced and successes else None,
    )


def slices(cases: Sequence[Case], scores: Mapping[str, Scores]) -> Iterator[Slice]:
    """They describe, and decide nothing: of many slices, some differ by chance."""
    first = next(iter(scores))
    for by in dict.fromkeys(name for case in cases for name in case.slices):
        groups = defaultdict[str, list[str]](list)
        for case in cases:
            groups[case.slices.get(by) or "(none)"].append(case.id)
        largest = sorted(groups, key=lambda value: -len(groups[value]))[:_MOST_VALUES]
        for value in sorted(largest) if len(groups) > 1 else ():
            within = {arm: {id: own[id] for id in groups[value]} for arm, own in scores.items()}
            arms = [
                SliceResult(
                    arm=one.arm,
                    success=_mean(_known(within[one.arm])),
                    difference=None if one.arm == first else one.difference,
                    interval=None if one.arm == first else one.interval,
                )
                for one in decisions.compare(within, first, within[first], 0)
            ]
            yield Slice(by=by, value=value, cases=len(groups[value]), arms=arms)


def cheapest(arms: Sequence[ArmResult], scores: Mapping[str, Scores], margin: float) -> Iterator[Cheapest]:
    """A difference is put down to a role's model only where nothing else differs."""
    told: list[list[ArmResult]] = []
    for role in get_args(Role):
        free = {"name", *(_ROLES if role == "all" else [role])}
        groups = defaultdict[tuple[object, ...], list[ArmResult]](list)
        for arm in (arm for arm in arms if arm.cost_usd is not None):
            groups[tuple(getattr(arm, field) for field in Arm.model_fields if field not in free)].append(arm)
        for group in groups.values():
            if len({_model(arm, role) for arm in group}) > 1 and group not in told:
                told.append(group)
                yield _cheapest_of(group, role, scores, margin)


def _cheapest_of(group: Sequence[ArmResult], role: Role, scores: Mapping[str, Scores], margin: float) -> Cheapest:
    by_cost = sorted(group, key=lambda arm: arm.cost_per_case_usd or 0)
    best = max(by_cost, key=lambda arm: arm.success or 0)
    others = {arm.name: scores[arm.name] for arm in by_cost if arm is not best}
    # Any of them might be picked, so the intervals share one chance of error.
    found = decisions.compare(others, best.name, scores[best.name], margin, statistics.ALPHA / len(others))
    cheaper = found[: by_cost.index(best)]
    at = next((at for at, one in enumerate(cheaper) if decisions.is_within(one, margin)), len(cheaper))
    undecided = [one.arm for one in cheaper[:at] if one.verdict != "worse"]
    if all(one.verdict == "indeterminate" for one in found):
        return Cheapest(role=role, best=best.name, arm=None, model=None, undecided=undecided)
    return Cheapest(
        role=role, best=best.name, arm=by_cost[at].name, model=_model(by_cost[at], role), undecided=undecided
    )


def _model(arm: Arm, role: Role) -> str:
    return " + ".join(dict.fromkeys(getattr(arm, one) or arm.writer for one in (_ROLES if role == "all" else [role])))


def _known(scores: Scores) -> list[Fraction]:
    return [score for score in scores.values() if score is not None]


def _mean(scores: Sequence[Fraction]) -> float | None:
    return float(sum(scores) / len(scores)) if scores else None
