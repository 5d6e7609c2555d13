"""Reads the board into an evidence map."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import get_args

import msgspec
from sqlalchemy import Connection, select

from citeboard.outputs import wording
from citeboard.outputs.citing import Presenter
from citeboard.outputs.evidence.nodes import Quotes, column_name, node_of
from citeboard.outputs.evidence.playback import mark_steps
from citeboard.outputs.evidence.records import Edge, EvidenceMap, Inquiry, Node, Part, Question, Source
from citeboard.outputs.evidence.selection import MOST_ENTRIES, Selection, choose
from citeboard.outputs.evidence.support import trace_sources
from citeboard.outputs.runs import run_fields
from citeboard.outputs.wording import counted
from citeboard.records import results
from citeboard.records.content import Unread
from citeboard.records.entries import CellDetail, ClaimDetail, FindingDetail, NoteDetail, Severity
from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.store import decisions, journal, runs, schema, signals
from citeboard.store.database import Store
from citeboard.store.entries import Entry

WITHHELD = "a local-only document"
_HEADINGS = ("title", "heading", "subheading")


class _Discreet(Presenter):
    """Knows nothing of the withheld documents, not even their names."""

    def __init__(self, db: Connection, withheld: Collection[int]) -> None:
        super().__init__(db)
        self.withheld = {id for id in withheld if self.documents.pop(id, None)}

    def name(self, document: int) -> str:
        return WITHHELD if document in self.withheld else super().name(document)


def gather(store: Store, *, inquiry: str | None = None, withheld: Collection[int] = ()) -> EvidenceMap:
    """The whole board, or one inquiry. Nothing in it names, cites or was derived from a withheld document."""
    with store.read() as db:
        presenter, chosen = _Discreet(db, withheld), choose(db, inquiry, withheld)
        stored = db.execute(select(*schema.inquiries.c["id", "task"]))
        tasks = {id: msgspec.json.decode(task, type=Task) for id, task in stored}
        if inquiry is not None and inquiry not in tasks:
            raise Error(f"There is no inquiry {inquiry} on this board. Check its id.")
        shown = [entry for entry in chosen.entries if not _is_heading(entry)]
        places = {entry.serial: index for index, entry in enumerate(shown)}
        sources = _sources(presenter, {ground.document for entry in shown for ground in entry.cited})
        quotes = Quotes(presenter, shown, {id: index for index, id in enumerate(sources)})
        inquiries = _inquiries(presenter, chosen, tasks)
        numbers = {key: index for index, key in enumerate(inquiries)}
        map = EvidenceMap(
            title=_title(presenter) if inquiry is None else presenter.describe(tasks[inquiry]),
            made=journal.timestamp(store.clock()),
            position=journal.head(db),
            sources=list(sources.values()),
            quotes=quotes.all,
            nodes=[
                node_of(presenter, entry, tasks[entry.inquiry], numbers[entry.inquiry, entry.run], quotes.of(entry))
                for entry in shown
            ],
            edges=_edges(chosen, places),
            inquiries=list(inquiries.values()),
            questions=_questions(presenter, inquiry, chosen, places),
            steps=[],
            rulings=[
                f"{presenter.name(ruling.document)} {ruling.verb} {presenter.name(ruling.other)}"
                for ruling in decisions.rulings(db)
            ],
            altered=quotes.altered,
            notes=list(_notes(presenter, chosen)),
        )
        trace_sources(map)
        mark_steps(db, map, shown)
        for entry in chosen.entries:
            index = places.get(entry.serial)
            node = None if index is None else map.nodes[index]
            if part := _part(presenter, entry, tasks[entry.inquiry], index, node):
                inquiries[entry.inquiry, entry.run].parts.append(part)
        _mark_conclusions(map)
    return map


def _is_heading(entry: Entry) -> bool:
    return isinstance(entry.detail, ClaimDetail) and entry.detail.layout.style in _HEADINGS and not entry.cited


def _title(presenter: Presenter) -> str:
    """The folder that holds all the documents, if there is one."""
    folders = {document.path.parent for document in presenter.documents.values() if document.state != "removed"}
    shared = os.path.commonprefix([folder.parts[1:] for folder in folders])
    return os.fsencode(shared[-1]).decode(errors="replace") if shared else "The board"


def _sources(presenter: Presenter, cited: set[int]) -> dict[int, Source]:
    """Every document on the board, and those that have left it but are still cited."""
    stored = presenter.db.execute(select(*schema.versions.c["id", "title", "characters", "unread"]))
    versions = {id: rest for id, *rest in stored}
    found = {}
    for id, document in presenter.documents.items():
        if document.state != "removed" or id in cited:
            title, characters, parts = versions.get(document.version, ("", 0, b"[]"))
            unread = [
                ": ".join(filter(None, (part.place, part.reason)))
                for part in msgspec.json.decode(parts, type=list[Unread])
            ]
            reasons = unread or list(filter(None, [document.reason]))
            found[id] = Source(document.name, title, characters, document.state, reasons)
    return found


def _inquiries(
    presenter: Presenter, chosen: Selection, tasks: Mapping[str, Task]
) -> dict[tuple[str, int | None], Inquiry]:
    hidden = Counter((entry.inquiry, entry.run) for entry in chosen.withheld if entry.status != "superseded")
    stored = {run.id: run for run in runs.listed(presenter.db)}
    found = {}
    for key in dict.fromkeys((entry.inquiry, entry.run) for entry in chosen.entries):
        task, id = tasks[key[0]], key[1]
        inquiry = found[key] = Inquiry(presenter.describe(task), task.command, None, withheld=hidden[key])
        if id is not None:
            run = results.Run(**run_fields(presenter, stored[id], stale=False))
            for part in run.coverage.unread:
                if part.document == WITHHELD:
                    part.place, part.reason = None, ""
            inquiry.title = presenter.describe(stored[id].admission.task)
            inquiry.run, inquiry.worker, inquiry.coverage = run.run, run.model, wording.coverage_lines(run)
            if run.outcome != "completed":
                inquiry.warnings.append(f"This run is {run.outcome}, so its result may lack parts.")
            if run.outdated:
                inquiry.warnings.append("Documents have been added, changed or removed since this run.")
    return found


def _edges(chosen: Selection, places: Mapping[int, int]) -> list[Edge]:
    """A contradiction may be stored both ways round, and is one edge."""
    edges = []
    for source, relation, target in chosen.links:
        if source in places and target in places:
            ends = places[source], places[target]
            first, second = sorted(ends, reverse=True) if relation == "contradicts" else ends
            edges.append(Edge(first, relation, second))
    return list(dict.fromkeys(edges))


def _questions(
    presenter: Presenter, inquiry: str | None, chosen: Selection, places: Mapping[int, int]
) -> list[Question]:
    """The open signals, most pressing first, but for those that only repeat a finding or a gap."""
    table, entries = schema.signals, {entry.serial: entry for entry in chosen.entries}
    hidden = {entry.serial for entry in chosen.withheld}
    # The signal of a contradiction may quote both its sides.
    unsafe = {target for source, relation, target in chosen.links if relation == "contradicts" and source in hidden}
    scope = [] if inquiry is None else [table.c.inquiry == inquiry]
    found = []
    for signal in signals.listed(presenter.db, table.c.status == "open", *scope):
        if signal.entry is not None:
            entry = entries.get(signal.entry)
            if entry is None or signal.entry in unsafe or presenter.verdict(entry):
                continue
            if signal.text == entry.text and (entry.kind == "gap" or isinstance(entry.detail, FindingDetail)):
                continue
        found.append(Question(signal.text, signal.kind, signal.priority, places.get(signal.entry or 0)))
    return sorted(found, key=lambda question: -get_args(Severity).index(question.priority))


def _part(presenter: Presenter, entry: Entry, task: Task, index: int | None, node: Node | None) -> Part | None:
    detail = entry.detail
    if entry.status == "superseded" or presenter.is_rejected(entry):
        return None
    if isinstance(detail, CellDetail):
        return Part("cell", index, columns=(column_name(task, detail),), cells=(presenter.name(detail.row[0]),))
    if isinstance(detail, ClaimDetail):
        layout, text = detail.layout, presenter.text(entry)
        if text != entry.text and node:
            return Part("paragraph" if layout.cells else layout.style, index)
        return Part(layout.style, index, "" if node else text, layout.columns, layout.cells, detail.quoted)
    if node is None or node.role == "gap":
        return None
    if isinstance(detail, NoteDetail):  # a run's notes are its workings; a blackboard has nothing else
        return Part("item", index) if task.command == "blackboard" and entry.kind != "strategy" else None
    return Part("item", index)


def _mark_conclusions(map: EvidenceMap) -> None:
    """A blackboard's observations are its conclusions only until it has drawn some from them."""
    for inquiry in map.inquiries:
        if inquiry.command == "blackboard":
            drawn = [
                part for part in inquiry.parts if part.node is not None and map.nodes[part.node].kind != "observation"
            ]
            inquiry.parts = drawn or inquiry.parts
        for part in inquiry.parts:
            if part.node is not None and map.nodes[part.node].role != "gap":
                map.nodes[part.node].flags.append("conclusion")


def _notes(presenter: _Discreet, chosen: Selection) -> Iterator[str]:
    if presenter.withheld:
        documents, derived = counted(len(presenter.withheld), "local-only document"), len(chosen.withheld)
        yield f"Left out: {documents}, and {counted(derived, 'entry', 'entries')} that came from such documents."
    if chosen.surplus:
        yield (
            f"Left out, and not counted here: {counted(chosen.surplus, 'entry', 'entries')}, as a map holds "
            f"{MOST_ENTRIES:,}. Results, disputes and what they rest on were kept first."
        )
