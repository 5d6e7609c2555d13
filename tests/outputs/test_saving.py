import json
import os
from pathlib import Path

import docx
import openpyxl
import pytest
from typer.testing import CliRunner

import citeboard
from citeboard.cli.app import app
from citeboard.cli.saving import Files
from tests.support.deliverables import answer, claim, paragraphs, row, workbook

LEASE = "1. Rent. The rent is $4,000 a month.\n\n2. Notice. Notice must be given thirty (45) days before.\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    docs = tmp_path_factory.mktemp("saving") / "docs"
    docs.mkdir()
    (docs / "lease.txt").write_text(LEASE)
    (docs / "draft.txt").write_text(LEASE.replace("4,000", "4,500"))
    form = openpyxl.Workbook()
    form.active.append(["Topic", "Status", "Draft Section", "Owner"])
    form.save(docs / "form.xlsx")
    precedent = docx.Document()
    precedent.sections[0].header.paragraphs[0].text = "Calder Wren LLP"
    precedent.add_paragraph("The licence fee is $90.")
    precedent.save(docs / "precedent.docx")
    return docs


@pytest.fixture(scope="module")
def board(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CITEBOARD_EMBEDDINGS", "off")
        with citeboard.open(folder.parent / "board") as opened:
            opened.add([folder])
            yield opened


@pytest.fixture
def command(board, folder):
    def run(*words):
        line = [*words, "--board", str(folder.parent / "board")]
        result = CliRunner().invoke(app, line, catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    return run


@pytest.mark.slow
def test_each_command_writes_its_file_and_says_so_on_standard_error(command):
    for words, expected in (
        (["ask", "What is the rent?", "--in", "lease.txt"], "The rent is $4,000 a month."),
        (["check"], "the words say 30 days and the figures 45 days"),
        (["compare", "lease.txt", "draft.txt"], "The draft departs from the baseline on 1 point: 1 changed."),
        (["table", "--column", "amount: What is the rent?"], "$4,500"),
    ):
        status, out, err = command(*words, "--out", "out.docx", "--json")
        data = Path("out.docx").read_bytes()
        assert (status, json.loads(out)["outcome"]) == (0, "completed") and "Wrote out.docx." in err
        assert expected in " ".join(paragraphs(data))
        assert "lease.txt, § " in " ".join(paragraphs(data, "word/footnotes.xml"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "memo.pdf"], "A .pdf file cannot be written"),
        (["--out", "nowhere/memo.md"], "There is no folder nowhere"),
        (["--out", "memo.docx", "--template", "gone.docx"], "There is no template"),
        (["--out", "memo.docx", "--template", "bad.docx"], "cannot be used"),
        (["--out", "memo.md", "--template", "bad.docx"], "takes no template"),
        (["--out", "bad.docx", "--template", "bad.docx"], "is the template"),
        (["--template", "bad.docx"], "Add --out"),
    ],
)
def test_what_could_not_be_written_is_refused_before_any_work(command, board, options, cause):
    Path("bad.docx").write_text("not Word")
    before = len(board.runs().runs)
    with pytest.raises(citeboard.Error, match=cause):
        command("ask", "Who is the landlord?", *options)
    assert len(board.runs().runs) == before


def test_a_check_is_a_report_with_its_conclusion_first_and_a_table_is_a_grid(command):
    _, out, err = command("check", "--out", "out.docx", "--json")
    assert json.loads(out)["findings"] and err == "Wrote out.docx.\n"
    assert paragraphs(Path("out.docx").read_bytes())[:2] == ["Check of the documents", "Conclusion"]
    command("table", "--column", "amount: What is the rent?", "--in", "lease.txt", "--out", "out.xlsx")
    assert list(workbook(Path("out.xlsx").read_bytes()).active.values)[1][:3] == ("lease.txt", 4000, "lease.txt, § 1")


def test_a_run_that_waits_says_how_to_get_its_file(command):
    status, out, err = command("ask", "What is the rent?", "--model", "agent", "--out", "my memo.md", "--json")
    assert f"`citeboard show {json.loads(out)['run']} --out 'my memo.md'`" in err
    assert status == 0 and not Path("my memo.md").exists()


def test_a_source_is_never_written_to_by_any_name(board, folder, tmp_path):
    (tmp_path / "soft.txt").symlink_to(folder / "lease.txt")
    os.link(folder / "lease.txt", tmp_path / "hard.txt")
    (folder / "unsynced.txt").write_text("Not read yet.")
    for file in (folder / "lease.txt", tmp_path / "soft.txt", tmp_path / "hard.txt", folder / "unsynced.txt"):
        with pytest.raises(citeboard.Error, match="never written to"):
            board.save(answer(claim("Oops.")), file)
    (folder / "unsynced.txt").unlink()
    assert (folder / "lease.txt").read_text() == LEASE


def test_a_file_saved_among_the_documents_is_no_source_until_someone_edits_it(board, folder):
    for words in ("First.", "Second."):
        board.save(answer(claim(words)), folder / "memo.txt")
        assert "memo.txt" not in [document.name for document in board.status().documents]
    (folder / "memo.txt").write_text("Now it is mine.")
    assert "memo.txt" in [document.name for document in board.status().documents]
    with pytest.raises(citeboard.Error, match="never written to"):
        board.save(answer(claim("Third.")), folder / "memo.txt")


def test_a_file_that_is_open_elsewhere_stays_whole(board, tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "memo.md").write_text("old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(citeboard.Error, match="open in Word"):
        board.save(answer(claim("New.")), tmp_path / "memo.md")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("memo.md", "old")]


def test_the_source_that_claims_name_is_their_form_or_precedent(board, tmp_path):
    result = answer(
        row(["Topic", "Status"], ["Rent", "Open"], file="issues.xlsx", source="form.xlsx"),
        claim("Dear Sirs", file="letter.docx", source="precedent.docx"),
    )
    for name in ("issues.xlsx", "letter.docx"):
        board.save(result, tmp_path / name)
    assert list(workbook((tmp_path / "issues.xlsx").read_bytes()).active.values)[1] == ("Rent", "Open", None, None)
    letter = docx.Document(tmp_path / "letter.docx")
    assert (letter.sections[0].header.paragraphs[0].text, letter.paragraphs[0].text) == ("Calder Wren LLP", "Dear Sirs")


def test_edits_are_tracked_changes_in_word_and_a_table_elsewhere(board, tmp_path):
    clause = board.search("licence fee", documents=["precedent.docx"]).hits[0]
    result = answer(claim("As agreed.", clause, style="edit", cells=["$90", "$80"], source="precedent.docx"))
    for name in ("edits.docx", "edits.md"):
        board.save(result, tmp_path / name)
    assert "<w:ins " in docx.Document(tmp_path / "edits.docx").element.xml
    assert "| $90 | $80 | As agreed.[^1] |" in (tmp_path / "edits.md").read_text()


def test_a_comparison_fills_the_users_template_and_says_what_found_no_place(board, folder, tmp_path):
    saved = board.save(board.compare("lease.txt", "draft.txt"), tmp_path / "out.xlsx", template=folder / "form.xlsx")
    sheet = workbook((tmp_path / "out.xlsx").read_bytes()).active
    assert [cell.value for cell in sheet[2]][1:] == ["Changed", "draft.txt, § 1", None]
    assert "Nothing matched the template's “Owner”." in saved.notes


def test_a_source_is_refused_before_the_work_even_if_the_command_is_yet_to_add_it(board, folder, tmp_path):
    (new := tmp_path / "new.txt").write_text("Not on the board yet.")
    for file, named in ((folder / "lease.txt", {}), (new, {"paths": [str(tmp_path)]}), (new, {"draft": str(new)})):
        with pytest.raises(citeboard.Error, match="never written to"):
            Files(str(file), None).check_against(board, named)
    Files(str(new), None).check_against(board, {"paths": [str(folder)]})
    Files(str(tmp_path / "memo.md"), None).check_against(board, {"paths": [str(tmp_path)]})


def test_an_answer_of_several_files_says_how_to_get_one(board, tmp_path):
    result = answer(claim("Sign it.", file="memo.md"), claim("Dear Sir", file="letter.md"))
    assert "all of memo.md, letter.md" in board.save(result, tmp_path / "both.md").notes[0]
    assert board.save(result, tmp_path / "memo.md").notes == []
