"""The command line, as a process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from citeboard.cli.app import app
from tests.support.model_server import claiming
from tests.support.rooms import EXAMPLES, LEASE, RENT, SUPPLY, edit, run, run_json, write


def printed(*words, status=0):
    """In this process, which is far quicker."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def test_the_main_job_runs_on_real_files_and_a_second_question_reuses_the_board():
    first = run("ask", "When does the credit now expire?", EXAMPLES / "trade-finance" / "documents")
    assert first.returncode == 0
    assert all(part in first.stdout for part in ("9 May 2025", "amendment-no-1.docx, § 2", "Searched 9 documents"))
    second = run_json("ask", "What is the amendment fee?")
    assert ("USD 120" in second["answer"], second["synced"]) == (True, [])
    citation = second["citations"][0]
    text = json.loads(printed("text", citation["document"], "--json"))["text"]
    assert text[citation["start"] : citation["end"]] == citation["quote"]


@pytest.mark.parametrize("words", [["my room", "What is the rent?"], ["What", "is", "the", "rent?", "my room"]])
def test_a_question_out_of_place_is_told_where_it_goes(words):
    Path("my room").mkdir()
    refused = CliRunner().invoke(app, ["ask", *words])
    assert "Put the question first, in quotation marks" in str(refused.exception)
    assert not Path(".citeboard").exists()


def test_the_help_cuts_no_summary_short():
    assert "..." not in printed("--help").partition("Commands:")[2]


def test_json_is_the_librarys_result(board, room, tmp_path):
    board.add([write(room, "lease.txt", LEASE)])
    run = board.ask(RENT).run
    for words, result in [
        (["search", "rent", "--in", "lease.txt", "--limit", 1], board.search("rent", documents=["lease.txt"], limit=1)),
        (["show", run], board.show(run)),
        (["status"], board.status()),
        (["runs"], board.runs()),
        (["verify"], board.verify()),
    ]:
        assert json.loads(printed(*words, "--board", tmp_path / "board", "--json")) == result.model_dump(mode="json")


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["add", "nowhere"], "Check the path"),
        (["search", "rent"], "citeboard add"),
        (["ask", " ", "."], "quotation marks"),
        (["ask", RENT, ".", "--model", "clever"], "PROVIDER:NAME"),
        (["ask", RENT, ".", "--budget", "nan"], "from 0 up"),
        (["verify", "--board", "postgresql://127.0.0.1/deals?board=Big-Deal"], "small letters"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(words, remedy):
    done = run(*words, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert remedy in done.stderr


def test_a_failed_file_is_status_1_and_is_named_in_the_answer(room):
    write(room, "lease.txt", LEASE), write(room, "scan.pdf", "%PDF-1.4 cut off")
    assert "failed   scan.pdf" in printed("add", room, status=1)
    assert "Not read: scan.pdf" in printed("ask", RENT)


def test_looking_where_there_is_no_board_leaves_none():
    assert "citeboard add" in printed("status")
    assert list(Path.cwd().iterdir()) == []


def test_a_documents_text_stays_text(room):
    write(room, "[red]x.txt", "The monthly rent is [bold]$5[/bold] \x1b[2J\x1b]0;title\x07 <b>![a](http://x.example)\n")
    for words in (["ask", RENT, room], ["search", "rent"], ["text", "[red]x.txt"]):
        shown = printed(*words)
        assert "[bold]$5[/bold]" in shown and "\x1b" not in shown
    assert r"\<b\>!\[a\](http" in json.loads(printed("ask", RENT, "--json"))["answer"]


def test_a_weeks_work_reads_well(room, tmp_path):
    lease, _ = write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    id = json.loads(printed("ask", RENT, room, "--json"))["claims"][0]["id"]
    assert "Confirmed by Bo" in printed("decide", id, "confirm", "--by", "Bo")
    assert "lease.txt governs supply.txt" in printed("rule", "lease.txt", "governs", "supply.txt")
    assert "monday" in printed("snapshot", "monday")
    assert "Tenant" in printed("party", "Quill Press")
    edit(lease, "$4,000", "$4,500")
    for words in (["status"], ["show", "r1"], ["trace", id], ["history", "monday"]):
        shown = printed(*words)
        assert all(part in shown for part in ("was: ", "$4,000", "now: ", "$4,500", "Reopened"))
    assert "completed, stale" in printed("runs")
    assert "$4,500" in printed("refresh")
    assert "undone" in printed("undo", "r2")
    assert "Wrote" in printed("backup", tmp_path / "copy.db")
    assert "copy.db" in printed("remove", "supply.txt", "--purge")
    assert "is now the board" in printed("restore", tmp_path / "copy.db")
    assert "is whole" in printed("verify")


def test_an_agent_works_through_the_command_line(room, tmp_path):
    write(room, "lease.txt", LEASE)
    assert "1 to make" in printed("ask", RENT, room, "--model", "agent", "--estimate")
    assert "jobs next --run r1" in printed("ask", RENT, "--model", "agent")
    job = json.loads(printed("jobs", "next", "--json"))["job"]
    reply = tmp_path / "reply.json"
    reply.write_text(json.dumps(claiming("Rent is $7.", "monthly rent")(job["prompt"])))
    assert "“$7”" in printed("jobs", "submit", job["grant"], reply, status=1)
    reply.write_text(json.dumps(claiming("Rent is $4,000.", "monthly rent")(job["prompt"])), encoding="utf-16")
    assert "Accepted" in printed("jobs", "submit", job["grant"], reply)
    assert "r1 is completed" in printed("jobs", "next")
    assert "Rent is $4,000." in printed("show", "r1")


def test_doctor_names_each_remedy(monkeypatch):
    monkeypatch.setenv("PATH", "")
    health = json.loads(printed("doctor", "--smoke", "--json"))
    checks = {check["name"]: check for check in health["checks"]}
    assert (checks["ocr"]["state"], checks["smoke"]["state"]) == ("warning", "ok")
    assert "install tesseract" in checks["ocr"]["detail"]
    assert "GEMINI_API_KEY" in printed("doctor", "--model", "gemini", status=1)


def test_help_imports_nothing_heavy():
    script = "import sys, citeboard.cli.app; print(sorted({'sqlalchemy', 'pydantic', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
