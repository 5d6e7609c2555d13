"""Small tasks in LAB's format, and the commands that do and score them."""

import json
import shlex

from typer.testing import CliRunner

import citeboard
from citeboard.cli.app import app
from tests.support.rooms import LEASE, write

SECRET = "zanzibar"  # in every criterion and label, and in no document
CRITERIA = [
    {"id": "C-1", "title": "Rent", "match_criteria": f"PASS if it gives the monthly rent of $4,000. FAIL if {SECRET}."},
    {"id": "C-2", "title": SECRET, "match_criteria": "PASS if it warns of the flood levy of $730 in Kentucky."},
]


def make_task(root, id="leases/rent", *, within="documents", text=LEASE, **fields):
    folder = root / "tasks" / id
    task = {"title": "Lease review", "instructions": "List what is payable in memo.md.", "criteria": CRITERIA} | fields
    write(folder, "task.json", json.dumps(task))
    if within is not None:
        write(folder / within, "lease.txt", text)
    return folder


def make_manifest(root, *ids):
    return write(root, "manifest.json", json.dumps({"bench_root": ".", "tasks": [{"task_id": id} for id in ids]}))


def printed(*words, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def answered(*words, status=0):
    return json.loads(printed(*words, "--json", status=status))


def work_as_agent(step, reply):
    """Takes jobs, with the command that was printed, until none is left. Gives their prompts."""
    words, prompts = shlex.split(step), []
    with citeboard.open(words[words.index("--board") + 1]) as board:
        while job := board.next_job(words[-1] if "--run" in words else None).job:
            prompts.append(job.prompt)
            assert board.submit_job(job.grant, json.dumps(reply(job.prompt))).accepted
    return prompts
