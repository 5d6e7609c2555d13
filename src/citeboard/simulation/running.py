"""Runs one scenario."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.simulation import exports, logs
from citeboard.simulation.loading import Source, load
from citeboard.simulation.pilots import fit_forecaster
from citeboard.simulation.population import MODEL, Factories
from citeboard.simulation.results import Simulation
from citeboard.simulation.scenario import Scenario
from citeboard.simulation.summaries import report
from citeboard.simulation.world import World

MAX_CALLS = 200


def simulate(
    scenario: Source,
    *,
    seed: int | None = None,
    epochs: int | None = None,
    steps: int | None = None,
    agents: Factories | None = None,
    log: str | os.PathLike[str] | None = None,
    model: str | None = None,
    max_calls: int = MAX_CALLS,
    _observer: Observer | None = None,
) -> Simulation:
    """Run a shipped scenario, a YAML file or a mapping. `agents` gives the classes of your own types of agent."""
    loaded, observer = load(scenario, seed=seed, epochs=epochs, steps=steps), _observer or Observer()
    factories, use = dict(agents or {}), None
    table = Path(loaded.outputs.metrics_csv) if loaded.outputs.metrics_csv else None
    if table:
        exports.check_metrics_csv(table)
    with ExitStack() as stack:
        if model is not None:
            if all(group.type != MODEL for group in loaded.agents):
                raise Error("No agent of this scenario has the type “model”. Add one, or leave --model out.")
            from citeboard.simulation.modelled import Oracle

            oracle = stack.enter_context(closing(Oracle(model, max_calls)))
            factories[MODEL], use = oracle.agent, oracle.use
            observer.notice(f"The model's agents will make at most {max_calls:,} calls to {oracle.destination}.")
        world = World(loaded, factories)
        risk_model, fit = fit_forecaster(loaded) if loaded.governance.adaptive_governance_enabled else (None, None)
        events = log or loaded.outputs.event_log
        write = stack.enter_context(logs.appending(Path(events), loaded)) if events else None
        world.run(risk_model, write, lambda done: observer.progress("Simulating", done, loaded.simulation.n_epochs))
    result = report(world, fit, use)
    if table:
        exports.save(result, table)
    return result


def repeat(scenario: Scenario, seeds: int, custom: Factories | None = None) -> Iterator[World]:
    """The scenario run under its own seed and those that follow. Nothing is written."""
    risk_model = fit_forecaster(scenario)[0] if scenario.governance.adaptive_governance_enabled else None
    first = scenario.simulation.seed or 0
    for seed in range(first, first + seeds):
        yield World(replace(scenario, simulation=replace(scenario.simulation, seed=seed)), custom).run(risk_model)
