"""Replays a run, and reports how its decisions bore that."""

from collections import Counter
from collections.abc import Iterator, Sequence

from citeboard.board.wiring import Wiring
from citeboard.governance.estimates import mean
from citeboard.governance.incoherence import illusion, incoherence
from citeboard.outputs import shown
from citeboard.records.runs import NANO, run_name
from citeboard.records.workers import Replay, ReplayedDecision
from citeboard.runtimes.governing import replaying
from citeboard.runtimes.governing.replaying import Replayed
from citeboard.store import runs


def replay(wiring: Wiring, name: str, times: int, budget: float | None) -> Replay:
    most = wiring.settings_with(model="local", budget=budget).budget
    run = replaying.admit(
        wiring.store, name, times, None if most is None else round(most * NANO), wiring.settings.prices
    )
    wiring.carry_on(run, wiring.settings.concurrency)
    with wiring.store.read() as db:
        original, jobs = run_name(replaying.original_of(db, run)), replaying.replayed(db, runs.get(db, run.id))
    decisions = list(_decisions(jobs))
    measured = [one for one in decisions if one.disagreement is not None]
    disagreements = [one.disagreement or 0.0 for one in measured]
    summary = shown.summary_of(wiring.store, run.id)
    summary.command, summary.task = "replay", f"Replay {original}"
    return Replay(
        **dict(summary),
        replayed=original,
        times=run.admission.task.sample or times,
        decisions=decisions,
        disagreement=mean(disagreements),
        error=mean([one.error or 0.0 for one in measured]),
        incoherence=mean([one.incoherence or 0.0 for one in measured]),
        **illusion([job.label for job in jobs], disagreements)._asdict(),
    )


def _decisions(jobs: Sequence[Replayed]) -> Iterator[ReplayedDecision]:
    for number, job in enumerate(jobs, 1):
        kind = job.kind.removesuffix("Request").lower()
        for matter, original in job.original.items():
            choices = [again[matter] for again in job.again if matter in again]
            measures = incoherence(choices if len(choices) > 1 else [], original)  # one replay cannot disagree
            yield ReplayedDecision(
                job=number, kind=kind, on=matter, original=original, replays=Counter(choices), **measures._asdict()
            )
