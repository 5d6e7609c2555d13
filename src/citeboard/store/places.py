"""A round's jobs by their places in it. A place says nothing of what is asked, so it can be told to anyone."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, exists, func, select

from citeboard.store import schema
from citeboard.store.jobs import in_batches
from citeboard.store.runs import StoredRound

_places, _rounds, _inputs, _replies = schema.round_jobs, schema.rounds, schema.round_inputs, schema.replies
_RUN, _ROUND = bindparam("run", type_=_places.c.run.type), bindparam("round", type_=_places.c.round.type)
_OF_ROUND = _places.c.run == _RUN, _places.c.round == _ROUND
_IS_REFUSED = exists().where(
    _inputs.c.run == _RUN, _inputs.c.round == _ROUND, _inputs.c.kind == "refusal", _inputs.c.subject == _places.c.job
)
_IS_OVER = exists().where(_rounds.c.run == _RUN, _rounds.c.number > _ROUND)
_WANTED = select(_places.c.job).where(
    *_OF_ROUND, _places.c.place.in_(bindparam("places", expanding=True)), ~_IS_REFUSED, ~_IS_OVER
)


def of_jobs(db: Connection, run: int, round: int, keys: Collection[str]) -> dict[str, int]:
    query = select(_places.c.job, _places.c.place).where(*_OF_ROUND)
    batches = (query.where(_places.c.job.in_(batch)) for batch in in_batches(keys))
    return {key: place for batch in batches for key, place in db.execute(batch, {"run": run, "round": round})}


def wanted_at(db: Connection, run: int, round: int, places: Collection[int]) -> list[str]:
    """The keys of the jobs there, but for those refused. None once the run has gone on to a later round."""
    return list(db.scalars(_WANTED, {"run": run, "round": round, "places": list(places)}))


def outline(db: Connection, run: int, round: int) -> StoredRound | None:
    """What a call needs of its round: neither the checkpoint nor the list of jobs, which may both be large."""
    here = {"run": run, "round": round}
    query = select(*_rounds.c["held", "since"]).where(_rounds.c.run == _RUN, _rounds.c.number == _ROUND)
    if (row := db.execute(query, here).first()) is None:
        return None
    asides = db.scalars(select(_places.c.job).where(*_OF_ROUND, _places.c.place < 0), here)
    return StoredRound(round, b"", row.held, [], row.since, dict.fromkeys(asides, ""))


def answered(db: Connection, run: int) -> tuple[int, int]:
    """How many of the latest round's jobs have a reply, and how many there are."""
    latest = select(func.max(_rounds.c.number)).where(_rounds.c.run == run).scalar_subquery()
    has_reply = exists().where(_replies.c.job == _places.c.job, schema.true_at(_replies))
    counts = select(func.count().filter(has_reply), func.count()).select_from(_places)
    done, total = db.execute(counts.where(_places.c.run == run, _places.c.round == latest)).one()
    return done, total
