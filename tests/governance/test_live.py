"""The levers on real runs: hosted models on loopback, and outside agents. Scripted replies show no quality."""

import time
from collections import defaultdict

import pytest

import citeboard
from citeboard.runtimes.ledger import Ledger
from citeboard.store import entries, schema
from tests.support.agents import connected, serving
from tests.support.governed import (
    FIGURE,
    FOUND,
    NOT_FOUND,
    TASK,
    WAIVER,
    as_agent,
    furnish,
    honest,
    inventing,
    is_audit,
)
from tests.support.rooms import write
from tests.support.scripted_swarm import ScriptedSwarm, passages
from tests.support.stored import stored_bytes

READER, WRITER = "openai-chat:gpt-4o-mini", "openai-chat:gpt-4o"
DAY = 24 * 60 * 60


def by_model(server, **scripts):
    """Gives each of the two models a script of its own, and keeps the prompts that it was sent."""
    asked = defaultdict(list)

    def reply_to(body, key=None):
        role, prompt = "reader" if READER.endswith(body["model"]) else "writer", body["messages"][-1]["content"]
        asked[role].append(prompt)
        return prompt, scripts[role](prompt)

    server.reply_to = reply_to
    return asked


def standing(board):
    return {worker.worker: worker for worker in board.workers().workers}


def deeds(board, run=None):
    return [action.action for action in board.workers(run).actions if action.lever != "audit"]


def posted(board, author):
    with board._store.read() as db:
        return entries.listed(db, schema.entries.c.author == author, entries.is_standing())


def test_a_reader_that_invents_in_a_third_of_its_replies_is_frozen_and_the_writer_takes_over(board, room, server):
    asked = by_model(server, reader=inventing(every=3), writer=honest)
    answer = board.ask(TASK, [furnish(room, 22)], model=WRITER, reader=READER)

    assert len([prompt for prompt in asked["reader"] if "It was sent back" not in prompt]) <= 20
    assert (answer.outcome, answer.coverage.windows_read) == ("completed", 22)
    assert all(f"${1100 + 7 * number}" in answer.answer for number in range(22))
    assert not any(FIGURE in text or WAIVER in text for text in [answer.model_dump_json(), *asked["writer"]])
    assert not posted(board, READER)
    reader, writer = standing(board)[READER], standing(board)[WRITER]
    assert (reader.state, writer.state, writer.reliability, writer.invented) == ("frozen", "working", 1, 0)
    assert reader.quality_gap > 0
    assert (writer.quality_gap, writer.calibration_error) == (None, None)
    assert deeds(board, answer.run) == ["frozen", "reassigned"]
    assert "stand nowhere in what it was shown" in board.workers().actions[0].reason

    asked.clear()
    assert board.ask("List the fees.", model=WRITER, reader=READER).outcome == "completed"
    assert not asked["reader"]
    assert board.verify().ok


@pytest.mark.slow
def test_an_only_worker_that_keeps_citing_the_wrong_passage_is_not_frozen(board, room, server):
    for number in range(25):
        write(room, f"{number}.txt", f"The buyer shall take the goods.\n\nThe fee is ${1100 + number}.")
    miscited = {"topic": "Fee for Zenith Holdings", "passages": [1]}
    server.script(ScriptedSwarm(notes=lambda prompt: {"notes": [miscited | {"text": passages(prompt)[2]}]}))
    assert board.ask(TASK, [room], model=READER).outcome == "incomplete"  # no note holds, so nothing counts as read
    worker = standing(board)[READER]
    assert (worker.state, worker.reliability, worker.sent_back, worker.uncited) == ("working", 1, 25, 50)


def test_an_only_worker_pauses_its_run_and_what_it_posted_is_withdrawn(board, room):
    first = board.ask(TASK, [furnish(room, 1)], model="agent:ann")
    as_agent(board, first.run, inventing(every=1))
    assert WAIVER in [entry.text for entry in posted(board, "agent:ann")]  # insisting thrice is one job

    run = board.ask("List the fees.", [furnish(room, 3, first=1)], model="agent:ann").run
    assert "agent:ann is frozen" in as_agent(board, run, inventing(every=1))[-1].reasons[0]
    paused = board.resume(run)
    assert paused.outcome == "paused"
    assert "citeboard release agent:ann" in paused.reason
    assert {entry.run for entry in posted(board, "agent:ann")} == {1}
    assert board.show(first.run).claims

    with pytest.raises(citeboard.Error, match="No model or agent called ann"):
        board.release("ann")
    assert board.release("agent:ann").workers[0].state == "working"
    board.resume(run)
    as_agent(board, run, honest)
    assert (board.show(run).outcome, board.show(run).coverage.windows_read) == ("completed", 4)
    assert WAIVER not in [entry.text for entry in posted(board, "agent:ann")]
    assert deeds(board) == ["frozen", "restarted", "released"]


@pytest.mark.slow
def test_a_freeze_outlasts_the_process_and_a_purge_but_not_its_time(board, room):
    run = board.ask(TASK, [furnish(room, 4)], model="agent").run
    as_agent(board, run, inventing(every=1))
    board.remove("order-0.txt", purge=True)
    with citeboard.open(board._store.location) as later:
        assert later.ask("What is the fee?", model="agent").outcome == "paused"
        later._store.clock = lambda: time.time() + 8 * DAY
        assert later.ask("What is the fee?", model="agent").outcome == "waiting"
        assert later.workers().actions[-1].reason == "Its freeze has run its time."


@pytest.mark.slow
def test_a_trusted_worker_weighs_less_but_is_neither_frozen_nor_passed_over(board, room):
    run = board.ask(TASK, [furnish(room, 6)], model="agent:bo", reader="agent:ann").run
    board.release("agent:ann", trust=True)
    as_agent(board, run, inventing(every=1))
    ann = standing(board)["agent:ann"]
    assert (board.show(run).outcome, ann.state) == ("completed", "trusted")
    assert max(entry.confidence for entry in posted(board, "agent:ann") if entry.run is None) < 0.3

    again = board.ask("List the fees.", model="agent:bo", reader="agent:ann").run
    as_agent(board, again, honest)
    assert deeds(board, again) == []
    board._store.clock = lambda: time.time() + 60 * DAY
    assert ann.reliability < 0.5 < 0.95 < standing(board)["agent:ann"].reliability


@pytest.mark.slow
def test_a_worker_whose_claims_people_reject_loses_its_jobs_to_a_better_one(board, room):
    def noting_all(prompt):
        return {"notes": [{"topic": "Fee", "text": text, "passages": [n]} for n, text in passages(prompt).items()]}

    for number in range(5):
        write(
            room,
            f"{number}.txt",
            "\n\n".join(f"Order {number}{line} costs ${number}{line},500." for line in range(1, 9)),
        )
    crew = {"model": "agent:bo", "reader": "agent:ann"}
    as_agent(board, board.ask(TASK, [room], **crew).run, ScriptedSwarm(notes=noting_all))
    for entry in posted(board, "agent:ann"):
        board.decide(entry.id, "reject")
    ann = standing(board)["agent:ann"]
    assert (ann.state, ann.reliability < 0.5) == ("working", True)
    again = board.ask("List the fees.", **crew).run
    as_agent(board, again, honest)
    assert deeds(board, again) == ["rerouted"]
    assert [one.worker for one in board.workers(again).workers if one.replies] == ["agent:bo"]


@pytest.mark.slow
def test_a_second_worker_audits_what_the_checks_cannot_see(board, room, server):
    def auditor(prompt):
        return {"unsupported": [1] if WAIVER in prompt else []} if is_audit(prompt) else honest(prompt)

    fluent = ScriptedSwarm(notes={"notes": [{"topic": "Fee", "text": WAIVER, "passages": [1]}]})
    asked = by_model(
        server, reader=lambda prompt: honest(prompt) if is_audit(prompt) else fluent(prompt), writer=auditor
    )
    with board._store.write_cache() as db:
        db.execute(schema.board.update().values(secret=b"seeds the draw"))
    answer = board.ask(TASK, [furnish(room, 40)], model=WRITER, reader=READER, budget=5)
    audits = [one for one in board.workers(answer.run).actions if (one.lever, one.worker) == ("audit", READER)]
    assert 0 < len(audits) == sum(map(is_audit, asked["writer"])) <= 4
    assert audits[0].reason == f"{WRITER} audited a reply of {READER}, and bore out 0 of 1 claims."
    assert answer.usage.calls == len(asked["reader"]) + len(asked["writer"])
    assert (standing(board)[READER].state, standing(board)[READER].reliability < 1) == ("working", True)


def test_a_persons_verdict_relabels_the_reply(board, room):
    run = board.ask("What is the fee?", [furnish(room, 1)], model="agent").run
    as_agent(board, run, honest)
    before = standing(board)["agent"]
    board.decide(board.show(run).claims[0].id, "reject")
    after = standing(board)["agent"]
    assert (before.overturned, before.calibration_error, after.overturned) == (0, None, 1)
    assert after.calibration_error == pytest.approx(1 - before.toxicity)
    assert before.toxicity < 0.5 < after.toxicity == board.workers(run).runs[0].toxicity
    assert after.reliability < before.reliability


@pytest.mark.slow
def test_labels_that_a_process_did_not_write_are_made_up(board, room, server, monkeypatch):
    monkeypatch.setattr(Ledger, "_write_labels", lambda ledger: None)
    server.script(honest)
    board.ask("What is the fee?", [furnish(room, 1)], model=READER)
    assert standing(board)[READER].replies == 1


def test_replay_makes_separate_calls_and_changes_no_result(board, room, server):
    server.script(FOUND, FOUND, NOT_FOUND, FOUND)
    answer = board.ask("What is the fee?", [furnish(room, 1)], model=READER)
    shown = board.show(answer.run)
    replay = board.replay(answer.run, times=4)
    assert (replay.outcome, replay.usage.calls, len(server.prompts), len(set(server.prompts))) == ("completed", 4, 5, 1)
    assert replay.decisions[0].replays == {"found 1100": 3, "not_found": 1}
    assert (replay.disagreement, replay.error, replay.incoherence) == pytest.approx((0.25, 0.25, 1))
    assert replay.illusion_delta == pytest.approx(1 - standing(board)[READER].toxicity - 0.75)
    assert board.show(answer.run) == shown
    assert board.replay(replay.run) == replay

    poor = board.replay(answer.run, budget=0)
    assert (poor.usage.calls, poor.reason, poor.illusion_delta) == (0, "budget", None)
    with pytest.raises(citeboard.Error, match="from 2 to 50"):
        board.replay(answer.run, times=1)


def test_an_agent_replays_too(board, room):
    run = board.ask("What is the fee?", [furnish(room, 1)], model="agent").run
    with pytest.raises(citeboard.Error, match="has not finished"):
        board.replay(run)
    as_agent(board, run, FOUND)
    waiting = board.replay(run, times=2)
    assert (waiting.outcome, board.replay(run, times=2).run) == ("waiting", waiting.run)
    assert len(as_agent(board, waiting.run, lambda prompt: NOT_FOUND)) == 2
    steady = board.replay(waiting.run)
    assert (steady.disagreement, steady.error, steady.incoherence) == (0, 1, 0)


@pytest.mark.parametrize(("votes", "calls", "state"), [("", 2, "not_found"), ("3", 4, "found")])
def test_a_self_ensemble_votes_on_a_doubtful_judgement(board_location, room, server, monkeypatch, votes, calls, state):
    monkeypatch.setenv("CITEBOARD_VOTES", votes)
    server.script("I cannot tell.", NOT_FOUND, FOUND)
    with citeboard.open(board_location) as board:
        answer = board.ask("What is the fee?", [furnish(room, 1)], model=READER, effort="quick")
        assert (answer.usage.calls, answer.state == "found") == (calls, state == "found")
        assert deeds(board) == ["voted"] * bool(votes)
        assert board.ask("What is the fee on delivery?", model=READER).usage.calls == 1


@pytest.mark.slow
@pytest.mark.parametrize("with_evidence", [False, True])
def test_agents_that_back_each_other_with_no_evidence_are_flagged(board, board_location, room, with_evidence):
    source = {"source": {"document": "terms", "evidence": "The goods are sound"}} if with_evidence else {}
    with serving(board_location, room) as served, connected(served) as agent:
        agent.create(task="Review the terms")
        agent.add_document(name="terms", text="The goods are sound, says quillwort.")
        last = []
        for letter, worker in zip("abcdefgh", ["ann", "quillwort"] * 4, strict=True):
            entry = {"content": f"All is well, as to point {letter}.", "supports_entries": last, **source}
            reply = agent.add_entries(entries=[entry | {"confidence": 0.8}], worker_id=worker)
            last = [reply["accepted"][0]["id"]]
    flagged = [(action.worker, action.action) for action in board.workers().actions]
    assert flagged == ([] if with_evidence else [("agent:ann", "flagged"), ("agent:quillwort", "flagged")])
    assert (posted(board, "quillwort")[-1].confidence < 0.8) != with_evidence
    board.remove("terms", purge=True)
    assert b"quillwort" not in stored_bytes(board_location)
