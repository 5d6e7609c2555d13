"""What an agent may not reach: other folders, local-only documents, models that the user did not name."""

import json

import pytest

from tests.support.agents import connected, entry, serving
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, write

SECRET = "SIDE LETTER\n\nQuill Press LLC owes Xanthippe Ltd a rebate. The monthly rent is $7,777.\n"


def test_paths_are_confined_to_the_roots(agent, room, tmp_path, board):
    outside = write(tmp_path, "outside.txt", "Not for agents.")
    (room / "link.txt").symlink_to(outside)
    for path in (str(outside), "../outside.txt", "link.txt"):
        assert "outside the folders" in agent.refused("add_files", paths=[path])
    agent.refused("compare", baseline=str(outside), draft="link.txt")
    assert "outside the folders" in agent.refused("export", path="../map.html")
    page = write(room, "index.html", "<p>Mine</p>")
    assert "not an earlier export" in agent.refused("export", path="index.html")
    assert page.read_text() == "<p>Mine</p>" and not board.status().documents


def test_nothing_of_a_local_only_document_reaches_an_agent(agent, board, room):
    write(room, "lease.txt", LEASE)
    secret = write(room, "hushhush.txt", SECRET)
    agent.add_files(paths=["."])
    agent.note("The monthly rent is $4,000.", "lease.txt")
    agent.note("The monthly rent is $7,777.", "hushhush.txt", opens_questions=["Who is Xanthippe?"])
    agent.note("Xanthippe may be an affiliate.")
    waiting = agent.ask(question=RENT, model="agent")["run"]
    own = board.ask("What is Xanthippe owed?"), board.check(), board.compare("lease.txt", "hushhush.txt")
    board.add([secret], local_only=True)
    (room / "alias.txt").symlink_to(secret)
    findings = len(board.status().signals)

    agent.heard.clear()
    agent.add_files(paths=[".", "hushhush.txt"])
    agent.read_all()
    agent.list(), agent.resume(), agent.diagram(entry_status="all"), agent.get_state(entry_status="all")
    agent.search(query="monthly rent rebate affiliate"), agent.party(name="Quill Press LLC")
    assert "local-only" in agent.synthesis()["warnings"][0]
    assert "2 left out" in agent.ask(question=RENT)["local_only"]
    agent.check(), agent.table(columns=[RENT])
    assert agent.next_job()["job"] is None
    for run in (waiting, *(one.run for one in own)):
        agent.refused("resume", run=run)
    agent.refused("read", document="hushush.txt"), agent.refused("ask", question=RENT, documents=["hushush.txt"])
    assert agent.add_entries(entries=[entry("Rent", "hushush.txt", "The monthly rent is $7,776.")])["rejected"]
    agent.ask(question=RENT, model="agent")
    assert "$4,000" in agent.next_job()["prompt"]
    with open(agent.export()["path"], encoding="utf-8") as page:  # noqa: PTH123
        heard = " ".join([*agent.heard, page.read()])
    assert [word for word in ("Xanthippe", "7,777", "hushhush", "alias.txt", "rebate") if word in heard] == []
    assert len(board.status().signals) >= findings  # the user's own check was not replaced by a narrower one


def test_an_agent_cannot_name_a_hosted_model(agent, lease, server):
    assert "not started with" in agent.refused("ask", question=RENT, model=MODEL)
    assert not server.prompts


@pytest.mark.slow
def test_the_users_model_is_used_and_holds_up_no_other_client(board_location, room, server):
    with serving(board_location, room, model=MODEL) as served, connected(served) as one, connected(served) as other:
        one.create(task="Rent"), other.create(task="Rent")
        one.add_document(name="lease", text=LEASE)

        def slowly(prompt):
            other.note("Written while the model thinks.")
            return claiming("Rent is $4,000 a month.", "monthly rent is")(prompt)

        server.script(slowly)
        assert one.ask(question=RENT)["claims"][0]["text"] == "Rent is $4,000 a month."
        assert len(one.entries()) == 1 and one.tools["bb_ask"].annotations.open_world_hint
        assert "text" not in one.ask(question=RENT, model="local")["claims"][0]


def test_the_scan_withholds_only_the_lines_that_it_must(board_location, room):
    with serving(board_location, room, scan="block") as served, connected(served) as agent:
        agent.create(task="Rent")
        agent.add_document(name="mail", text="The rent is due.\n\nWrite to ada.byron@quillpress.com today.")
        reply = agent.read()
    assert "ada.byron" not in json.dumps(reply) and "The rent is due." in reply["text"] and "e-mail" in reply["scan"]
