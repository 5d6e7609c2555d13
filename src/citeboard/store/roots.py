"""What a sync needs to remember: the folders it follows, how files looked, and what the user withdrew."""

import hmac
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from citeboard.store import documents, schema
from citeboard.store.documents import Filed
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction

_PLACE = "at "  # starts the mark of a path, as against that of some bytes


class Root(Struct, frozen=True):
    """A folder or a single file that was added."""

    path: Path
    folder: bool
    device: str  # tells an emptied folder from the mount point of an unplugged drive
    local_only: bool
    machine: str = ""  # on which the path is meant; none if it was added to a board in a folder, which may move


class Look(Struct, frozen=True):
    """A file's size, times and inode when it had this hash."""

    stamp: str
    hash: str


def followed(db: Connection) -> list[Root]:
    table = schema.roots
    query = select(*table.c[Root.__struct_fields__]).where(schema.true_at(table)).order_by(table.c.since)
    return [Root(*row) for row in db.execute(query)]


def is_local_only(among: Iterable[Root], path: Path) -> bool:
    """The innermost folder or file that was added decides."""
    around = [root for root in among if path.is_relative_to(root.path)]
    return bool(around) and max(around, key=lambda root: len(root.path.parts)).local_only


def mark(tx: Transaction, path: Path, local_only: bool) -> None:
    """Set or lift the mark on all that the board has at or under a path."""
    for root in followed(tx.db):
        if root.path.is_relative_to(path) and root.local_only != local_only:
            follow(tx, replace(root, local_only=local_only))
    for document in documents.filed(tx.db, removed=True):
        if document.path.is_relative_to(path) and document.local_only != local_only:
            documents.put(tx, "marked", replace(document, local_only=local_only))


def follow(tx: Transaction, root: Root) -> None:
    # A single file's name stays out of the payload, where no purge would find it.
    tx.record("followed", folder=root.folder, local_only=root.local_only)
    tx.close(schema.roots, schema.roots.c.path == root.path)
    tx.add(schema.roots, msgspec.structs.asdict(root))


def unfollow(tx: Transaction, path: Path) -> None:
    tx.record("unfollowed")
    tx.close(schema.roots, schema.roots.c.path == path)


def looks(db: Connection) -> dict[Path, Look]:
    return {path: Look(stamp, hash) for path, stamp, hash in db.execute(select(schema.files))}


def keep_looks(db: Connection, fresh: Mapping[Path, Look]) -> None:
    for paths in in_batches(fresh):
        db.execute(schema.files.delete().where(schema.files.c.path.in_(paths)))
    if fresh:
        rows = [{"path": path, "stamp": look.stamp, "hash": look.hash} for path, look in fresh.items()]
        db.execute(schema.files.insert(), rows)


class Withdrawals:
    """The documents that the user removed while their files stayed. Only keyed hashes are kept, never names."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._secret = db.execute(select(schema.board.c.secret)).scalar_one()
        rows = db.execute(select(schema.withdrawals)).all()
        self._marks = {mark for mark, _ in rows}
        self._paths = {path_mark for mark, path_mark in rows if mark.startswith(_PLACE)}

    def holds(self, path: Path, member: str = "", source_hash: str = "") -> bool:
        """Whether this place, or these bytes under any name, were withdrawn."""
        return bool(self._marks) and not self._marks.isdisjoint([self._place(path, member), self._mark(source_hash)])

    def add(self, tx: Transaction, document: Filed, source_hashes: Iterable[str]) -> None:
        marks = {self._place(document.path, document.member), *map(self._mark, source_hashes)} - self._marks
        path_mark = self._place(document.path, "")
        tx.add(schema.withdrawals, *({"mark": mark, "path_mark": path_mark} for mark in sorted(marks)))
        self._marks |= marks

    def lift(self, path: Path, file_hash: str) -> bool:
        """Let a file that the user named back on, with all that is inside it. Tells whether it was withdrawn."""
        table = schema.withdrawals
        lifted = (table.c.path_mark == self._place(path, "")) | (table.c.mark == self._mark(file_hash))
        return self._db.execute(table.delete().where(lifted)).rowcount > 0

    def forget_all_but(self, present: Iterable[Path]) -> None:
        """Once a withdrawn file has gone, another at its path is another document."""
        table, kept = schema.withdrawals, {self._place(path, "") for path in present}
        for mark, path_mark in self._db.execute(select(table).where(table.c.mark.startswith(_PLACE))).all():
            if path_mark not in kept:
                self._db.execute(table.delete().where(table.c.mark == mark))

    def has_lapsed(self, present: Iterable[Path]) -> bool:
        return bool(self._paths) and not self._paths <= {self._place(path, "") for path in present}

    def _place(self, path: Path, member: str) -> str:
        return _PLACE + self._mark(f"{path}\0{member}")

    def _mark(self, subject: str) -> str:
        return hmac.digest(self._secret, os.fsencode(subject), "sha256").hex()
