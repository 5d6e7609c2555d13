"""Which runtime and which model a command gets, and what happens when there are no documents."""

import pytest

import citeboard
from tests.support.rooms import LEASE, RENT, edit, write
from tests.support.scripted_runtimes import Scripted, drafted

SMALLER = ["single", "classic", "patchboard", "workspace"]
CHEAP, MIDDLING = "anthropic:claude-haiku-5-5", "anthropic:claude-sonnet-5-5"


@pytest.mark.parametrize("runtime", ["swarm", *SMALLER])
def test_with_no_documents_the_first_claim_is_the_answer_and_is_marked(agent, runtime):
    answer = agent.ask(runtime, "What is six times seven?")
    (claim,) = answer.claims
    assert (answer.outcome, claim.text, claim.basis, claim.verified) == ("completed", "42", "outside", False)
    assert [worker.invented for worker in agent.board.workers().workers] == [0]
    assert "no documents" in answer.coverage.stopped and "Not from the documents" in answer.answer


def test_a_question_about_documents_that_were_never_added_gets_no_answer(agent):
    answer = agent.ask("single", RENT, draft=drafted(state="not_found"))
    assert (answer.state, answer.claims) == ("unread", []) and "name their folder" in answer.coverage.stopped


@pytest.mark.parametrize("case", ["empty", "unreadable", "withheld", "removed"])
@pytest.mark.slow
def test_own_knowledge_never_stands_in_for_documents(agent, board, room, case):
    if case == "unreadable":
        (room / "lease.docx").write_bytes(b"PK\x03\x04 broken")
    elif case != "empty":
        write(room, "lease.txt", LEASE)
    board.add([room], local_only=case == "withheld")
    if case == "removed":
        board.remove("lease.txt")
    assert [agent.ask(runtime, RENT).state for runtime in ["swarm", *SMALLER]] == ["unread"] * 5
    assert agent.prompts == []


def test_a_runtime_that_cannot_apply_is_an_error_unless_it_is_only_a_setting(board, matter, monkeypatch):
    with pytest.raises(citeboard.Error, match="classic runtime needs a model"):
        board.ask(RENT, runtime="classic")
    with pytest.raises(citeboard.Error, match="Use one of swarm, single, classic, patchboard, workspace"):
        board.ask(RENT, model="agent", runtime="solo")
    with pytest.raises(citeboard.Error, match="not for check"):
        board.check(model="agent", runtime="single")
    with pytest.raises(citeboard.Error, match="not for table"):
        board.table([RENT], runtime="single")
    assert board.runs().runs == []
    first = board.check()
    monkeypatch.setenv("CITEBOARD_RUNTIME", "classic")
    assert (board.check().run, first.runtime) == (first.run, "swarm")


@pytest.mark.slow
def test_a_lookup_goes_to_the_cheap_model_if_only_a_provider_is_named(board, matter, server):
    def writer(question, **options):
        return board.estimate("ask", question, **{"model": "anthropic"} | options).writer

    assert writer(RENT) == writer(RENT, runtime="single") == CHEAP
    assert writer("Review the lease.") == writer(RENT, deliverables=["a.docx"]) == MIDDLING
    assert writer(RENT, effort="quick") == writer(RENT, writer="anthropic") == writer(RENT, model=MIDDLING) == MIDDLING
    assert board.estimate("check", model="anthropic").writer == MIDDLING
    server.script(Scripted())
    first, again = board.ask(RENT, model="anthropic"), board.ask(RENT, model="anthropic")
    assert (first.model, again.run, [body["model"] for body in server.bodies]) == (
        CHEAP,
        first.run,
        ["claude-haiku-5-5"],
    )


@pytest.mark.slow
def test_asking_with_more_effort_supersedes_the_cheap_models_answer(board, matter, server):
    server.script(Scripted())
    cheap, better = board.ask(RENT, model="anthropic"), board.ask(RENT, model="anthropic", effort="quick")
    assert (cheap.model, better.model) == (CHEAP, MIDDLING)
    edit(matter / "lease.txt", "$4,000", "$4,500")
    assert [run.model for run in board.refresh().runs] == [MIDDLING]
