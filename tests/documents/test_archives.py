import stat
import struct
import zipfile
import zlib

import pytest

from citeboard.documents import limits
from citeboard.documents.reading import read_file
from tests.support.containers import message, zipped
from tests.support.reading import refusal_of, states_of


def with_directory_field(archive, offset, value):
    """Overwrite a field of the first entry in the central directory."""
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


def test_an_archive_reads_as_a_folder():
    inner = zipped({"mail.eml": bytes(message(attachments=[("note.txt", b"Noted.")]))})
    files = {
        "deal/": "",
        "deal/a.txt": "Rent.",
        "deal/~$a.docx": "x",
        "__MACOSX/._a": "x",
        "b.pdf": "",
        "in.zip": inner,
    }
    assert states_of("room.zip", zipped(files)) == [
        ("deal/a.txt", "read"),
        ("b.pdf", "failed"),
        ("in.zip/mail.eml", "read"),
        ("in.zip/mail.eml/note.txt", "read"),
    ]
    assert read_file("room.zip", zipped(files))[0].source == b"Rent."


@pytest.mark.parametrize("files", [{}, {".DS_Store": "x"}])
def test_an_archive_without_documents_fails(files):
    assert refusal_of("a.zip", zipped(files)).startswith("failed: It holds no documents")


def test_paths_stay_inside_and_apart():
    names = ["../../a.txt", "/a.txt", "C:\\a.txt", "a (2).txt", "x\\..\\b\x1b.txt"]
    members = [member for member, _ in states_of("a.zip", zipped(dict.fromkeys(names, "Rent.")))]
    assert members == ["a.txt", "a (2).txt", "a (3).txt", "a (2) (2).txt", "x/b .txt"]


def test_a_link_is_not_followed():
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert refusal_of("a.zip", zipped({link: "../secret.txt"})).startswith("skipped: It is a link")


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [
        (8, b"\1\0", "password-protected"),
        (10, b"\x09\0", "compressed by a method"),
        (16, b"oops", "damaged"),
        (24, struct.pack("<I", 10), "damaged"),  # it holds more than it declares
    ],
)
def test_a_bad_member_fails_alone(offset, value, cause):
    archive = with_directory_field(zipped({"a.txt": "Rent. " * 9999, "b.txt": "Fee."}), offset, value)
    bad, good = read_file("a.zip", archive)
    assert (bad.state, good.state) == ("failed", "read")
    assert cause in bad.reason


@pytest.mark.parametrize("raw", ["Søren é.txt".encode(), "Søren é.txt".encode("cp850"), "Søren e\u0301.txt".encode()])
def test_names_that_do_not_state_their_encoding(raw):
    stand_in = "n" * len(raw)
    assert states_of("a.zip", zipped({stand_in: "Rent."}).replace(stand_in.encode(), raw)) == [("Søren é.txt", "read")]


def test_a_name_in_the_unicode_field():
    entry, name = zipfile.ZipInfo("??.txt"), "合同.txt".encode()
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"??.txt")) + name
    assert states_of("a.zip", zipped({entry: "Rent."})) == [("合同.txt", "read")]


def test_too_many_members(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 2)
    assert "limit of 2 files" in refusal_of("a.zip", zipped({f"{n}.txt": "Rent." for n in range(3)}))


def test_unpacked_size_is_counted_across_nesting(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    inner = zipped({"a.txt": "Rent. " * 1000})
    assert states_of("a.zip", zipped({"1.zip": inner, "2.zip": inner})) == [
        ("1.zip/a.txt", "read"),
        ("2.zip", "failed"),
    ]


def test_nesting_is_limited():
    archive = zipped({"a.txt": "Rent."})
    for _ in range(limits.NESTING - 1):
        archive = zipped({"in.zip": archive})
    assert read_file("a.zip", archive)[0].state == "read"
    assert "lies inside 8 other files" in refusal_of("a.zip", zipped({"in.zip": archive}))
