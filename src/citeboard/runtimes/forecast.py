"""What a task would take, worked out without calling or storing anything."""

import json

from citeboard.records.results import Estimate
from citeboard.records.runs import NANO, Admission
from citeboard.runtimes.catalogue import runtime_for
from citeboard.runtimes.step import Round
from citeboard.runtimes.views import Views
from citeboard.store import jobs, journal
from citeboard.store.database import Store
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL


def forecast(store: Store, views: Views, admission: Admission, own_prices: Prices) -> Estimate:
    """Counts the first round of jobs. Second tries, and rounds that depend on replies, come on top."""
    crew, requests = admission.crew, {}
    if crew.writer != LOCAL:
        with store.read() as db:
            position = journal.head(db)
        step = runtime_for(admission.task, admission.runtime).advance(views.of_run(position, admission))
        for job in step.jobs if isinstance(step, Round) else ():
            worker = crew.worker(job.request.role)
            requests[job.request.key(worker)] = worker, job.request
    with store.read() as db:
        answered = {key for key, job in jobs.load(db, requests).items() if job.replies}
    tokens, likely, most = 0, [], []
    for worker, request in (requests[key] for key in requests.keys() - answered):
        sent = request.prompt() + json.dumps(request.schema())
        tokens += prices.likely_tokens(sent)
        if is_hosted(worker):
            likely.append(prices.cost(worker, own_prices, prices.likely_tokens(sent), request.likely_reply_tokens))
            most.append(prices.cost(worker, own_prices, prices.most_tokens(sent), request.reply_tokens))
    return Estimate(
        reader=crew.reader,
        writer=crew.writer,
        budget_usd=_dollars([admission.budget]),
        calls=len(requests) - len(answered),
        reused=len(answered),
        input_tokens=tokens,
        cost_usd=_dollars(likely),
        most_usd=_dollars(most),
    )


def _dollars(amounts: list[int | None]) -> float | None:
    return None if None in amounts else sum(filter(None, amounts)) / NANO
