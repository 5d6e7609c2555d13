"""`check` from the board's door. Model replies are scripted, so those tests say nothing of a model's quality."""

import re
from email.message import EmailMessage

import pytest

from citeboard.runtimes import check
from tests.support.model_server import MODEL, number_of
from tests.support.rooms import LEASE, edit, write

SUMMARY = """Summary for Quill Press LLC

The monthly rent is $4,500.

Harbour Estates Ltd does all the repainting.

Notice takes ten (20) days.
"""
RENT = "The monthly rent is $4,000."


@pytest.fixture(autouse=True)
def papers(board, room):
    write(room, "lease.txt", LEASE)
    write(room, "summary.txt", SUMMARY)
    board.add([room])


def kinds(result):
    return [finding.kind for finding in result.findings]


def judging(message, first, second, **reply):
    def script(prompt):
        sides = {"first": [number_of(prompt, first)], "second": [number_of(prompt, second)]}
        conflict = {"topic": "Terms", "message": message, "severity": "high", **sides}
        return {
            "conflicts": [conflict | {"suspects": reply.get("suspects", [])}],
            "dismissed": reply.get("dismissed", []),
        }

    return script


def test_findings_are_ranked_cited_and_open_signals(board, room):
    write(room, "note.txt", "For Quill Press LLC.\n\nThank you.\n\nWe have met.\n\nI attach the roof survey.")
    result = board.check([room])
    assert (result.outcome, result.usage.calls) == ("completed", 0)
    assert kinds(result) == ["conflict", "words_vs_figures", "missing_document"]
    assert [one.quote for one in result.findings[0].citations] == [RENT, "The monthly rent is $4,500."]
    assert len(board.status().signals) == 3


def test_a_finding_keeps_its_id_through_an_edit_elsewhere_and_goes_when_mended(board, room):
    before = board.check().findings[0].id
    edit(room / "lease.txt", "second floor", "third floor")
    assert board.check([room]).findings[0].id == before
    edit(room / "summary.txt", "$4,500", "$4,000")
    assert kinds(board.check([room])) == ["words_vs_figures"]


@pytest.mark.parametrize(("attached", "missing"), [(None, 1), ("scan0001.pdf", 0)])
def test_a_message_may_carry_what_it_mentions_under_any_name(board, room, attached, missing):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.com", "Roof survey"
    message.set_content("I attach the roof survey.")
    if attached:
        message.add_attachment(b"%PDF-1.7 cut off", "application", "pdf", filename=attached)
    (room / "mail.eml").write_bytes(bytes(message))
    assert kinds(board.check([room])).count("missing_document") == missing


def test_a_model_sees_a_small_room_whole_and_may_find_what_code_cannot(board, server):
    server.script(
        judging("The lease has the tenant repaint; the summary, the landlord.", "repaint the", "all the", dismissed=[1])
    )
    result = board.check(model=MODEL)
    assert kinds(result) == ["conflict", "words_vs_figures"]
    assert result.findings[0].citations[1].quote == "Harbour Estates Ltd does all the repainting."
    assert len(server.prompts) == 1
    assert "law of Ohio" in server.prompts[0]
    assert re.search(r"Suspect 1:\n.*\$4,000.*\n.*\$4,500", server.prompts[0])


def test_code_adds_the_difference_to_a_suspect_that_is_borne_out(board, server):
    server.script(judging("The lease says $4,000 and the summary $4,500.", "$4,000", "$4,500", suspects=[1]))
    conflict, _ = board.check(model=MODEL).findings
    assert conflict.message.endswith("$4,500 is USD 500 higher.")


def test_an_invented_figure_is_sent_back_and_then_marked(board, server):
    server.script(judging("The lease says $4,000 and the summary $5,400.", "$4,000", "$4,500", suspects=[1]))
    conflict, _ = board.check(model=MODEL).findings
    assert "“$5,400”" in server.prompts[1]
    assert conflict.message.startswith("Unverified")


def test_a_suspect_that_the_model_passes_over_is_still_reported(board, server):
    server.script({"conflicts": []})
    assert kinds(board.check(model=MODEL)) == ["conflict", "words_vs_figures"]
    assert "Suspects [1]" in server.prompts[1]


@pytest.mark.parametrize("options", [{}, {"budget": 0.000001}])
def test_code_reports_alone_if_the_job_is_unreadable_or_refused(board, server, options):
    server.script("I would rather not.")
    result = board.check(model=MODEL, **options)
    assert (result.outcome, kinds(result)) == ("incomplete", ["conflict", "words_vs_figures"])


def test_in_a_large_matter_the_judge_sees_the_whole_clause(board, room, server, monkeypatch):
    monkeypatch.setattr(check, "WHOLE_CHARACTERS", 500)
    padding = "It is paid by transfer, without set-off, to the account that the landlord names in writing. " * 4
    edit(room / "lease.txt", RENT, f"{RENT} {padding}This does not apply once the mezzanine is let.")
    server.script({"conflicts": [], "dismissed": [1]})
    assert kinds(board.check([room], model=MODEL)) == ["words_vs_figures"]
    assert "once the mezzanine is let" in server.prompts[0]
    assert "law of Ohio" not in server.prompts[0]
