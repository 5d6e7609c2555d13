"""The promises that every runtime keeps."""

import importlib
import json
import os
import signal
import subprocess
import threading

import pytest

import citeboard
from citeboard.runtimes import catalogue
from citeboard.store import runs
from tests.support.model_server import MODEL, Finish
from tests.support.rooms import COMMAND, LEASE, edit, write
from tests.support.scripted_runtimes import Agent, Scripted, kind_of
from tests.support.stored import stored_bytes

TASK = "Review the amounts payable."
SECRET = "SIDE LETTER\n\n1. Rebate. Zanzibarite Holdings pays a rebate of $777.\n"
WRITING = ("section", "draft", "integrator")
every_runtime = pytest.mark.parametrize("runtime", catalogue.NAMES)


def said(answer):
    return [(claim.text, claim.verified, [one.quote for one in claim.citations]) for claim in answer.claims]


def inventing(prompt):
    reply = Scripted()(prompt)
    (reply["files"][0] if "files" in reply else reply)["lines"].append(
        {"style": "paragraph", "text": "A toll of $66 is due.", "passages": [1]}
    )
    return reply


def test_all_five_are_held_to_them():
    assert catalogue.NAMES == ("swarm", "single", "classic", "patchboard", "workspace")


@every_runtime
def test_an_invented_figure_is_marked_and_the_work_is_done_once(agent, board, matter, runtime):
    forecast = board.estimate("ask", TASK, model="agent", runtime=runtime)
    answer = agent.ask(runtime, TASK, **dict.fromkeys(WRITING, inventing))
    assert (answer.outcome, answer.runtime, answer.effort) == ("completed", runtime, "standard")
    assert any("$66" in reason for reason in agent.returned)
    assert [(claim.text, claim.unsupported) for claim in answer.claims if not claim.verified] == [
        ("A toll of $66 is due.", ["$66"])
    ]
    sound = [claim for claim in answer.claims if claim.verified]
    assert sound and all(one.quote == LEASE[one.start : one.end] for claim in sound for one in claim.citations)
    assert answer.coverage.stopped and len(agent.prompts) / 2 <= forecast.calls <= len(agent.prompts) * 3
    assert board.trace(sound[0].id).rests_on

    again = board.ask(TASK, model="agent", runtime=runtime)
    assert (again.run, again.usage.calls, said(again)) == (answer.run, 0, said(answer))

    with pytest.raises(citeboard.Error, match="already ended"):
        board.cancel(answer.run)
    assert (board.resume(answer.run).outcome, board.next_job(answer.run).job) == ("completed", None)
    assert board.verify().problems == []


@every_runtime
@pytest.mark.slow
def test_a_reply_from_before_a_pause_or_a_cancellation_is_void(board, matter, runtime):
    run = board.ask(TASK, model="agent", runtime=runtime).run
    fenced = board.next_job(run).job
    board.pause(run), board.resume(run)
    assert not board.submit_job(fenced.grant, json.dumps(Scripted()(fenced.prompt))).accepted
    job = board.next_job(run).job
    assert board.cancel(run).outcome == "cancelled"
    assert not board.submit_job(job.grant, json.dumps(Scripted()(job.prompt))).accepted
    ended = board.resume(run)
    assert (ended.outcome, ended.claims, board.next_job(run).job) == ("cancelled", [], None)


@every_runtime
@pytest.mark.slow
def test_a_run_keeps_its_contract(board, matter, runtime, monkeypatch):
    run = board.ask(TASK, model="agent", runtime=runtime).run
    module = importlib.import_module(f"citeboard.runtimes.{catalogue._FOR_QUESTIONS[runtime]}")
    monkeypatch.setattr(module, "RUNTIME", module.RUNTIME._replace(contract=module.RUNTIME.contract + 1))
    ended = Agent(board).work(run)
    assert (ended.outcome, ended.claims) == ("failed", []) and "Another release" in ended.reason
    assert board.ask(TASK, model="agent", runtime=runtime).run != run


@pytest.mark.slow
@every_runtime
def test_a_run_keeps_its_runtime_through_resume_and_refresh(agent, board, matter, runtime, monkeypatch):
    run = board.ask(TASK, model="agent", runtime=runtime).run
    monkeypatch.setenv("CITEBOARD_RUNTIME", "single" if runtime != "single" else "classic")
    board.pause(run), board.resume(run)
    assert agent.work(run).runtime == runtime
    kinds, agent.prompts = set(agent.kinds), []
    edit(matter / "lease.txt", "$4,000", "$4,500")
    (redone,) = board.refresh().runs
    answer = agent.work(redone.run)
    assert (answer.runtime, answer.stale, "$4,500" in answer.answer) == (runtime, False, True)
    assert set(agent.kinds) <= kinds


@pytest.mark.slow
@every_runtime
def test_a_directive_reaches_the_writer_however_late(agent, board, matter, runtime):
    run, script = board.ask(TASK, model="agent", runtime=runtime).run, Scripted()
    while kind_of((job := board.next_job(run).job).prompt) not in WRITING:
        agent.answer(job, script)
    board.steer(run, "Mention the repainting.")
    agent.answer(job, script)
    assert agent.work(run).outcome == "completed"
    last = [prompt for prompt in agent.prompts if kind_of(prompt) in (*WRITING, "revision")][-1]
    assert "Mention the repainting." in last


@every_runtime
@pytest.mark.slow
def test_a_local_only_document_reaches_no_worker(agent, board, matter, tmp_path, runtime):
    board.add([write(tmp_path, "side.txt", SECRET)], local_only=True)
    answer = agent.ask(runtime, TASK, {"effort": "quick"})
    assert not any("zanzibarite" in prompt.lower() or "side.txt" in prompt for prompt in agent.prompts)
    assert (answer.outcome, [part.document for part in answer.coverage.unread]) == ("completed", ["side.txt"])


@pytest.mark.slow
@every_runtime
def test_a_document_marked_local_only_during_a_run_goes_out_no_more(agent, board, matter, tmp_path, runtime):
    board.add([side := write(tmp_path, "side.txt", SECRET)])
    run = board.ask(TASK, model="agent", runtime=runtime).run
    board.add([side], local_only=True)
    assert agent.work(run).outcome in ("failed", "incomplete")
    assert not any("zanzibarite" in prompt.lower() for prompt in agent.prompts)


@pytest.mark.slow
@every_runtime
@pytest.mark.parametrize("jobs", [1, 100])
def test_a_purge_leaves_no_word(agent, board, matter, board_location, runtime, jobs):
    def traces():
        return b"zanzibar" in stored_bytes(board_location).lower()

    write(matter, "side.txt", SECRET)
    run = board.ask(TASK, model="agent", runtime=runtime).run
    while len(agent.prompts) < jobs and (job := board.next_job(run).job):
        agent.answer(job, Scripted())
    board.next_job(run)
    assert traces()
    board.remove("side.txt", purge=True)
    assert (traces(), board.verify().problems) == (False, [])


@pytest.mark.slow
@every_runtime
def test_spend_stays_within_the_budget_and_buys_the_best_text_so_far(board, matter, server, runtime):
    """Each reply thinks at length, so that the budget runs out at a different job each time."""
    server.script(lambda prompt: Finish(Scripted()(prompt), thinking=2500))
    ends = []
    for number, budget in enumerate((0.001, 0.0112, 0.016, 1)):
        answer = board.ask(f"Review amount {'x' * (number + 1)}.", model=MODEL, runtime=runtime, budget=budget)
        assert answer.usage.cost_usd <= budget
        assert (answer.outcome, answer.reason) in (("completed", None), ("incomplete", "budget"))
        ends.append((answer.outcome, any(claim.verified for claim in answer.claims)))
    assert (ends[0], ends[-1]) == (("incomplete", False), ("completed", True))
    assert ("incomplete", True) in ends or runtime == "single"  # whose one call is all or nothing on so short a text


@pytest.mark.slow
@every_runtime
def test_a_deadline_ends_it_and_replies_that_cannot_be_read_fail_it(board, matter, server, runtime):
    server.script("no JSON here")
    late = board.ask(TASK, model=MODEL, runtime=runtime, deadline=0)
    assert (late.outcome, late.reason, late.state, server.prompts) == ("incomplete", "deadline", "unread", [])
    failed = board.ask(TASK, model=MODEL, runtime=runtime)
    assert (failed.outcome, failed.reason, failed.claims) == ("failed", "unreadable", [])


@pytest.mark.slow
@every_runtime
def test_no_prompt_outgrows_a_small_context(board, matter, server, runtime):
    fees = (f"{n}. Fee {n}. The keeper pays ${n},500 for the upkeep of yard {n}." for n in range(1, 150))
    write(matter, "fees.txt", "\n\n".join(fees))
    server.script(Scripted())
    answer = board.ask("What is the monthly rent?", model=MODEL, runtime=runtime, context=4000)
    assert (answer.outcome, answer.state, answer.coverage.whole) == ("completed", "found", False)
    assert max(len(prompt.encode()) for prompt in server.prompts) < 3.7 * 4000 * 0.85


@pytest.mark.slow
@every_runtime
def test_a_crash_in_any_step_changes_nothing(tmp_path, matter, runtime, monkeypatch, board_location):
    """Every step fails once, after all its writes and before their commit."""
    with citeboard.open(tmp_path / "calm") as calm:
        calm.add([matter])
        expected = (untroubled := Agent(calm)).ask(runtime, TASK)
    crashes = []

    def crashing(write):
        def wrapper(*arguments, **named):
            write(*arguments, **named)
            crashes.append(len(crashes) % 2 == 0)
            if crashes[-1]:
                raise KeyboardInterrupt

        return wrapper

    for name in ("add_round", "conclude"):
        monkeypatch.setattr(runs, name, crashing(getattr(runs, name)))
    prompts, answer = [], None
    while answer is None:
        with citeboard.open(board_location) as board:
            agent = Agent(board)
            try:
                answer = agent.ask(runtime, TASK)
            except KeyboardInterrupt:
                pass
            else:
                assert (len(board.runs().runs), board.verify().problems) == (1, [])
            prompts += agent.prompts
    assert (said(answer), sorted(prompts)) == (said(expected), sorted(untroubled.prompts))
    assert sum(crashes) >= 2


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@every_runtime
def test_a_killed_process_repeats_only_the_call_in_flight(board, matter, server, board_location, runtime):
    words = [*COMMAND, "ask", TASK, "--model", MODEL, "--runtime", runtime, "--concurrency", "1"]
    lock, killed = threading.Lock(), []

    def reply(prompt):
        with lock:
            if not killed and kind_of(prompt) in WRITING:
                killed.append(prompt)
                process.send_signal(signal.SIGKILL)
                process.wait()
        return Scripted()(prompt)

    server.script(reply)
    with lock:
        process = subprocess.Popen([*words, "--board", str(board_location)], stdout=subprocess.DEVNULL)
    assert process.wait(180) == -signal.SIGKILL
    before = len(server.prompts)
    answer = board.ask(TASK, model=MODEL, runtime=runtime)
    assert [prompt for prompt in server.prompts[before:] if prompt in server.prompts[:before]] == killed
    assert ([run.outcome for run in board.runs().runs], board.verify().problems) == (["completed"], [])
    assert answer.claims[-1].verified
