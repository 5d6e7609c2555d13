"""The scan on the way out, and the log of what went to whom. What an agent reads leaves the machine."""

import json

import pytest
from typer.testing import CliRunner

import citeboard
from citeboard.cli.app import app
from citeboard.workers import outbound
from tests.support.model_server import MODEL, Finish
from tests.support.rooms import LEASE, RENT, write

CONTACTS = "Pay the monthly rent online. Password: hunter22. Write to ada@example.com or bo@example.com."
FOUND = {"email": 2, "password": 1}
SILENT = {"cells": [{"column": 1, "state": "not_found"}]}


@pytest.fixture
def board(board, room):
    write(room, "contacts.txt", CONTACTS), write(room, "lease.txt", LEASE)
    board.add([room])
    return board


def answer_all(board):
    prompts = []
    while job := board.next_job().job:
        prompts.append(job.prompt)
        board.submit_job(job.grant, json.dumps(SILENT))
    return "".join(prompts)


def printed(board_location, *words):
    return CliRunner().invoke(app, ["sent", *words, "--board", str(board_location)], catch_exceptions=False).stdout


def test_a_warning_names_kinds_and_counts_but_never_the_words(board, board_location, caplog):
    board.table([RENT], model="agent", scan="warn")
    assert "hunter22" in answer_all(board)
    assert [(call.documents, call.found) for call in board.sent().calls] == [
        (["contacts.txt"], FOUND),
        (["lease.txt"], {}),
    ]
    shown = printed(board_location)
    assert "contacts.txt: 2 e-mail addresses, 1 password" in shown and "passwords" in caplog.text
    assert not any(words in shown + caplog.text + printed(board_location, "--json") for words in ("hunter22", "ada@"))


def test_a_blocked_job_is_withheld_and_the_others_go(board, board_location):
    run = board.table([RENT], model="agent", scan="block").run
    assert "hunter22" not in answer_all(board)
    assert [row.cells[0].state for row in board.show(run).rows] == ["unread", "absent"]
    kept, went = board.sent(run).calls
    assert (kept.state, kept.reason, kept.found, kept.left_machine) == ("withheld", "sensitive", FOUND, False)
    assert (went.state, went.left_machine) == ("answered", True)
    assert "Withheld 1 job with text of contacts.txt" in printed(board_location, run)


def test_a_server_on_this_machine_is_not_scanned_and_each_call_is_logged(board, server, board_location):
    server.script(Finish("{", cut_off=True), SILENT)
    table = board.table([RENT], model=MODEL, scan="block", concurrency=1)
    calls = board.sent(table.run).calls
    assert [(call.state, call.attempt) for call in calls] == [("cut_off", 1), ("answered", 2), ("answered", 1)]
    assert {(call.worker, call.destination, call.job) for call in calls} == {(MODEL, server.address, "row")}
    assert sum(call.cost_usd for call in calls) == pytest.approx(table.usage.cost_usd)
    assert json.loads(printed(board_location, "--json")) == board.sent().model_dump(mode="json")


def test_an_accepted_reply_leaves_a_receipt_that_a_second_one_does_not_change(board):
    board.table([RENT], model="agent")
    job = board.next_job().job
    [waiting] = board.sent().calls
    assert (waiting.state, waiting.receipt, job.grant.partition(".")[0]) == ("waiting", None, f"g{waiting.id}")
    board.submit_job(job.grant, json.dumps(SILENT))
    [taken] = board.sent().calls
    board.submit_job(job.grant, json.dumps(SILENT))
    assert (taken.state, len(taken.receipt), board.sent().calls) == ("answered", 64, [taken])


@pytest.mark.slow
def test_the_log_outlives_a_purge_without_the_name(board, board_location):
    board.table([RENT], model="agent", scan="warn")
    answer_all(board)
    board.remove("contacts.txt", purge=True)
    assert [call.documents for call in board.sent().calls] == [[], ["lease.txt"]]
    assert "contacts" not in printed(board_location, "r1")


@pytest.mark.slow
def test_the_local_worker_sends_nothing(board, board_location):
    assert board.sent(board.ask(RENT).run).calls == []
    assert "No run has sent anything" in printed(board_location)
    with pytest.raises(citeboard.Error, match="no run r9"):
        board.sent("r9")


@pytest.mark.parametrize("shared", [0, 20, 45, 500])
def test_a_shared_start_changes_no_finding(shared):
    assert outbound.clear(CONTACTS.replace(". ", ".\n"), (), "block", shared=shared) == ("sensitive", FOUND)
