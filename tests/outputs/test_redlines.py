"""Redlines of an answer's edits, through the board. Each is checked by accepting it and by rejecting it."""

import os
import random
import re
from pathlib import Path

import pytest
from lxml import etree

import citeboard
from citeboard.board.redlining import marked_up
from citeboard.documents.readers.word import read_word
from citeboard.documents.readers.word.names import W
from citeboard.records.results import Citation, Claim
from tests.support.office import TRACKED, docx, edited, paragraph, run, unzipped
from tests.support.redlines import changes, comments, settled, text_after

MORE_FILES = os.environ.get("CITEBOARD_TEST_DOCX")
NUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
    '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def field(result):
    sign = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return f"{sign('begin')}<w:r><w:instrText> REF a </w:instrText></w:r>{sign('separate')}{run(result)}{sign('end')}"


def row(*cells):
    return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"


TANGLE = docx(
    paragraph(
        "  The fee is ", run("2.", "<w:b/>"), run("25%", "<w:b/>"), " of the “Stock” value. ", properties=NUMBERED
    )
    + paragraph("See ", f"<w:hyperlink>{run('the tariff sheet')}</w:hyperlink>", " daily.", properties=NUMBERED)
    + paragraph(
        "Subject to ", field("Clause Nine"), " and ", f'<w:fldSimple w:instr="REF b">{run("Annex")}</w:fldSimple>'
    )
    + paragraph("Pay ", f"<w:sdt><w:sdtContent>{run('Acme Cold Ltd')}</w:sdtContent></w:sdt>", " in\u00adstantly.")
    + paragraph(
        '<w:commentRangeStart w:id="0"/>',
        "Notice takes ",
        f'<w:del w:id="1" {TRACKED}><w:r><w:delText>ten</w:delText></w:r></w:del>',
        f'<w:ins w:id="2" {TRACKED}>{run("some thirty whole")}</w:ins>',
        '<w:r><w:t xml:space="preserve"> days</w:t><w:tab/><w:t>at least.</w:t><w:footnoteReference w:id="5"/></w:r>',
        '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
    )
    + f"<w:tbl>{row('Service', 'Price')}{row('Freezing', '$40')}{row('Packing', '$15')}</w:tbl>"
    + paragraph(f"<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{run('Bound name')}</w:sdtContent></w:sdt>")
    + paragraph("The last words."),
    numbering=NUMBERING,
    footnotes=f'<w:footnote w:id="5">{paragraph("Counted from posting.")}</w:footnote>',
    comments=f'<w:comment w:id="0" {TRACKED}>{paragraph("Too long?")}</w:comment>',
)


class Draft:
    def __init__(self, board, path):
        board.add(path)
        self.board, self.name, self.text = board, path.name, board.text(path.name).text
        blocks = read_word(path.read_bytes()).blocks if path.suffix == ".docx" else []
        self.automatic = {at for block in blocks for at in range(block.start, block.start + block.automatic)}

    def edit(self, old, new, *, at=None, why="It was agreed."):
        start = self.text.index(old) if at is None else at if isinstance(at, int) else self.text.index(at)
        end = start + len(at if isinstance(at, str) else old)
        place = {"start": start, "end": end, "quote": self.text[start:end], "locator": "", "page": None, "version": 1}
        cited = [Citation(document=self.name, **place)]
        return Claim(id="c", citations=cited, text=why, verified=True, style="edit", cells=[old, new], source=self.name)

    def marked(self, *claims):
        return marked_up(self.board._wiring, claims)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with citeboard.open(tmp_path_factory.mktemp("board")) as board:
        yield board


@pytest.fixture(scope="module")
def draft(shared, tmp_path_factory):
    (path := tmp_path_factory.mktemp("room") / "tangle.docx").write_bytes(TANGLE)
    return Draft(shared, path)


def body(data):
    return etree.fromstring(unzipped(data)["word/document.xml"])


@pytest.mark.parametrize(
    ("old", "new", "struck", "put"),
    [
        ("The fee is 2.25% of", "The fee is 2.00% of", ["2.25"], ["2.00"]),
        ('the "Stock" value', 'the "Stock" and "Crate" value', [], ["and “Crate” "]),
        ("the tariff sheet daily", "the price sheet weekly", ["tariff", "daily"], ["price", "weekly"]),
        ("Acme Cold Ltd instantly", "Acme Cool Ltd soon", ["Cold", "in\u00adstantly"], ["Cool", "soon"]),
        ("some thirty whole days", "some sixty whole days", ["thirty"], ["sixty"]),
        ("Freezing | $40", "Freezing | $35", ["40"], ["35"]),
        ("from posting", "from receipt", ["posting"], ["receipt"]),
    ],
)
def test_only_the_words_that_differ_are_tracked(draft, old, new, struck, put):
    words = old.replace('"Stock"', "“Stock”")
    data, notes = draft.marked(draft.edit(old, new, at=words))
    assert (changes(data, "del"), changes(data, "ins"), notes) == (struck, put, [])
    assert text_after(data, accept=False) == draft.text
    assert text_after(data, accept=True) == draft.text.replace(words, re.sub(r'"(\w+)"', r"“\1”", new))
    assert len(comments(data)) == 1


def test_formatting_and_other_peoples_work_are_kept(draft):
    data, _ = draft.marked(draft.edit("2.25%", "2%"), draft.edit("thirty", "sixty"))
    root = body(data)
    assert [
        one.find(f".//{W}b") is not None for one in root.iter(W + "ins") if one.get(W + "author") == "Citeboard"
    ] == [True, False]
    assert [one.getparent().get(W + "author") for one in root.iter(W + "del")] == [None, None, "Ann Lee"]
    assert root.find(f".//{W}ins/{W}ins") is None
    ids = [one.get(W + "id") for one in root.iter(W + "ins", W + "del", W + "commentRangeStart")]
    assert len(ids) == len(set(ids))
    assert unzipped(data)["word/numbering.xml"] == unzipped(TANGLE)["word/numbering.xml"]


@pytest.mark.parametrize(("old", "code"), [("Clause Nine", " REF a "), ("Annex", "REF b")])
def test_a_field_goes_with_its_result(draft, old, code):
    data, _ = draft.marked(draft.edit(old, "the law"))
    assert code.encode() not in unzipped(settled(data, accept=True))["word/document.xml"]
    assert code.encode() in unzipped(settled(data, accept=False))["word/document.xml"]
    assert text_after(data, accept=True) == draft.text.replace(old, "the law")


def test_words_put_in_beside_a_field_stay_outside_it(draft):
    data, _ = draft.marked(draft.edit("Clause Nine", "Clause Nine above"))
    before = next(body(data).find(f".//{W}ins").itersiblings(W + "r", preceding=True))
    assert before.find(W + "fldChar").get(W + "fldCharType") == "end"


def test_paragraphs_and_rows_come_and_go(draft):
    data, notes = draft.marked(
        draft.edit("", "7. Fees are fixed.\nThey are paid monthly.", at="fee is"),
        draft.edit("2. See the tariff sheet daily.", ""),
        draft.edit("Freezing | $40", ""),
        draft.edit("", "Thawing | $9", at="Packing"),
        draft.edit("", "Signed below.", at="last words"),
    )
    accepted = text_after(data, accept=True)
    assert "value.\n\n2. Fees are fixed.\n\n3. They are paid monthly.\n\nSubject to" in accepted
    assert "Service | Price\nPacking | $15\nThawing | $9" in accepted
    assert (accepted.endswith("last words.\n\nSigned below."), notes) == (True, [])
    rejected = settled(data, accept=False)
    assert text_after(data, accept=False) == draft.text
    assert len(body(rejected).findall(f".//{W}p")) == len(body(TANGLE).findall(f".//{W}p"))


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        ("Bound name", "Other name", None, "document's properties"),
        ("Freezing | $40", "Free", None, "table's cells"),
        ("2. See", "3. See", None, "automatic number"),
        ("Too long", "Too short", None, "reviewer's comment"),
        ("no such words", "any", "The last words", "not found"),
        ("is 2.25%", "is 3%", None, "same words"),
    ],
)
def test_what_cannot_be_tracked_is_a_comment_and_a_note(draft, old, new, at, cause):
    data, notes = draft.marked(draft.edit("2.25%", "2%"), draft.edit(old, new, at=at))
    assert [cause in note for note in notes] == [True]
    assert any(f"Replace “{old}” by “{new}”" in comment for _, comment in comments(data))
    assert text_after(data, accept=True) == draft.text.replace("2.25%", "2%")


def test_equal_words_are_a_comment_alone(draft):
    data, notes = draft.marked(draft.edit("tariff", "tariff", why="Which one? <b>&\x00"))
    assert (comments(data), changes(data, "ins"), notes) == ([("the tariff sheet", "Which one? <b>&")], [], [])


def test_another_format_gets_a_word_file_of_its_text(shared, room):
    (room / "plain.md").write_text("# Terms\n\nRent is $5\na month.\n\n| Item | Price |\n|---|---|\n| Key | $2 |\n")
    plain = Draft(shared, room / "plain.md")
    data, notes = plain.marked(plain.edit("is $5", "is $6"), plain.edit("$2", "$3"))
    assert all(words in text_after(data, accept=True) for words in ("Rent is $6 a month.", "Key | $3"))
    assert notes == [
        "plain.md is not a .docx file, so the marks are in a new Word file of its text, without its layout."
    ]


def test_a_strict_file_stays_strict(shared, room):
    usual, strict = W[1:-1], "http://purl.oclc.org/ooxml/wordprocessingml/main"
    (room / "strict.docx").write_bytes(edited(docx(paragraph("Rent is $5.")), "word/document.xml", usual, strict))
    one = Draft(shared, room / "strict.docx")
    data, _ = one.marked(one.edit("$5", "$6"))
    assert not any(usual.encode() in part for part in unzipped(data).values())
    assert comments(data) == [("6", "It was agreed.")]


def check_random_edits(draft, seed, count):
    """Gives how many edits were tracked, and of how many."""
    chance, words, wanted = random.Random(seed), list(re.finditer(r"\S+", draft.text)), {}
    firsts = [first for first in range(0, len(words), 6) if words[first].start() not in draft.automatic]
    for first in sorted(chance.sample(firsts, min(count, len(firsts)))):
        chosen = words[first : first + chance.randint(1, 4)]
        old = draft.text[chosen[0].start() : chosen[-1].end()]
        new = [chance.choice([word[0], word[0], f"{word[0]} more", "other", ""]) for word in chosen]
        wanted[chosen[0].start()] = old, " ".join([f"mark{first}x", *filter(None, new)])
    data, notes = draft.marked(*(draft.edit(*edit, at=start) for start, edit in wanted.items()))
    assert text_after(data, accept=False) == draft.text
    tracked, intended = " ".join(changes(data, "ins")), draft.text
    made = {start: edit for start, edit in wanted.items() if edit[1].split()[0] in tracked}
    for start, (old, new) in sorted(made.items(), reverse=True):
        intended = intended[:start] + new + intended[start + len(old) :]
    assert len(made) + len(notes) == len(wanted)
    if b"vMerge" not in unzipped(data)["word/document.xml"]:  # the text repeats a merged cell, and so its change
        assert plainly(text_after(data, accept=True)) == plainly(intended)
    return len(made), len(wanted)


def plainly(text):
    return "".join(text.translate(str.maketrans("“”‘’", "\"\"''", "|")).split())


@pytest.mark.parametrize("seed", range(8))
def test_rejecting_gives_the_original_and_accepting_what_was_meant(draft, seed):
    assert check_random_edits(draft, seed, 6)[0] > 0


@pytest.mark.slow
def test_so_it_is_for_real_files(shared):
    """CITEBOARD_TEST_DOCX may name a folder of more."""
    folders = [Path(__file__).parents[2] / "examples", *map(Path, filter(None, [MORE_FILES]))]
    paths = sorted(path for folder in folders for path in folder.rglob("*.docx"))
    made, wanted = map(sum, zip(*(check_random_edits(Draft(shared, path), 0, 60) for path in paths), strict=True))
    print(f"{made} of {wanted} edits were tracked, in {len(paths)} files")
    assert made >= 0.9 * wanted
