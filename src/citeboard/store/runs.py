"""Runs: admission, fence, rounds and the one outcome."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, and_, exists, func, select

from citeboard.records.errors import Error
from citeboard.records.hashing import content_key, sha256
from citeboard.records.runs import Admission, Crew, Outcome, Reach, RunState, Task, run_name
from citeboard.store import schema
from citeboard.store.journal import Transaction

_runs, _states, _outcomes, _rounds = schema.runs, schema.run_states, schema.outcomes, schema.rounds
_inputs = schema.round_inputs


class Overtaken(Exception):
    """The run was paused, resumed, ended or advanced by another process, so this write is void."""


class StoredRun(Struct, frozen=True):
    id: int
    position: int  # of its admission: it sees the board as of then
    inquiry: str
    key: str
    admission: Admission
    started: float
    state: RunState | Outcome
    reason: str
    fence: int
    reach: Reach | None  # None until it has its outcome

    @property
    def ended(self) -> bool:
        return self.reach is not None

    @property
    def name(self) -> str:
        return run_name(self.id)


class StoredRound(Struct, frozen=True):
    number: int
    checkpoint: bytes
    held: int
    jobs: list[str]  # keys, in the order in which the runtime asked
    position: int
    asides: dict[str, str] = {}  # the keys of second opinions, each with that of the job it is about
    starts_over: bool = False  # it has no jobs and no checkpoint, and the next step is a first one


def inquiry_of(task: Task) -> str:
    """One question is one inquiry whatever documents it is put to, so that decisions on its answers carry over."""
    return content_key(task.gist.question if task.command == "ask" else task.gist)[:16]


def listed(db: Connection, *where: ColumnElement[bool], last: int | None = None) -> list[StoredRun]:
    """Runs, oldest first."""
    query = (
        select(_runs, _states.c.state, _states.c.reason, _states.c.fence, _outcomes.c.reach)
        .join(_states, and_(_states.c.run == _runs.c.id, schema.true_at(_states)))
        .outerjoin(_outcomes, _outcomes.c.run == _runs.c.id)
    )
    rows = db.execute(query.where(*where).order_by(_runs.c.id.desc()).limit(last)).all()
    return [
        StoredRun(
            row.id,
            row.since,
            row.inquiry,
            row.key,
            msgspec.json.decode(row.admission, type=Admission),
            row.started,
            row.state,
            row.reason,
            row.fence,
            row.reach and msgspec.json.decode(row.reach, type=Reach),
        )
        for row in reversed(rows)
    ]


def numbered(run: int) -> ColumnElement[bool]:
    return _runs.c.id == run


def get(db: Connection, run: int) -> StoredRun:
    for found in listed(db, _runs.c.id == run):
        return found
    raise Error(f"There is no run {run_name(run)}. `citeboard runs` lists those there are.")


def named(db: Connection, name: str) -> StoredRun:
    number = name.strip().lower().removeprefix("r")
    if not (number.isdecimal() and len(number) < 10):
        raise Error(f"{name} is not the name of a run, which looks like r12. `citeboard runs` lists them.")
    return get(db, int(number))


def unfinished(db: Connection) -> list[StoredRun]:
    return listed(db, _outcomes.c.run.is_(None))


def alike(admission: Admission) -> ColumnElement[bool]:
    """The runs of one task for which the same workers were named, of which the latest speaks for all."""
    return _runs.c.series == _series(admission)


def _series(admission: Admission) -> str:
    named = msgspec.structs.replace(admission.crew, writer=admission.relieved or admission.crew.writer)
    return content_key(admission.task.gist, named, admission.runtime)


def open_inquiry(tx: Transaction, task: Task) -> str:
    inquiry = inquiry_of(task)
    if not tx.db.scalar(select(exists().where(schema.inquiries.c.id == inquiry))):
        tx.add(schema.inquiries, {"id": inquiry, "task": msgspec.json.encode(task)})
    return inquiry


def admit(tx: Transaction, admission: Admission, key: str, predecessor: int | None) -> StoredRun:
    # Numbered by admissions in the journal, so that the name of a purged run is never given again.
    id = tx.db.execute(select(func.count()).where(schema.journal.c.kind == "admitted")).scalar_one() + 1
    terms = msgspec.json.encode(admission)
    tx.record("admitted", run=id, admission=sha256(terms))
    inquiry = open_inquiry(tx, admission.task)
    row = {"id": id, "inquiry": inquiry, "series": _series(admission), "key": key, "admission": terms}
    tx.add(_runs, row | {"started": tx.now, "predecessor": predecessor})
    tx.add(_states, {"run": id, "state": "running", "reason": "", "fence": 1})
    if admission.budget is not None:
        tx.add(schema.spending, {"run": id, "cost": 0})
    return get(tx.db, id)


def hold_fence(tx: Transaction, run: int, fence: int) -> None:
    """Stop a writer that no longer has the run."""
    now = listed(tx.db, _runs.c.id == run)
    if not now or now[0].ended or now[0].fence != fence:
        raise Overtaken


def set_state(tx: Transaction, run: StoredRun, state: RunState, reason: str = "", *, fence_off: bool = False) -> None:
    """With `fence_off`, all who are working on the run lose it."""
    hold_fence(tx, run.id, run.fence)
    tx.record(state, run=run.id, reason=reason)
    tx.revise(_states, _states.c.run == run.id, state=state, reason=reason, fence=run.fence + fence_off)


def conclude(tx: Transaction, run: StoredRun, outcome: Outcome, reason: str = "", reach: Reach | None = None) -> None:
    hold_fence(tx, run.id, run.fence)
    tx.record(outcome, run=run.id, reason=reason)
    tx.add(_outcomes, {"run": run.id, "outcome": outcome, "reach": msgspec.json.encode(reach or Reach())})
    tx.revise(_states, _states.c.run == run.id, state=outcome, reason=reason, fence=run.fence + 1)


def latest_round(db: Connection, run: int) -> StoredRound | None:
    row = db.execute(select(_rounds).where(_rounds.c.run == run).order_by(_rounds.c.number.desc()).limit(1)).first()
    if row is None:
        return None
    table = schema.round_jobs
    keys = select(table.c.job).where(table.c.run == run, table.c.round == row.number, table.c.place >= 0)
    of_round = select(*_inputs.c["kind", "subject", "value"]).where(_inputs.c.run == run, _inputs.c.round == row.number)
    inputs = db.execute(of_round.order_by(_inputs.c.subject)).all()
    asides = {key: about for kind, key, about in inputs if kind == "aside"}
    jobs, starts_over = list(db.scalars(keys.order_by(table.c.place))), any(one.kind == "crew" for one in inputs)
    return StoredRound(row.number, row.checkpoint, row.held, jobs, row.since, asides, starts_over)


def jobs_since(db: Connection, run: int, position: int) -> list[str]:
    """What the runtime asked for in the rounds after a journal position, each once."""
    table = schema.round_jobs
    later = select(_rounds.c.number).where(_rounds.c.run == run, _rounds.c.since > position)
    keys = select(table.c.job).where(table.c.run == run, table.c.round.in_(later), table.c.place >= 0)
    return list(dict.fromkeys(db.scalars(keys.order_by(table.c.round, table.c.place))))


def end_of(db: Connection, run: StoredRun) -> int | None:
    """The position of its outcome."""
    position: int | None = db.scalar(select(_outcomes.c.since).where(_outcomes.c.run == run.id))
    return position


def hold_round(tx: Transaction, run: StoredRun, number: int) -> None:
    """Stop a writer that advanced from a round which is no longer the latest. Round 0 is the admission."""
    hold_fence(tx, run.id, run.fence)
    if (tx.db.scalar(select(func.max(_rounds.c.number)).where(_rounds.c.run == run.id)) or 0) != number:
        raise Overtaken


def reach_so_far(db: Connection, run: int) -> Reach:
    """Of a run that has not ended."""
    latest = select(func.max(_rounds.c.since)).where(_rounds.c.run == run).scalar_subquery()
    body = db.scalar(select(schema.payloads.c.body).where(schema.payloads.c.position == latest))
    return msgspec.convert(msgspec.json.decode(body).get("reach", {}) if body else {}, Reach)


def add_round(
    tx: Transaction, run: int, number: int, checkpoint: bytes, held: int, jobs: Sequence[str], reach: Reach
) -> None:
    marks = {"jobs": content_key(sorted(jobs)), "checkpoint": sha256(checkpoint)}
    tx.record("round", run=run, document=None, number=number, reach=reach, **marks)
    tx.db.execute(_rounds.update().where(_rounds.c.run == run).values(checkpoint=b""))  # only the latest is ever read
    tx.add(_rounds, {"run": run, "number": number, "checkpoint": checkpoint, "held": held})
    rows = ({"run": run, "round": number, "place": place, "job": key} for place, key in enumerate(jobs))
    tx.add(schema.round_jobs, *rows)


def add_asides(tx: Transaction, run: int, number: int, asides: Mapping[str, str]) -> None:
    """Their places are negative, which keeps them from the runtime."""
    tx.record("second_opinions_asked", run=run, jobs=content_key(sorted(asides)))
    here = {"run": run, "round": number}
    tx.add(schema.round_jobs, *(here | {"place": -place, "job": key} for place, key in enumerate(asides, 1)))
    tx.add(_inputs, *(here | {"kind": "aside", "subject": key, "value": about} for key, about in asides.items()))


def start_over(tx: Transaction, run: StoredRun, number: int, crew: Crew) -> None:
    """Add a round from which the run begins again, with this crew."""
    add_round(tx, run.id, number, b"", 0, [], Reach())
    row = {"run": run.id, "round": number, "kind": "crew", "subject": "", "value": msgspec.json.encode(crew).decode()}
    tx.add(_inputs, row)


def crew_in_force(db: Connection, run: StoredRun) -> tuple[Crew, int]:
    """Who works on a run, and since what position."""
    changes = select(*_inputs.c["value", "since"]).where(_inputs.c.run == run.id, _inputs.c.kind == "crew")
    row = db.execute(changes.order_by(_inputs.c.round.desc()).limit(1)).first()
    return (msgspec.json.decode(row.value, type=Crew), row.since) if row else (run.admission.crew, run.position)


def refuse(tx: Transaction, run: StoredRun, number: int, job: str, reason: str) -> None:
    """Record that a round must go on without a job."""
    hold_round(tx, run, number)
    if job not in refusals(tx.db, run.id, number):
        tx.record("refused", run=run.id, job=job, reason=reason)
        row = {"run": run.id, "round": number, "kind": "refusal", "subject": job, "value": reason}
        tx.add(schema.round_inputs, row)


def steer(tx: Transaction, run: StoredRun, directive: str) -> None:
    """A person's instruction, for the run's next step."""
    position = tx.record("steered", run=run.id, directive=directive)
    row = {"run": run.id, "round": 0, "kind": "directive", "subject": str(position), "value": directive}
    tx.add(schema.round_inputs, row)


def directives(db: Connection, run: int) -> list[str]:
    table = schema.round_inputs
    given = select(table.c.value).where(table.c.run == run, table.c.kind == "directive")
    return list(db.scalars(given.order_by(table.c.since)))


def refusals(db: Connection, run: int, number: int) -> dict[str, str]:
    table = schema.round_inputs
    of_round = and_(table.c.run == run, table.c.round == number, table.c.kind == "refusal")
    return dict(db.execute(select(table.c.subject, table.c.value).where(of_round)).all())


def was_undone(db: Connection, run: int) -> bool:
    journal, payloads = schema.journal, schema.payloads
    undoing = and_(payloads.c.run == run, payloads.c.position == journal.c.position, journal.c.kind == "undone")
    return bool(db.scalar(select(exists().where(undoing))))
