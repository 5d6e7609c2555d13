"""The journal's postings, as the steps in which a map is played back."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from sqlalchemy import Connection, select

from citeboard.outputs.evidence.records import EvidenceMap, Step
from citeboard.records.entries import NoteDetail
from citeboard.store import schema
from citeboard.store.entries import Entry

_RESULT = 1 << 30  # after every iteration


def mark_steps(db: Connection, map: EvidenceMap, entries: Sequence[Entry]) -> None:
    """A step is what one inquiry posted in one iteration, with nothing of another's in between."""
    table, states, journal = schema.entries, schema.entry_states, schema.journal
    postings = select(table.c.serial, table.c.since, journal.c.at).join(journal, journal.c.position == table.c.since)
    posted = {serial: (position, at) for serial, position, at in db.execute(postings)}
    rounds = [entry.detail.iteration if isinstance(entry.detail, NoteDetail) else _RESULT for entry in entries]
    order = sorted(range(len(entries)), key=lambda index: (posted[entries[index].serial][0], rounds[index]))
    starts = []
    for (inquiry, iteration), group in groupby(order, lambda index: (map.nodes[index].inquiry, rounds[index])):
        members = list(group)
        for index in members:
            map.nodes[index].step = len(map.steps)
        position, at = posted[entries[members[0]].serial]
        starts.append(position)
        map.steps.append(
            Step(_label(map.inquiries[inquiry].run, map.inquiries[inquiry].command, iteration), inquiry, at)
        )

    superseded = select(states.c.entry, states.c.since).where(states.c.status == "superseded", schema.true_at(states))
    ended = dict(db.execute(superseded).all())
    successors = {edge.target: edge.source for edge in map.edges if edge.relation == "supersedes"}
    for index, (node, entry) in enumerate(zip(map.nodes, entries, strict=True)):
        if entry.serial in ended:
            by_journal = bisect_right(starts, ended[entry.serial]) - 1
            node.until = map.nodes[successors[index]].step if index in successors else by_journal


def _label(run: str | None, command: str, iteration: int) -> str:
    if command == "read":
        return "First read"
    stage = "result" if iteration == _RESULT else f"iteration {iteration}"
    return f"Run {run}, {stage}" if run else "Cross-check" if command == "check" else stage.capitalize()
