"""One text, revised in turns."""

import re
from itertools import count

import pytest

from citeboard.store import entries
from tests.support.rooms import RENT, edit
from tests.support.scripted_runtimes import cite, drafted


def seats(agent):
    return [re.search(r"You are the (\w+)", prompt)[1] for prompt in agent.prompts]


def replacing(text, **more):
    return {"edits": [{"remove": [1], "lines": [{"text": text, "basis": "judgement", **more}], "why": "Better."}]}


def test_workers_take_turns_until_all_let_the_text_stand_and_the_board_keeps_each_edit(agent, board, matter):
    def revision(prompt):
        if "You are the completer" not in prompt or "Ohio. [" in prompt:
            return {"edits": []}
        law = {"text": "It is under the law of Ohio.", "passages": cite(prompt, "Ohio")}
        rent = {"text": "Rent is $4,000 a month.", "passages": cite(prompt, "rent is")}
        edits = [{"after": 1, "lines": [law]}, {"remove": [1], "lines": [rent]}, {"remove": [2]}]
        return {"edits": [edit | {"why": "It must be exact."} for edit in edits]}

    answer = agent.ask("workspace", RENT, {"effort": "standard"}, revision=revision)
    assert seats(agent) == ["author", "checker", "completer", "author", "checker"]
    assert [claim.text for claim in answer.claims] == ["Rent is $4,000 a month.", "It is under the law of Ohio."]
    assert answer.outcome == "completed" and "converged after 5 turns" in answer.coverage.stopped
    with board._store.read() as db:
        replaced = [entry.text for entry in entries.listed(db) if entry.status == "superseded"]
    assert replaced == ["The monthly rent is $4,000.", "The security deposit is $12,000."]


def test_an_edit_keeps_its_table_and_what_code_worked_out(agent, matter):
    def draft(prompt):
        row = {"style": "row", "cells": ["Both", "{{ $4,000 + $12,000 }}"]}
        row["passages"] = cite(prompt, "rent is") + cite(prompt, "deposit is")
        return drafted({"style": "columns", "cells": ["Term", "Amount"]}, row, name="a.xlsx")

    def revision(prompt):
        row = {"style": "row", "cells": ["Due at the start", "$16,000"], "passages": cite(prompt, "rent is")}
        return {"edits": [{"remove": [1], "lines": [row], "why": "Clearer."}]}

    options = {"deliverables": ["a.xlsx"], "effort": "quick"}
    (row,) = agent.ask("workspace", "List the amounts.", options, draft=draft, revision=revision).claims
    assert (row.file, row.columns, row.cells) == ("a.xlsx", ["Term", "Amount"], ["Due at the start", "$16,000"])
    assert (row.verified, len(row.calculations), len(agent.prompts)) == (True, 1, 3)


@pytest.mark.slow
def test_edits_that_do_not_fit_the_text_are_sent_back_and_change_nothing(agent, matter):
    edits = [{"remove": [9], "why": "No."}, {"remove": [1, 2], "why": "All of it."}]
    answer = agent.ask("workspace", RENT, revision={"edits": edits})
    assert "numbered 1 to 2" in agent.returned[0] and "No line would be left" in agent.returned[1]
    assert len(answer.claims) == 2


@pytest.mark.slow
def test_workers_who_undo_each_other_stall(agent, matter):
    def revision(prompt):
        return replacing("It is low." if "It is high." in prompt else "It is high.")

    answer = agent.ask("workspace", RENT, revision=revision)
    assert (answer.outcome, answer.reason, len(agent.prompts)) == ("incomplete", "stalled", 4)


@pytest.mark.slow
def test_a_text_that_keeps_changing_is_given_as_it_last_stood(agent, matter):
    tries = count(1)
    answer = agent.ask("workspace", RENT, revision=lambda prompt: replacing(f"It is s{'o' * next(tries)} high."))
    assert (answer.outcome, answer.reason, answer.claims[0].text) == ("incomplete", "rounds", "It is sooo high.")


def test_a_run_is_not_stale_for_a_line_that_it_took_out_itself(agent, board, matter, room):
    edits = iter([[{"remove": [2], "why": "Not asked."}]])
    answer = agent.ask("workspace", RENT, {"effort": "quick"}, revision=lambda prompt: {"edits": next(edits, [])})
    assert [claim.text for claim in answer.claims] == ["The monthly rent is $4,000."]
    edit(room / "lease.txt", "$12,000", "$13,000")
    assert (board.runs().runs[0].stale, board.show(answer.run).stale, board.status().stale) == (False, False, [])
