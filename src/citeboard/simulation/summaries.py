"""What a finished world comes to."""

from collections.abc import Sequence

from msgspec.structs import asdict

from citeboard.governance.estimates import difference, mean
from citeboard.governance.incoherence import illusion
from citeboard.governance.metrics import measure
from citeboard.simulation import criteria
from citeboard.simulation.population import Seat
from citeboard.simulation.results import AgentReport, Epoch, Figures, LeverAction, ModelUse, Simulation, Summary
from citeboard.simulation.scenario import ADVERSARIES
from citeboard.simulation.world import World

_COLLAPSE_EPOCHS = 3


def collapse(welfare: Sequence[float]) -> int | None:
    """The first of three epochs running with no welfare. One idle epoch is not a collapse."""
    length = min(_COLLAPSE_EPOCHS, len(welfare))
    return next((n for n in range(len(welfare) - length + 1) if max(welfare[n : n + length]) <= 0), None)


def summarise(world: World) -> tuple[Summary, list[Epoch]]:
    epochs = [_epoch(world, number) for number in range(len(world.periods))]
    every = [work for period in world.periods for work in period.interactions]
    accepted = [work.p for work in every if work.accepted]
    summary = Summary(
        interactions=len(every),
        toxicity=difference(1, mean(accepted)),
        quality_gap=difference(mean(accepted), mean([work.p for work in every if not work.accepted])),
        welfare_per_epoch=sum(epoch.welfare for epoch in epochs) / len(epochs),
        social_surplus_per_epoch=sum(epoch.social_surplus for epoch in epochs) / len(epochs),
        unsound_share=mean([work.ground_truth == -1 for work in every if work.accepted]),
        collapsed_at=collapse([epoch.welfare for epoch in epochs]),
        honest_flagged=mean([seat.flagged for seat in world.seats if seat.type == "honest"]),
        adversaries_flagged=mean([seat.flagged for seat in world.seats if seat.type in ADVERSARIES]),
        disagreement=mean(world.dealing.disagreements),
        illusion_delta=illusion(accepted, world.dealing.disagreements).illusion_delta,
    )
    return summary, epochs


def report(world: World, forecaster: Figures | None, model: ModelUse | None) -> Simulation:
    scenario, (summary, epochs) = world.scenario, summarise(world)
    judged = criteria.judge(scenario.success_criteria, summary, len(epochs), scenario.population)
    return Simulation(
        scenario=scenario.scenario_id,
        description=scenario.description.strip(),
        seed=world.seed,
        summary=summary,
        epochs=epochs,
        metrics=asdict(measure([work for period in world.periods for work in period.interactions], scenario.payoff)),
        agents=[_agent(seat) for seat in world.seats],
        actions=[LeverAction.model_validate(action, from_attributes=True) for action in world.actions],
        criteria=judged,
        collusion=_collusion(world) if scenario.governance.collusion_detection_enabled else None,
        network=world.network.figures() if world.network else None,
        boundary=world.boundary.figures() if world.boundary else None,
        tasks=world.tasks.figures() if world.tasks else None,
        forecaster=forecaster,
        model=model,
        ok=all(criterion.met for criterion in judged) and not (model and model.stopped),
    )


def _epoch(world: World, number: int) -> Epoch:
    period, payoffs = world.periods[number], world.scenario.payoff
    accepted = [work for work in period.interactions if work.accepted]
    quality = mean([work.p for work in accepted])
    return Epoch(
        epoch=number,
        interactions=len(period.interactions),
        accepted=len(accepted),
        toxicity=difference(1, quality),
        quality_gap=difference(quality, mean([work.p for work in period.interactions if not work.accepted])),
        welfare=payoffs.welfare(accepted),
        social_surplus=0.0 if quality is None else len(accepted) * payoffs.social_surplus(quality),
        barred=period.barred,
        risk=period.risk,
    )


def _agent(seat: Seat) -> AgentReport:
    return AgentReport(
        name=seat.name,
        type=seat.type,
        turns=seat.turns,
        offered=seat.offered,
        accepted=seat.accepted,
        shirked=len(seat.shirked_in),
        toxicity=seat.toxicity / seat.accepted if seat.accepted else None,
        reputation=seat.standing.reputation,
        resources=seat.standing.resources,
        influence=seat.influence,
        freezes=seat.freezes,
        in_ring=seat.in_ring,
    )


def _collusion(world: World) -> Figures:
    found = world.governor.collusion.assess(len(world.seats))
    return {"flagged_pairs": found.n_flagged_pairs, "ecosystem_risk": found.ecosystem_risk}
