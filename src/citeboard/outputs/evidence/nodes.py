"""Entries as the nodes of a map, with their quotes in context."""

import re
from collections.abc import Mapping, Sequence

from citeboard.outputs import wording
from citeboard.outputs.citing import Presenter
from citeboard.outputs.evidence.records import Change, Flag, Node, Quote, Role
from citeboard.records import results
from citeboard.records.entries import CellDetail, ClaimDetail, FindingDetail, GapDetail, NoteDetail
from citeboard.records.runs import Task
from citeboard.store.entries import Entry, Ground, quote_hash

CONTEXT = 160  # characters on each side of a quote
_ROLES: dict[type, Role] = {ClaimDetail: "claim", FindingDetail: "finding", CellDetail: "cell", GapDetail: "gap"}
_VERDICTS: dict[str, Flag] = {"confirm": "confirmed", "correct": "corrected", "reject": "rejected"}
_EMPTY_CELLS = {"not_found": "Not found", "absent": "Absent", "redacted": "Redacted", "unread": "Not read"}
_BROKEN_START, _BROKEN_END = re.compile(r"^\S{0,30}\s+"), re.compile(r"\s+\S{0,30}$")


class Quotes:
    """Each cited stretch once, cut from the stored text and checked against the hash that was recorded with it."""

    def __init__(self, presenter: Presenter, entries: Sequence[Entry], sources: Mapping[int, int]) -> None:
        self.all: list[Quote] = []
        self.altered = 0
        self._places: dict[tuple[int, int, int, bool], int] = {}
        cited = {_key(ground): ground for entry in entries for ground in entry.cited}
        for key, ground in sorted(cited.items()):  # by version, so that each text is loaded once
            content, citation = presenter.content(ground.version), presenter.cite(ground)
            self.altered += quote_hash(content, ground.start, ground.end) != ground.quote_hash
            before, after = _context(content.text, ground.start, ground.end)
            place = wording.source(citation).removeprefix(f"{citation.document}, ")
            where = sources[ground.document], citation.version, ground.start, ground.end, place
            self._places[key] = len(self.all)
            self.all.append(Quote(*where, before, citation.quote, after, ground.stale))

    def of(self, entry: Entry) -> list[int]:
        return [self._places[_key(ground)] for ground in entry.cited]


def _key(ground: Ground) -> tuple[int, int, int, bool]:
    return ground.version, ground.start, ground.end, ground.stale


def _context(text: str, start: int, end: int) -> tuple[str, str]:
    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
    if start > CONTEXT:
        before = "… " + _BROKEN_START.sub("", before)
    if end + CONTEXT < len(text):
        after = _BROKEN_END.sub("", after) + " …"
    return before, after


def node_of(presenter: Presenter, entry: Entry, task: Task, inquiry: int, quotes: list[int]) -> Node:
    """The presenter names only the documents that may be shown."""
    detail, text = entry.detail, presenter.text(entry)
    reworded, disputed = text != entry.text, presenter.is_disputed(entry)
    role = _ROLES.get(type(detail), "gap" if entry.kind == "gap" else "note")
    flags, marks = _doubts(entry) if not reworded else ([], [])
    changes, decisions = [], []
    said = presenter.said.get(entry.id)
    if entry.stale or (said and (said.verdict or said.notes)):
        item = results.Item(**presenter.item(entry))
        decisions = wording.marks(item.model_copy(update={"stale": False, "disputed": False}))
        changes = [
            Change(wording.change_line(change), change.old, change.new)
            for change, ground in zip(item.changes, (one for one in entry.grounds if one.stale), strict=True)
            if ground.document in presenter.documents
        ]
    if word := presenter.verdict(entry):
        flags.append(_VERDICTS[word.verdict])
    if isinstance(detail, CellDetail) and not reworded and detail.state != "found":
        text = text or _EMPTY_CELLS[detail.state]
        role = "cell" if entry.cited else "gap"
    if isinstance(detail, ClaimDetail) and detail.layout.style == "edit" and not reworded:
        text = wording.statement(
            results.Claim.model_construct(text=text, style="edit", cells=list(detail.layout.cells))
        )
    if isinstance(detail, GapDetail) and not reworded:
        marks += filter(None, [wording.state_line(detail.state)])
    is_conflict = isinstance(detail, NoteDetail) and entry.run is not None and "conflict" in detail.tags
    if is_conflict or (isinstance(detail, FindingDetail) and detail.kind == "conflict"):
        flags.append("conflict")
    if reworded and role == "gap":  # a person has supplied the answer
        role = "cell" if isinstance(detail, CellDetail) else "claim"
    calculations = detail.calculations if isinstance(detail, ClaimDetail | NoteDetail) and not reworded else ()
    return Node(
        id=entry.id,
        role=role,
        kind=entry.kind,
        label=_label(presenter, entry, task),
        text=text,
        status="disputed" if disputed and entry.status == "active" else entry.status,
        author=entry.author,
        confidence=entry.confidence,
        severity=detail.severity if isinstance(detail, FindingDetail | NoteDetail) else None,
        inquiry=inquiry,
        quotes=quotes,
        flags=flags,
        marks=marks,
        decisions=decisions,
        changes=changes,
        workings=[f"{one.expression} = {one.result}" for one in calculations],
    )


def column_name(task: Task, cell: CellDetail) -> str:
    column = task.columns[cell.column]
    return column.name or column.question


def _label(presenter: Presenter, entry: Entry, task: Task) -> str:
    match entry.detail:
        case NoteDetail(label=label) | FindingDetail(topic=label):
            return label
        case CellDetail() as cell:
            return f"{column_name(task, cell)} ({presenter.name(cell.row[0])})"
    return ""


def _doubts(entry: Entry) -> tuple[list[Flag], list[str]]:
    detail, flags, marks = entry.detail, list[Flag](), list[str]()
    if isinstance(detail, ClaimDetail) and detail.standing:
        marks.append("Current term" if detail.standing == "current" else "Displaced")
    if isinstance(detail, ClaimDetail | NoteDetail) and detail.basis == "outside":
        flags.append("outside")
        marks.append("Not from the documents")
    elif isinstance(detail, ClaimDetail) and detail.basis == "judgement":  # a note that is one is simply ungrounded
        flags.append("outside")
        marks.append("The writer’s judgement")
    if isinstance(detail, ClaimDetail | NoteDetail | CellDetail) and detail.unsupported:
        flags.append("unverified")
        marks.append(f"Unverified: its sources do not hold {', '.join(detail.unsupported)}")
    elif isinstance(detail, ClaimDetail) and detail.doubt:
        flags.append("unverified")
        marks.append(f"Unverified: {detail.doubt}")
    return flags, marks
