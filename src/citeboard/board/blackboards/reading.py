"""Reading, which all blackboards share. It is kept by passage, so an edit leaves only what it touched unread."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from citeboard.board.blackboards.desk import Desk, doc_id
from citeboard.board.blackboards.grounding import section_key, sections_called
from citeboard.board.blackboards.replies import Reply, filled, fitting, some_of
from citeboard.board.blackboards.sight import Sight, looking
from citeboard.documents.places import cautions, heading_path, locator, passages_in
from citeboard.documents.windows import windows
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.errors import Error
from citeboard.store import readings
from citeboard.store.documents import Filed
from citeboard.store.readings import Stretch

_Spans = list[tuple[int, int]]
_WINDOW_BYTES = 15_000
_NO_MATTER = (Kind.FURNITURE, Kind.CONTENTS)


class Progress:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._marked, self._noted = readings.marked(sight.db), readings.noted(sight.db)

    def unread(self, document: Filed) -> _Spans | None:
        """What is left of it, or None if it has not been opened. A document with no text has nothing left."""
        if document.version is None:
            return []
        marked, noted = self._marked[document.id], self._noted[document.id]
        if not marked and not noted:
            return None
        key = self._sight.key(document.version), hash((*marked, None, *noted))
        return self._sight.desk.unread.get(key, partial(self._work_out, document.version, marked, noted))

    def state(self, document: Filed) -> str:
        if document.version is None:
            return "unreadable"
        unread = self.unread(document)
        return "unread" if unread is None else "partly_read" if unread else "read"

    def left(self, among: Iterable[Filed]) -> list[Filed]:
        return [document for document in among if self.unread(document) != []]

    def _work_out(self, current: int, marked: Sequence[Stretch], noted: Sequence[Stretch]) -> _Spans:
        content, read = self._sight.content, defaultdict[int, _Spans](list)
        for version, start, end in marked:
            read[version].append((start, end))
        for version in {note.version for note in noted}:  # a note shows that the swarm read its whole window
            cut = [(window.start, window.end) for window in windows(content(version))]
            starts = [start for start, _ in cut]
            read[version] += {cut[bisect_right(starts, note.start) - 1] for note in noted if note.version == version}
        merged = {version: _merged(spans) for version, spans in read.items()}
        seen = {
            (passage.hash, passage.occurrence)
            for version, spans in merged.items()
            for passage in _within(content(version), spans)
        }
        unread = []
        for passage in content(current).passages:
            if passage.kind not in _NO_MATTER and (passage.hash, passage.occurrence) not in seen:
                begun = (end for start, end in merged.get(current, ()) if start <= passage.start < end)
                unread.append((next(begun, passage.start), passage.end))
        return unread


def _merged(spans: _Spans) -> _Spans:
    merged: _Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _within(content: Content, spans: _Spans) -> Iterator[Passage]:
    for start, end in spans:
        touched = (content.passages[index] for index in passages_in(content, start, end))
        yield from (passage for passage in touched if start <= passage.start and passage.end <= end)


def mark_read(desk: Desk, blackboard_id: str, name: str, sections: Sequence[str] = ()) -> Reply:
    with desk.store.write() as tx:
        sight = Sight(desk, tx.db)
        blackboard, (document, version) = sight.blackboard(blackboard_id), sight.shelf.with_text(name)
        content, declared = sight.content(version), readings.sections(tx.db, document.id, version)
        keys = {section_key(section) for section in sections}
        found = {section: sections_called(content, section) for section in sections}
        named = {section_key(one) for one in declared}
        if unknown := [section for section, spans in found.items() if not spans and section_key(section) not in named]:
            known = [*declared] or [one.number or one.heading for one in content.sections if one.parent is None]
            choice = f"Name some of {some_of(known)}, or leave" if known else "Leave"
            raise Error(f"{document.name} has no section {some_of(unknown)}. {choice} sections out to mark all of it.")
        readings.mark_sections(tx, document.id, version, [one for one in declared if section_key(one) in keys])
        left = [one for one, is_read in declared.items() if not is_read and section_key(one) not in keys]
        is_whole = not sections or (declared and not left)
        spans = [(0, len(content.text))] if is_whole else [span for spans in found.values() for span in spans]
        readings.mark(tx, document.id, (Stretch(version, *span) for span in spans))
    with looking(desk) as sight:
        progress = Progress(sight)
        state = progress.state(document)
        return {
            "doc_id": doc_id(document),
            "name": document.name,
            "reading": "partly_read" if state == "unread" else state,
            "unread_documents": len(progress.left(sight.scope(blackboard))),
        } | filled(unread_sections=[] if state == "read" else left)


def read_next(desk: Desk, blackboard_id: str = "", name: str = "", offset: int | None = None) -> Reply:
    """Hand out the next unread stretch, or the one at an offset. It then counts as read."""
    desk.sync()
    with looking(desk) as sight:  # worked out, and kept, before the write lock is taken
        Progress(sight).left(sight.scope(sight.blackboard(blackboard_id) if blackboard_id else None))
    with desk.store.write() as tx:  # so that two readers are given different stretches
        sight = Sight(desk, tx.db)
        scope, progress = sight.scope(sight.blackboard(blackboard_id) if blackboard_id else None), Progress(sight)
        if offset is not None and not name:
            raise Error("An offset is a place in one document. Give the document too.")
        if not name and not (left := progress.left(scope)):
            note = "All has been read, here or earlier. Give a document to read it again."
            return {"unread_documents": 0, "note": note if scope else "There are no documents. Add some first."}
        document, version = sight.shelf.with_text(name or doc_id(left[0]))
        content, unread = sight.content(version), progress.unread(document)
        if offset is not None and not 0 <= offset < len(content.text):
            raise Error(f"{document.name} has no offset {offset:,}. It has {len(content.text):,} characters.")
        start = offset if offset is not None else unread[0][0] if unread else 0
        end = _window_end(content, start)
        if offset is None and unread:
            end = min(end, max(last for first, last in unread if first < end))
        readings.mark(tx, document.id, [Stretch(version, start, end)])
    with looking(desk) as sight:
        return {
            "document": document.name,
            **_bearings(content, start, end),
            "text": content.text[start:end],
            **filled(next_offset=content.text[end:].strip() and end),
            "unread_documents": len(Progress(sight).left(scope)),
        }


def _window_end(content: Content, start: int) -> int:
    """As much as fits a reply, ending with a passage and, if one is near, before a heading."""
    end = start + fitting(content.text[start:], _WINDOW_BYTES)
    if end == len(content.text):
        return end
    later = [content.passages[index] for index in passages_in(content, (start + 2 * end) // 3, end)[1:]]
    return ([one.start for one in later if one.kind is Kind.HEADING] or [one.start for one in later] or [end])[-1]


def _bearings(content: Content, start: int, end: int) -> Reply:
    """What a reader who starts here needs of the text before."""
    touched = passages_in(content, start, end)
    if not start or not touched:
        return filled(cautions=cautions(content, start, end))
    first = content.passages[touched[0]]
    index = content.blocks[first.block].table
    table = None if index is None else content.tables[index]
    return filled(
        starts_at=locator(content, first.start, first.end),
        under=" > ".join(heading_path(content, first)),
        table_header=table and " | ".join(filter(None, (table.caption, table.scale, *table.columns))),
        cautions=cautions(content, start, end),
    )
