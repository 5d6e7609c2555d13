"""What a task would take, worked out without calling or storing anything."""

import json
from collections.abc import Sequence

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


def forecast(store: Store, views: Views, admission: Admission, own_prices: Prices) -> Estimate:
    """Second tries come on top, and so do later rounds unless the runtime guesses at them."""
    crew = admission.crew
    known, guesses = _foreseen(store, views, admission)
    requests = {job.request.key(crew.worker(job.request.role)): job.request for job in known}
    with store.read() as db:
        answered = jobs.answered_among(db, requests)
    calls = [(crew.worker(guess.role), *guess[1:], guess.input_tokens * 4, _LONGEST_REPLY) for guess in guesses]
    for request in (requests[key] for key in requests.keys() - answered):
        sent = request.prompt() + json.dumps(request.schema())
        likely = prices.likely_tokens(sent), request.likely_reply_tokens
        calls.append((crew.worker(request.role), *likely, prices.most_tokens(sent), request.reply_tokens))
    hosted = [call for call in calls if is_hosted(call[0])]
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
        input_tokens=sum(call[1] for call in calls),
        cost_usd=_dollars([prices.cost(call[0], own_prices, call[1], call[2]) for call in hosted]),
        most_usd=_dollars([_at_worst(call[0], own_prices, call[3], call[4]) for call in hosted]),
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


def _at_worst(worker: str, own_prices: Prices, tokens_in: int, tokens_out: int) -> int | None:
    costs = [prices.cost(worker, own_prices, tokens_in, tokens_out, cache_write=written) for written in (0, tokens_in)]
    return None if None in costs else max(filter(None, costs), default=0)


def _dollars(amounts: list[int | None]) -> float | None:
    return None if None in amounts else sum(filter(None, amounts)) / NANO
