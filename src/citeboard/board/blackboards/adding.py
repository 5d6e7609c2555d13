"""Documents that an agent adds, as text or by path."""

from collections import Counter
from collections.abc import Sequence

from citeboard.board.blackboards.desk import Desk, doc_id
from citeboard.board.blackboards.reading import Progress
from citeboard.board.blackboards.replies import Reply, filled
from citeboard.board.blackboards.sight import Sight, looking
from citeboard.ingest import pasting, sync
from citeboard.records.errors import Error
from citeboard.store import blackboards, readings

LONGEST_DOCUMENT = 2_000_000
_LONGEST_NAME = 300
_MOST_SECTIONS = 500
_MOST_LISTED = 50


def add_document(desk: Desk, blackboard_id: str, name: str, text: str, sections: Sequence[str] = ()) -> Reply:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise Error(f"A document's name takes from 1 to {_LONGEST_NAME} printable characters. Give it such a name.")
    if not text.strip() or len(text) > LONGEST_DOCUMENT:
        raise Error(f"A text takes from 1 to {LONGEST_DOCUMENT:,} characters. Add a longer one with bb_add_files.")
    if len(sections) > _MOST_SECTIONS:
        raise Error(f"There are more than {_MOST_SECTIONS} sections. Name only the main ones, or none.")
    with looking(desk) as sight:
        blackboard = sight.blackboard(blackboard_id)
        namesakes = [one for one in sight.shelf.documents.values() if one.name == name and one.version]
        twin = next((one for one in namesakes if one.version and sight.content(one.version).text == text), None)
    document, state = (twin, "unchanged") if twin else pasting.paste(desk.store, name, text)
    with desk.store.write() as tx:
        sight = Sight(desk, tx.db)
        document, version = sight.shelf.with_text(doc_id(document))
        blackboards.attach(tx, blackboard.id, [document.id], "added")
        readings.name_sections(tx, document.id, version, [section for section in sections if section])
        reading = Progress(sight).state(document)
    return {"doc_id": doc_id(document), "name": document.name, "state": state, "reading": reading}


def add_files(desk: Desk, given: Sequence[str], blackboard_id: str = "") -> Reply:
    if not given:
        raise Error("There are no paths. Name a file or a folder.")
    paths = [desk.confined(path) for path in given]
    with looking(desk) as sight:
        blackboard = sight.blackboard(blackboard_id) if blackboard_id else None
    read = sync.add(desk.store, paths, desk.wiring.observer, read=desk.wiring.read_files)
    reports = {report.name: report for report in read.documents}
    with desk.store.write() as tx:
        shelf = desk.shelf(tx.db)
        added = [one for one in shelf.documents.values() if any(map(one.path.is_relative_to, paths))]
        if blackboard:
            blackboards.attach(tx, blackboard.id, [document.id for document in added], "added")
    listed = [
        {"doc_id": doc_id(document), "name": document.name, "state": report.state}
        | filled(reason=shelf.unnamed(report.reason or ""))
        for document in sorted(added, key=lambda document: document.state == "read")
        if (report := reports.get(document.name))
    ]
    kept_back = len(reports.keys() & shelf.withheld_names)
    return {"counts": dict(Counter(one["state"] for one in listed)), "documents": listed[:_MOST_LISTED]} | filled(
        local_only=kept_back and f"{kept_back:,} more are local-only, and are kept from agents."
    )
