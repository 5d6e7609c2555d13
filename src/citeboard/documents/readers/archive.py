"""ZIP archives. Members are unpacked in memory, so no path in an archive ever reaches the file system."""

import io
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable, Unsupported
from citeboard.documents.litter import is_litter
from citeboard.documents.members import Allowance, Member

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_UNPACK_IT = "Unpack the archive and add the folder."


def unpack(data: bytes, allowance: Allowance) -> Iterator[Member]:
    """An archive's files, one at a time. One that passes a limit is refused here, before any is unpacked."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    named = ((_name(entry), entry) for entry in archive.infolist())
    files = [(name, entry) for name, entry in named if not name.endswith(("/", "\\")) and not is_litter(name)]
    # `_contents` never unpacks more than an entry declares, so the declared sizes bound the real ones.
    allowance.take(len(files), sum(entry.file_size for _, entry in files if entry.file_size <= limits.FILE_BYTES))
    return (_member(archive, name, entry) for name, entry in files)


def unpacked_size(package: bytes) -> int:
    """The most that the parts of an Office file can unpack to."""
    return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(package)).infolist())


def _member(archive: zipfile.ZipFile, name: str, entry: zipfile.ZipInfo) -> Member:
    try:
        return Member(name, _contents(archive, entry))
    except (Unreadable, Unsupported) as problem:
        return Member(name, b"", problem)


def _contents(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise Unsupported("It is a link, and links in archives are not followed. Add the file that it points to.")
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(f"It is password-protected. {_UNPACK_IT}")
    if entry.file_size > limits.FILE_BYTES:
        raise Unreadable(f"It unpacks to more than {limits.FILE_BYTES:,} bytes. Split it into smaller files.")
    # zipfile cannot bound what the other methods unpack to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"It is compressed by a method other than the usual Deflate. {_UNPACK_IT}")
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)  # asking past the end has the checksum verified
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise Unreadable("It is damaged inside the archive. Get another copy of the archive.") from None


def _name(entry: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 without saying so; others put it in an extra field. The rest is the DOS code page."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    raw = entry.orig_filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return (_unicode_path(entry.extra, raw) or raw).decode("utf-8")
    return raw.decode("cp850")


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes:
    at = 0
    while at + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, at)
        body = extra[at + 4 : at + 4 + size]
        if field == _UNICODE_PATH_FIELD and body[1:5] == struct.pack("<I", zlib.crc32(raw_name)):
            return body[5:]
        at += 4 + size
    return b""
