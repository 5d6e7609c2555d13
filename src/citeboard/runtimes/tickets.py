"""Works out from stored replies which jobs are done, and what must still be asked."""

from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from citeboard.records.hashing import sha256
from citeboard.runtimes.governing.labelling import observe
from citeboard.runtimes.step import CUT_OFF, UNREADABLE, Result
from citeboard.store import jobs, runs
from citeboard.store.conduct import Label
from citeboard.store.jobs import Call, StoredJob
from citeboard.store.runs import StoredRound, StoredRun
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted
from citeboard.workers.kinds import decode_request
from citeboard.workers.requests import Request, second_try

# Stored in the place of a reply that was too much for the model. It is not UTF-8, so no model can have said it.
TOO_MUCH = b"\xffcut off"
_HOSTED_ATTEMPTS = 2  # an agent mends its reply before it is stored
_SHORTER = b"(too long to repeat)", ["It was cut off before its end. Think less, and make it much shorter."]
_TEMPLATE_TOKENS = 32  # what a server puts around a prompt
_MOST_KEPT = 2048

# Checking a reply is slow, so what the executor found on its arrival waits here for the end of the round.
_kept: dict[str, Result] = {}


class Ticket(Struct, frozen=True):
    """One attempt at a job that has no reply yet."""

    key: str
    worker: str
    request: Request[Any]
    attempt: int = 0
    sent_back: tuple[bytes, list[str]] | None = None  # the last reply and its problems

    def prompt(self, context: int) -> str:
        """A second try repeats as much of the first reply, and of its problems, as leaves room for the new one."""
        first = self.request.prompt()
        if self.sent_back is None:
            return first
        reply, problems = self.sent_back
        wanted = max(self.request.likely_reply_tokens, prices.likely_tokens(reply.decode(errors="replace")))
        for kept in range(len(problems), 0, -1):
            bare = second_try(first, b"", problems[:kept])
            spare = prices.likely_bytes(room_after(bare, context) - min(wanted, self.request.reply_tokens))
            if spare > 0:
                return second_try(first, reply if len(reply) <= spare else _SHORTER[0], problems[:kept])
        return second_try(first, _SHORTER[0], problems[:1])


def room_after(prompt: str, context: int) -> int:
    """How many tokens the context leaves for the reply."""
    return context - prices.likely_tokens(prompt) - _TEMPLATE_TOKENS


def on_arrival(job: StoredJob, call: Call | None) -> tuple[Ticket | None, Label | None]:
    """The job's next attempt, if it needs one, and the label of the reply that the call brought."""
    read: dict[int, tuple[Any, list[str]]] = {}
    now, label = _standing(job, "", read), None
    if call and call.attempt in read:
        reply, problems = read[call.attempt]
        sent_back = bool(problems) and call.attempt + 1 < _HOSTED_ATTEMPTS
        conduct = observe(now.request, reply, faulted=bool(problems), sent_back=sent_back, repairs=call.attempt)
        label = Label(call.id, job.key, job.worker, conduct)
    if isinstance(now, Ticket):
        return now, label
    if len(_kept) >= _MOST_KEPT:
        _kept.clear()
    _kept[_fingerprint(job)] = now
    return None, label


def best_of(job: StoredJob) -> Result:
    """What a job comes to if it is asked no more."""
    result = _standing(job, UNREADABLE)
    assert isinstance(result, Result)
    return result


def of_round(db: Connection, run: StoredRun, round: StoredRound, most: int | None = None) -> list[Result | Ticket]:
    """One for each of the round's jobs and then its asides, in order, whatever the order in which replies came.

    While some jobs have no reply at all, only the tickets of `most` of those: the others' replies are not yet needed.
    """
    refused, wanted = runs.refusals(db, run.id, round.number), [*round.jobs, *round.asides]
    answered = jobs.answered_among(db, wanted)
    wanted = [key for key in wanted if key not in answered and key not in refused][:most] or wanted
    known = {}
    for key, job in jobs.load(db, wanted).items():
        kept = _kept.pop(_fingerprint(job), None) if job.replies else None
        known[key] = kept or _standing(job, refused.get(key, ""))
    if len(known) < len(set(wanted)):
        raise runs.Overtaken  # by a purge
    return [known[key] for key in wanted]


def still_open(standings: list[Result | Ticket]) -> list[Ticket]:
    return list({one.key: one for one in standings if isinstance(one, Ticket)}.values())


def _standing(job: StoredJob, refusal: str, read: dict[int, tuple[Any, list[str]]] | None = None) -> Result | Ticket:
    request, best, sent_back = decode_request(job.request), None, None
    for attempt in range(_HOSTED_ATTEMPTS if is_hosted(job.worker) else 1):
        if attempt not in job.replies:
            if not refusal:
                return Ticket(job.key, job.worker, request, attempt, sent_back)
            break
        if job.replies[attempt] == TOO_MUCH:
            if request.divisible:
                refusal = CUT_OFF
                break
            sent_back = _SHORTER
            continue
        reply, problems = request.read(job.replies[attempt])
        if read is not None:
            read[attempt] = reply, problems
        best = reply or best
        if not problems:
            break
        sent_back = job.replies[attempt], problems
    return Result(request, best, job.worker, "" if best else refusal or UNREADABLE)


def _fingerprint(job: StoredJob) -> str:
    return job.key + "".join(map(sha256, (job.request, *(body for _, body in sorted(job.replies.items())))))
