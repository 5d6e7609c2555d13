"""Writes a runtime's step to the board."""

from collections.abc import Mapping, Sequence

import msgspec
from sqlalchemy import select

from citeboard.records.entries import Posting
from citeboard.runtimes.step import Conclusion, Round
from citeboard.store import entries, jobs, notes, relations, runs, schema, signals
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun


def commit_round(tx: Transaction, run: StoredRun, number: int, round: Round, versions: Mapping[int, int]) -> None:
    notes.post(tx, round.notes, versions, run.position)
    serials = entries.post(tx, round.postings, versions, run.inquiry, run.id, run.position)
    crew, _ = runs.crew_in_force(tx.db, run)
    workers = [crew.worker(job.request.role) for job in round.jobs]
    keys = [job.request.key(worker) for job, worker in zip(round.jobs, workers, strict=True)]
    runs.add_round(tx, run.id, number, round.checkpoint, round.held, keys, round.reach)
    for job, worker, key in zip(round.jobs, workers, keys, strict=True):
        jobs.post(tx, key, worker, msgspec.json.encode(job.request), job.shown)
    _link_to_notes(tx, round.postings, serials)
    _settle(tx, run, round)


def commit_conclusion(tx: Transaction, run: StoredRun, conclusion: Conclusion, versions: Mapping[int, int]) -> None:
    serials = entries.post(tx, conclusion.postings, versions, run.inquiry, run.id, run.position)
    runs.conclude(tx, run, conclusion.outcome, conclusion.reason, conclusion.reach)
    _link_to_notes(tx, conclusion.postings, serials)
    _settle(tx, run, conclusion)
    entries.supersede_outrun(tx, run)


def _link_to_notes(tx: Transaction, postings: Sequence[Posting], serials: Sequence[int]) -> None:
    """`entries.post` links a run's entries only to each other."""
    targets = notes.serials(tx.db, [link.target for posting in postings for link in posting.links])
    for posting, serial in zip(postings, serials, strict=True):
        for link in posting.links:
            if link.target in targets:
                relations.relate(tx, serial, link.relation, targets[link.target])


def _settle(tx: Transaction, run: StoredRun, step: Round | Conclusion) -> None:
    for status in set(step.settled.values()):
        ids = [id for id, wanted in step.settled.items() if wanted == status]
        opened_by = select(schema.entries.c.serial).where(entries.of_run(run.id), schema.entries.c.id.in_(ids))
        signals.settle(tx, status, schema.signals.c.entry.in_(opened_by))
