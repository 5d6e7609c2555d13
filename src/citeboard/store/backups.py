"""A backup is the board's whole database in one file. A JSON export can be restored like one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, unquote

from sqlalchemy import Connection, exists, select

from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import Backup, Restored
from citeboard.store import dump, journal, roots, schema
from citeboard.store.audit import verify
from citeboard.store.database import Damaged, Store, backend_of, has_board
from citeboard.store.embedded import Embedded
from citeboard.store.location import DATABASE_FILE, Address, Place, place_of
from citeboard.store.transfer import transfer

_SQLITE = b"SQLite format 3\0"
PURGES_FORGOTTEN = (
    "If an attachment was purged and its message or archive is still in a followed folder, a board restored from JSON "
    "may read it again. Purge it again there, or use `citeboard backup`."
)


def back_up(store: Store, file: Path) -> Backup:
    """The file appears whole or not at all. Only an earlier backup is ever overwritten."""
    file = file.resolve()
    with store.read() as db:
        earlier = backups_since(db, 0)
    if store.encloses(file):
        raise Error(f"{file} is inside the board, and would be lost with it. Name a file somewhere else.")
    if file.exists() and not (file in earlier and _is_database(file)):
        raise Error(f"{file} exists, and is not a backup of this board. Name a new file.")
    with _explained(file), tempfile.TemporaryDirectory(prefix=".backup-", dir=file.parent) as scratch:
        note_copy(store, file)
        copy = Path(scratch, DATABASE_FILE)
        copy.touch(mode=0o600)
        _copy_to(store, copy)
        with closing(Store(copy.parent)) as copied, copied.read() as db:
            position = journal.head(db)
        with copy.open("rb+") as written:
            os.fsync(written.fileno())
        copy.replace(file)
    return Backup(file=str(file), position=position, size=file.stat().st_size)


def restore(place: Place, file: Path, observer: Observer) -> Restored:
    """Verify the backup, keep a safety copy of the board that is there, and only then replace it."""
    if not file.is_file():
        raise Error(f"There is no file {file}. Name a backup, or a board's JSON export.")
    beside = place if isinstance(place, Path) else Path.cwd() / place.schema  # a board on a server has no folder
    with _explained(beside):
        beside.parent.mkdir(parents=True, exist_ok=True)
    with (
        _explained(beside.parent),
        tempfile.TemporaryDirectory(prefix=".restore-", dir=beside.parent) as scratch,
        closing(_verified_copy(file, Path(scratch), observer)) as backup,
    ):
        safety = _keep_safe(place, beside, heir=backup)
        _note_backups(backup, [file.resolve()])
        with closing(Store(place)) as store:
            if isinstance(store.backend, Embedded) and isinstance(backup.backend, Embedded):
                store.backend.become(backup.backend)
            else:
                transfer(backup, store, observer, replace=True)
        with backup.read() as db:
            if has_purged(db) and not _is_database(file):
                observer.notice(PURGES_FORGOTTEN)
            return Restored(position=journal.head(db), safety_copy=str(safety) if safety else None)


def note_copy(store: Store, place: Place) -> None:
    """So that a purge can say where the text may still be."""
    with suppress(Error):  # a read-only board can be copied too
        _note_backups(store, [place.resolve() if isinstance(place, Path) else place])


def has_purged(db: Connection) -> bool:
    return bool(db.scalar(select(exists().where(schema.journal.c.kind == "purged"))))


def backups_since(db: Connection, position: int) -> list[Place]:
    """The files and other boards that may hold what the board held at a position."""
    table = schema.backups
    paths = dict.fromkeys(db.scalars(select(table.c.path).where(table.c.since > position).order_by(table.c.since)))
    return [place_of(unquote(path.name)) if str(path).startswith("postgresql%3A") else path for path in paths]


def _verified_copy(file: Path, scratch: Path, observer: Observer) -> Store:
    """Checked and migrated as a copy, so that the backup itself is never written to."""
    refusal = f"{file} was not restored, and the board is as it was"
    if is_database := _is_database(file):
        shutil.copyfile(file, scratch / DATABASE_FILE)
    elif file.suffix.lower() != ".json":
        raise Error(f"{refusal}: it is not a backup. Name a file that `citeboard backup` wrote, or a .json export.")
    try:
        with closing(Store(scratch)) as copy:
            if not is_database:
                dump.load(copy, file.read_bytes())
            problems = verify(copy, observer).problems
    except Damaged:
        problems = ["It is damaged."]
    except Error as failure:
        raise Error(f"{refusal}. {str(failure).replace(str(scratch), str(file))}") from failure
    if problems:
        remedy = "Use another backup." if is_database else "If its keys were sorted, use the file as it was exported."
        raise Error(f"{refusal}. {problems[0]} {remedy}")
    return Store(scratch)


def _copy_to(store: Store, file: Path) -> None:
    if isinstance(store.backend, Embedded):
        store.backend.copy_to(file)
    else:
        with closing(Store(file.parent)) as copy:
            transfer(store, copy, Observer())


def _keep_safe(place: Place, beside: Path, heir: Store) -> Place | None:
    """Make the safety copy, if there is a board. Its list of backups and its local-only marks pass to the heir."""
    if not has_board(place):
        return None
    label = f"before-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    safety: Place = beside.with_name(f".{beside.name.lstrip('.')}-{label}.db")
    try:
        with closing(Store(place)) as store:
            back_up(store, Path(safety))
            with store.read() as db:
                known, marked = backups_since(db, 0), [root.path for root in roots.followed(db) if root.local_only]
    except Damaged:
        safety = _set_aside(place, Path(safety), label)
        known, marked = [safety], []
    _note_backups(heir, known)
    with heir.write() as tx:
        for path in marked:
            roots.mark(tx, path, local_only=True)
    return safety


def _set_aside(damaged: Place, file: Path, label: str) -> Place:
    if isinstance(damaged, Address):
        with closing(backend_of(damaged)) as server, server.migrating() as db:
            db.exec_driver_sql(f"ALTER SCHEMA {damaged.schema} RENAME TO {damaged.sibling(label).schema}")
        return damaged.sibling(label)
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            shutil.move(damaged / f"{DATABASE_FILE}{ending}", f"{file}{ending}")
    return file


def _note_backups(store: Store, places: list[Place]) -> None:
    with store.write() as tx:
        for place in dict.fromkeys(places):
            tx.record("backed_up")
            tx.add(schema.backups, {"path": place if isinstance(place, Path) else Path(quote(str(place), safe=""))})


def _is_database(file: Path) -> bool:
    with _explained(file), file.open("rb") as opened:
        return opened.read(len(_SQLITE)) == _SQLITE


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        raise Error(f"{path} cannot be used ({failure.strerror}). Check its folder, and the space there.") from failure
