"""Every tool, driven by the SDK's own client over stdio and HTTP; and clients that write at once."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Thread

import httpx2
import pytest
from mcp import StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from citeboard.listening import listening
from citeboard.mcp.http import web_server
from tests.support.agents import connected, entry
from tests.support.model_server import claiming
from tests.support.rooms import COMMAND, LEASE, RENT, write

TOKEN = "a-token-of-enough-length"


def over_stdio(board, room):
    arguments = ["mcp", "--board", str(board), "--root", str(room)]
    return connected(StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ)))


def over_http(url, token=TOKEN):
    client = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)
    return connected(streamable_http_client(url, http_client=client))


@contextmanager
def listening_for(served):
    with listening(0) as listener:
        web = web_server(served, TOKEN)
        thread = Thread(target=web.run, args=([listener],))
        thread.start()
        try:
            yield "http://{}:{}/mcp".format(*listener.getsockname())
        finally:
            web.should_exit = True
            thread.join()


def use_every_tool(agent, room):
    write(room, "draft.txt", LEASE.replace("$12,000", "twelve thousand dollars ($21,000)"))
    agent.create(task="Review the lease", metadata={"matter": 7})
    assert agent.list()["blackboards"][0]["metadata"] == {"matter": 7}
    agent.mark_read(doc_id=agent.add_document(name="lease", text=LEASE)["doc_id"])
    assert agent.add_files(paths=["draft.txt"])["counts"] == {"added": 1}
    assert "$21,000" in agent.read()["text"]
    rent = agent.note("The monthly rent is $4,000.", "lease")["id"]
    agent.add_signal(signal_type="question", content="Is it indexed?")
    assert agent.get_state()["counts"] == {"entries": 1, "open_signals": 1, "documents": 2}
    assert "Rent" in json.dumps(agent.search(query="monthly rent", context_chars=30)["passages"][0])
    assert agent.iterate()["iteration"] == 1
    assert [agent.snapshot(label="done")["label"] for _ in range(2)] == ["done", "done (2)"]
    assert agent.convergence()["converged"] and agent.synthesis()["entries"][0]["id"] == rent
    assert "monthly rent" in agent.diagram(direction="LR")["mermaid"]
    assert agent.export() == agent.export() and "monthly rent" in Path(agent.export()["path"]).read_text("utf-8")

    assert "$4,000" in agent.ask(question=RENT)["claims"][0]["citations"][0]["quote"]
    assert "words_vs_figures" in [finding["kind"] for finding in agent.check()["findings"]]
    assert "$21,000" in json.dumps(agent.compare(baseline="lease", draft="draft.txt")["findings"])
    assert [row["cells"][0]["value"] for row in agent.table(columns=[RENT])["rows"]] == ["$4,000", "$4,000"]
    assert agent.party(name="Quill Press")["roles"][0]["role"] == "Tenant"

    run = agent.ask(question=RENT, documents=["lease"], model="agent")["run"]
    assert run in agent.resume()["next_steps"][0]
    job = agent.next_job()
    assert agent.next_job(grant=job["grant"], offset=10)["prompt"] == job["prompt"][10:]
    assert not agent.submit_job(grant=job["grant"], reply="no JSON")["accepted"]
    reply = claiming("Rent is $4,000 a month.", "monthly rent is")(job["prompt"])
    assert agent.submit_job(grant=job["grant"], reply=reply)["accepted"]
    assert agent.next_job()["claims"] == agent.resume(run=run)["claims"]
    assert agent.resume(run=run)["claims"][0]["text"] == "Rent is $4,000 a month."

    assert agent.called == agent.tools.keys() and "bb_resume" in agent.client.instructions
    hints = {name: tool.annotations for name, tool in agent.tools.items()}
    assert [name for name, hint in hints.items() if hint.destructive_hint is not False] == ["bb_export"]
    assert hints["bb_search"].read_only_hint and hints["bb_add_entries"].read_only_hint is False


def write_at_once(agents, each):
    """Each also says something that contradicts the others, at the same moment."""

    def work(number, agent):
        agent.create(task="Shared")
        agent.note(f"The monthly rent is ${number + 1},000.")
        notes = (entry(f"Worker {number} plans step {step}.", type="strategy") for step in range(each))
        return [agent.add_entries(entries=[note], worker_id=f"w{number}")["accepted"][0]["id"] for note in notes]

    with ThreadPoolExecutor() as pool:
        written = {id for ids in pool.map(work, range(len(agents)), agents) for id in ids}
    state = agents[0].get_state(max_entries=200)
    assert len(written) == each * len(agents) and written < {one["id"] for one in state["entries"]}
    assert state["counts"]["disputed"] == len(agents)


def test_every_tool_over_http(served, room):
    with listening_for(served) as url, over_http(url) as agent:
        use_every_tool(agent, room)


@pytest.mark.slow
def test_http_needs_the_token_and_serves_clients_at_once(served, board):
    with listening_for(served) as url, httpx2.Client(trust_env=False) as plain:
        assert url.startswith("http://127.0.0.1:")
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert plain.post(url, json={}, headers=headers).status_code == 401
        foreign = {"Authorization": f"Bearer {TOKEN}", "Origin": "https://elsewhere.example"}
        assert plain.post(url, json={}, headers=foreign).status_code == 403
        with over_http(url) as one, over_http(url) as other:
            write_at_once([one, other], 6)
    assert board.verify().ok


@pytest.mark.slow
def test_every_tool_over_stdio(board_location, room):
    with over_stdio(board_location, room) as agent:
        use_every_tool(agent, room)


@pytest.mark.slow
def test_two_servers_of_one_board_lose_nothing(board_location, room, board):
    command = [*COMMAND, "mcp", "--http", "--port", "0", "--json", "--board", board_location]
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(process.terminate)
        address = json.loads(process.stdout.readline())
        agents = over_http(address["url"], address["token"]), over_stdio(board_location, room)
        write_at_once([stack.enter_context(agent) for agent in agents], 50)
    assert board.verify().ok
