"""`citeboard run`. The replies are scripted, so these say nothing of the quality of a deliverable."""

import json
import shutil

import pytest

import citeboard
from citeboard.documents.reading import read_file
from citeboard.evaluation.files import alone_in
from citeboard.evaluation.purse import Purse
from tests.support.lab import SECRET, answered, make_manifest, make_task, printed, work_as_agent
from tests.support.model_server import MODEL
from tests.support.office import docx, paragraph
from tests.support.redlines import comments
from tests.support.rooms import EXAMPLES, SUPPLY, edit, write
from tests.support.scripted_swarm import ScriptedSwarm


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


def text_of(file):
    return read_file(file.name, file.read_bytes())[0].content.text


def test_local_gives_findings_and_extracts_and_says_that_no_model_wrote_them(tmp_path, out):
    text = "The tenant pays a deposit within thirty (45) days of signing.\n\nThe rent of $4,000 is payable every month."
    task = make_task(tmp_path, text=text, instructions="Say what rent is payable each month, in a.txt and b.pdf.")
    (done,) = answered("run", task, "--output-dir", out, status=1)["tasks"]
    folder = out / "leases/rent"
    assert sorted(file.name for file in (folder / "output").iterdir()) == ["a.txt", "b.pdf.docx"]
    assert (done["task"], done["outcome"], done["missing"]) == ("leases/rent", "completed", ["b.pdf"])
    written = " ".join(text_of(folder / "output/a.txt").split())
    assert "No language model wrote this" in written[:100]
    assert ("the words say 30 days" in written, "$4,000 is payable" in written) == (True, True)
    metrics, config = (json.loads((folder / name).read_text()) for name in ("metrics.json", "config.json"))
    assert (metrics["documents_read_list"], metrics["total_documents"], config["task"]) == (
        ["lease.txt"],
        1,
        done["task"],
    )


@pytest.mark.slow
def test_local_marks_a_draft_up_when_a_redline_is_asked_for(tmp_path, out):
    task = make_task(tmp_path, within=None, deliverables={"r": "lease-redline.docx"})
    write(task, "documents/term-sheet.md", "The monthly rent is $4,000.\n\nThe deposit is $9,000.")
    (task / "documents/draft-lease.docx").write_bytes(docx(paragraph("Tenant shall pay monthly rent of $4,500.")))
    (done,) = answered("run", task, "--output-dir", out)["tasks"]
    said = " ".join(comment for _, comment in comments((out / "leases/rent/output/lease-redline.docx").read_bytes()))
    assert ("No language model" in said, "$4,000" in said, done["outcome"]) == (True, True, "completed")


@pytest.mark.parametrize(("within", "docs_dir"), [(".", ""), pytest.param("..", "..", marks=pytest.mark.slow)])
def test_no_rubric_text_reaches_a_worker_or_a_board(tmp_path, out, within, docs_dir):
    task = make_task(tmp_path, within=within, docs_dir=docs_dir)
    make_task(tmp_path, "leases/rent/scenario", text=SECRET)
    for name in ("labels.jsonl", "Grading rubric.txt", "answers/a.txt", "exhibits/criteria.json"):
        write(task, name, f"The rent is $1, says {SECRET}.")
    write(task, "exhibits/supply.txt", SUPPLY)
    (task / "link.txt").symlink_to(task / "task.json")
    command = "run", task, "--output-dir", out, "--model", "agent"
    (step,) = answered(*command)["next_steps"]
    prompts = work_as_agent(step, ScriptedSwarm())
    assert any("$4,000" in prompt for prompt in prompts)
    assert not any(SECRET in prompt or "flood levy" in prompt for prompt in prompts)

    (done,) = answered(*command)["tasks"]
    assert (done["outcome"], "$4,000" in text_of(out / "leases/rent/output/memo.md")) == ("completed", True)
    assert not any(SECRET.encode() in file.read_bytes() for file in out.rglob("*") if file.is_file())
    boards = [json.loads(file.read_text()) for file in sorted(out.glob("leases/rent/swarm/blackboard_iter_*.json"))]
    assert [board["iteration"] for board in boards] == list(range(1, len(boards) + 1))
    assert 0 < len(boards[0]["entries"]) < len(boards[-1]["entries"])


@pytest.mark.slow
def test_a_batch_survives_a_failing_task_and_skips_those_that_are_finished(tmp_path, out):
    first, _ = make_task(tmp_path, "a/one"), make_task(tmp_path, "a/two")
    write(tmp_path, "tasks/a/broken/task.json", "{")
    command = "run", make_manifest(tmp_path, "a/one", "a/broken", "a/two"), "--output-dir", out
    assert "3 tasks: 2 completed, 1 failed" in printed(*command, status=1)
    assert [task["skipped"] for task in answered(*command, status=1)["tasks"]] == [True, False, True]
    edit(first / "documents/lease.txt", "$4,000", "$4,100")
    assert [task["skipped"] for task in answered(*command, status=1)["tasks"]] == [False, False, True]
    with alone_in(out), pytest.raises(citeboard.Error, match="Another command"):
        printed(*command)


@pytest.mark.slow
def test_on_a_shared_board_each_task_keeps_to_its_own_documents(tmp_path, out):
    make_task(tmp_path, "a/lease"), make_task(tmp_path, "a/supply", text=SUPPLY, within=".")
    manifest = make_manifest(tmp_path, "a/lease", "a/supply")
    command = "run", manifest, "--output-dir", out, "--model", "agent", "--board", tmp_path / "one board"
    lease, supply = (" ".join(work_as_agent(step, ScriptedSwarm())) for step in answered(*command)["next_steps"])
    assert ["$4,000" in lease, "EUR 850" in lease, "$4,000" in supply, "EUR 850" in supply] == [
        True,
        False,
        False,
        True,
    ]
    assert [task["outcome"] for task in answered(*command)["tasks"]] == ["completed"] * 2
    assert not list(out.rglob("board.db"))


def test_a_share_that_is_not_used_goes_to_later_work_and_the_total_holds():
    purse, needs, shares = Purse(9), {"cheap": 1, "dear": 5, "plain": 2}, []

    def work(name, share):
        shares.append(share)
        spent[name] = min(needs[name], spent.get(name, 0) + share)
        purse.note(name, round(spent[name] * 1e9))
        return spent[name] < needs[name]

    spent = {}
    assert purse.work_through(list(needs), work, bool) == [False] * 3
    assert shares == [3, 4, 4, 2]


@pytest.mark.slow
def test_the_budget_is_the_total_over_tasks_and_commands(tmp_path, out, server):
    ids = [f"a/{number}" for number in range(3)]
    for id in ids:
        make_task(tmp_path, id)
    server.script(ScriptedSwarm())
    command = "run", make_manifest(tmp_path, *ids), "--model", MODEL, "--output-dir"
    assert (answered(*command, out, "--estimate")["calls"] > 0, server.prompts) == (True, [])
    first, again = (answered(*command, out, "--budget", 0.012, status=1) for _ in range(2))
    assert 0 < first["cost_usd"] == again["cost_usd"] <= 0.012
    assert "budget" in {task["reason"] for task in again["tasks"]}
    batch = answered(*command, out, "--budget", 5)
    assert [task["outcome"] for task in batch["tasks"]] == ["completed"] * 3
    paid = sum(json.loads((out / id / "metrics.json").read_text())["cost_usd"] for id in ids)
    assert paid == pytest.approx(batch["cost_usd"])
    assert not any(SECRET in prompt for prompt in server.prompts)


@pytest.mark.slow
def test_the_examples_run_from_one_manifest_into_the_right_files(tmp_path, out):
    shutil.copytree(EXAMPLES, tmp_path / "tasks")
    batch = answered("run", make_manifest(tmp_path, "trade-finance", "clinical-trial"), "--output-dir", out)
    files = sorted(out.glob("*/output/*"))
    assert [file.name for file in files] == ["discrepancy-memo.docx", "compliance-memo.docx", "party-table.xlsx"]
    assert sorted(file for task in batch["tasks"] for file in task["files"]) == list(map(str, files))
    assert all("No language model wrote this" in text_of(file)[:200] for file in files)
    assert "Kuantan" in text_of(files[1])
