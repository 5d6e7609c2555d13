"""Writing results to files, and never over a source."""

import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from citeboard.board.wiring import Wiring
from citeboard.documents import limits
from citeboard.documents.litter import is_litter
from citeboard.outputs import deliverables
from citeboard.outputs.deliverables.model import Deliverable
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.records.results import Answer, Claim, Run, Saved
from citeboard.store import documents, roots, schema
from citeboard.store.location import DATABASE_FILE
from citeboard.store.written import Written


def save(wiring: Wiring, result: Run, file: Path, template: Path | None) -> Saved:
    return write_file(wiring, file, *file_of(wiring, result, file.name, check(file, template)))


def file_of(wiring: Wiring, result: Run, name: str, template: bytes | None = None) -> tuple[bytes, list[str]]:
    """The bytes of a result's file of that name, and notes on what could not be put in it."""
    from citeboard.outputs.deliverables.builders.answers import claims_for

    ending = deliverables.checked_ending(Path(name).suffix)
    deliverable = deliverables.from_result(result, name)
    claims = claims_for(result, name) if isinstance(result, Answer) else []
    if ending == ".docx" and any(claim.style == "edit" for claim in claims):
        return _marked_up(wiring, claims, template)
    own = _own_template(wiring, claims, ending) if template is None and ending in (".docx", ".xlsx") else None
    data, notes = deliverables.render_noted(deliverable, ending, template or own)
    if own and ending == ".docx":
        notes.append("It has its precedent's styles, headers and footers. Check that those suit the new document.")
    files = list(dict.fromkeys(claim.file for claim in claims if claim.file))
    if len(files) > 1:
        notes.append(f"It holds all of {', '.join(files)}. For one alone, give the file that name.")
    return data, notes + (_not_in_csv(deliverable) if ending == ".csv" else [])


def check(file: Path, template: Path | None = None) -> bytes | None:
    """Refuses what can be refused without a board or a result. Gives the template's bytes."""
    ending = deliverables.checked_ending(file.suffix)
    check_place(file)
    if template is None:
        return None
    from citeboard.outputs.deliverables import templates

    if _is_same(file, template):
        raise Error(f"{file} is the template, which is never written to. Give the new file another name.")
    try:
        if not template.is_file() or template.stat().st_size > limits.FILE_BYTES:
            raise Error(f"There is no template at {template}, or it is too large. Check the path.")
        data = template.read_bytes()
    except OSError as failure:
        raise Error(f"The template {template} cannot be opened ({failure.strerror}). Put that right.") from None
    templates.check(data, ending)
    return data


def check_place(file: Path) -> None:
    try:
        target = Path(os.path.realpath(file))
        if not target.parent.is_dir():
            raise Error(f"There is no folder {file.parent}. Make it first, or write to another.")
        if target.exists() and not target.is_file():
            raise Error(f"{file} is a folder or a device. Give the name of a file.")
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise Error(f"{file} may not be written. Change its permissions or its folder's, or write elsewhere.")
    except (OSError, ValueError) as failure:
        raise _cannot_write(file, failure) from None


def write_file(wiring: Wiring, file: Path, data: bytes, notes: Sequence[str] = ()) -> Saved:
    """All or nothing. While the file stays as written, the board does not take it for a source."""
    check_place(file)
    target = Path(os.path.realpath(file))
    scratch = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        _refuse_sources(wiring, file, target)
        keep_off_board(wiring, data)
        with scratch.open("xb") as opened:
            if target.exists():
                shutil.copymode(target, scratch)
            opened.write(data)
            opened.flush()
            os.fsync(opened.fileno())
        scratch.replace(target)
    except OSError as failure:
        raise _cannot_write(file, failure) from None
    finally:
        with suppress(OSError):
            scratch.unlink()
    return Saved(file=str(file), size=len(data), notes=list(notes))


def keep_off_board(wiring: Wiring, data: bytes) -> None:
    """Saved beside the documents, these bytes must not become one."""
    with suppress(Error), wiring.store.write_cache() as db:  # a board that cannot be written reads nothing new
        Written(db).keep(sha256(data))


def check_against(wiring: Wiring, file: Path, coming: Sequence[Path]) -> None:
    """Refuses a document of the board, and a file that will be one once `coming` has been added."""
    target = Path(os.path.realpath(file))
    try:
        _refuse_sources(wiring, file, target, [Path(os.path.realpath(path)) for path in coming])
    except OSError as failure:
        raise _cannot_write(file, failure) from None


def _refuse_sources(wiring: Wiring, file: Path, target: Path, coming: Sequence[Path] = ()) -> None:
    if target.parent == wiring.store.folder and target.name.startswith(DATABASE_FILE):
        raise Error(f"{file} is the board itself. Give the new file another name.")
    with wiring.store.read() as db:
        filed, followed = documents.filed(db, removed=True), roots.followed(db)
        is_source = any(one.path == target and one.state != "removed" for one in filed)
        is_source = is_source or any(_is_same(target, path) for path in coming)
        if not is_source and target.exists() and not Written(db).has(sha256(target.read_bytes())):
            # A file in a followed folder is a source even if no sync has come upon it yet.
            folders = [*(root.path for root in followed), *coming]
            inside = [str(target.relative_to(folder)) for folder in folders if target.is_relative_to(folder)]
            paths = {one.path for one in filed}
            is_source = not all(map(is_litter, inside)) or any(_is_same(target, path) for path in paths)
    if is_source:
        raise Error(
            f"{file} is one of the board's documents, which are never written to. Give the new file another name."
        )


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def _cannot_write(file: Path, failure: Exception) -> Error:
    if isinstance(failure, PermissionError):
        return Error(
            f"{file} cannot be replaced. If it is open in Word or Excel, close it; else check its permissions."
        )
    return Error(
        f"{file} cannot be written ({getattr(failure, 'strerror', failure)}). Put that right, or write elsewhere."
    )


def _marked_up(wiring: Wiring, claims: Sequence[Claim], template: bytes | None) -> tuple[bytes, list[str]]:
    from citeboard.board.redlining import marked_up

    data, notes = marked_up(wiring, claims)
    if template:
        notes.append("The template was not used: a redline keeps its document's own styles.")
    if any(claim.style not in ("edit", "title", "heading", "subheading") for claim in claims):
        notes.append("A redline holds the edits alone. An .html or .md file has the rest of the answer too.")
    return data, notes


def _own_template(wiring: Wiring, claims: Sequence[Claim], ending: str) -> bytes | None:
    """The form or precedent that the claims name, if it is of this kind."""
    from citeboard.outputs.deliverables.templates import suits

    with wiring.store.read() as db:
        for name in dict.fromkeys(claim.source for claim in claims if claim.source):
            for document in documents.filed(db, schema.documents.c.name == name):
                data = documents.source_bytes(db, document.version)
                if data and suits(data, ending):
                    return data
    return None


def _not_in_csv(deliverable: Deliverable) -> list[str]:
    unread = deliverable.result.coverage.unread if deliverable.result else []
    return [
        *deliverable.warnings,
        *(["A CSV file may not say what was not read. An .xlsx file does."] if unread else []),
    ]
