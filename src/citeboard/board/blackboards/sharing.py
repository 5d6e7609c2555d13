"""A blackboard as a diagram, or as a page to share."""

from contextlib import suppress
from pathlib import Path

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.replies import Reply, filled
from citeboard.board.blackboards.sight import looking
from citeboard.board.saving import write_file
from citeboard.outputs import evidence
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.store.written import Written

_LONGEST_DIAGRAM = 18_000  # bytes


def diagram(desk: Desk, blackboard_id: str, status: str | None, most: int, signals: bool, direction: str) -> Reply:
    """With fewer entries than asked for, if need be: a diagram that is cut short cannot be drawn."""
    _, map = _gathered(desk, blackboard_id)
    while True:
        drawn = evidence.mermaid(map, status=status, most=most, signals=signals, direction=direction)
        if len(drawn.encode()) <= _LONGEST_DIAGRAM or most == 1:
            return {"mermaid": drawn}
        most = 2 * most // 3


def export(desk: Desk, blackboard_id: str, given: str = "") -> Reply:
    id, map = _gathered(desk, blackboard_id)
    name = f"blackboard-{id}.html"
    path = desk.confined(given or name)
    path = desk.confined(str(path / name)) if path.is_dir() else path
    if path.suffix.lower() != ".html":
        raise Error(f"{given} does not end in .html. Name such a file, or leave the path out.")
    if path.exists() and not _is_as_written(desk, path):
        raise Error(f"{path} exists, and is not an earlier export. Name a new file.")
    saved = write_file(desk.wiring, path, evidence.page(map).encode(), map.notes)
    return {"path": saved.file, "bytes": saved.size} | filled(notes=saved.notes)


def _is_as_written(desk: Desk, path: Path) -> bool:
    """An agent may replace the board's own file, and no page that the user made or edited."""
    with suppress(OSError), desk.store.read() as db:
        return path.is_file() and Written(db).has(sha256(path.read_bytes()))
    return False


def _gathered(desk: Desk, blackboard_id: str) -> tuple[str, evidence.EvidenceMap]:
    desk.sync()
    with looking(desk) as sight:
        id, withheld = sight.blackboard(blackboard_id).id, sight.shelf.withheld
    return id, evidence.gather(desk.store, inquiry=id, withheld=withheld)
