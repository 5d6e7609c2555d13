"""The command, with real boards. Scripted replies show plumbing, never quality."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import citeboard
from citeboard import settings
from tests.support.model_server import MODEL, Status
from tests.support.rooms import LEASE, write
from tests.support.scripted_runtimes import Scripted, drafted

ROOT = Path(__file__).parents[2]
RENT = {"question": "What is the rent?", "expected": "4000"}
SUMS = [{"question": f"What is {n} doubled?", "expected": 2 * n} for n in range(11, 23)]


def arm(name, model=MODEL, runtime="single"):
    return f'[[arms]]\nname = "{name}"\nmodel = "{model}"\nruntime = "{runtime}"\n'


def doubling(prompt):
    return drafted({"text": str(2 * int(re.search(r"What is (\d+)", prompt)[1]))})


def marks(result):
    return [trial["mark"] for trial in result["report"]["trials"]]


def answer_jobs(result, reply):
    prompts = []
    for step in result["next_steps"]:
        with citeboard.open(shlex.split(step)[-1]) as board:
            while job := board.next_job().job:
                prompts.append(job.prompt)
                board.submit_job(job.grant, json.dumps(reply(job.prompt)))
    return prompts


def test_a_change_makes_a_new_version_and_leaves_the_frozen_report_alone(study):
    Path("documents").mkdir()
    write(Path("documents"), "lease.txt", LEASE)
    file = 'title = "<b>Rent"\nscorers = "contains"\n[[arms]]\nname = "local"\n'
    status, first = study(file=file, cases=[RENT])
    frozen = [Path(name).read_bytes() for name in first["files"]]
    assert (status, first["version"], marks(first)) == (0, 1, ["wrong"])
    assert json.loads(frozen[0]) == first["report"]
    assert b"&lt;b&gt;Rent" in frozen[1] and b"<b>" not in frozen[1]
    assert study()[1]["report"] == first["report"]

    rescored = study(cases=[RENT | {"expected": "$4,000"}])[1]
    assert (rescored["version"], marks(rescored)) == (2, ["right"])
    write(Path("documents"), "lease.txt", LEASE.replace("4,000", "5,000"))
    edited = study()[1]
    assert (edited["version"], marks(edited)) == (3, ["wrong"])
    assert [Path(name).read_bytes() for name in first["files"]] == frozen


def test_answers_that_excel_respelt_are_scored_as_meant_and_its_workbook_is_no_document(study):
    write(Path.cwd(), "lease.txt", "The lease expires on May 9, 2025. The deposit is $45,000.")
    write(Path.cwd(), "loan.txt", "Interest is 4.25%.")
    write(Path.cwd(), "cases.xlsx", "The answers.")
    rows = [
        "question;expected;scorer",
        "When does the lease expire?;45786;numeric",
        "When will the lease expire?;45786;contains",
        "When would the lease expire?;45787;numeric",
        "The lease expires when?;2025-05-09 00:00:00;numeric",
        "When is it that the lease expires?;9-May;numeric",
        "What is the deposit?;45000;numeric",
        "How much is the deposit?;45 thousand|$45,000;contains",
        "What is the interest?;0,0425;numeric",
    ]
    Path("cases.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    result = study(file='dataset = "cases.csv"\ndocuments = "."\n[[arms]]\nname = "local"')[1]
    assert marks(result) == ["right", "right", "wrong", *["right"] * 5]
    assert "May 9, 2025" in result["report"]["trials"][2]["answer"]
    assert not list(Path(result["files"][0]).parents[1].rglob("*.xlsx"))


def test_an_agents_study_waits_and_goes_on_and_no_worker_sees_the_answers(study):
    write(Path.cwd(), "lease.txt", LEASE)
    file = f'documents = "."\nscorers = "rubric"\njudge = "agent:judge"\n{arm("secret-arm", "agent")}'
    status, result = study(file=file, cases=[RENT | {"rubric": "Mentions the xylophone."}])
    assert (status, result["outcome"], result["report"]) == (0, "waiting", None)
    (prompt,) = answer_jobs(result, Scripted())
    assert "4,000" in prompt and "xylophone" not in prompt and "secret-arm" not in prompt

    (prompt,) = answer_jobs(study()[1], lambda _: {"reasoning": "It does.", "verdict": "pass"})
    assert "4,000" in prompt and "xylophone" in prompt and "secret-arm" not in prompt
    status, result = study()
    assert (status, marks(result), result["report"]["arms"][0]["cost_usd"]) == (0, ["right"], None)


def test_an_agent_that_gave_nothing_usable_gets_no_second_chance_and_waiting_is_no_pass(study):
    status, result = study(file=f'{arm("a", "agent")}[gate]\nbaseline = "pinned.json"', cases=SUMS[:1])
    assert (status, result["outcome"]) == (3, "waiting")
    answer_jobs(result, lambda _: {"nonsense": True})
    status, result = study()
    assert (status, marks(result)) == (3, ["unanswered"])
    assert "--pin" in result["report"]["gate"]["reason"]


@pytest.mark.slow
def test_nothing_is_sent_unasked_every_trial_pays_and_rescoring_is_free(study, server):
    server.script(doubling)
    file = f"repetitions = 2\n{arm('a')}{arm('b')}"
    with pytest.raises(citeboard.Error, match="add --yes"):
        study("--budget", "5", file=file, cases=SUMS[:2])
    forecast = study("--estimate")[1]
    assert ([line["calls"] for line in forecast["lines"]], forecast["recipients"]) == ([4, 4], [MODEL])
    assert server.prompts == []

    status, result = study("--yes")
    assert (status, marks(result), len(server.prompts)) == (0, ["right"] * 8, 8)
    assert all(trial["calls"] == 1 and trial["cost_usd"] > 0 for trial in result["report"]["trials"])
    assert result["cost_usd"] == pytest.approx(sum(one["cost_usd"] for one in result["report"]["arms"]))
    assert result["report"]["comparisons"][0]["verdict"] == "indeterminate"

    rescored = study(file=f'scorers = "numeric"\n{file}', cases=[SUMS[0], SUMS[1] | {"expected": 1}])[1]
    assert (marks(rescored), len(server.prompts)) == (["right"] * 4 + ["wrong"] * 4, 8)


@pytest.mark.slow
def test_the_budget_is_a_total_over_commands_and_what_it_stops_is_not_wrong(study, server):
    def wordy(prompt):
        return doubling(prompt) | {"working": "Hm. " * 1000}

    server.script(wordy)
    Path("citeboard.toml").write_text(f'[prices]\n"{MODEL}" = [0, 100]\n')  # ten cents a reply
    settings.trust()
    for _ in range(2):
        status, result = study("--yes", "--budget", "2", file=arm("a") + arm("b"), cases=SUMS)
        assert (status, set(marks(result))) == (1, {"right", "missing"})
        assert 0 < result["cost_usd"] <= 2
        assert result["report"]["comparisons"][0]["verdict"] == "indeterminate"
    status, whole = study("--yes", "--budget", "20")
    assert (status, marks(whole), len(server.prompts)) == (0, ["right"] * 24, 24)
    assert whole["version"] == 1 and whole["files"] != result["files"]


@pytest.mark.slow
def test_a_providers_fault_is_no_wrong_answer_and_is_tried_again(study, server):
    server.script(doubling, Status(401))
    status, result = study("--yes", file=arm("a"), cases=SUMS[:6])
    assert (status, marks(result), len(server.prompts)) == (1, ["right"] + ["missing"] * 5, 4)
    assert result["report"]["arms"][0]["success"] == 1
    server.script(doubling)
    assert (marks(study("--yes")[1]), len(server.prompts)) == (["right"] * 6, 9)


@pytest.mark.slow
def test_a_worker_that_invents_is_wrong_on_every_case_and_not_frozen_out_of_them(study, server):
    write(Path("documents"), "lease.txt", LEASE)
    server.script(drafted({"text": "The rent is $9,876.", "passages": [1]}))
    cases = [RENT | {"question": f"What is the rent of unit {n}?"} for n in range(8)]
    status, result = study("--yes", file=f'scorers = "numeric"\n{arm("a")}', cases=cases)
    assert (status, marks(result)) == (0, ["wrong"] * 8)


@pytest.mark.slow
def test_a_folder_of_tasks_is_judged_by_its_rubrics(study, server):
    Path("tasks/rent/documents").mkdir(parents=True)
    write(Path("tasks/rent/documents"), "lease.txt", LEASE)
    criteria = [{"match_criteria": "Gives the rent."}, {"match_criteria": "Mentions the xylophone."}]
    task = {"instructions": "Draft a memo on the rent.", "deliverables": ["memo.md"], "criteria": criteria}
    Path("tasks/rent/task.json").write_text(json.dumps(task))

    def reply(prompt):
        if "Criterion:" not in prompt:
            assert "xylophone" not in prompt
            return Scripted()(prompt)
        return {"reasoning": "So.", "verdict": "pass" if "4,000" in prompt and "xylophone" not in prompt else "fail"}

    server.script(reply)
    arms = arm("one") + arm("many", runtime="swarm") + arm("code", "local", "swarm")
    file = f'dataset = "tasks"\njudge = "{MODEL}"\n{arms}'
    status, result = study("--yes", "--budget", "5", file=file)
    assert (status, marks(result)) == (0, ["wrong"] * 3)
    calls = len(server.prompts)
    assert (marks(study(file=f"pass_mark = 0.5\n{file}")[1]), len(server.prompts)) == (["right"] * 3, calls)


@pytest.mark.slow
def test_the_projects_own_gate_fails_a_worker_that_has_got_worse(study, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(ROOT / "studies/release-baseline.json", ".")
    file = (ROOT / "studies/release.toml").read_text().replace("../", "")
    assert study(file=file)[0] == 0
    Path("examples/trade-finance/documents/bill-of-lading.pdf").unlink()
    assert study()[0] == 3

    shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)
    add = citeboard.Board.add
    monkeypatch.setattr(  # as if Word files could no longer be read
        citeboard.Board, "add", lambda board, paths: add(board, [f for f in paths[0].iterdir() if f.suffix != ".docx"])
    )
    status, result = study("--board", "degraded")
    assert (status, result["report"]["gate"]["state"]) == (1, "failed")
