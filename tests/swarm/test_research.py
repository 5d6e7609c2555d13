"""Planning, reading and working the signals. The replies are scripted, so these say nothing of quality."""

from itertools import count

import pytest

from citeboard.runtimes.swarm import triage
from tests.support.model_server import number_of
from tests.support.rooms import RENT, edit, write
from tests.support.scripted_swarm import ScriptedSwarm, findings, found, kind_of, passages, questions
from tests.support.stored import stored_bytes
from tests.support.structured import invented_clauses

pytestmark = pytest.mark.usefixtures("matter")
TASK = "Review the amounts payable."


def in_turn(*replies):
    """Examinations: each function gives one round's reply, and the rounds after them find nothing."""
    turns = iter(replies)
    made = {}

    def reply(prompt):
        if prompt not in made:
            made[prompt] = next(turns, lambda prompt: {})(prompt)
        return {"findings": [], "dismissed": list(questions(prompt))} | made[prompt]

    return reply


def rent(prompt, text="The monthly rent is $4,000.", **more):
    return {"findings": [found(text, [number_of(prompt, "monthly rent is")], topic="Rent", **more)]}


def long_contract(room, name="terms.txt", last=""):
    clauses = [f"{number}. {clause}" for number, clause in enumerate(invented_clauses(110), 1)]
    return write(room, name, "\n\n".join([*clauses, last]))


def test_a_task_goes_through_every_stage_and_converges(board, agent):
    answer = agent.ask(options={"deliverables": ["memo.docx"]})
    stages = list(dict.fromkeys(map(kind_of, agent.prompts)))
    assert stages == ["plan", "notes", "examine", "outline", "section", "review"]
    assert (answer.outcome, answer.state, answer.effort, answer.runtime) == ("completed", "found", "standard", "swarm")
    assert (answer.coverage.windows_read, answer.coverage.whole) == (2, True)
    assert "cross-examination brought nothing new" in answer.coverage.stopped
    assert (board.status().signals, board.verify().problems) == ([], [])


def test_a_sentence_can_be_traced_through_its_finding_to_a_note(board, agent):
    claim = next(claim for claim in agent.ask().claims if "$4,000" in claim.text)
    assert [entry.kind for entry in board.trace(claim.id).rests_on] == ["analysis", "observation"]


def test_the_same_task_makes_no_call_and_another_repeats_no_first_read(board, agent):
    first = agent.ask(examine=in_turn(rent, lambda prompt: rent(prompt, "Rent is $4,000 a month.", replaces=[1])))
    again = board.ask(TASK, model="agent")
    assert (again.run, again.usage.calls) == (first.run, 0)
    other = agent.ask("Summarise the deposit terms.")
    assert (len(agent.of_kind("notes")), other.usage.reused) == (2, 2)
    assert not any(word in "".join(agent.of_kind("notes")) for word in ("payable", "lease.txt"))


@pytest.mark.slow
def test_an_edit_reads_only_its_own_window_again(board, agent, matter):
    contract = long_contract(matter, last="111. The fee is $700.")
    first, read = agent.ask(), len(agent.of_kind("notes"))
    edit(contract, "$700", "$750")
    assert board.show(first.run).stale
    assert "$750" in agent.ask().answer
    assert (read > 5, len(agent.of_kind("notes")) - read) == (True, 1)


@pytest.mark.parametrize(
    ("request_", "is_work"),
    [
        ("What is the rent?", False),
        ("When is the rent review date?", False),
        ("governing law", False),
        ("Who may audit the books?", False),
        ("What is the cover ratio? " + "It is defined as earnings over interest, to two places. " * 8, False),
        ("We act for the tenant, who is thinking of leaving early and wants to know where it stands. " * 4, True),
        ("Compare the two leases.", True),
        ("We act for the tenant. Please draft a notice.", True),
        ("Are there any inconsistencies?", True),
    ],
)
def test_a_lookup_is_told_from_a_task(request_, is_work):
    assert triage.asks_for_work(request_) == is_work


def test_a_lookup_takes_one_job_and_code_does_its_sum(agent):
    def answer(prompt):
        claim = {"text": "A year's rent is {{ $4,000 * 12 }}.", "passages": [number_of(prompt, "monthly rent is")]}
        return {"state": "found", "claims": [claim]}

    (claim,) = agent.ask("What is the annual rent?", answer=answer).claims
    assert (claim.text, claim.verified, len(agent.prompts)) == ("A year's rent is $48,000.", True, 1)
    assert (claim.calculations[0].formula, claim.calculations[0].value) == ("4000*12", 48000)


def test_a_sum_over_an_invented_figure_is_unverified(agent):
    def answer(prompt):
        claim = {"text": "It is {{ $4,000 + $900 }}.", "passages": [number_of(prompt, "monthly rent is")]}
        return {"state": "found", "claims": [claim]}

    assert agent.ask(RENT, answer=answer).claims[0].unsupported == ["$900"]


def test_a_lookup_may_ask_once_for_other_words_and_is_shown_a_table_whole(agent, matter):
    charges = "".join(
        f"| {name} | {40 + place} |\n" for place, name in enumerate(["Kennel", *"ABCDEFGHIJ", "Stabling"])
    )
    write(
        matter,
        "charges.md",
        f"# Charges\n\n| Item | Fee |\n|---|---|\n{charges}" + "\n" + "\n\n".join(invented_clauses(60)),
    )
    long_contract(matter)

    def answer(prompt):
        claims = [{"text": "Yes, at 40.", "passages": [n]} for n, text in passages(prompt).items() if "Kennel" in text]
        return {"state": "found" if claims else "not_found", "claims": claims, "search": ["kennel"]}

    assert agent.ask("Are pets allowed?", answer=answer).state == "found"
    first, second = agent.prompts
    assert ('give "search"' in first, 'give "search"' in second, "Stabling" in second) == (True, False, True)


def test_absent_needs_a_sweep_of_all_the_text(board, agent, matter):
    long_contract(matter)
    nothing = {"state": "not_found", "claims": []}
    assert agent.ask("Are pets allowed?", answer=nothing).state == "not_found"
    assert agent.of_kind("notes") == agent.of_kind("bearing") == []
    assert agent.ask("Are pets allowed?", {"effort": "standard"}, answer=nothing).state == "absent"
    swept = " ".join(text for prompt in agent.of_kind("bearing") for text in passages(prompt).values())
    assert all(clause in swept for clause in invented_clauses(110))


@pytest.mark.slow
def test_a_sweep_finds_what_search_missed(agent, matter):
    long_contract(matter, last="111. No hound or cat may enter.")

    def bearing(prompt):
        return {"found": [{"question": 1, "passages": [n for n, text in passages(prompt).items() if "hound" in text]}]}

    def answer(prompt):
        claims = [{"text": "No.", "passages": [n]} for n, text in passages(prompt).items() if "hound" in text]
        return {"state": "found" if claims else "not_found", "claims": claims}

    result = agent.ask("Are pets allowed?", {"effort": "standard"}, bearing=bearing, answer=answer)
    assert result.citations[0].quote == "111. No hound or cat may enter."


@pytest.mark.slow
def test_a_large_room_is_triaged_and_says_what_it_left(agent, matter, monkeypatch):
    monkeypatch.setattr(triage, "READ_CHARACTERS", 5000)
    long_contract(matter)

    def plan(prompt):
        line = next(line for line in prompt.splitlines() if "lease.txt" in line)
        return ScriptedSwarm.plan(prompt) | {"documents": [int(line.split()[1].rstrip(":"))]}

    answer = agent.ask(plan=plan)
    assert (answer.coverage.left, answer.coverage.windows) == (["supply.txt", "terms.txt"], 1)
    assert agent.ask(options={"effort": "thorough"}, plan=plan).coverage.left == []


def test_a_room_too_large_to_see_is_worked_from_its_notes_and_absence_is_swept(agent, matter):
    long_contract(matter, last="111. The fee is $700.")

    def plan(prompt):
        line = next(line for line in prompt.splitlines() if "lease.txt" in line)
        return ScriptedSwarm.plan(prompt) | {"documents": [], "yardsticks": [], "strategy": line[:8]}

    def bearing(prompt):
        cited = [n for n, text in passages(prompt).items() if "Amount: " in text]
        return {"found": [{"question": 1, "passages": cited}]}

    def examine(prompt):
        fee = found("The fee is $700.", [number_of(prompt, "fee is $700")])
        return {"findings": [fee, found("Nothing is said of late payment.", [], "missing")]}

    answer = agent.ask(options={"context": 16_000}, plan=plan, bearing=bearing, examine=in_turn(examine))
    assert max(map(len, agent.prompts)) < 16_000 * 3
    assert any("late payment" in prompt for prompt in agent.of_kind("bearing"))
    assert [(claim.text, claim.doubt) for claim in answer.claims] == [
        ("The fee is $700.", None),
        ("Nothing is said of late payment.", None),
    ]


def test_an_unreadable_file_leaves_what_is_missing_in_doubt(agent, matter):
    (matter / "side-letter.pdf").write_bytes(b"%PDF-1.7 cut short")
    missing = in_turn(lambda _: {"findings": [found("Nothing is said of late payment.", [], "missing")]})
    (claim,) = agent.ask(examine=missing).claims
    assert "not all the text was read" in claim.doubt


@pytest.mark.slow
def test_each_term_of_a_yardstick_is_traced_in_a_draft_too_long_to_see(agent, matter):
    long_contract(matter, last="111. The security deposit is $11,000.")

    def plan(prompt):
        numbers = {
            name: n
            for n, line in enumerate(prompt.split("Document "))
            for name in ("lease", "terms")
            if f"{name}.txt" in line
        }
        return ScriptedSwarm.plan(prompt) | {"documents": list(numbers.values()), "yardsticks": [numbers["lease"]]}

    agent.ask(options={"context": 16_000}, plan=plan)
    tracing = next(prompt for prompt in agent.of_kind("examine") if "carry out every term of this stretch" in prompt)
    assert "$12,000" in tracing and "$11,000" in tracing


def test_what_the_checks_find_is_put_side_by_side_as_a_critical_signal(board, agent, matter):
    write(
        matter,
        "summary.txt",
        "Summary of the lease between Harbour Estates Ltd and Quill Press LLC.\n\nThe security deposit is $21,000.",
    )
    job = agent.work(board.ask(TASK, model="agent").run, until="examine")
    (lead,) = (text for text in questions(job.prompt).values() if text.startswith("Code noticed"))
    assert all(str(number_of(job.prompt, amount)) in lead.rpartition("[")[2] for amount in ("$12,000", "$21,000"))
    assert ("contradiction_resolution", "critical") in {(one.kind, one.priority) for one in board.status().signals}


def test_a_contradiction_disputes_both_sides_and_holds_the_gate_until_it_is_examined(board, agent):
    def against(prompt):
        return {"findings": [found("The sum due is $12,000.", [number_of(prompt, "$12,000")], contradicts=[1])]}

    def settle(prompt):
        disputed = board.status().disputed
        assert sorted((entry.text[-7:], entry.confidence) for entry in disputed) == [
            ("$4,000.", 0.48),
            ("12,000.", 0.48),
        ]
        assert any("F1 and F2 disagree" in text for text in questions(prompt).values())
        cited = [number_of(prompt, amount) for amount in ("$4,000", "$12,000")]
        return {"findings": [found("One clause has $4,000, another $12,000.", cited, "conflict", replaces=[1, 2])]}

    answer = agent.ask(examine=in_turn(rent, against, settle))
    assert [claim.text for claim in answer.claims] == ["One clause has $4,000, another $12,000."]
    assert (answer.outcome, board.status().disputed) == ("completed", [])


def test_a_repeat_is_merged_and_only_another_document_raises_confidence(board, agent, matter):
    write(matter, "invoice.txt", "INVOICE\n\nAs agreed, the monthly rent is $4,000 and is now due.")

    def three_times(prompt):
        lease, invoice = number_of(prompt, "The monthly rent is"), number_of(prompt, "As agreed")
        said = [
            ("The monthly rent is $4,000.", lease),
            ("Monthly rent is $4,000.", lease),
            ("Monthly rent is $4,000.", invoice),
        ]
        return {"findings": [found(text, [number], topic="Rent") for text, number in said]}

    (claim,) = agent.ask(examine=in_turn(three_times)).claims
    assert {citation.document for citation in claim.citations} == {"lease.txt", "invoice.txt"}
    assert board.trace(claim.id).rests_on[0].confidence == pytest.approx(0.86)


def test_a_critical_question_that_stays_open_leaves_the_run_incomplete_but_written(agent):
    answer = agent.ask(examine=lambda prompt: rent(prompt) if not findings(prompt) else {"findings": []})
    assert (answer.outcome, answer.reason, answer.claims[0].verified) == ("incomplete", "stalled", True)
    assert "What amounts are payable?" in [gap.text for gap in answer.gaps]


def test_a_worker_that_never_stops_asking_meets_the_limit_of_rounds(agent):
    serial = count()

    def examine(prompt):
        asked = [{"text": f"Is a toll of ${next(serial) + 9000} due?", "priority": "critical"}]
        return ScriptedSwarm.examine(prompt) | {"questions": asked}

    answer = agent.ask(examine=examine)
    assert (answer.outcome, answer.reason, answer.coverage.rounds) == ("incomplete", "rounds", 6)
    assert [gap.text for gap in answer.gaps] == ["Is a toll of [unverified figure] due?"]


def test_a_minor_question_expires(board, agent):
    answer = agent.ask(
        examine=in_turn(rent, lambda prompt: {"questions": [{"text": "Which paint?", "priority": "low"}]})
    )
    assert (answer.outcome, answer.gaps, board.status().signals, answer.coverage.rounds) == ("completed", [], [], 2)


def test_a_note_that_contradicts_its_passage_is_taken_again_and_at_worst_left_out(agent):
    def notes(prompt):
        cited = [n for n, text in passages(prompt).items() if "repaint" in text]
        wrong = "The Tenant shall not repaint the Premises every five years."
        return {"notes": [{"topic": "Repairs", "text": wrong, "passages": cited}] if cited else []}

    answer = agent.ask(notes=notes)
    assert sum("Earlier notes on this text were refused" in prompt for prompt in agent.prompts) == 2
    assert (answer.outcome, answer.coverage.windows_read) == ("incomplete", 1)
    assert "No notes were taken on lease.txt" in answer.gaps[0].text


def test_a_window_whose_notes_are_all_invented_is_not_counted_as_read(agent):
    answer = agent.ask(notes={"notes": [{"topic": "Toll", "text": "The toll is $66.", "passages": [1]}]})
    assert (answer.outcome, answer.coverage.windows_read, "$66" in answer.answer) == ("incomplete", 0, False)


def test_a_person_can_steer_a_run_and_retract_a_finding(board, agent):
    run = board.ask(TASK, model="agent").run
    job = agent.work(run, until="section")
    deposit = next(entry for entry in board.history().posted if entry.run and "$12,000" in entry.text)
    board.decide(deposit.id, "reject"), board.steer(run, "Look at the governing law too.")
    agent.answer(job, ScriptedSwarm())
    answer = agent.work(run)
    assert "The user asks: Look at the governing law too." in agent.of_kind("examine")[-1]
    assert ("$4,000" in answer.answer, "$12,000" in answer.answer) == (True, False)


def test_a_cancelled_run_leaves_no_open_signal(board, agent):
    run = board.ask(TASK, model="agent").run
    agent.work(run, until="examine")
    assert board.status().signals and board.show(run).coverage.windows_read == 2
    assert (board.cancel(run).state, board.status().signals) == (None, [])


def test_a_purge_erases_all_that_the_swarm_derived(board, agent, matter, board_location):
    write(matter, "secret.txt", "The zyzzogeton bounty is $77.")
    run = board.steer(board.ask(TASK, model="agent").run, "Mind the zyzzogeton.").run
    assert "zyzzogeton" in agent.work(run).answer
    board.remove("secret.txt", purge=True)
    assert b"zyzzogeton" not in stored_bytes(board_location)
    assert board.verify().ok
