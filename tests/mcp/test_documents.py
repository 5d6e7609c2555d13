"""Documents, reading, staleness and erasure, on the board that the command line sees."""

import pytest

from citeboard.records.documents import Span
from citeboard.records.entries import NoteDetail, Posting
from citeboard.records.runs import Task
from citeboard.store import documents, entries, runs
from tests.support.agents import entry
from tests.support.rooms import LEASE, SUPPLY, edit, write
from tests.support.stored import stored_bytes

RENT = "The monthly rent is $4,000."


def test_pasted_text_survives_syncs_and_has_versions(agent, lease, board, room):
    rent, deposit = agent.note(RENT, lease), agent.note("The security deposit is $12,000.", lease)
    assert "$4,000" in board.ask("What is the monthly rent?").answer
    write(room, "copy.txt", LEASE)  # the same bytes, which must not be taken for the pasted text moved
    board.add([room])
    assert agent.add_document(name=lease, text=LEASE.replace("$4,000", "$4,500"))["state"] == "changed"
    assert (board.text(lease).version, board.text(lease, version=1).text) == (2, LEASE)
    assert agent.add_document(name="copy.txt", text="Other words.")["name"] == "pasted/copy.txt"

    shown = agent.entries()
    assert (shown[rent["id"]]["status"], shown[deposit["id"]]["status"]) == ("stale", "active")
    assert "$4,500" in shown[rent["id"]]["changes"][0]["now"]
    assert agent.read()["text"].endswith("The monthly rent is $4,500.") and "Deposit" not in agent.heard[-1]
    agent.read_all()
    status = board.status()
    assert rent["id"] in [one.id for one in status.stale] and agent.blackboard in status.next_steps[0]
    assert agent.resume()["stale_answers"][0]["task"] == "What is the monthly rent?"
    board.refresh()
    assert rent["id"] in agent.refused("synthesis")
    assert "contradicts" not in agent.note("The monthly rent is $4,500.", lease, supersedes_entries=[rent["id"]])
    assert agent.convergence()["converged"] and board.verify().ok


@pytest.mark.slow
def test_a_changed_file_is_noticed(agent, lease_file):
    duty = entry("The Tenant repaints the Premises.", "lease.txt", "The Tenant shall repaint the Premises")
    agent.add_entries(entries=[duty])
    edit(lease_file, "second floor", "third floor")
    assert agent.note("It is the third floor.", "lease.txt", "the third floor")["grounded"]
    (stale,) = agent.entries(entry_status="stale").values()
    assert stale["changes"][0]["what"] == "definition"
    agent.add_entries(entries=[duty])  # said again of the new text, it takes the stale one's place
    assert [one["status"] for one in agent.get_state()["entries"]] == ["active", "active"]


@pytest.mark.slow
def test_reading_hands_out_every_word_once(agent):
    text = "\n\n".join(f"{n}. Clause. The “party” number {n} shall 支付 its share." for n in range(1, 400))
    text += "\n\n" + "租" * 9000
    agent.add_document(name="long", text=text)
    pieces = [agent.read()]
    while pieces[-1]["unread_documents"]:
        pieces.append(agent.read())
    assert len(pieces) > 2 and "".join("".join(piece["text"] for piece in pieces).split()) == "".join(text.split())
    assert "text" not in agent.read()
    assert agent.read(document="long", offset=pieces[0]["next_offset"])["text"].strip() == pieces[1]["text"].strip()


@pytest.mark.slow
def test_notes_of_first_reads_are_shared_reading_and_are_retired_when_stale(agent, board):
    agent.add_document(name="lease", text=LEASE)
    with board._store.write() as tx:
        (lease,) = documents.filed(tx.db)
        cited = (Span(lease.id, LEASE.index(RENT), LEASE.index(RENT) + len(RENT)),)
        note = Posting(id="n1234", kind="observation", text="Rent: $4,000", detail=NoteDetail(), citations=cited)
        tx.record("noted")
        entries.post(tx, [note], {lease.id: lease.version}, runs.open_inquiry(tx, Task("read")), None, tx.position)
    assert agent.get_state()["documents"][0]["reading"] == "read"
    assert agent.search(query="rent")["notes"][0]["id"] == "n1234"
    agent.add_document(name="draft", text=LEASE.replace("$4,000", "$9,000"))
    assert (board.status().entries, board.status().disputed) == (0, [])
    agent.add_document(name="lease", text=LEASE.replace("$4,000", "$4,500"))
    assert agent.get_state()["documents"][1]["reading"] == "partly_read"
    assert "notes" not in agent.search(query="rent") and not board.status().stale


def test_a_purge_leaves_no_word_and_keeps_the_rest(agent, board, tmp_path, board_location):
    agent.create(task="What did Zorblax agree?", metadata={"client": "Zorblax"})
    agent.add_document(name="supply", text=SUPPLY)
    agent.add_document(name="quuxname", text="Zorblax pays a fee of $9.", sections=["Zorblax terms"])
    agent.read_all()
    kept = agent.note("The price of paper is EUR 850 per tonne.", "supply")
    agent.note("Zorblax pays a fee of $9.", "quuxname", opens_questions=["Why Zorblax?"])
    agent.note("Zorblax pays a fee of $8.", tags=["zorblax"])
    agent.note("Paper arrives quickly.", "supply", "delivers the paper", label="unlike zorblax")
    agent.snapshot(label="Zorblax done")
    assert "the agent" in board.remove("quuxname", purge=True).out_of_reach[0]

    stored = stored_bytes(board_location).lower()
    assert b"zorblax" not in stored and b"quuxname" not in stored
    assert list(agent.entries(entry_status="all")) == [kept["id"]] and agent.convergence()["converged"]
    assert [one.label.partition("-")[0] for one in board.history().snapshots] == ["purged"]
    board.backup(tmp_path / "backup.db")
    agent.note("Added after the backup.")
    board.restore(tmp_path / "backup.db")
    assert [one["id"] for one in agent.search(query="paper backup")["entries"]] == [kept["id"]]
    assert board.verify().ok


@pytest.mark.slow
def test_replies_are_paged_under_the_ceiling(agent):
    sent = [entry(f"Plan {number}: " + "look further " * 250, type="strategy") for number in range(20)]
    ids = [one["id"] for one in agent.add_entries(entries=sent)["accepted"]]
    pages = [agent.get_state()]
    while "next_offset" in pages[-1]:
        pages.append(agent.get_state(offset=pages[-1]["next_offset"]))
    assert len(pages) > 2 and [one["id"] for page in pages for one in page["entries"]] == ids[::-1]
    assert agent.add_entries(entries=[{}] * 1000)["cut_short"] == ["rejected"]


@pytest.mark.slow
def test_an_earlier_result_is_given_as_it_stands_after_an_edit(agent, lease_file):
    run = agent.ask(question="What is the monthly rent?")["run"]
    edit(lease_file, "$4,000", "$4,500")
    assert agent.resume(run=run)["stale"]
