"""The board in one file: a page or a diagram to share, or all of it as data."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from citeboard.board.saving import check_place, write_file
from citeboard.board.wiring import Wiring
from citeboard.ingest.survey import look_at
from citeboard.outputs import evidence
from citeboard.outputs.evidence.diagram import MOST_NODES
from citeboard.outputs.wording import counted
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.records.results import Saved
from citeboard.store import backups, documents, dump, roots
from citeboard.store.roots import Withdrawals


def export(wiring: Wiring, file: Path) -> Saved:
    check_place(file)
    match file.suffix.lower():
        case ".html" | ".htm":
            map = _shareable(wiring)
            return write_file(wiring, file, evidence.page(map).encode(), map.notes)
        case ".mmd":
            map = _shareable(wiring)
            is_cut = sum(node.stands for node in map.nodes) > MOST_NODES
            cut = [f"A diagram shows at most {MOST_NODES} entries. Export a .html file to see more."] if is_cut else []
            return write_file(wiring, file, evidence.mermaid(map, direction="LR").encode(), [*map.notes, *cut])
        case ".json":
            return _whole(wiring, file)
    raise Error(f"A board cannot be exported as {file.name or file}. Name a file that ends in .html, .json or .mmd.")


def _shareable(wiring: Wiring) -> evidence.EvidenceMap:
    return evidence.gather(wiring.store, withheld=_local_only(wiring))


def _whole(wiring: Wiring, file: Path) -> Saved:
    with wiring.store.read() as db:
        data = dump.dump(db, _kept_off(db, wiring.store.folder))
        notes = [backups.PURGES_FORGOTTEN] if backups.has_purged(db) else []
    if held := _local_only(wiring):
        notes.insert(0, f"It holds {counted(len(held), 'local-only document')} in full.")
    saved = write_file(wiring, file, data, notes)
    with suppress(OSError):  # as private as the board itself, where the file system allows
        file.chmod(0o600)
    backups.note_copy(wiring.store, Path(saved.file))
    return saved


def _kept_off(db: Connection, folder: Path | None) -> list[str]:
    """The hashes of the files in followed folders that were purged, or that the board wrote itself."""
    withdrawals, filed = Withdrawals(db), {document.path for document in documents.filed(db, removed=True)}
    found = set()
    for path, seen in look_at(roots.followed(db), folder).files.items():
        if path not in filed and not seen.problem:
            with suppress(OSError):
                if withdrawals.holds(path, "", file_hash := sha256(path.read_bytes())):
                    found.add(file_hash)
    return sorted(found)


def _local_only(wiring: Wiring) -> list[int]:
    with wiring.store.read() as db:
        return [document.id for document in documents.filed(db, removed=True) if document.local_only]
