"""What is still open on a map, and what has been answered."""

from collections.abc import Mapping
from typing import get_args

from sqlalchemy import select

from citeboard.outputs.citing import Presenter
from citeboard.outputs.evidence.records import EvidenceMap, Question
from citeboard.outputs.evidence.selection import Selection
from citeboard.records.entries import Severity
from citeboard.store import schema, signals


def mark_questions(
    presenter: Presenter, map: EvidenceMap, chosen: Selection, places: Mapping[int, int], inquiry: str | None
) -> None:
    """List the open signals, most pressing first, but for those that only repeat a finding or a gap."""
    db, members = presenter.db, schema.blackboard_entries
    entries, hidden = {entry.serial: entry for entry in chosen.entries}, {entry.serial for entry in chosen.withheld}
    # The signal of a contradiction may quote both its sides.
    unsafe = {target for source, relation, target in chosen.links if relation == "contradicts" and source in hidden}
    agents = set(db.scalars(select(members.c.entry).where(members.c.role == "signal")))
    for signal in signals.listed(db, *([] if inquiry is None else [schema.signals.c.inquiry == inquiry])):
        is_open, index = signal.status == "open", None
        if signal.entry is not None:
            if (index := places.get(signal.entry)) is None:
                continue
            node, entry = map.nodes[index], entries[signal.entry]
            is_open = is_open and signal.entry not in unsafe and presenter.verdict(entry) is None
            # A worker's question is stored as an entry, but is neither a gap nor an assertion.
            if signal.entry in agents or (entry.kind == "strategy" and signal.text == entry.text):
                node.role, node.label = "question", ""
                node.decisions += [] if signal.status == "open" else [f"No longer open: {signal.status}"]
            is_open = is_open and not (signal.text == entry.text and node.role in ("gap", "finding"))
        if is_open:
            map.questions.append(Question(signal.text, signal.kind, signal.priority, index))
    map.questions.sort(key=lambda question: -get_args(Severity).index(question.priority))
    for target in {edge.target for edge in map.edges if edge.relation == "addresses" and map.nodes[edge.source].stands}:
        map.nodes[target].flags.append("addressed")
