"""Works out from stored replies which jobs are done, and what must still be asked."""

from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from citeboard.runtimes.step import UNREADABLE, Result
from citeboard.store import jobs, runs
from citeboard.store.jobs import StoredJob
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.workers.crew import is_hosted
from citeboard.workers.kinds import decode_request
from citeboard.workers.requests import Request, second_try

_HOSTED_ATTEMPTS = 2  # an agent mends its reply before it is stored


class Ticket(Struct, frozen=True):
    """One attempt at a job that has no reply yet."""

    key: str
    worker: str
    request: Request[Any]
    attempt: int = 0
    sent_back: tuple[bytes, list[str]] | None = None  # the last reply and its problems

    def prompt(self) -> str:
        first = self.request.prompt()
        return first if self.sent_back is None else second_try(first, *self.sent_back)


def standing(job: StoredJob, refusal: str = "") -> Result | Ticket:
    request, best, sent_back = decode_request(job.request), None, None
    for attempt in range(_HOSTED_ATTEMPTS if is_hosted(job.worker) else 1):
        if attempt not in job.replies:
            if not refusal:
                return Ticket(job.key, job.worker, request, attempt, sent_back)
            break
        reply, problems = request.read(job.replies[attempt])
        best = reply or best
        if not problems:
            break
        sent_back = job.replies[attempt], problems
    return Result(request, best, job.worker, "" if best else refusal or UNREADABLE)


def of_round(db: Connection, run: StoredRun, round: StoredRound) -> list[Result | Ticket]:
    """One for each of the round's jobs, in its order, whatever the order in which replies came."""
    refused = runs.refusals(db, run.id, round.number)
    known = {key: standing(job, refused.get(key, "")) for key, job in jobs.load(db, round.jobs).items()}
    if len(known) < len(set(round.jobs)):
        raise runs.Overtaken  # by a purge
    return [known[key] for key in round.jobs]


def still_open(standings: list[Result | Ticket]) -> list[Ticket]:
    return list({one.key: one for one in standings if isinstance(one, Ticket)}.values())
