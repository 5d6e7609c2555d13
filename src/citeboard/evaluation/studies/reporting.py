"""Marks what the trials gave, and draws up the report. It runs nothing."""

import time
from collections.abc import Sequence

from citeboard.evaluation.studies import analysis, decisions
from citeboard.evaluation.studies.decisions import Scores
from citeboard.evaluation.studies.grading import Grades
from citeboard.evaluation.studies.plan import Plan, Setup, Slot
from citeboard.evaluation.studies.results import Gate, Report, Trial
from citeboard.evaluation.studies.scorers import passes
from citeboard.evaluation.studies.trials import Attempt
from citeboard.store.journal import timestamp
from citeboard.workers import prices
from citeboard.workers.crew import is_agent, is_hosted
from citeboard.workers.prices import Prices

_LONGEST_ANSWER = 300


def marked(slot: Slot, attempt: Attempt, grades: Grades | None) -> Trial:
    key, reply = slot.case.key, attempt.reply
    trial = Trial(
        case=slot.case.id,
        arm=slot.setup.arm.name,
        repetition=slot.repetition,
        mark="unanswered" if attempt.state == "done" else "missing",
        reason="The budget ran out." if attempt.state == "budget" else attempt.reason,
        answer=(reply.line if reply.state == "found" else reply.state or "")[:_LONGEST_ANSWER],
        calls=attempt.calls,
        cost_usd=attempt.cost_usd,
        run=attempt.run,
        board=slot.board if attempt.run else None,
    )
    if attempt.state == "done" and not attempt.reason:
        trial.scores = {
            one: passes(one, key, slot.case.prompt.question, reply) for one in key.scorers if one != "rubric"
        }
        if grades:
            trial.scores["rubric"] = grades.count("pass") / len(grades) >= key.pass_mark
        trial.mark = "right" if all(trial.scores.values()) else "wrong"
    return trial


def draw_up(plan: Plan, version: int, trials: Sequence[Trial], own_prices: Prices, *, with_gate: bool) -> Report:
    design = plan.design
    scores = {setup.arm.name: analysis.scores_of(setup.arm.name, trials) for setup in plan.setups}
    arms = [analysis.arm_result(one.arm, trials, is_priced=_is_priced(one, own_prices)) for one in plan.setups]
    first, *others = scores
    return Report(
        title=plan.title,
        version=version,
        plan=plan.digest,
        dataset=plan.dataset,
        frozen=timestamp(time.time()),
        release=plan.release,
        cases=len(plan.cases),
        repetitions=design.repetitions,
        scorers=sorted({scorer for case in plan.cases for scorer in case.key.scorers}),
        judge=plan.judge,
        margin=design.margin,
        arms=arms,
        comparisons=decisions.compare({name: scores[name] for name in others}, first, scores[first], design.margin),
        slices=list(analysis.slices(plan.cases, scores)),
        cheapest=list(analysis.cheapest(arms, scores, design.margin)),
        gate=_gate(plan, scores[design.gated_arm]) if with_gate else None,
        trials=list(trials),
    )


def _gate(plan: Plan, scores: Scores) -> Gate | None:
    if (gate := plan.design.gate) is None:
        return None
    if plan.baseline is None:
        reason = f"No baseline is pinned at {gate.baseline}. Pin one with --pin."
        return Gate(state="unproven", rule=gate.rule, reason=reason, comparison=None)
    return decisions.gate(
        gate.rule, plan.design.gated_arm, scores, plan.baseline.scores(plan.cases), plan.design.margin
    )


def _is_priced(setup: Setup, own_prices: Prices) -> bool:
    hosted = filter(is_hosted, setup.crew.workers)
    return not is_agent(setup.crew.writer) and all(prices.cost(one, own_prices, 1, 1) is not None for one in hosted)
