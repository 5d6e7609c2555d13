"""Runs a scenario over a grid of settings and many seeds."""

import math
import os
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, product
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from citeboard.governance.bounds import Share
from citeboard.governance.estimates import estimate_mean, estimate_share
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.simulation.loading import Source, load, read, read_yaml, with_value
from citeboard.simulation.population import Factories, factory
from citeboard.simulation.results import Point, Range, Summary, Sweep
from citeboard.simulation.running import repeat
from citeboard.simulation.scenario import ADVERSARIES, Group, Scenario
from citeboard.simulation.summaries import summarise
from citeboard.simulation.validation import parse, refusal

ADVERSARY_SHARE = "adversary_share"
Seeds = Annotated[int, Meta(ge=1, le=10_000)]
_MOST_POINTS = 10_000


class _Plan(Struct):
    scenario: Any
    vary: dict[str, Any]
    seeds: Seeds = 10
    description: str = ""


def sweep(plan: Source, *, agents: Factories | None = None, _observer: Observer | None = None) -> Sweep:
    """Run every combination of the values under `vary`, each with the same seeds."""
    folder = Path() if isinstance(plan, Mapping) else Path(plan).parent
    data = plan if isinstance(plan, Mapping) else read_yaml(Path(plan))
    if "agents" in data:
        raise Error("That is a scenario, not a sweep. Name it under `scenario` in a file that says what to `vary`.")
    asked = parse(data, _Plan)
    if not isinstance(asked.scenario, str | os.PathLike | Mapping):
        raise refusal("scenario", asked.scenario, "a scenario's name, its file or its keys")
    base = read(asked.scenario, folder)
    axes = [_axis(key, values) for key, values in asked.vary.items()]
    if not axes or math.prod(map(len, axes)) > _MOST_POINTS:
        raise Error(f"A sweep has from 1 to {_MOST_POINTS:,} combinations. Change what is under `vary`.")
    grid = [(choices, _scenario(base, choices, agents or {})) for choices in product(*axes)]  # refuse before any run
    points = []
    for choices, scenario in grid:
        summaries = [summarise(world)[0] for world in repeat(scenario, asked.seeds, agents)]
        points.append(Point(settings={key: label for key, label, _ in choices}, figures=_figures(summaries)))
        (_observer or Observer()).progress("Sweeping", len(points), len(grid))
    return Sweep(scenario=grid[0][1].scenario_id, seeds=asked.seeds, points=points)


def _axis(key: str, values: object) -> list[tuple[str, Any, Any]]:
    """The key, a label and a value for each choice. A whole section needs a name to be shown under."""
    if isinstance(values, Mapping) and values:
        return [(key, str(label), value) for label, value in values.items()]
    if isinstance(values, list) and values and all(isinstance(one, str | int | float | None) for one in values):
        return [(key, value, value) for value in values]
    raise refusal(f"vary.{key}", values, "a list of plain values, or names with their values")


def _scenario(data: dict[str, Any], choices: Sequence[tuple[str, Any, Any]], custom: Factories) -> Scenario:
    share = None
    for key, _, value in sorted(choices, key=lambda choice: choice[0].count(".")):  # a section, then keys within it
        if key == ADVERSARY_SHARE:
            share = parse(value, Share, f"vary.{key}")
        else:
            data = with_value(data, key, value)
    scenario = load(data)
    for index, group in enumerate(scenario.agents):
        factory(group, f"agents[{index}]", custom)
    if share is None:
        return scenario
    hostile = math.floor(share * scenario.population + 0.5)
    bad = [group for group in scenario.agents if group.type in ADVERSARIES and group.count]
    good = [group for group in scenario.agents if group.type not in ADVERSARIES and group.count]
    groups = _resized(good or [Group("honest")], scenario.population - hostile)
    return replace(scenario, agents=(*groups, *_resized(bad or [Group("adversarial")], hostile)))


def _resized(groups: list[Group], total: int) -> list[Group]:
    """In their present proportions."""
    ends = list(accumulate((group.count for group in groups), initial=0))
    cuts = pairwise(math.floor(end * total / ends[-1] + 0.5) for end in ends)
    return [replace(group, count=stop - start) for group, (start, stop) in zip(groups, cuts, strict=True)]


def _figures(summaries: list[Summary]) -> dict[str, Range | None]:
    names = [name for name in Summary.model_fields if name != "collapsed_at"]
    figures = {name: Range.of(estimate_mean(getattr(one, name) for one in summaries)) for name in names}
    collapsed = sum(summary.collapsed_at is not None for summary in summaries)
    return figures | {"collapsed": Range.of(estimate_share(collapsed, len(summaries)))}
