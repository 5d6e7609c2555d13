"""Sums in several steps: across a reply, from one round to the next, and into what is written."""

import docx
import openpyxl
import pytest

from tests.support.model_server import number_of
from tests.support.rooms import edit
from tests.support.scripted_runtimes import Agent, drafted
from tests.support.scripted_swarm import findings, found, questions

pytestmark = pytest.mark.usefixtures("matter")


def steps(prompt, rent="$4,000"):
    """The conclusion comes first, and cites only the deposit."""
    return [
        {"text": "The first year costs {{ @year + $12,000 }}.", "passages": [number_of(prompt, "deposit is")]},
        {
            "text": f"A year's rent is {{{{ @year = {rent} * 12 }}}}.",
            "passages": [number_of(prompt, "monthly rent is")],
        },
    ]


def examining(rent):
    def examine(prompt):
        fresh = [] if findings(prompt) else [found(one["text"], one["passages"]) for one in steps(prompt, rent)]
        return {"findings": fresh, "dismissed": list(questions(prompt))}

    return examine


def totalling(text):
    return {"lines": [{"style": "paragraph", "text": text, "findings": [1, 2], "passages": []}]}


def test_a_total_shows_every_step_and_goes_stale_with_a_figure_that_it_does_not_cite(board, agent, matter):
    answer = agent.ask(
        "What does the first year cost?", answer=lambda prompt: {"state": "found", "claims": steps(prompt)}
    )
    total = answer.claims[0]
    assert (total.text, total.verified, agent.returned) == ("The first year costs $60,000.", True, [])
    assert [one.expression for one in total.calculations] == ["$4,000 * 12", "$48,000 + $12,000"]
    assert not any("$4,000" in one.quote for one in total.citations)
    edit(matter / "lease.txt", "$4,000", "$4,500")
    board.add([matter])
    (change,) = board.show(answer.run).claims[0].changes
    assert (change.what, "$4,500" in change.new) == ("operand", True)


def test_an_invented_figure_spoils_every_step_that_rests_on_it(agent):
    answer = agent.ask(
        "What does it cost?", answer=lambda prompt: {"state": "found", "claims": steps(prompt, "$4,100")}
    )
    assert [claim.unsupported for claim in answer.claims] == [["$4,100"], ["$4,100"]]


@pytest.mark.parametrize(("rent", "total", "is_verified"), [("$4,000", "$60,000", True), ("$4,100", "$61,200", False)])
def test_a_writer_may_repeat_a_result_only_if_its_finding_held(agent, rent, total, is_verified):
    claim = agent.ask(examine=examining(rent), section=totalling(f"In all it is {total}.")).claims[0]
    assert claim.verified == is_verified
    assert claim.calculations[0].expression == f"{rent} * 12"


@pytest.mark.parametrize(("uses", "unsupported"), [([1], False), ([], True)])
def test_a_later_finding_takes_up_the_results_of_those_that_it_names(agent, uses, unsupported):
    def examine(prompt):
        reply = examining("$4,000")(prompt)
        if len(findings(prompt)) == 2:
            reply["findings"] = [found("Half is {{ $60,000 / 2 }}.", [number_of(prompt, "deposit is")], uses=uses)]
        return reply

    half = next(claim for claim in agent.ask(examine=examine).claims if "$30,000" in claim.text)
    assert bool(half.unsupported) == unsupported
    assert unsupported or [one.result for one in half.calculations] == ["$48,000", "$60,000", "$30,000"]


def test_a_drafted_figure_is_not_made_from_an_invented_one(agent):
    sections = [{"heading": "", "brief": "Draft it.", "findings": [1]}]
    outline = {"files": [{"name": "", "title": "", "form": "draft", "sections": sections}]}
    answer = agent.ask(outline=outline, section=totalling("1. The fee is {{ $7,777 * 2 }}."))
    assert answer.claims[0].unsupported == ["$7,777"]


def test_each_sum_is_shown_once_where_its_result_is_stated_and_a_sheet_has_its_formula(board, tmp_path):
    def draft(prompt):
        sheet = [
            {"style": "columns", "cells": ["Item", "Amount"]},
            {"style": "row", "cells": ["Half", "{{ @year / 2 }}"]},
        ]
        files = [{"name": "memo.docx", "lines": steps(prompt)}, {"name": "sums.xlsx", "lines": sheet}]
        return drafted() | {"files": files}

    answer = Agent(board).ask("single", "Review the cost.", {"deliverables": ["memo.docx", "sums.xlsx"]}, draft=draft)
    assert all(claim.verified for claim in answer.claims)
    memo = docx.Document(board.save(answer, tmp_path / "memo.docx").file)
    (notes,) = (rel.target_part.blob.decode() for rel in memo.part.rels.values() if rel.reltype.endswith("footnotes"))
    assert notes.index("$48,000 + $12,000") < notes.index("from figures calculated in") < notes.index("$4,000 × 12")
    assert notes.count("$4,000 × 12") == 1
    book = openpyxl.load_workbook(board.save(answer, tmp_path / "sums.xlsx").file)
    assert {"=48000/2", "=4000*12"} <= {cell for page in book for row in page.values for cell in row}
