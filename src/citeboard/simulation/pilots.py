"""Fits the risk forecaster on small pilot runs, so that it never learns from the run that it governs."""

from itertools import pairwise

from msgspec.structs import replace

from citeboard.governance import forecaster
from citeboard.governance.calibration import calibrate
from citeboard.governance.estimates import mean
from citeboard.simulation.results import Figures
from citeboard.simulation.scenario import Group, Scenario
from citeboard.simulation.world import World

_TROUBLE = 0.15  # the share of an epoch's accepted work that is unsound
_POPULATION, _EPOCHS, _STEPS = 12, 8, 10
_MIXES = ((0, 0, 0), (1, 0, 0), (0, 1, 1), (4, 0, 0), (2, 2, 2), (2, 2, 4))  # opportunistic, deceptive, adversarial


def fit_forecaster(scenario: Scenario) -> tuple[forecaster.Forecaster, Figures]:
    """And how well it did on other pilots than those it was fitted to."""
    rows, labels = zip(*_examples(scenario, 1), strict=True)
    fitted = forecaster.fit(rows, labels, scale=True)
    held_out = [(fitted.risk(row), label) for row, label in _examples(scenario, 2)]
    return fitted, {"held_out_epochs": len(held_out), **calibrate(held_out)._asdict()}


def _examples(scenario: Scenario, batch: int) -> list[tuple[dict[str, float], bool]]:
    """Pairs of an epoch's features and whether the next epoch went wrong."""
    examples = []
    for number, mix in enumerate(_MIXES):
        counts = zip(
            ("honest", "opportunistic", "deceptive", "adversarial"), (_POPULATION - sum(mix), *mix), strict=True
        )
        schedule = replace(
            scenario.simulation,
            n_epochs=_EPOCHS,
            steps_per_epoch=_STEPS,
            max_actions_per_step=None,
            seed=-(100 * batch + number),
        )
        pilot = Scenario(
            agents=tuple(Group(kind, count) for kind, count in counts),
            simulation=schedule,
            payoff=scenario.payoff,
            proxy=scenario.proxy,
        )
        for this, following in pairwise(period.interactions for period in World(pilot).run().periods):
            unsound = mean([work.ground_truth == -1 for work in following if work.accepted])
            if this:
                examples.append((forecaster.behaviour(this), unsound is None or unsound >= _TROUBLE))
    return examples
