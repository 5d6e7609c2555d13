"""Review tables with a model. The replies are scripted, so these say nothing of quality."""

import json

import pytest

from tests.support.model_server import MODEL, number_of
from tests.support.rooms import LEASE, RENT, write

PETS = "Are pets allowed?"
SILENT = {"state": "not_found"}


@pytest.fixture(autouse=True)
def lease(board, room):
    write(room, "lease.txt", LEASE)
    board.add([room])


def saying(value, cited="monthly rent is", **more):
    return lambda prompt: {"state": "found", "value": value, "passages": [number_of(prompt, cited)]} | more


def row(*cells):
    """A script with one cell for each column, in order."""
    return lambda prompt: {
        "cells": [{"column": at} | (cell(prompt) if callable(cell) else cell) for at, cell in enumerate(cells, 1)]
    }


def cells(table):
    return [(cell.state, cell.value) for cell in table.rows[0].cells]


def test_a_row_is_one_job_for_the_reader_and_silence_in_the_whole_text_is_absent(board, server):
    server.script(row(saying("$4,000"), SILENT))
    table = board.table([RENT, PETS], model="openai-chat:gpt-4o", reader=MODEL)
    assert cells(table) == [("found", "$4,000"), ("absent", None)]
    assert table.rows[0].cells[0].citations[0].quote == "The monthly rent is $4,000."
    assert ([body["model"] for body in server.bodies], table.coverage.whole) == (["gpt-4o-mini"], True)


def test_silence_in_a_document_that_was_only_searched_is_not_found(board, room, server):
    filler = "".join(f"\nThe lift in tower {number} is serviced by its maker twice a year.\n" for number in range(2200))
    write(room, "lease.txt", f"{LEASE}{filler}\nThe Tenant shall sweep the yard within 2 days.\n")
    server.script(row(saying("$4,000"), SILENT, saying("Tenant: shall sweep", "shall sweep")))
    table = board.table([RENT, PETS, "Who must do what, by when?"], model=MODEL)
    assert cells(table) == [("found", "$4,000"), ("not_found", None), ("found", "Tenant: shall sweep")]
    assert len(server.prompts[0]) < len(filler) / 5


def test_more_effort_reads_a_row_that_was_only_searched_and_less_effort_keeps_that(board, room, server):
    write(room, "lease.txt", LEASE + "".join(f"\nLift {number} is serviced twice a year.\n" for number in range(700)))
    server.script(row(SILENT))
    tables = [board.table([PETS], model=MODEL, effort=effort) for effort in ("quick", "standard", "quick")]
    assert [cells(table)[0][0] for table in tables] == ["not_found", "absent", "absent"]
    assert len(server.prompts) == 2


def test_an_invented_figure_is_sent_back_and_then_marked(board, server):
    server.script(row(saying("$14,000")))
    table = board.table([RENT], model=MODEL)
    assert "$14,000" in server.prompts[1].rpartition("sent back")[2]
    assert (table.rows[0].cells[0].unsupported, table.column_details[0].values) == (["$14,000"], {})


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot help with that.",
        {"cells": []},
        row({"state": "found", "value": "No"}),
        row({"state": "found", "value": "No", "passages": [999]}),
    ],
)
def test_a_failed_cell_is_unread_and_never_no(board, server, reply):
    server.script(reply)
    table = board.table([PETS], model=MODEL)
    assert cells(table) == [("unread", None)]
    assert table.outcome != "completed"


def test_a_cell_that_was_left_out_is_asked_for_again_alone(board, server):
    server.script(row(saying("$4,000")), row(saying("$4,000")), row(SILENT))
    assert cells(board.table([RENT, PETS], model=MODEL)) == [("found", "$4,000"), ("unread", None)]
    assert cells(board.table([RENT, PETS], model=MODEL)) == [("found", "$4,000"), ("absent", None)]
    assert RENT not in server.prompts[-1]


def test_a_spent_budget_leaves_cells_unread(board, server):
    table = board.table([PETS], model=MODEL, budget=0.000001)
    assert (table.outcome, table.reason, cells(table)) == ("incomplete", "budget", [("unread", None)])


def test_a_sample_forecasts_the_rest_and_the_full_table_reuses_it(board, room, server):
    for number in range(4):
        write(room, f"shop{number}.txt", LEASE.replace("$4,000", f"${number + 1}00"))
    server.script(row(SILENT))
    assert (board.estimate("table", [PETS], model=MODEL).calls, server.prompts) == (5, [])
    sample = board.table([PETS], model=MODEL, sample=2)
    assert (len(sample.rows), sample.usage.calls, sample.forecast.calls) == (2, 2, 3)
    assert sample.forecast.cost_usd > 0
    assert (len(board.table([PETS], model=MODEL).rows), len(server.prompts)) == (5, 5)


def test_a_confirmed_cell_outranks_another_worker_and_a_rejection_does_not_taint_a_new_answer(board, server):
    deposit = "What is the security deposit?"
    first, second = board.table([RENT, deposit]).rows[0].cells
    board.decide(first.id, "confirm")
    board.decide(second.id, "reject")
    server.script(row(saying("$12,000 in all", "deposit is")))
    table = board.table([RENT, deposit], model=MODEL)
    assert cells(table) == [("found", "$4,000"), ("found", "$12,000 in all")]
    assert RENT not in server.prompts[0]


def test_an_amended_term_has_both_quotes(board, room, server):
    board.add([write(room, "amendment.txt", "AMENDMENT\n\nFrom now on the Tenant pays $4,500 a month.\n")])
    board.rule("amendment.txt", "amends", "lease.txt")
    server.script(row(lambda prompt: saying("$4,500", "From now on", replaces=saying("$4,000")(prompt))(prompt)))
    cell = board.table([RENT], model=MODEL).rows[0].cells[0]
    assert (cell.value, cell.replaces, cell.unsupported) == ("$4,500", "$4,000", [])
    assert [citation.document for citation in cell.citations] == ["amendment.txt", "lease.txt"]
    assert "document A is amended by B" in server.prompts[0]


def test_an_agent_fills_a_row_and_is_not_shown_a_local_only_document(board, tmp_path):
    board.add([write(tmp_path, "secret.txt", "The monthly rent is $77.")], local_only=True)
    waiting = board.table([RENT], model="agent")
    job = board.next_job(waiting.run).job
    assert board.submit_job(job.grant, json.dumps(row(saying("$4,000"))(job.prompt))).accepted
    assert board.next_job(waiting.run).job is None
    assert [one.cells[0].state for one in board.show(waiting.run).rows] == ["found", "unread"]
