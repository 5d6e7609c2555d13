"""What a task would take, worked out without calling or storing anything."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from citeboard.records.results import Estimate
from citeboard.records.runs import NANO, Admission
from citeboard.runtimes.catalogue import runtime_for
from citeboard.runtimes.step import Guess, Job, Round
from citeboard.runtimes.views import Views
from citeboard.store import jobs, journal
from citeboard.store.database import Store
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL

_LONGEST_REPLY = 16_000


class _Call(NamedTuple):
    worker: str
    likely: tuple[int, int]  # tokens in and out
    most: tuple[int, int]


def forecast(store: Store, views: Views, admission: Admission, own_prices: Prices) -> Estimate:
    """Second tries come on top, and so do later rounds unless the runtime guesses at them."""
    crew = admission.crew
    known, guesses = _foreseen(store, views, admission)
    requests = {job.request.key(crew.worker(job.request.role)): job.request for job in known}
    with store.read() as db:
        answered = jobs.answered_among(db, requests)
    calls = [_Call(crew.worker(role), (sent, reply), (sent * 4, _LONGEST_REPLY)) for role, sent, reply in guesses]
    for request in (requests[key] for key in requests.keys() - answered):
        text = request.prompt() + json.dumps(request.schema())
        likely = prices.likely_tokens(text), request.likely_reply_tokens
        calls.append(_Call(crew.worker(request.role), likely, (prices.most_tokens(text), request.reply_tokens)))
    hosted = [call for call in calls if is_hosted(call.worker)]
    return Estimate(
        reader=crew.reader,
        writer=crew.writer,
        reviewer=crew.worker("reviewer"),
        runtime=admission.runtime,
        effort=admission.effort,
        context=admission.context,
        budget_usd=_dollars([admission.budget]),
        calls=len(calls),
        guessed=len(guesses),
        reused=len(answered),
        input_tokens=sum(call.likely[0] for call in calls),
        cost_usd=_dollars([prices.cost(call.worker, own_prices, *call.likely) for call in hosted]),
        most_usd=_dollars([prices.worst_cost(call.worker, own_prices, *call.most) for call in hosted]),
    )


def _foreseen(store: Store, views: Views, admission: Admission) -> tuple[Sequence[Job], Sequence[Guess]]:
    if admission.crew.writer == LOCAL:
        return (), ()
    with store.read() as db:
        position = journal.head(db)
    runtime, view = runtime_for(admission.task, admission.runtime), views.of_run(position, admission)
    if runtime.foresee:
        return runtime.foresee(view)
    step = runtime.advance(view)
    return step.jobs if isinstance(step, Round) else (), ()


def _dollars(amounts: list[int | None]) -> float | None:
    return None if None in amounts else sum(filter(None, amounts)) / NANO
