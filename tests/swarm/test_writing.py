"""Curating, writing and reviewing. The replies are scripted, so these say nothing of quality."""

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.datavalidation import DataValidation

from citeboard.cli.rendering import render
from tests.support.model_server import number_of
from tests.support.rooms import write
from tests.support.scripted_swarm import ScriptedSwarm, findings, found, questions

pytestmark = pytest.mark.usefixtures("matter")
MEMO = {"deliverables": ["memo.docx"]}


def line(text, **more):
    return {"style": "paragraph", "text": text, **more}


def rent_in(prompt):
    return next(number for number, text in findings(prompt).items() if "$4,000" in text)


def saying(text, **more):
    """A section of one line, which reports the finding on the rent."""
    return lambda prompt: {"lines": [line(text, **{"findings": [rent_in(prompt)]} | more)]}


def one_file(*sections, **more):
    planned = [{"heading": heading, "brief": "Write it.", "findings": numbers} for heading, numbers in sections]
    return {"files": [{"name": "memo.docx", "title": "Memo", "sections": planned, **more}]}


def test_a_long_answer_has_headings_and_tables_in_each_of_its_files(agent, capsys):
    answer = agent.ask(options={"deliverables": ["memo.docx", "terms.xlsx"]})
    memo = [claim for claim in answer.claims if claim.file == "memo.docx"]
    assert [claim.style for claim in memo] == ["title", "heading", "paragraph", "heading", "row", "row", "row"]
    assert [(claim.cells[0], claim.verified) for claim in memo[4:]] == [("1", True), ("2", True), ("3", True)]
    assert len({claim.id for claim in answer.claims}) == 14
    assert "| No. | Term | Sources |\n|---|---|---|\n| 1 |" in answer.answer
    render(answer)
    assert "Term: The monthly rent is $4,000." in capsys.readouterr().out


def test_each_section_is_handed_the_end_of_the_last(agent):
    answer = agent.ask(options=MEMO)
    first, second = agent.of_kind("section")
    assert "Yours is the first section" in first
    assert f"It ends: {answer.claims[2].text}" in second


@pytest.mark.parametrize(
    ("text", "unsupported"),
    [
        ("The rent is $40,000.", "$40,000"),
        ("The rent is due on 3 March 2031.", "3 March 2031"),
        ("The rent is owed to Zenith Holdings LLC.", "Zenith Holdings LLC"),
        ("It says “the monthly rent is not due”.", "the quotation the monthly rent is not due"),
    ],
)
@pytest.mark.parametrize("basis", ["documents", "judgement"])
def test_an_invention_is_sent_back_and_then_marked(agent, text, unsupported, basis):
    answer = agent.ask(section=saying(text, basis=basis))
    assert any(unsupported in reason for reason in agent.returned)
    assert (answer.claims[0].verified, answer.claims[0].unsupported) == (False, [unsupported])
    assert answer.answer.startswith("**Unverified")


def test_an_invented_figure_in_a_finding_is_not_laundered_by_the_writer(agent):
    def examine(prompt):
        invented = [found("The rent is $40,000.", [number_of(prompt, "monthly rent is")])]
        return {"findings": invented, "dismissed": list(questions(prompt))}

    answer = agent.ask(examine=examine)
    assert any("F1 failed its check" in prompt for prompt in agent.of_kind("examine"))
    assert all(not claim.verified for claim in answer.claims if "$40,000" in claim.text)
    assert "**Unverified" in answer.answer


def test_an_invented_figure_in_a_heading_is_marked(agent):
    answer = agent.ask(options=MEMO, outline=one_file(("A loss of $9 million", [1, 2, 3])))
    assert answer.claims[1].unsupported == ["$9 million"]


def test_outside_knowledge_is_labelled_and_advice_needs_no_source(agent):
    def section(prompt):
        lines = [
            line("Deposits are capped at 2 months' rent.", basis="outside"),
            line("Ask for less.", basis="judgement"),
        ]
        return {"lines": lines + ScriptedSwarm.section(prompt)["lines"]}

    answer = agent.ask(section=section)
    assert answer.answer.startswith(
        "**Not from the documents.** Deposits are capped at 2 months' rent.\n\nAsk for less."
    )
    assert (agent.returned, answer.claims[0].verified) == ([], False)


def test_a_result_that_code_worked_out_may_be_repeated(board, agent):
    def examine(prompt):
        annual = found("Rent of $4,000 is {{ $4,000 * 12 }} a year.", [number_of(prompt, "monthly rent is")])
        return {"findings": [annual], "dismissed": list(questions(prompt))}

    (claim,) = agent.ask(examine=examine, section=saying("A year costs $48,000.")).claims
    assert (claim.verified, claim.calculations[0].expression) == (True, "$4,000 * 12")
    assert "$4,000 * 12 = $48,000" in [entry.text for entry in board.trace(claim.id).rests_on]


def test_a_field_may_give_what_the_task_says(agent):
    section = {"lines": [{"style": "field", "cells": ["Date", "9 June 2031"], "findings": [1, 2, 3]}]}
    answer = agent.ask("It is 9 June 2031. Review the amounts payable.", section=section)
    assert (answer.claims[0].text, answer.claims[0].unsupported) == ("Date: 9 June 2031", [])


def test_no_must_have_is_dropped_by_the_editor_or_the_writer(agent):
    silent = {"lines": [line("All is well.", basis="judgement")]}
    answer = agent.ask(options=MEMO, outline=one_file(("Rent", [1])), section=silent)
    assert all(amount in answer.answer for amount in ("$4,000", "$12,000", "EUR 850"))
    assert "## Other points" in answer.answer


@pytest.mark.parametrize("mends", [True, False])
def test_what_the_reviewer_faults_is_mended_once_or_marked(agent, mends):
    def section(prompt):
        is_mend = "the landlord receives it" in prompt
        return saying(f"The {'Tenant' if is_mend and mends else 'Landlord'} pays $4,000.")(prompt)

    review = {"wrong": [{"line": 1, "problem": "No: the landlord receives it."}], "lacking": []}
    claim = agent.ask(section=section, review=review).claims[0]
    assert (claim.text.split()[1], claim.verified) == (("Tenant", True) if mends else ("Landlord", False))
    assert (len(agent.of_kind("section")), len(agent.of_kind("review"))) == (2, 1)


def test_what_the_checklist_lacks_is_added(agent):
    def section(prompt):
        added = [line("Sign it.", basis="judgement")] if "It lacks this: A recommendation." in prompt else []
        return {"lines": ScriptedSwarm.section(prompt)["lines"] + added}

    answer = agent.ask(section=section, review={"wrong": [], "lacking": [{"part": 1, "what": "A recommendation."}]})
    assert "Gives the rent." in agent.of_kind("review")[0]
    assert answer.claims[-1].text == "Sign it."


def test_a_section_that_contradicts_the_last_is_written_again_and_marked_if_it_persists(agent):
    def section(prompt):
        verb = "shall" if "Your section: First" in prompt else "shall not"
        return {"lines": [line(f"The Tenant {verb} repaint the Premises.", basis="judgement")]}

    outline = one_file(("First", []), ("Second", []), ("Third", [1, 2, 3]))
    answer = agent.ask(options=MEMO, outline=outline, section=section)
    assert sum("contradicts the earlier" in prompt for prompt in agent.prompts) == 1
    assert answer.claims[4].doubt == "it contradicts an earlier sentence"


def test_a_reply_cannot_name_a_file_of_its_own(agent):
    outline = {"files": [one_file(("All", [1, 2, 3]))["files"][0] | {"name": "../../stolen.docx"}]}
    assert {claim.file for claim in agent.ask(options=MEMO, outline=outline).claims} == {"memo.docx"}


def test_a_draft_keeps_its_unknowns_and_faces_our_own_checks(agent):
    def section(prompt):
        clause = "2" if "no such part" in prompt.rpartition("mends this")[2] else "9"
        lines = [
            line("1. The rent is $4,000 from [start date], subject to Section " + clause + ".", findings=[1, 2, 3]),
            line("2. The Lessee shall give [number] days' notice.", basis="judgement"),
            line("3. The fee is $55.", basis="judgement"),
        ]
        return {"lines": lines}

    answer = agent.ask("Draft a renewal.", MEMO, outline=one_file(("Terms", [1, 2, 3]), form="draft"), section=section)
    first, second, third = answer.claims[2:]
    assert "Section 9" in agent.of_kind("section")[-1].rpartition("mends this")[2]
    assert (first.text.endswith("Section 2."), first.verified) == (True, True)
    assert (second.unsupported, third.unsupported) == ([], ["$55"])


def test_a_markup_gives_edits_whose_old_words_are_in_the_clause(agent, matter):
    write(matter, "letter.txt", "We agreed on a monthly rent of $3,500.")

    def outline(prompt):
        lease = next(int(one.split()[1].rstrip(":")) for one in prompt.splitlines() if "lease.txt" in one)
        return one_file(("", list(findings(prompt))), form="markup", source=lease)

    def section(prompt):
        cited = [number_of(prompt, "monthly rent is"), number_of(prompt, "We agreed")]
        edit = {"style": "edit", "text": "As agreed.", "passages": cited, "findings": list(findings(prompt))}
        return {"lines": [edit | {"cells": ["$4,000", "$3,500"]}, edit | {"cells": ["weekly", "yearly"]}]}

    good, bad = agent.ask("Redline the lease.", MEMO, outline=outline, section=section).claims[1:]
    assert (good.source, good.cells, good.verified, bad.verified) == ("lease.txt", ["$4,000", "$3,500"], True, False)


def test_the_writer_is_told_what_a_templates_lists_allow(agent, matter):
    book = Workbook()
    book.active.append(["Term", "Status", "Priority"])
    book.create_sheet("Our lists").append(["Urgent", "Can wait"])
    for formula, area in (('"Agreed,Open"', "B2:B50"), ("'Our lists'!$A$1:$B$1", "C2:C50")):
        book.active.add_data_validation(DataValidation("list", formula, sqref=area))
    book.save(matter / "form.xlsx")

    def outline(prompt):
        form = next(int(one.split()[1].rstrip(":")) for one in prompt.splitlines() if "form.xlsx" in one)
        planned = one_file(("Terms", [1, 2, 3]), source=form)
        planned["files"][0]["sections"][0]["columns"] = ["Term", "Status", "Priority"]
        return planned

    prompt = agent.work(agent.board.ask("Fill it.", model="agent", **MEMO).run, "section", outline=outline).prompt
    assert "“Status” takes only one of: Agreed; Open." in prompt and "one of: Urgent; Can wait." in prompt
