"""Blind contributors, and one integration."""

from itertools import cycle

import pytest

from citeboard.runtimes.shared.likeness import differ
from tests.support.rooms import RENT
from tests.support.scripted_runtimes import cite, drafted


def disagreeing():
    sides = cycle([("rent is", "$4,000"), ("deposit is", "$12,000")])

    def contributor(prompt):
        words, amount = next(sides)
        return {"points": [{"topic": "Answer", "text": f"It is {amount}.", "passages": cite(prompt, words)}]}

    return contributor


def test_contributors_get_one_prompt_in_separate_calls_and_see_nothing_of_each_other(agent, matter):
    answer = agent.ask("patchboard", RENT, {"effort": "thorough"})
    assert (agent.kinds, answer.usage.calls) == (["contributor"] * 5 + ["integrator"], 6)
    assert len(set(agent.of_kind("contributor"))) == 1 and "Entries on the board" not in agent.prompts[4]
    assert answer.coverage.stopped == "5 of 5 contributors answered. None disagreed."


def test_a_disagreement_that_the_evidence_settles_is_recorded_on_the_board(agent, board, matter):
    def integrator(prompt):
        settled = {"disagreements": [{"patches": [1, 2], "kept": 1, "why": "The other is the deposit."}]}
        return drafted({"text": "The rent is $4,000.", "findings": [1]}) | settled

    answer = agent.ask("patchboard", RENT, contributor=disagreeing(), integrator=integrator)
    assert "these differ: F1 and F2" in agent.prompts[-1]
    assert (answer.claims[0].verified, answer.gaps) == (True, [])
    assert "records 1 disagreement." in answer.coverage.stopped
    board.export(file := matter.parent / "board.json")
    assert "The other is the deposit." in file.read_text()


def test_one_that_the_integrator_passes_over_is_left_open_in_the_result(agent, board, matter):
    def integrator(prompt):
        return drafted({"text": "The rent is $4,000.", "passages": cite(prompt, "rent is")})

    answer = agent.ask("patchboard", RENT, contributor=disagreeing(), integrator=integrator)
    assert [gap.text for gap in answer.gaps] == ["Contributors disagreed: “It is $4,000” against “It is $12,000”."]
    assert len(board.status().signals) == 1


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("No, the report says that nobody died.", "Yes: participant 107-033 died on day 93.", True),
        ("Ohio", "Texas", True),
        ("The price is $2m, payable in cash.", "It costs 2,000,000 dollars within 30 days.", False),
        ("No subject was older than the limit.", "Yes, all of them were within the age limit.", False),
    ],
)
def test_code_reports_a_disagreement_only_where_it_is_sure(one, other, verdict):
    assert differ(one, other) is verdict
