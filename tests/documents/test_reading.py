import io
import random
import struct

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from citeboard.documents import limits
from citeboard.documents.litter import is_litter
from citeboard.documents.reading import read_file
from tests.support.containers import compound_file, message, zipped
from tests.support.reading import content_of, refusal_of, saved

SENTENCE = "The agency fee is payable yearly."


def samples():
    word, workbook, pdf = docx.Document(), openpyxl.Workbook(), Canvas(io.BytesIO())
    word.add_paragraph(SENTENCE)
    workbook.active["A1"] = SENTENCE
    pdf.drawString(72, 700, SENTENCE)
    return {
        "docx": saved(word),
        "xlsx": saved(workbook),
        "pdf": pdf.getpdfdata(),
        "eml": bytes(message(SENTENCE, html=f"<p>{SENTENCE}</p>")),
        "html": f"<!DOCTYPE html><p>{SENTENCE}</p>".encode(),
    }


SAMPLES = samples()


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("name", ["FEE.{upper}", "fee", "fee.doc", "fee.xls", "fee.pdf", "fée v1.2 (final)"])
def test_content_outranks_the_name(format, name):
    content = content_of(name.format(upper=format.upper()), SAMPLES[format])
    assert content.format == format
    assert SENTENCE in [content.text[passage.start : passage.end] for passage in content.passages]


@pytest.mark.parametrize(("data", "format"), [(b"Item,Fee\nAgency,50\n", "csv"), (b"Item\tFee\nAgency\t50\n", "tsv")])
def test_an_xls_that_is_really_delimited_text_is_a_table(data, format):
    content = content_of("export.xls", data)
    assert (content.format, content.tables[0].columns) == (format, ("Item", "Fee"))


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.pdf", b"", "failed: It is empty"),
        ("a.txt", b" \n\n", "failed: It holds no text"),
        ("a.txt", b"\xef\xbb\xbf", "failed: It holds no text"),
        ("a.html", b"<html><script>go()</script></html>", "failed: It holds no text"),
        ("a.docx", saved(docx.Document()), "failed: It holds no text"),
        ("a.docx", SAMPLES["docx"][:2000], "failed: It is cut off"),
        ("a.docx", b"Access denied", "failed: It is named .docx but holds only plain text"),
        ("a.pdf", bytes(5000), "failed: It is named .pdf but is not such a file"),
        ("a.txt", random.Random(1).randbytes(500), "failed: It is named .txt but is not such a file"),
        ("a.bin", random.Random(1).randbytes(500), "skipped: This kind of file is not read"),
        ("a.wav", struct.pack("<600h", *[300 + n if n % 2 else 200 for n in range(600)]), "skipped: This kind"),
        ("a.doc", compound_file({"Other": b"x"}), "failed: It is named .doc but is not such a file"),
        ("a.vsd", compound_file({"Other": b"x"}), "skipped: This kind of file is not read"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "skipped: Of archives, only ZIP"),
        ("a.pst", b"!BDN\0\0\0", "skipped: Outlook data files"),
        ("a.docx", compound_file({"EncryptedPackage": b"x", "EncryptionInfo": b"x"}), "failed: It is password-"),
        ("a.doc", compound_file({"WordDocument": bytes(11) + b"\1" + bytes(60)}), "failed: It is password-"),
        ("a.xls", compound_file({"Workbook": b"\x09\x08\2\0..\x2f\0\0\0"}), "failed: It is password-"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(name, data, expected):
    assert refusal_of(name, data).startswith(expected)


def test_a_parser_that_raises_fails_the_file(monkeypatch):
    monkeypatch.setattr("citeboard.documents.readers.plain.read_plain", lambda text: 1 / 0)
    assert "ZeroDivisionError" in refusal_of("a.txt", b"Fee")


def test_size_limits_refuse_before_parsing(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert "limit of 1,000 bytes" in refusal_of("a.docx", SAMPLES["docx"])
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    assert "larger than 10 bytes" in refusal_of("a.txt", SENTENCE.encode())


@pytest.mark.parametrize(
    "name",
    ["~$lease.docx", ".~lock.lease.odt#", "deal/.DS_Store", "__MACOSX/a/lease.pdf", "a\\THUMBS.DB", "~WRL0001.tmp"],
)
def test_litter(name):
    assert is_litter(name)


@pytest.mark.parametrize("name", ["lease.docx", "./a/../lease.pdf", "~lease.docx", "$5m note.pdf", "a.part 2/b.pdf"])
def test_not_litter(name):
    assert not is_litter(name)


WHOLE = SAMPLES | {"zip": zipped({"a.txt": SENTENCE, "b.eml": SAMPLES["eml"]})}


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(st.sampled_from(sorted(WHOLE)), st.floats(0, 1), st.integers(0, 400), st.binary(max_size=8))
def test_any_damage_gives_text_or_a_reason(format, where, length, filler):
    at = int(where * len(WHOLE[format]))
    documents = read_file(f"a.{format}", WHOLE[format][:at] + filler + WHOLE[format][at + length :])
    assert len({parsed.member for parsed in documents}) == len(documents) > 0
    for parsed in documents:
        assert parsed.content.passages if parsed.state == "read" else parsed.reason
