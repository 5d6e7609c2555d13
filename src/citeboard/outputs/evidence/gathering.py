"""Reads the board into an evidence map."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import msgspec
from sqlalchemy import Connection, select

from citeboard.outputs.citing import Presenter
from citeboard.outputs.evidence.inquiries import inquiries_of, mark_conclusions, part_of
from citeboard.outputs.evidence.nodes import Quotes, node_of
from citeboard.outputs.evidence.playback import mark_steps
from citeboard.outputs.evidence.questions import mark_questions
from citeboard.outputs.evidence.records import Edge, EvidenceMap, Source
from citeboard.outputs.evidence.selection import MOST_ENTRIES, WITHHELD, Selection, choose
from citeboard.outputs.evidence.support import trace_sources
from citeboard.outputs.wording import counted
from citeboard.records.content import Unread
from citeboard.records.entries import ClaimDetail
from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.store import blackboards, decisions, journal, readings, roots, schema
from citeboard.store.database import Store
from citeboard.store.entries import Entry

_UNTITLED = "Documents"
_SAY_NOTHING = ("documents", "docs", "files")  # as the name of a folder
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
        cited = {ground.document for entry in shown for ground in entry.cited}
        sources = _sources(presenter, cited, None if inquiry is None else blackboards.scope(db, inquiry))
        quotes = Quotes(presenter, shown, {id: index for index, id in enumerate(sources)})
        inquiries = inquiries_of(presenter, chosen, tasks)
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
            questions=[],
            steps=[],
            rulings=[
                f"{presenter.name(ruling.document)} {ruling.verb} {presenter.name(ruling.other)}"
                for ruling in decisions.rulings(db)
                if ruling.document in sources or ruling.other in sources
            ],
            altered=quotes.altered,
            notes=list(_notes(presenter, chosen)),
        )
        mark_questions(presenter, map, chosen, places, inquiry)
        trace_sources(map)
        mark_steps(db, map, shown)
        for entry in chosen.entries:
            index = places.get(entry.serial)
            node = None if index is None else map.nodes[index]
            if part := part_of(presenter, entry, tasks[entry.inquiry], index, node):
                inquiries[entry.inquiry, entry.run].parts.append(part)
        mark_conclusions(map)
    return map


def _is_heading(entry: Entry) -> bool:
    """One that cites something, or says what it should not, is shown as any other claim."""
    detail = entry.detail
    return (
        isinstance(detail, ClaimDetail) and detail.layout.style in _HEADINGS and not (entry.cited or detail.unsupported)
    )


def _title(presenter: Presenter) -> str:
    """The folder that holds all the documents, if there is one."""
    followed = roots.followed(presenter.db)
    folders = {root.path if root.folder else root.path.parent for root in followed if not root.local_only}
    if len({folder.anchor for folder in folders}) != 1:
        return _UNTITLED
    shared = Path(os.path.commonpath(folders))
    if shared.name.lower() in _SAY_NOTHING:
        shared = shared.parent
    return os.fsencode(shared.name).decode(errors="replace") or _UNTITLED


def _sources(presenter: Presenter, cited: set[int], scope: set[int] | None) -> dict[int, Source]:
    """The documents in scope, and any other that is cited, though it may have left the board."""
    stored = presenter.db.execute(select(*schema.versions.c["id", "title", "characters", "unread"]))
    versions = {id: rest for id, *rest in stored}
    found, marked = {}, readings.marked(presenter.db)
    for id, document in presenter.documents.items():
        if id in cited or (document.state != "removed" and (scope is None or id in scope)):
            title, characters, parts = versions.get(document.version, ("", 0, b"[]"))
            unread = [
                ": ".join(filter(None, (part.place, part.reason)))
                for part in msgspec.json.decode(parts, type=list[Unread])
            ]
            reasons = unread or list(filter(None, [document.reason]))
            read = _length([(start, end) for version, start, end in marked[id] if version == document.version])
            share = round(100 * read / characters) if read else None
            found[id] = Source(document.name, title, characters, document.state, reasons, share)
    return found


def _length(stretches: list[tuple[int, int]]) -> int:
    """Of their union."""
    length = reach = 0
    for start, end in sorted(stretches):
        length += max(end - max(start, reach), 0)
        reach = max(reach, end)
    return length


def _edges(chosen: Selection, places: Mapping[int, int]) -> list[Edge]:
    """A contradiction may be stored both ways round, and is one edge."""
    edges = []
    for source, relation, target in chosen.links:
        if source in places and target in places:
            ends = places[source], places[target]
            first, second = sorted(ends, reverse=True) if relation == "contradicts" else ends
            edges.append(Edge(first, relation, second))
    return list(dict.fromkeys(edges))


def _notes(presenter: _Discreet, chosen: Selection) -> Iterator[str]:
    if presenter.withheld:
        documents, derived = counted(len(presenter.withheld), "local-only document"), len(chosen.withheld)
        yield f"Left out: {documents}, and {counted(derived, 'entry', 'entries')} that came from such documents."
    if chosen.surplus:
        yield (
            f"Left out, and not counted here: {counted(chosen.surplus, 'entry', 'entries')}, as a map holds "
            f"{MOST_ENTRIES:,}. Results, disputes and what they rest on were kept first."
        )
