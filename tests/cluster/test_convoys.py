"""Batches and studies on Temporal, through their commands. Scripted replies show plumbing, never quality."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import citeboard
from citeboard.remote.connection import in_background
from tests.support.cluster import Gate, Workers, histories, patched, shared_temporal, wait_until
from tests.support.lab import SECRET, answered, make_task
from tests.support.model_server import MODEL, ModelServer, Status
from tests.support.postgres import fresh_board
from tests.support.rooms import COMMAND, LEASE, write
from tests.support.scripted_runtimes import Scripted, drafted

pytestmark = pytest.mark.cluster
SINGLE = ("--model", MODEL, "--runtime", "single")
DEAR = "openai-chat:dear"  # which only the workers know the price of


@pytest.fixture(scope="module")
def crew(tmp_path_factory):
    """A worker whose convoys begin anew after a run or two. Only it has the keys."""
    folder = tmp_path_factory.mktemp("crew")
    write(folder, "citeboard.toml", f'[prices]\n"{DEAR}" = [0, 100]\n')
    command = patched(f"import os, citeboard.cluster.convoys as c; c.MOST_EVENTS = 20; os.chdir({str(folder)!r})")
    with ModelServer() as server:
        environment = server.environment() | {"CITEBOARD_EMBEDDINGS": "off"}
        with Workers(fresh_board(), shared_temporal(), folder, environment) as workers:
            workers.start(command=command)
            workers.server = server
            with citeboard.open(workers.board, temporal=workers.temporal) as workers.home:
                yield workers


@pytest.fixture
def server(crew):
    crew.server.prompts = []
    return crew.server


@pytest.fixture
def embedded(server, monkeypatch):
    def run(*words, status=0):
        with monkeypatch.context() as patch:
            for name, value in server.environment().items():
                patch.setenv(name, value)
            return answered(*words, status=status)

    return run


def leases(count):
    for number in range(count):
        make_task(Path.cwd(), f"lease-{number}", text=LEASE.replace("4,000", f"4,00{number}"))


def convoy_of(crew, folder):
    sent = json.loads(Path(folder, "cluster.json").read_text())["sent"]
    return histories(crew.home)[sent["id"]]


def has_ended(lives):
    return lives and lives[-1][-1].HasField("workflow_execution_completed_event_attributes")


def delivered(folder):
    files = sorted(Path(folder).glob("*/output/*"))
    return {file.relative_to(folder): re.sub(r".*(\d\d:\d\d|[Rr]un r\d).*", "", file.read_text()) for file in files}


def test_a_batch_ends_with_its_client_and_its_files_gone_and_is_as_the_embedded_one(crew, server, embedded):
    def reply(prompt):
        return Status(401) if "4,001" in prompt else Scripted()(prompt)

    leases(4)
    server.script(gate := Gate(0, 2, reply))
    words = ["run", "tasks", *SINGLE, "--parallel", "2", "--budget", "5", "--output-dir"]
    remotely = [*words, "there", *crew.where, "--separate"]
    with subprocess.Popen([*COMMAND, *remotely], stderr=subprocess.PIPE, text=True) as client:
        try:
            gate.await_full()
            assert any("You may leave" in line for line in client.stderr)
        finally:
            client.kill()
    assert len(server.prompts) == 2
    Path("tasks").rename("away")
    gate.opened.set()
    lives = wait_until(lambda: has_ended(found := convoy_of(crew, "there")) and found)
    assert len(lives) > 1 and len(server.prompts) == 4
    kept = b"".join(event.SerializeToString() for life in lives for event in life)
    assert b"citeboard.run" in kept and not re.search(rb"lease-|payable|4,00|memo|postgresql:", kept)

    Path("away").rename("tasks")
    with pytest.raises(citeboard.Error, match="Add --temporal"):
        answered(*words, "there")
    there = answered(*remotely, status=1)
    assert len(server.prompts) == 4
    here = embedded(*words, "here", status=1)
    assert [task["outcome"] == "completed" for task in there["tasks"]] == [True, False, True, True]
    assert there["cost_usd"] == pytest.approx(here["cost_usd"]) and there["cost_usd"] > 0
    for ours, theirs in zip(there["tasks"], here["tasks"], strict=True):
        same = ("task", "usage", "coverage", "missing", "skipped") if theirs["files"] else ("task", "reason", "files")
        assert [ours[field] for field in same] == [theirs[field] for field in same]
    assert delivered("there") == delivered("here") and "4,003" in delivered("there")[Path("lease-3/output/memo.md")]
    assert len({task["board"] for task in there["tasks"]}) == 4

    server.script(Scripted())
    again = answered(*remotely)
    assert [task["skipped"] for task in again["tasks"]] == [True, False, True, True] and len(server.prompts) == 9


def test_other_limits_take_over_and_no_reply_is_paid_for_twice(crew, server, background):
    leases(3)
    server.script(gate := Gate(0, 1, Scripted()))
    words = ["run", "tasks", "--model", DEAR, "--runtime", "single", "--output-dir", "out", *crew.where]
    with subprocess.Popen([*COMMAND, *words, "--parallel", "1", "--budget", "50"]) as client:
        try:
            gate.await_full()
        finally:
            client.kill()
    stopping = background(answered, *words, "--budget", "0", status=1)
    wait_until(lambda: crew.home.runs().runs[0].outcome != "running")
    gate.opened.set()
    assert [task["reason"] for task in stopping.result(120)["tasks"]][1:] == ["budget", "budget"]
    assert len(server.prompts) == 1
    whole = answered(*words, "--budget", "50")
    assert len(server.prompts) == 3 and len({task["board"] for task in whole["tasks"]}) == 1


def test_a_batch_that_an_operator_stopped_goes_on_with_the_same_command(crew, server, background):
    leases(2)
    server.script(gate := Gate(0, 1, Scripted()))
    words = ["run", "tasks", *SINGLE, "--parallel", "1", "--deadline", "600", "--output-dir", "out", *crew.where]
    first = background(answered, *words)
    gate.await_full()
    home, sent = crew.home._wiring.cluster, json.loads(Path("out/cluster.json").read_text())["sent"]
    in_background(home.connect().get_workflow_handle(f"{home.queue}-{sent['id']}").terminate()).result()
    with pytest.raises(citeboard.Error, match="ended early"):
        first.result(120)
    gate.opened.set()
    assert all(task["files"] for task in answered(*words)["tasks"]) and len(server.prompts) == 2


def test_local_and_agent_batches(crew):
    leases(1)
    remotely = ("run", "tasks", *crew.where, "--separate", "--output-dir")
    answered(*remotely, "there"), answered("run", "tasks", "--output-dir", "here")
    assert delivered("there") == delivered("here") != {}
    (step,) = answered(*remotely, "agent", "--model", "agent", "--runtime", "single")["next_steps"]
    assert "postgresql://" in step


def test_a_study_has_the_embedded_ones_report(crew, server, embedded):
    def reply(prompt):
        if "Criterion:" in prompt:
            return {"reasoning": "So.", "verdict": "fail" if SECRET in prompt else "pass"}
        return Scripted()(prompt)

    server.script(reply)
    write(Path("documents"), "lease.txt", LEASE)
    cases = [("rent", "$4,000", "Gives the rent."), ("deposit", "$1", f"Says {SECRET}.")]
    write(
        Path.cwd(),
        "cases.csv",
        "question,expected,rubric\n" + "".join('What is the {}?,"{}",{}\n'.format(*one) for one in cases),
    )
    arms = f'[[arms]]\nname = "code"\n[[arms]]\nname = "model"\nmodel = "{MODEL}"\nruntime = "single"\n'
    write(Path.cwd(), "s.toml", f'dataset = "cases.csv"\nscorers = ["contains", "rubric"]\njudge = "{MODEL}"\n{arms}')
    there, calls = answered("study", "s.toml", "--yes", *crew.where), len(server.prompts)
    here = embedded("study", "s.toml", "--yes")
    assert there["report"] | {"frozen": ""} == here["report"] | {"frozen": ""}
    assert [trial["mark"] for trial in there["report"]["trials"]] == ["right", "right", "wrong", "wrong"]
    assert (there["cost_usd"], calls) == (pytest.approx(here["cost_usd"]), len(server.prompts) / 2)


def test_a_studys_money_goes_to_whole_cases_in_order_and_never_over_the_budget(crew, server):
    server.script(drafted({"text": "7"}) | {"working": "Hm. " * 1000})  # ten cents a reply
    write(Path.cwd(), "cases.csv", "question,expected\n" + "".join(f"What is {n} plus {7 - n}?,7\n" for n in range(7)))
    write(Path.cwd(), "s.toml", f'dataset = "cases.csv"\n[[arms]]\nname = "a"\nmodel = "{DEAR}"\nruntime = "single"\n')
    words = "study", "s.toml", "--yes", "--parallel", "2", *crew.where, "--budget"
    short = answered(*words, "1.2", status=1)
    marks = [trial["mark"] for trial in short["report"]["trials"]]
    assert 0 < short["cost_usd"] <= 1.2 and marks == sorted(marks, reverse=True) and set(marks) == {"right", "missing"}
    assert short["problems"] == [f"{marks.count('missing')} trials missing: The budget ran out."]
    whole = answered(*words, "20")
    assert (whole["report"]["arms"][0]["marks"]["right"], len(server.prompts)) == (7, 7)


def test_own_boards_need_postgres():
    leases(1)
    with pytest.raises(citeboard.Error, match="must be on Postgres"):
        answered("run", "tasks", "--output-dir", "out", "--temporal", shared_temporal())
