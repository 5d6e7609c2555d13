"""Files inside files: what they are called, and how much they may unpack to."""

import re
import unicodedata
from pathlib import PurePosixPath
from typing import NamedTuple

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable, Unsupported

_LONGEST_NAME = 200
# Controls, unpaired surrogates, and the marks that reverse how a name is displayed.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DRIVE = re.compile(r"^[A-Za-z]:(?=/)")


class Member(NamedTuple):
    """An attachment, a mailbox's message or an archive's file, under the name that its container gives it."""

    name: str
    data: bytes
    problem: Unreadable | Unsupported | None = None  # why it could not be taken out


class Allowance:
    """What one file may still unpack to, shared by everything nested in it."""

    def __init__(self) -> None:
        self._members = limits.ARCHIVE_MEMBERS
        self._bytes = limits.UNPACKED_BYTES

    def take(self, members: int, size: int) -> None:
        if members > self._members:
            raise Unreadable(
                f"Unpacking it would pass the limit of {limits.ARCHIVE_MEMBERS:,} files. Add it in smaller parts."
            )
        if size > self._bytes:
            raise Unreadable(
                f"Unpacking it would pass the limit of {limits.UNPACKED_BYTES:,} bytes. Add it in smaller parts."
            )
        self._members -= members
        self._bytes -= size


class MemberNames:
    """Gives each member of one file a relative path of its own, which cannot lead out of its container."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}

    def claim(self, container: str, name: str) -> str:
        wanted = path = PurePosixPath(container, _safe_path(name))
        while str(path) in self._copies:
            self._copies[str(wanted)] += 1
            path = wanted.with_name(f"{wanted.stem} ({self._copies[str(wanted)]}){wanted.suffix}")
        self._copies[str(path)] = 1
        return str(path)


def _safe_path(name: str) -> str:
    name = _UNSAFE.sub(" ", unicodedata.normalize("NFC", name)).replace("\\", "/")
    parts = (part.strip() for part in _DRIVE.sub("", name).split("/"))
    return "/".join(_shortened(part) for part in parts if part.strip(".")) or "unnamed"


def _shortened(part: str) -> str:
    return part if len(part) <= _LONGEST_NAME else f"{part[: _LONGEST_NAME - 21]}…{part[-20:]}"
