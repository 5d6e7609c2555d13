"""Runs on three workers. The replies are scripted, so these say nothing of quality."""

import json
import re
import threading
import time
from collections import Counter

import pytest

import citeboard
from citeboard.board.blackboards.desk import Desk
from citeboard.board.workspace import Workspace
from citeboard.mcp.server import Server
from citeboard.records.workspace import Order
from citeboard.runtimes import catalogue
from citeboard.store import schema
from tests.support import agents, governed
from tests.support.cluster import FEE, Gate, calls, every_fee, fee_row, fees, histories, in_transit, wait_until
from tests.support.governed import TASK, furnish
from tests.support.model_server import KEY, MODEL, Finish, Status, claiming
from tests.support.rooms import EXAMPLES, LEASE, RENT, SUPPLY, write
from tests.support.scripted_runtimes import Scripted, kind_of
from tests.support.structured import invented_clauses

pytestmark = pytest.mark.cluster


@pytest.fixture
def embedded(board_location):
    with citeboard.open(board_location) as board:
        yield board


def timeless(result):
    return result.model_dump(mode="json", exclude={"started"})


def call_from_here(server, monkeypatch):
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("runtime", catalogue.NAMES)
def test_three_workers_give_the_embedded_result(board, embedded, room, server, monkeypatch, runtime):
    write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    server.script(Scripted())
    theirs = board.ask(TASK, [room], model=MODEL, runtime=runtime)  # with no key in this process
    sent, server.prompts = server.prompts, []
    call_from_here(server, monkeypatch)
    ours = embedded.ask(TASK, [room], model=MODEL, runtime=runtime)
    assert (timeless(theirs), sorted(sent)) == (timeless(ours), sorted(server.prompts))
    assert (theirs.outcome, bool(theirs.claims), board.verify().problems) == ("completed", True, [])
    assert all(call.holder.startswith("activity/") for call in calls(board))


def test_a_run_that_mcp_starts_is_done_by_the_workers_without_local_only_documents(board, room, server, tmp_path):
    board.add(write(tmp_path, "secret.txt", "The monthly rent of the quokka is $9."), local_only=True)
    write(room, "lease.txt", LEASE)
    server.script(Scripted())
    with agents.connected(Server(Desk(board._wiring, [room], {"model": MODEL}))) as agent:
        agent.add_files(paths=[str(room)])
        assert agent.ask(question=RENT)["outcome"] == "completed"  # with no key in this process
        assert agent.ask(question=RENT, model="agent")["outcome"] == "waiting"
        assert "$4,000" in agent.next_job()["prompt"]
    assert server.prompts and "quokka" not in str(server.prompts + agent.heard)


def test_files_are_filed_and_local_work_is_done_as_in_one_process(board, embedded, room):
    furnish(room, 40), write(room, "broken.pdf", "%PDF-1.7 and no more")
    paths = [EXAMPLES / "trade-finance" / "documents", room]
    assert board.add(paths) == embedded.add(paths)
    assert board.status().documents == embedded.status().documents
    for work in (lambda one: one.check(), lambda one: one.ask("When does the credit now expire?")):
        assert timeless(work(board)) == timeless(work(embedded))
    assert not in_transit(board)
    read_by = [
        event.activity_task_started_event_attributes.identity
        for id, (events, *_) in histories(board).items()
        for event in events
        if event.HasField("activity_task_started_event_attributes") and not id.startswith("r")
    ]
    assert len(read_by) > 40 and len(set(read_by)) > 1


def test_temporal_is_told_only_ids(board, room, server):
    """Also of a run whose model fails with a complaint that repeats the text, and of one that shares prefixes."""
    clauses = "\n\n".join(f"{n}. Zanzibarite {one} It is ${n},500." for n, one in enumerate(invented_clauses(40), 1))
    write(room, "quagga.txt", clauses)
    server.script(Status(400, "Zanzibarite is not allowed"))
    with pytest.raises(citeboard.Error, match="Zanzibarite is not allowed"):
        board.ask("Review the okapi fees.", [room], model=MODEL, runtime="patchboard")
    server.script(Scripted())
    assert board.ask("Review the okapi fees.", model=MODEL, runtime="patchboard").outcome == "completed"

    events = [event for chain in histories(board).values() for events in chain for event in events]
    whole = b"".join(event.SerializeToString() for event in events).lower()
    url = board._store.location
    for secret in ("zanzibar", "quagga", "okapi", KEY, url.password, url.server, "gpt-4o", server.address):
        assert secret.lower().encode() not in whole
    payloads = [json.loads(data) for event in events for data in payloads_in(event) if data]
    words = {word for payload in payloads for word in strings_in(payload) if not re.fullmatch(r"[0-9a-f]*", word)}
    assert {"places", "keys", "done", "broken"} <= words
    assert all(re.fullmatch(r"[a-z_]+|citeboard\.look", word) for word in words), words
    assert not {call.job for call in calls(board) if call.job.encode() in whole}  # a guess could be tested on those


def payloads_in(message):
    if message.DESCRIPTOR.name == "Payload":
        yield message.data
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for one in value if field.is_repeated else [value]:
                yield from payloads_in(one)


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [word for one in value for word in strings_in(one)]
    return [value] if isinstance(value, str) else []


class Crowd:
    """A script that takes a while, and notes when each call came and how many were there with it."""

    def __init__(self, script, seconds):
        self.spans, self.most, self._inside = [], 0, 0
        self._script, self._seconds, self._lock = script, seconds, threading.Lock()

    def __call__(self, prompt):
        with self._lock:
            self._inside += 1
            self.most, came = max(self.most, self._inside), time.monotonic()
        time.sleep(self._seconds)
        with self._lock:
            self._inside -= 1
            self.spans.append((came, time.monotonic(), prompt))
        return self._script(prompt)


def test_a_runs_concurrency_holds_across_workers(board, room, server):
    server.script(crowd := Crowd(fee_row, 0.3))
    assert fees(board.table([FEE], [furnish(room, 9)], model=MODEL, concurrency=2)) == every_fee(9)
    assert crowd.most <= 2
    server.script(gate := Gate(0, 6))
    threading.Thread(target=lambda: (gate.await_full(), gate.opened.set())).start()
    assert fees(board.table(["What is paid?"], model=MODEL, concurrency=20)) == every_fee(9)
    assert len(gate.held) == 6  # all that the three workers can hold


def test_one_call_warms_a_shared_prefix_before_the_others_start(board, room, server):
    write(
        room, "terms.txt", "\n\n".join(f"{n}. {one} It is ${n},500." for n, one in enumerate(invented_clauses(40), 1))
    )
    server.script(crowd := Crowd(Scripted(), 0.2))
    board.ask(TASK, [room], model=MODEL, runtime="patchboard")
    first, *others = sorted(span for *span, prompt in crowd.spans if kind_of(prompt) == "contributor")
    assert len(others) > 1 and all(came > first[1] for came, _ in others)


def test_the_budget_holds_across_workers(board, room, server):
    server.script(Crowd(lambda prompt: Finish(fee_row(prompt), thinking=1500), 0.1))
    table = board.table([FEE], [furnish(room, 24)], model=MODEL, budget=0.012, concurrency=12)
    assert (table.outcome, table.reason) == ("incomplete", "budget")
    assert 0.006 < table.usage.cost_usd <= 0.012 and len(server.prompts) == table.usage.calls < 24


def test_all_workers_rest_when_one_is_told_to(fleet, board, room, server):
    """Two calls are in flight. One is told to wait; the other ends, and its successors would go to any worker."""
    came, gate = [], Gate(0, 2, lambda prompt: None)

    def reply(prompt):
        came.append(time.monotonic())
        gate(prompt)
        if prompt == gate.held[0] and server.prompts.count(prompt) == 1:
            told.append(time.monotonic())
            return Status(429, headers={"Retry-After": "3"})
        if prompt == gate.held[1]:
            wait_until(lambda: in_transit(fleet.home)["rests"])
        return fee_row(prompt)

    told = []
    server.script(reply)
    threading.Thread(target=lambda: (gate.await_full(), gate.opened.set())).start()
    assert fees(board.table([FEE], [furnish(room, 10)], model=MODEL, concurrency=2)) == every_fee(10)
    assert len(came) == 11 and min(came[2:]) - told[0] > 2.9


def test_a_reply_that_fails_its_checks_gets_a_second_try(board, matter, server):
    server.script(claiming("The rent is $9,000.", "monthly rent"), claiming("The rent is $4,000.", "monthly rent"))
    answer = board.ask(RENT, model=MODEL)
    assert [(claim.text, claim.verified) for claim in answer.claims] == [("The rent is $4,000.", True)]
    assert [call.attempt for call in calls(board)] == [0, 1] and "It was sent back" in server.prompts[1]


def test_an_inventor_is_frozen_and_the_client_is_told(board, room, server, monkeypatch):
    scripts = {"gpt-4o-mini": governed.inventing(every=2), "gpt-4o": governed.honest}
    notices = []
    monkeypatch.setattr(board._wiring.observer, "notice", notices.append)

    def reply_to(body, key=None):
        prompt = body["messages"][-1]["content"]
        return prompt, scripts[body["model"]](prompt)

    monkeypatch.setattr(server, "reply_to", reply_to)
    answer = board.ask(TASK, [furnish(room, 12)], model="openai-chat:gpt-4o", reader=MODEL)
    assert (answer.outcome, governed.FIGURE in answer.model_dump_json()) == ("completed", False)
    assert {one.worker: one.state for one in board.workers().workers}[MODEL] == "frozen"
    assert any(f"{MODEL} is frozen" in notice for notice in notices) and not in_transit(board)


def test_pause_resume_and_cancel(board, room, server, background):
    server.script(gate := Gate(2, 2))
    asked = background(board.table, [FEE], [furnish(room, 10)], model=MODEL, concurrency=2)
    gate.await_full()
    board.pause("r1"), gate.opened.set()
    assert (asked.result(60).outcome, len(server.prompts)) == ("paused", 4)
    assert Counter(call.state for call in calls(board)) == {"answered": 4}  # those in flight were kept
    assert (fees(board.resume("r1")), len(server.prompts)) == (every_fee(10), 10)

    server.script(gate := Gate(0, 2))
    asked = background(board.table, ["What is paid?"], model=MODEL, concurrency=2)
    gate.await_full()
    board.cancel("r2"), gate.opened.set()
    assert (asked.result(60).outcome, len(server.prompts)) == ("cancelled", 12)


def test_a_directive_reaches_the_writer(board, matter, server, background):
    server.script(gate := Gate(0, 1, Scripted()))
    asked = background(board.ask, TASK, model=MODEL)
    gate.await_full()
    board.steer("r1", "Mention the repainting."), gate.opened.set()
    assert asked.result(60).outcome == "completed"
    assert any("Mention the repainting." in prompt for prompt in server.prompts if kind_of(prompt) == "section")


def test_a_purge_ends_a_run_and_its_late_reply_is_not_kept(board, matter, server, background):
    server.script(gate := Gate(0, 1, Scripted()))
    asked = background(board.ask, RENT, model=MODEL)
    gate.await_full()
    board.remove("lease.txt", purge=True), gate.opened.set()
    with pytest.raises(citeboard.Error, match="no run r1"):  # its question had the document's words
        asked.result(60)
    with board._store.read() as db:
        assert not db.execute(schema.replies.select()).all()


def test_a_model_that_the_workers_cannot_call_admits_no_run(board, matter, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "only-the-client-has-it")
    with pytest.raises(citeboard.Error, match="On the workers, groq:llama"):
        board.ask(RENT, model="groq:llama")
    assert not board.runs().runs


def test_local_only_goes_by_where_the_workers_send_text(board, room, server, monkeypatch):
    """This process would send it abroad, and the workers keep it on their machine."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    board.add([furnish(room, 1)], local_only=True)
    server.script(fee_row)
    assert fees(board.table([FEE], model=MODEL)) == every_fee(1)


def test_text_that_the_workers_would_send_abroad_is_withheld(board, room, server):
    """Ollama passes on the prompts of such a model, so its destination is abroad though its server is the test's."""
    board.add([furnish(room, 1)], local_only=True)
    table = board.table([FEE], model="ollama:big-cloud")
    assert ([part.document for part in table.coverage.unread], server.prompts) == (["order-0.txt"], [])


def test_the_workspace_has_the_workers_do_its_runs(fleet, server):
    workspace = Workspace(fleet.board, fleet.temporal)
    try:
        workspace.upload([("lease.txt", LEASE.encode())], local_only=False)
        server.script(Scripted())
        run = workspace.runner.start(Order(command="ask", question=RENT, model=MODEL)).run
        wait_until(lambda: workspace.board.show(run).outcome == "completed")
        assert "$4,000" in workspace.board.show(run).answer
    finally:
        workspace.close()
