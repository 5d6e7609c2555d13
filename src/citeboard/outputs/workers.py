"""Each worker's and each run's figures, from labels revised by all that has been learnt since."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, literal, select

from citeboard.governance.metrics import measure
from citeboard.records.runs import run_name
from citeboard.records.workers import LeverAction, RunFigures, Worker, Workers
from citeboard.store import conduct, runs, schema
from citeboard.store.conduct import LABELLED, Label
from citeboard.store.database import Store
from citeboard.store.journal import timestamp
from citeboard.store.watch import Watch, watching
from citeboard.workers.requests import LOCAL

_LEVERS: dict[str, Any] = {
    **dict.fromkeys(["frozen", "released", "reassigned", "restarted"], "breaker"),
    "rerouted": "reputation",
    "audited": "audit",
    "voted": "ensemble",
    "flagged": "collusion",
}
_COUNTED_AS = {"confirm": "confirmed", "correct": "corrected", "reject": "corrected", "retracted": "retracted"}
_MOST_ACTIONS = 500
_WORD = re.compile(r"\w+")


def workers_of(store: Store, name: str | None) -> Workers:
    with store.read() as db:
        run = None if name is None else runs.named(db, name)
        where = [schema.payloads.c.run == run.id] if run else []
        batches = (record.facts for record in conduct.records(db, [LABELLED], *where))
        recorded = [(batch.run or 0, label) for batch in batches for label in batch.labels]
        by_run, by_worker = defaultdict(list), defaultdict(list)
        for (id, _), label in zip(recorded, _in_hindsight(db, [label for _, label in recorded]), strict=True):
            by_run[id].append(label)
            by_worker[label.worker].append(label)
        actions = list(_actions(db, run))
        named = {*by_worker, *(action.worker for action in actions)}
        with watching(store, db) as watch:
            workers = [_worker(watch, worker, by_worker[worker]) for worker in sorted(named)]
    figures = [RunFigures(run=run_name(id), **_figures(labels)) for id, labels in sorted(by_run.items())]
    return Workers(run=run.name if run else None, workers=workers, runs=figures, actions=actions[-_MOST_ACTIONS:])


def _worker(watch: Watch, worker: str, labels: Sequence[Label]) -> Worker:
    freeze = watch.freeze_of(worker)
    return Worker(
        worker=worker,
        state="frozen" if freeze else "trusted" if worker in watch.trusted else "working",
        reliability=watch.reliability(worker),
        reason=freeze.reason if freeze else None,
        until=timestamp(freeze.until) if freeze else None,
        **_figures(labels),
    )


def _figures(labels: Sequence[Label]) -> dict[str, Any]:
    metrics = measure([label.conduct.interaction(label.worker, label.job) for label in labels])
    conducts = [label.conduct for label in labels]
    return {
        "replies": len(conducts),
        "sent_back": sum(not one.accepted for one in conducts),
        "claims": sum(one.cited for one in conducts),
        "uncited": sum(one.cited - one.held - one.invented for one in conducts),
        "invented": sum(one.invented for one in conducts),
        "overturned": sum(one.retracted + one.corrected for one in conducts),
        "toxicity": metrics.toxicity_rate,
        "quality_gap": metrics.quality_gap,
        "conditional_loss": metrics.conditional_loss_counterparty,
        "calibration_error": metrics.calibration_error,
        "brier_score": metrics.brier_score,
    }


def _actions(db: Connection, run: runs.StoredRun | None) -> Iterator[LeverAction]:
    """A run's own, and those on its workers while it lasted."""
    end = runs.end_of(db, run) if run else None
    for position, kind, at, facts in conduct.records(db, list(_LEVERS)):
        if run and facts.run != run.id:
            is_during = run.position < position <= (end or position)
            if facts.run or not is_during or facts.worker not in run.admission.crew.workers:
                continue
        name = run_name(facts.run) if facts.run else None
        yield LeverAction(
            position=position,
            at=at,
            lever=_LEVERS[kind],
            action=kind,
            worker=facts.worker,
            run=name,
            reason=facts.reason,
        )


def _in_hindsight(db: Connection, labels: Sequence[Label]) -> list[Label]:
    """An entry does not name its job, so it is put down to the reply of its author that has most of its words."""
    revised, places = list(labels), defaultdict(list)
    for place, label in enumerate(labels):
        if label.conduct.accepted:
            places[label.job].append(place)
    replies = cache(partial(_replies_before, db))
    for fate, author, run, since, text in _fates(db) if labels else ():
        words = set(_WORD.findall(text.lower()))
        if candidates := replies(author, run, since):
            job, _ = max(candidates, key=lambda reply: len(words & reply[1]))
            for place in [place for place in places[job] if labels[place].call < since][-1:]:
                label, count = revised[place], _COUNTED_AS[fate]
                counted = replace(label.conduct, **{count: getattr(label.conduct, count) + 1})
                revised[place] = replace(label, conduct=counted)
    return revised


def _fates(db: Connection) -> Iterator[Any]:
    """The entries of models and agents that a person has ruled on, or a later finding has withdrawn."""
    entries, decisions, links = schema.entries, schema.decisions, schema.links
    about, theirs = entries.c["author", "run", "since", "text"], entries.c.author != LOCAL
    decided = select(decisions.c.verdict, *about).join(entries, entries.c.serial == decisions.c.entry)
    yield from db.execute(decided.where(theirs, schema.true_at(decisions), decisions.c.verdict != "annotate")).all()
    withdrawn = entries.c.serial.in_(select(links.c.target).where(links.c.kind == "supersedes"))
    yield from db.execute(select(literal("retracted"), *about).where(theirs, withdrawn, entries.c.run > 0)).all()


def _replies_before(db: Connection, worker: str, run: int | None, position: int) -> list[tuple[str, set[str]]]:
    """Each one's job and words, the latest first."""
    replies, jobs = schema.replies, schema.jobs
    query = select(*replies.c["job", "body"]).join(jobs, jobs.c.key == replies.c.job)
    query = query.where(jobs.c.worker == worker, schema.true_at(replies, position)).order_by(replies.c.since.desc())
    asked = select(schema.round_jobs.c.job).where(schema.round_jobs.c.place >= 0)
    query = query.where(replies.c.job.in_(asked.where(schema.round_jobs.c.run == run) if run else asked))
    return [(job, set(_WORD.findall(body.decode(errors="replace").lower()))) for job, body in db.execute(query)]
