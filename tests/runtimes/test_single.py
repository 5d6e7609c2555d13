"""One call, with as much source as fits."""

import re

import docx
import openpyxl
import pytest

from tests.support.model_server import MODEL
from tests.support.rooms import RENT, write
from tests.support.scripted_runtimes import Scripted, cite, drafted, passages


def long_agreement(name, clauses=120):
    terms = (
        f"{n}. Duty {name}{n}. The keeper shall sweep yard {name}{n} before dawn and lock it."
        for n in range(1, clauses)
    )
    return f"{name.upper()} AGREEMENT\n\n" + "\n\n".join(terms) + "\n"


def test_a_question_takes_one_call_and_its_sum_is_worked_out_by_code(agent, matter):
    def reply(prompt):
        return drafted(
            {
                "text": "Together they are {{ $4,000 + $12,000 }}.",
                "passages": cite(prompt, "rent is") + cite(prompt, "deposit is"),
            }
        )

    answer = agent.ask("single", "What are rent and deposit together?", draft=reply)
    (claim,) = answer.claims
    assert (claim.text, claim.verified, len(claim.calculations)) == ("Together they are $16,000.", True, 1)
    assert (answer.outcome, answer.usage.calls, answer.coverage.whole, answer.gaps) == ("completed", 1, True, [])


@pytest.mark.slow
def test_it_says_exactly_what_did_not_fit(agent, board, matter):
    for name in ("alder", "birch", "cedar"):
        write(matter, f"{name}.txt", long_agreement(name))
    answer = agent.ask("single", "What is the monthly rent, and who sweeps birch60?", {"context": 4000})
    (prompt,) = agent.prompts
    assert len(prompt) < 4000 * 3
    assert "$4,000" in prompt and "yard birch60" in prompt
    assert (answer.coverage.whole, answer.coverage.left) == (False, ["alder.txt", "birch.txt", "cedar.txt"])
    for name in ("alder", "birch", "cedar"):
        (said,) = [gap.text for gap in answer.gaps if f"{name}.txt" in gap.text]
        stretches = re.findall(r"from § (\d+) to § (\d+)|in § (\d+)", said)
        named = {n for first, last, only in stretches for n in range(int(first or only), int(last or only) + 1)}
        unseen = {n for n in range(1, 120) if f"yard {name}{n} " not in prompt}
        if "none was read" in said or "from line" in said:
            assert name != "birch"
        else:
            assert unseen <= named
            assert len(named - unseen) <= 2 * len(stretches)  # a clause may have been read in part


@pytest.mark.slow
def test_it_is_absent_only_if_all_the_text_was_shown(agent, matter):
    assert agent.ask("single", "Who insures?", draft=drafted(state="not_found")).state == "absent"
    write(matter, "alder.txt", long_agreement("alder"))
    assert agent.ask("single", "Who insures?", {"context": 3000}, draft=drafted(state="not_found")).state == "not_found"


@pytest.mark.slow
def test_a_task_becomes_word_and_excel_files(agent, board, matter, tmp_path):
    form = openpyxl.Workbook()
    form.active.append(["Term", "Amount"])
    form.save(matter / "form.xlsx")

    def reply(prompt):
        rent = cite(prompt, "rent is")
        memo = [
            {"style": "title", "text": "Review of the $9,999 lease"},
            {"style": "heading", "text": "1. Rent of $4,000"},
            {"text": "The rent is $4,000.", "passages": rent},
        ]
        sheet = [
            {"style": "columns", "cells": ["Term", "Amount"]},
            {"style": "row", "cells": ["Rent", "$4,000"], "passages": rent},
        ]
        source = re.search(r"=== Document (\w): .*form.xlsx", prompt)[1]
        files = [{"name": "memo.docx", "lines": memo}, {"name": "terms.xlsx", "source": source, "lines": sheet}]
        return {"state": "found", "files": [*files, {"name": "../other.docx", "lines": memo}]}

    answer = agent.ask("single", "Review the lease.", {"deliverables": ["memo.docx", "terms.xlsx"]}, draft=reply)
    assert [(claim.file, claim.style, claim.source, claim.unsupported) for claim in answer.claims] == [
        ("memo.docx", "title", None, ["$9,999"]),
        ("memo.docx", "heading", None, []),
        ("memo.docx", "paragraph", None, []),
        ("terms.xlsx", "row", "form.xlsx", []),
    ]
    board.save(answer, tmp_path / "memo.docx"), board.save(answer, tmp_path / "terms.xlsx")
    assert any("The rent is $4,000." in one.text for one in docx.Document(tmp_path / "memo.docx").paragraphs)
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "terms.xlsx").worksheets[0][2]][:2] == [
        "Rent",
        4000,
    ]


def test_a_file_that_was_not_written_leaves_the_run_incomplete(agent, matter):
    def reply(prompt):
        return drafted({"text": "The rent is $4,000.", "passages": cite(prompt, "rent is")}, name="a.docx")

    answer = agent.ask("single", "Review it.", {"deliverables": ["a.docx", "b.docx"]}, draft=reply)
    assert "b.docx has no lines." in agent.returned
    assert (answer.outcome, [gap.text for gap in answer.gaps]) == ("incomplete", ["b.docx was not written."])


@pytest.mark.slow
def test_a_small_budget_buys_an_answer_from_less_text(board, matter, server):
    write(matter, "alder.txt", long_agreement("alder", 450))
    server.script(Scripted())
    answer = board.ask(RENT, model=MODEL, runtime="single", budget=0.009)
    assert (answer.outcome, answer.reason, answer.coverage.left) == ("incomplete", "budget", ["alder.txt"])
    assert "$4,000" in answer.claims[0].text and "as the budget allowed" in answer.coverage.stopped
    more = board.ask(RENT, model=MODEL, runtime="single", budget=1)
    assert (more.outcome, more.coverage.whole) == ("completed", True)
    assert len(server.prompts) == 2 and len(passages(server.prompts[0])) < len(passages(server.prompts[1]))
