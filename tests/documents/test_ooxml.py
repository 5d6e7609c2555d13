import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.sheets import read_workbook
from citeboard.documents.readers.slides import read_slides
from citeboard.documents.readers.word import read_word
from tests.support.office import docx, edited, paragraph, texts, unzipped, xlsx, zipped

DOCUMENT = "word/document.xml"
WORD = docx(paragraph("First.") + paragraph("Second."))
BOOK = xlsx(lambda book, sheet: sheet.write_column("A1", ["First.", 222]))


@pytest.mark.parametrize("read", [read_word, read_workbook, read_slides])
@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "damaged"), (WORD[:200], "damaged"), (zipped({"a": "b"}), "holds no"), (b"\xd0\xcf\x11\xe0", "password")],
    ids=["empty", "truncated", "other", "encrypted"],
)
def test_bad_files_name_their_cause(read, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data)


def test_strict_files_read_like_others():
    strict = "purl.oclc.org/ooxml/wordprocessingml/main"
    data = edited(WORD, DOCUMENT, "schemas.openxmlformats.org/wordprocessingml/2006/main", strict)
    assert read_word(data) == read_word(WORD)


def test_bare_ampersand_is_mended_without_loss():
    content = read_word(docx(paragraph("Smith & Sons")))
    assert (content.text, content.unread) == ("Smith & Sons", [])


def test_broken_xml_gives_what_it_can_and_says_so():
    content = read_word(edited(WORD, DOCUMENT, "</w:p></w:body></w:document>", "<"))
    assert (texts(content), len(content.unread)) == (["First.", "Second."], 1)
    content = read_workbook(edited(BOOK, "xl/worksheets/sheet1.xml", "222", "<"))
    assert (texts(content), content.unread[0].place) == (["Sheet1", "First."], "Sheet1")


def test_entities_are_refused(tmp_path):
    (tmp_path / "private").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    for read, data, part, root in (
        (read_word, WORD, DOCUMENT, "<w:document"),
        (read_workbook, BOOK, "xl/sharedStrings.xml", "<sst"),
    ):
        with pytest.raises(Unreadable, match="entities"):
            read(edited(edited(data, part, root, doctype + root), part, "First.", "&e;"))


def test_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match="more than 1 MB"):
        read_word(zipped(unzipped(WORD) | {"padding": bytes(1_000_001)}))


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from([(read_word, WORD), (read_workbook, BOOK)]), st.data())
def test_damaged_part_gives_sound_offsets_or_a_reason(sample, data):
    read, parts = sample[0], unzipped(sample[1])
    name = data.draw(st.sampled_from(sorted(parts)))
    cut = data.draw(st.integers(0, len(parts[name])))
    parts[name] = parts[name][:cut] + data.draw(st.binary(max_size=4)) + parts[name][cut + 3 :]
    try:
        content = read(zipped(parts))
    except Unreadable as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(0 <= block.start < block.end <= len(content.text) for block in content.blocks)
