import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import citeboard
from citeboard.runtimes import grants
from tests.support.model_server import claiming
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write


def reply(job, text="The monthly rent is $4,000."):
    return json.dumps(claiming(text, "monthly rent is")(job.prompt))


@pytest.fixture
def waiting(board, room):
    write(room, "lease.txt", LEASE)
    return board.ask(RENT, [room], model="agent:scribe")


def test_a_run_waits_in_the_store_for_its_agent(board, waiting):
    assert (waiting.outcome, waiting.state) == ("waiting", None)
    job = board.next_job().job
    assert "claims" in job.model_dump(mode="json")["schema"]["properties"]
    assert board.next_job().job is None
    assert board.submit_job(job.grant, reply(job)).accepted
    done = board.next_job()
    assert (done.job, done.run.outcome, done.run.usage.calls) == (None, "completed", 1)
    assert board.ask(RENT, model="agent:scribe").citations[0].quote == "The monthly rent is $4,000."
    assert board.ask(RENT, model="agent:another").outcome == "waiting"


def test_a_reply_that_fails_its_checks_comes_back_and_can_be_mended(board, waiting):
    job = board.next_job().job
    for bad, reason in [("{}", "state"), (reply(job, "Rent is $9,000."), "$9,000")]:
        submitted = board.submit_job(job.grant, bad)
        assert not submitted.accepted and reason in " ".join(submitted.reasons)
    assert board.submit_job(job.grant, reply(job)).accepted


def test_an_agent_that_insists_is_marked_unverified(board, waiting):
    accepted = []
    while job := board.next_job().job:
        accepted.append(board.submit_job(job.grant, reply(job, "Rent is $9,000.")).accepted)
    assert (accepted, board.show(waiting.run).claims[0].verified) == ([False, False, True], False)


def test_a_run_goes_on_without_a_job_whose_replies_cannot_be_read(board, waiting):
    job = board.next_job().job
    reasons = [board.submit_job(job.grant, "{}").reasons[-1] for _ in range(3)]
    assert ["goes on without" in reason for reason in reasons] == [False, False, True]
    assert not board.submit_job(job.grant, reply(job)).accepted
    assert board.next_job().run.outcome == "failed"


def test_a_repeated_or_altered_grant_changes_nothing(board, waiting):
    job = board.next_job().job
    for altered in (job.grant[:-1] + "x", "g1.é", "", "g" + "9" * 30):
        assert not board.submit_job(altered, reply(job)).accepted
    assert board.submit_job(job.grant, reply(job)).accepted
    assert not board.submit_job(job.grant, reply(job, "Rent is due.")).accepted
    assert board.ask(RENT, model="agent:scribe").claims[0].text == "The monthly rent is $4,000."


def test_a_late_reply_is_refused_and_the_job_goes_to_another(board, waiting, monkeypatch):
    monkeypatch.setattr(grants, "GRANT_SECONDS", 0)
    late = board.next_job().job
    assert "expired" in board.submit_job(late.grant, reply(late)).reasons[0]
    assert board.next_job().job.prompt == late.prompt


def test_the_fence_stops_an_agent_that_held_a_job_across_a_pause(board, waiting):
    held = board.next_job().job
    assert (board.pause(waiting.run).outcome, board.next_job().job) == ("paused", None)
    assert board.resume(waiting.run).outcome == "waiting"
    assert not board.submit_job(held.grant, reply(held)).accepted
    fresh = board.next_job(waiting.run).job
    assert board.submit_job(fresh.grant, reply(fresh)).accepted


@pytest.mark.slow
def test_several_agents_take_jobs_at_once_and_one_that_is_being_mended_goes_last(board, room, board_location):
    for number in range(4):
        write(room, f"lease-{number}.txt", f"The monthly rent is ${number},500.")
    run = board.table([RENT], [room], model="agent").run
    first = board.next_job().job
    assert not board.submit_job(first.grant, "no JSON").accepted

    def take(_):
        with citeboard.open(board_location) as own:
            return own.next_job().job

    with ThreadPoolExecutor(3) as agents:
        taken = [first, *agents.map(take, range(3))]
    assert len({job.prompt for job in taken}) == 4
    for job in taken:
        assert board.submit_job(job.grant, '{"cells": [{"column": 1, "state": "not_found"}]}').accepted
    assert board.next_job(run).run.outcome == "completed"


def test_a_run_has_exactly_one_outcome(board, waiting):
    assert board.cancel(waiting.run).outcome == "cancelled"
    assert board.resume(waiting.run).outcome == "cancelled"
    with pytest.raises(citeboard.Error, match="already ended"):
        board.cancel(waiting.run)


def test_a_run_that_was_overtaken_by_an_edit_ends_stale(board, waiting, room):
    job = board.next_job().job
    edit(room / "lease.txt", "$4,000", "$4,500")
    board.add([room])
    board.submit_job(job.grant, reply(job))
    assert board.next_job().run.stale
    assert board.verify().ok


def test_a_local_only_document_goes_to_no_agent(board, room):
    board.add([write(room, "supply.txt", SUPPLY)], local_only=True)
    answer = board.ask("What is the price of paper?", [write(room, "lease.txt", LEASE)], model="agent")
    assert [part.document for part in answer.coverage.unread] == ["supply.txt"]
    assert "850" not in board.next_job().job.prompt


def test_a_job_is_checked_again_on_its_way_out(board, waiting, room):
    board.add([room], local_only=True)
    taken = board.next_job()
    assert (taken.job, taken.run.outcome, taken.run.reason) == (None, "failed", "local_only")


def local_only(board):
    return {document.name for document in board.status().documents if document.local_only}


@pytest.mark.parametrize("inner_first", [False, True])
def test_a_local_only_folder_marks_what_comes_into_it_later(board, room, inner_first):
    write(room, "lease.txt", LEASE), write(room, "private/a.txt", "First secret.")
    for folder in [room / "private", room][:: 1 if inner_first else -1]:
        board.add([folder], local_only=folder != room or None)
    write(room, "private/b.txt", "Second secret."), write(room, "open.txt", "No secret.")
    assert {name.rpartition("/")[2] for name in local_only(board)} == {"a.txt", "b.txt"}


def test_a_local_only_mark_survives_absence_a_move_and_a_restore(board, room, tmp_path):
    secret = write(room, "secret.txt", "First secret.")
    board.add([room])
    board.backup(tmp_path / "unmarked.db")
    board.add([room], local_only=True)
    board.restore(tmp_path / "unmarked.db")
    secret.unlink()
    assert local_only(board) == set()
    secret.write_text("First secret.")
    assert local_only(board) == {"secret.txt"}
    board.add([moved := room.rename(tmp_path / "moved")])
    write(moved, "later.txt", "Second secret.")
    assert local_only(board) == {"secret.txt", "later.txt"}


def test_a_removed_document_is_handed_to_nobody(board, waiting):
    board.remove("lease.txt")
    taken = board.next_job()
    assert (taken.job, taken.run.reason) == (None, "removed")
