"""Second opinions on a round's replies: audits by another worker, and the votes of a self-ensemble.

They are jobs of the round like any other, under its budget and its outbound check, but the runtime does not see them.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from citeboard.governance.incoherence import majority
from citeboard.records.hashing import content_key
from citeboard.runtimes.governing.claims import claims_in, decisions_in, sources_of
from citeboard.runtimes.step import Result
from citeboard.store import conduct, jobs, runs
from citeboard.store.database import Store
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.store.watch import watching
from citeboard.workers.auditing import AuditRequest, audit_of
from citeboard.workers.requests import LOCAL, Request

_GRACE_JOBS = 10  # so that a first small task costs what was forecast
_FOLLOW_UPS = 4
_FEWEST_WORDS = 5  # a cell's "Yes" means nothing without its question


class Aside(NamedTuple):
    key: str
    worker: str
    request: Request[Any]
    about: str  # the key of the job that it gives an opinion on


def ask_for(store: Store, run: StoredRun, round: StoredRound, results: Sequence[Result]) -> bool:
    """Add to a finished round the opinions that it calls for. Tells whether there are any."""
    if (
        round.asides
        or run.admission.crew.writer == LOCAL
        or any(one.refusal in ("budget", "deadline") for one in results)
    ):
        return False
    answered = {key: result for key, result in zip(round.jobs, results, strict=True) if result.reply}
    with store.read() as db:
        asides = [*_audits(store, db, run, round, answered), *_votes(db, answered, run.admission.votes)]
    if asides:
        with store.write() as tx:
            runs.hold_round(tx, run, round.number)
            if (latest := runs.latest_round(tx.db, run.id)) and not latest.asides:
                post(tx, run, round.number, asides)
    return bool(asides)


def post(tx: Transaction, run: StoredRun, number: int, asides: Sequence[Aside]) -> None:
    runs.add_asides(tx, run.id, number, {aside.key: aside.about for aside in asides})
    for key, worker, request, about in asides:
        jobs.post(tx, key, worker, msgspec.json.encode(request), jobs.exposed(tx.db, about))


def after_votes(round: StoredRound, results: Sequence[Result], opinions: Sequence[Result]) -> list[Result]:
    """Each reply that was voted on gives way to the sample that sides most often with the majority."""
    elected = {key: _elected(samples) for key, samples in _ballots(round, results, opinions).items()}
    return [elected.get(key, result) for key, result in zip(round.jobs, results, strict=True)]


def record(
    tx: Transaction, run: StoredRun, round: StoredRound, results: Sequence[Result], opinions: Sequence[Result]
) -> None:
    authors = {key: result.author for key, result in zip(round.jobs, results, strict=True)}
    for about, opinion in zip(round.asides.values(), opinions, strict=True):
        if about in authors and opinion.reply and isinstance(opinion.request, AuditRequest):
            sound, claims = opinion.request.borne_out(opinion.reply), len(opinion.request.claims)
            reason = f"{opinion.author} audited a reply of {authors[about]}, and bore out {sound} of {claims} claims."
            conduct.act(tx, "audited", reason, run=run.id, worker=authors[about], amount=sound / claims)
    for samples in _ballots(round, results, opinions).values():
        fate = "stands" if _elected(samples) is samples[0] else "was outvoted"
        reason = f"A doubtful reply of {samples[0].author} {fate}, in a vote of {len(samples)} samples."
        conduct.act(tx, "voted", reason, run=run.id, worker=samples[0].author)


def _audits(
    store: Store, db: Connection, run: StoredRun, round: StoredRound, answered: dict[str, Result]
) -> list[Aside]:
    """Only of replies that this round paid for, so that asking again stays free."""
    if len(crew := sorted(runs.crew_in_force(db, run)[0].workers)) < 2:
        return []
    fresh = {call.job for call in jobs.answered_since(db, run.id, round.position)}
    asides = []
    with watching(store, db) as watch:
        for key, result in answered.items():
            author, others = result.author, [one for one in crew if one != result.author]
            is_due = key in fresh and watch.jobs[author] > _GRACE_JOBS and watch.governor.wants_audit(author, key)
            if others and is_due and (audit := _audit(result)):
                auditor = max(others, key=watch.reliability)
                asides.append(Aside(audit.key(auditor), auditor, audit, key))
    return asides[: max(_FOLLOW_UPS, len(answered) // 10)]


def _audit(result: Result) -> AuditRequest | None:
    sources = sources_of(result.request)
    claims = [
        (claim.text, claim.passages)
        for claim in claims_in(result.request, result.reply)
        if not claim.is_own and len(claim.text.split()) >= _FEWEST_WORDS
    ]
    return audit_of(sources, claims) if sources else None


def _votes(db: Connection, answered: dict[str, Result], votes: int) -> Iterator[Aside]:
    """A judgement is doubtful if the worker said so, or needed a second try."""
    for key, job in sorted(jobs.load(db, answered).items()) if votes > 1 else ():
        result = answered[key]
        decisions = decisions_in(result.request, result.reply)
        if decisions and (len(job.replies) > 1 or "review" in decisions.values()):
            for sample in range(1, votes):
                yield Aside(content_key(key, "vote", sample), result.author, result.request, key)


def _ballots(round: StoredRound, results: Sequence[Result], opinions: Sequence[Result]) -> dict[str, list[Result]]:
    first, ballots = dict(zip(round.jobs, results, strict=True)), dict[str, list[Result]]()
    for about, opinion in zip(round.asides.values(), opinions, strict=True):
        if about in first and first[about].reply and opinion.reply and not isinstance(opinion.request, AuditRequest):
            ballots.setdefault(about, [first[about]]).append(replace(first[about], reply=opinion.reply))
    return ballots


def _elected(samples: Sequence[Result]) -> Result:
    """A whole reply wins, so that each verdict keeps its own citations and reasons."""
    ballots = [decisions_in(sample.request, sample.reply) for sample in samples]
    carried = {(matter, majority(ballot.get(matter) for ballot in ballots)) for matter in ballots[0]}
    return samples[max(range(len(samples)), key=lambda place: len(carried & ballots[place].items()))]
