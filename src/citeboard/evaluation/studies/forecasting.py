"""What the rest of a study would take. No model is called."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

from citeboard.evaluation.studies.plan import Setup, Slot
from citeboard.evaluation.studies.results import ForecastLine
from citeboard.evaluation.studies.trials import Bench
from citeboard.records.errors import Error
from citeboard.records.runs import NANO
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL

# The work that a judge will read is not written yet, so these are guesses, in tokens for each criterion.
_ANSWER, _DELIVERABLES, _VERDICT = 600, 6000, 150


def arm_line(bench: Bench, setup: Setup, slots: Sequence[Slot]) -> ForecastLine:
    """One repetition of each case is worked out. Reading that cases will share is counted for each of them."""
    by_case, calls, costs = defaultdict[str, list[Slot]](list), 0, list[float | None]()
    for slot in slots if setup.crew.writer != LOCAL else ():
        by_case[slot.case.id].append(slot)
    for _, sharing in groupby(by_case.values(), lambda repeated: repeated[-1].board):
        for repeated in sharing:
            with suppress(Error):  # the trial will fail on it too, and say why
                one = bench.estimate(repeated[-1])
                calls += one.calls * len(repeated)
                costs.append(one.cost_usd and one.cost_usd * len(repeated))
        bench.close()
    workers = sorted(setup.crew.workers)
    return ForecastLine(name=setup.arm.name, workers=workers, trials=len(slots), calls=calls, cost_usd=total(costs))


def judge_line(judge: str, slots: Sequence[Slot], own_prices: Prices) -> ForecastLine:
    sizes = [
        _DELIVERABLES if slot.case.prompt.deliverables else _ANSWER
        for slot in slots
        for _ in (slot.case.key.rubric.criteria if slot.case.key.rubric else ())
    ]
    each = {size: prices.cost(judge, own_prices, size, _VERDICT) if is_hosted(judge) else 0 for size in set(sizes)}
    cost = total(each[size] for size in sizes)
    return ForecastLine(
        name="(judge)", workers=[judge], trials=len(slots), calls=len(sizes), cost_usd=cost and cost / NANO
    )


def total(costs: Iterable[float | None]) -> float | None:
    listed = list(costs)
    return None if None in listed else sum(filter(None, listed))
