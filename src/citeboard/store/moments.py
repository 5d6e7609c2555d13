"""Names for positions in the journal: snapshots, runs and plain numbers."""

import re

from sqlalchemy import Connection, select

from citeboard.records.errors import Error
from citeboard.records.results import Snapshot
from citeboard.store import journal, runs, schema
from citeboard.store.database import Store

_snapshots = schema.snapshots
_RUN_OR_POSITION = re.compile(r"(?P<run>r[0-9]{1,9})(?:\.(?P<round>[0-9]{1,9}))?|(?P<position>[0-9]{1,9})")


def take_snapshot(store: Store, label: str) -> Snapshot:
    if _RUN_OR_POSITION.fullmatch(label):
        raise Error(f"“{label}” could be taken for a run or a journal position. Put a word in the label.")
    with store.write() as tx:
        if label in snapshots(tx.db):
            raise Error(f"There is already a snapshot “{label}”, and it cannot be moved. Choose another label.")
        position = tx.record("snapshot", label=label)
        tx.add(_snapshots, {"label": label})
    return Snapshot(label=label, position=position)


def snapshots(db: Connection) -> dict[str, int]:
    return dict(db.execute(select(_snapshots).order_by(_snapshots.c.since)).all())


def position_of(db: Connection, moment: str) -> int:
    """Of a snapshot's label, of "r3" (its end), of "r3.2" (its second round), or of a number."""
    labelled = snapshots(db)
    if moment in labelled:
        return labelled[moment]
    match = _RUN_OR_POSITION.fullmatch(moment)
    if match and match["position"] and int(moment) <= journal.head(db):
        return int(moment)
    if match and match["run"]:
        run, rounds, outcomes = runs.named(db, match["run"]), schema.rounds, schema.outcomes
        query = select(outcomes.c.since).where(outcomes.c.run == run.id)
        if match["round"]:
            query = select(rounds.c.since).where(rounds.c.run == run.id, rounds.c.number == int(match["round"]))
        if position := db.scalar(query):
            return int(position)
        raise Error(f"Run {run.name} has not got as far as that. `citeboard show {run.name}` says where it stands.")
    raise Error(f"“{moment}” is no snapshot, run or journal position of this board. `citeboard history` lists them.")
