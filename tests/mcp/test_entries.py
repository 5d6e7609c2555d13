"""Evidence, contradictions and the gate, through the SDK's client."""

import json

import pytest

from tests.support.agents import connected, entry
from tests.support.rooms import LEASE, SUPPLY

RENT = "The monthly rent is $4,000."


def test_evidence_is_located_or_the_entry_is_rejected(agent, lease):
    reply = agent.add_entries(
        entries=[
            entry("Rent is $4,000 a month.", lease, "“the  monthly\nrent is $4,000”"),
            entry("Rent is $40,000.", lease, "The monthly rent is $40,000."),
            entry("It repaints.", lease, "The Tenant shall … every five years."),
            entry(RENT, "leese"),
            entry("The rent seems low.", type="analysis"),
            entry("The rent is $12,000.", lease, RENT),
            entry("The Tenant shall not repaint the Premises every five years.", lease, "repaint the Premises"),
            entry("The deposit is $12,000.", lease, "security deposit"),
        ]
    )
    reasons = {one["index"]: one["reason"] for one in reply["rejected"]}
    assert reasons.keys() == {1, 2, 3} and "$4,000" in reasons[1] and "Did you mean lease?" in reasons[3]
    assert [one["grounded"] for one in reply["accepted"]] == [True, False, False, False, True]
    assert reply["accepted"][2]["unsupported"] == ["$12,000"]
    shown = agent.entries()
    (first,), (widened,) = (shown[reply["accepted"][place]["id"]]["citations"] for place in (0, -1))
    assert LEASE[first["start"] : first["end"]] == first["quote"] == "The monthly rent is $4,000"
    assert "$12,000" in widened["quote"]
    assert len(agent.entries(entry_status="ungrounded")) == 3


def test_what_agents_really_send_is_understood_or_explained(agent):
    number = int(agent.add_document(name="lease", text=LEASE, sections=None)["doc_id"].removeprefix("doc_"))
    sent = [
        {"content": RENT, "type": "Observation", "document": number, "quote": RENT, "confidence": "0.9", "tags": "a"},
        {"content": "Fair.\0", "source": None, "supports_entries": "#0", "supersedes": ["x"]},
        {"content": "x", "type": "rumour"},
        {"content": "x", "confidence": 90},
        {"content": "x", "supports_entries": [7]},
        {"content": "x", "supports_entries": ["#2"]},
        {"content": " "},
        "x",
    ]
    reply = agent.add_entries(entries=json.dumps(sent), worker_id=7)
    first, second = reply["accepted"]
    assert first["grounded"] and second["ignored_fields"] == ["supersedes"]
    assert agent.entries(max_entries="5")[second["id"]]["supports"] == [first["id"]]
    for rejected, words in zip(
        reply["rejected"], ["'analysis'", "confidence", "7", "#2", "empty", "object"], strict=True
    ):
        assert words in rejected["reason"]
    assert agent.mark_read(doc_id=number)["reading"] == "read"
    assert "'critical'" in agent.refused("add_signal", signal_type="question", content="Why?", priority="urgent")
    assert "It takes blackboard_id, query" in agent.refused("search", q="rent")
    assert agent.blackboard in agent.refused("convergence", blackboard_id=12)


def test_a_contradiction_decays_both_sides_and_blocks_until_one_is_superseded(agent, lease):
    agent.mark_read(doc_id=agent.add_document(name="mail", text="The monthly rent is $4,500.")["name"])
    old, new = agent.note(RENT, lease, confidence=1), agent.note("Rent is $4,500 per month.", "mail", "$4,500")
    assert new["contradicts"] == [old["id"]] and new["signals"][0]["type"] == "contradiction_resolution"
    assert [(one["status"], one["confidence"]) for one in agent.entries().values()] == [
        ("disputed", 0.48),
        ("disputed", 0.6),
    ]
    for _ in range(4):
        agent.iterate()
    assert new["signals"][0]["id"] in agent.refused("synthesis")
    forced = agent.synthesis(force=True)
    assert not forced["converged"] and forced["blockers"] and len(forced["entries"]) == 2

    agent.note("The mail raised it.", supersedes_entries=[old["id"]])
    assert agent.convergence()["converged"]
    assert [one["status"] for one in agent.synthesis()["entries"]] == ["active", "active"]
    assert list(agent.entries(entry_status="superseded")) == [old["id"]]


@pytest.mark.slow
def test_a_conflict_that_is_explained_passes_the_gate_and_is_still_shown(agent, lease):
    agent.mark_read(doc_id=agent.add_document(name="mail", text="The monthly rent is $4,500.")["name"])
    agent.note("The lease states a rent.", lease, RENT)
    (signal,) = agent.note("There is a figure for rent in the mail.", "mail", "monthly rent")["signals"]
    assert "evidence" in signal["content"]
    agent.note("The two differ; ask which governs.", type="analysis", addresses_signals=[signal["id"]])
    assert [one["status"] for one in agent.synthesis()["entries"]] == ["disputed", "disputed", "active"]


def test_only_entries_about_the_same_thing_contradict(agent):
    pairs = {
        ("The term sheet sets the agency fee at $50,000.", "The draft sets the agency fee at $150,000."): True,
        ("Subletting is allowed.", "Subletting is not allowed."): True,
        ("Alpha uptime was 94.2%.", "Beta uptime was 99.95%."): False,
        ("Revenue for 2023 was $5 million.", "Revenue for 2024 was $6 million."): False,
        ("The margin is 400 bps.", "The margin is 4.00%."): False,
        ("Item 1 costs $5.", "Item 2 costs $7."): False,
    }
    accepted = agent.add_entries(entries=[entry(text) for pair in pairs for text in pair])["accepted"]
    assert [one.get("contradicts") for one in accepted[1::2]] == [
        [one["id"]] if clash else None for one, clash in zip(accepted[::2], pairs.values(), strict=True)
    ]


def test_the_gate_wants_evidence_reading_and_answers(agent):
    def blockers():
        reply = agent.convergence()
        assert reply["converged"] == (not reply["blockers"])
        return " ".join(reply["blockers"])

    assert "No entry is grounded" in blockers()
    agent.add_document(name="lease", text=LEASE)
    agent.add_document(name="supply", text=SUPPLY, sections=["Front", "Back"])
    agent.note("It looks fine.")
    assert "No entry is grounded" in blockers() and "lease, supply" in blockers()
    (question,) = agent.note(RENT, "lease", opens_questions=["Is it indexed?"])["signals"]
    assert agent.mark_read(doc_id="lease", sections=["Rent", "§ 3"])["reading"] == "partly_read"
    assert agent.mark_read(doc_id="supply", sections=["front"])["unread_sections"] == ["Back"]
    assert "Front" in agent.refused("mark_read", doc_id="supply", sections=["Middle"])
    agent.mark_read(doc_id="supply", sections=["Back"])
    assert "Unread documents: lease." in blockers()
    agent.read_all()
    assert not blockers()

    signal = agent.add_signal(signal_type="source_gap", content="Where is the plan?", priority="low")["signal"]
    again = agent.add_signal(signal_type="source_gap", content="where is the plan?", priority="CRITICAL")["signal"]
    assert again["id"] == signal["id"] and signal["id"] in blockers()
    assert [agent.iterate().get("expired_signals") for _ in range(3)] == [None, None, [question["id"]]]
    agent.note("No plan was attached.", type="gap", addresses_signals=[signal["id"]])
    assert not blockers()


def test_a_later_client_finds_and_extends_earlier_work(agent, lease, served):
    first = agent.note(RENT, lease)
    agent.add_signal(signal_type="question", content="Who pays?", priority="high", origin_entry=first["id"])
    with connected(served, mode="legacy") as later:
        (listed,) = later.list()["blackboards"]
        assert later.create(task="review the terms?")["blackboard_id"] == listed["blackboard_id"]
        assert later.note(RENT, lease)["duplicate"] and list(later.entries()) == [first["id"]]
        assert later.search(query="monthly rents")["entries"][0]["id"] == first["id"]

        later.create(task="Another question")  # it shares the documents and their reading, and no signal
        assert not later.search(query="rent")["entries"]
        later.note("The security deposit is $12,000.", lease)
        assert later.convergence()["converged"] and not agent.convergence()["converged"]


@pytest.mark.slow
def test_a_person_can_reject_an_entry(agent, lease, board):
    right, wrong = agent.note(RENT, lease), agent.note("The monthly rent is $5,000.")
    assert {one.id for one in board.status().disputed} == {right["id"], wrong["id"]}
    assert board.trace(right["id"]).contradicted_by[0].id == wrong["id"]
    board.decide(wrong["id"], "reject")
    assert [(one["id"], one["status"]) for one in agent.synthesis()["entries"]] == [(right["id"], "active")]


def test_what_holds_now_contradicts_what_is_said_to_hold_but_not_what_once_did(agent):
    first = agent.note("The credit expires on 21 April 2025.")
    assert agent.note("The credit now expires on 9 May.")["contradicts"] == [first["id"]]
    agent.note("The monthly rent was $4,000.")
    assert "contradicts" not in agent.note("The monthly rent is now $4,500.")


def test_a_quote_from_another_document_or_with_a_gap_is_told_so(agent, lease):
    agent.add_document(name="supply", text=SUPPLY)
    sent = [
        entry(RENT, "supply"),
        entry("It repaints.", lease, "The Tenant shall repaint ... every five years."),
        entry(RENT, lease, type="Fact", confidence="high"),
    ]
    reply = agent.add_entries(entries=sent)
    elsewhere, cut = (one["reason"] for one in reply["rejected"])
    assert "but it is in lease" in elsewhere and "no ellipsis" in cut
    assert agent.entries()[reply["accepted"][0]["id"]]["confidence"] == 0.9
