"""The JSON files that tasks come in and that results are laid out in."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from citeboard.documents.decoding import decode
from citeboard.documents.errors import Unreadable, Unsupported
from citeboard.records.errors import Error


def read_text(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError as failure:
        raise Error(f"{file} cannot be opened ({failure.strerror}). Check the path and its permissions.") from None
    except (Unreadable, Unsupported):
        raise Error(f"{file} is not a text file. Save it as UTF-8.") from None


def read_object(file: Path) -> dict[str, Any]:
    try:
        found = json.loads(read_text(file), strict=False)
    except (ValueError, RecursionError) as failure:
        raise Error(f"{file} is not valid JSON ({failure}). Put that right.") from None
    if not isinstance(found, dict):
        raise Error(f"{file} holds no JSON object. It must begin with a curly bracket.")
    return found


def write_object(file: Path, value: object) -> None:
    """All or nothing."""
    scratch = file.with_name(f".{file.name}.tmp")
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        scratch.write_bytes((json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode(errors="replace"))
        scratch.replace(file)


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as failure:
        cause = getattr(failure, "strerror", None) or failure
        raise Error(f"{place} cannot be written ({cause}). Put that right, or write elsewhere.") from None


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Two commands in one folder of results could each spend its whole budget. SQLite's lock dies with its process."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".lock").touch()
    with closing(sqlite3.connect(folder / ".lock", timeout=0.2, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            raise Error(f"Another command is working in {folder}. Wait until it has finished.") from None
        yield


def is_in_use(folder: Path) -> bool:
    """Whether a command is `alone_in` it. Asking keeps out neither that command nor others who ask."""
    try:
        with closing(sqlite3.connect(f"{(folder / '.lock').as_uri()}?mode=ro", timeout=0, uri=True)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error as failure:
        return failure.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def resolved(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (this one leaves an unknown ~name be)
    except ValueError:
        raise Error(f"{os.fspath(path)!r} is not a path. Name a folder or a file.") from None
