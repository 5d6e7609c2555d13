"""From cases' scores to verdicts: which arm is better, and whether a gate is passed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from citeboard.evaluation.studies import statistics
from citeboard.evaluation.studies.design import Rule
from citeboard.evaluation.studies.results import Comparison, Gate, Verdict
from citeboard.evaluation.studies.statistics import ALPHA
from citeboard.outputs.wording import counted

FEWEST_CASES = 10
MOST_MISSING = Fraction(5, 100)
_MOST_NAMED = 8

Scores = Mapping[str, Fraction | None]  # by case, the share of its repetitions that succeeded; None if one is missing


def compare(
    arms: Mapping[str, Scores], against: str, reference: Scores, margin: float, alpha: float = ALPHA
) -> list[Comparison]:
    """Each of the arms with the reference, as one family of tests."""
    found = [_measured(name, scores, against, reference, alpha) for name, scores in arms.items()]
    # One that could not be tested stays in the family, so that losing an arm makes no other's win easier.
    adjusted = statistics.holm([1.0 if one.p is None else one.p for one in found])
    for one, p in zip(found, adjusted, strict=True):
        if one.interval:
            one.p_holm, one.verdict = p, _verdict(p, *one.interval, margin)
    return found


def is_within(comparison: Comparison, margin: float) -> bool:
    """Whether the arm is shown to fall short by less than the margin, if at all."""
    return comparison.interval is not None and comparison.interval[0] > -margin


def gate(rule: Rule, arm: str, scores: Scores, baseline: Scores, margin: float) -> Gate:
    if rule == "cases":  # a case that is new has nothing to fall from
        return _by_cases(
            compare({arm: {id: scores.get(id) for id in baseline}}, "baseline", baseline, margin)[0], baseline
        )
    found = compare({arm: scores}, "baseline", baseline, margin)[0]
    if found.interval is None:
        return Gate(state="unproven", rule=rule, reason=found.reason or "", comparison=found)
    low, high = (f"{100 * end:+.1f}" for end in found.interval)
    told, points = f"It differs from the baseline by {low} to {high} points", f"{100 * margin:g}"
    if is_within(found, margin):
        return Gate(state="passed", rule=rule, reason=f"{told}, so it is not {points} worse.", comparison=found)
    if found.verdict == "worse":
        return Gate(state="failed", rule=rule, reason=f"{told}, so it is worse.", comparison=found)
    reason = f"{told}, which does not rule out a loss of {points}. More cases would narrow that."
    return Gate(state="unproven", rule=rule, reason=reason, comparison=found)


def named(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_MOST_NAMED]) + (f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else "")


def _by_cases(found: Comparison, baseline: Scores) -> Gate:
    if found.lost:
        reason = f"{counted(len(found.lost), 'case')} passed in the baseline and now fail{'s' * (len(found.lost) == 1)}"
        return Gate(state="failed", rule="cases", reason=f"{reason}: {named(found.lost)}.", comparison=found)
    passed = sum(map(bool, baseline.values()))
    if found.missing:
        reason = f"{found.missing:,} of the baseline's cases are missing, changed or gone."
    elif passed < FEWEST_CASES:
        reason = f"The baseline passes {counted(passed, 'case')}, and a gate needs {FEWEST_CASES} to guard."
    else:
        reason = f"All {passed:,} cases that passed in the baseline still pass. This says nothing of other cases."
        return Gate(state="passed", rule="cases", reason=reason, comparison=found)
    return Gate(state="unproven", rule="cases", reason=reason, comparison=found)


def _measured(arm: str, scores: Scores, against: str, reference: Scores, alpha: float) -> Comparison:
    ids = dict.fromkeys([*reference, *scores])
    pairs = ((id, scores.get(id), reference.get(id)) for id in ids)
    by_case = {id: ours - theirs for id, ours, theirs in pairs if ours is not None and theirs is not None}
    differences = list(by_case.values())
    found = Comparison(
        arm=arm,
        against=against,
        pairs=len(by_case),
        missing=len(ids) - len(by_case),
        gained=[id for id, difference in by_case.items() if difference > 0],
        lost=[id for id, difference in by_case.items() if difference < 0],
        difference=float(sum(differences) / len(differences)) if differences else None,
    )
    if found.missing > MOST_MISSING * len(ids):
        found.reason = f"{found.missing:,} of {counted(len(ids), 'case')} lack a pair, and at most 5% may."
    elif found.pairs < FEWEST_CASES:
        found.reason = f"It has {counted(found.pairs, 'case')}, and needs at least {FEWEST_CASES}."
    else:
        found.p = statistics.sign_flip_test(differences)
        found.bootstrap = statistics.bootstrap_interval(differences, alpha)
        found.interval = statistics.paired_interval(differences, alpha)
    return found


def _verdict(p: float, low: float, high: float, margin: float) -> Verdict:
    if p < ALPHA and (low > 0 or high < 0):
        return "better" if low > 0 else "worse"
    return "equivalent" if -margin < low and high < margin else "inconclusive"
