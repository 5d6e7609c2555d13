"""Looks at the folders and files that a board follows."""

import os
import stat
import time
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from citeboard.documents import limits
from citeboard.documents.litter import is_litter
from citeboard.store.location import DATABASE_FILE
from citeboard.store.roots import Root

SETTINGS_FILE = "citeboard.toml"
_COARSEST_CLOCK_NS = 2_000_000_000  # FAT keeps times to two seconds


class Seen(Struct, frozen=True):
    """A file on disk."""

    path: Path
    name: str  # relative to the folder that was added
    root: Root
    stamp: str = ""  # differs after any write; empty when in doubt
    problem: str = ""  # why it cannot be read
    skipped: bool = False  # the problem is no fault
    local_only: bool = False


class Survey(Struct):
    files: dict[Path, Seen] = {}
    missing: list[Path] = []  # folders whose files may be there still


def display_name(path: str) -> str:
    """The same on every system, and valid text."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="replace"))


def look_at(roots: Iterable[Root], board: Path | None) -> Survey:
    survey = Survey()
    # Outermost first, so that a file under two roots is named by the wider one.
    for root in sorted(roots, key=lambda root: len(root.path.parts)):
        if root.folder:
            _walk(root, board, survey)
        elif root.path not in survey.files:
            if os.path.lexists(root.path):
                survey.files[root.path] = see(root.path, root.path.name, root)
            elif _is_out_of_reach(root.path.parent, root) and root.path.parent not in survey.missing:
                survey.missing.append(root.path.parent)
    return survey


def see(path: Path, name: str, root: Root) -> Seen:
    name = display_name(name)
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            if root.folder and not Path(os.path.realpath(path)).is_relative_to(root.path):
                reason = "It is a link that leads outside the folder. Add what it points to, if you want it read."
                return Seen(path, name, root, problem=reason, skipped=True)
            status = path.stat()
    except OSError as failure:
        return Seen(path, name, root, problem=cannot_open(failure))
    if stat.S_ISDIR(status.st_mode):
        return Seen(path, name, root, problem="It is a link to a folder, which is read where it stands.", skipped=True)
    if not stat.S_ISREG(status.st_mode):
        return Seen(path, name, root, problem="It is not an ordinary file. Save its contents as one.", skipped=True)
    if status.st_size > limits.FILE_BYTES:
        return Seen(path, name, root, problem=f"It is larger than {limits.FILE_BYTES:,} bytes. Split it up.")
    return Seen(path, name, root, _stamp(status))


def cannot_open(failure: OSError) -> str:
    return f"It cannot be opened ({failure.strerror}). Put that right, and add it again."


def _stamp(status: os.stat_result) -> str:
    """A rewrite can keep the size and restore the modification time, but it cannot restore the change time."""
    # A second write within one tick of the file system's clock would leave no trace.
    if abs(time.time_ns() - status.st_ctime_ns) < _COARSEST_CLOCK_NS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _is_out_of_reach(folder: Path, root: Root) -> bool:
    try:
        return not any(folder.iterdir()) and str(folder.stat().st_dev) != root.device
    except OSError:
        return True


def _walk(root: Root, board: Path | None, survey: Survey) -> None:
    if _is_out_of_reach(root.path, root):
        survey.missing.append(root.path)
        return
    folders = [(root.path, "")]
    while folders:
        folder, prefix = folders.pop()
        try:
            with os.scandir(folder) as listing:
                inside = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError:
            survey.missing.append(folder)
            continue
        for name, is_folder in sorted(inside.items()):
            path = folder / name
            if is_litter(name) or name == SETTINGS_FILE or path in survey.files or path == board:
                continue
            if is_folder:
                folders.append((path, f"{prefix}{name}/"))
            elif not (name.startswith(DATABASE_FILE) and DATABASE_FILE in inside):
                survey.files[path] = see(path, prefix + name, root)
