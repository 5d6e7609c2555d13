"""A comparison's redline. The replies are scripted, so these say nothing of a model's drafting."""

import re
from xml.sax.saxutils import escape

import pytest

import citeboard
from citeboard.board.redlining import redline_bytes
from tests.support.drafts import DRAFT, TERM_SHEET, about, agreement
from tests.support.model_server import MODEL, number_of
from tests.support.office import docx, paragraph
from tests.support.redlines import changes, comments, text_after
from tests.support.rooms import write

FEE = "The fee is 2.25% and not 200 bps."


def word_file(room, name, text):
    (room / name).write_bytes(docx("".join(paragraph(escape(one)) for one in text.strip().split("\n\n"))))
    return room / name


@pytest.fixture
def pair(room):
    return write(room, "terms.md", TERM_SHEET), word_file(room, "draft.docx", DRAFT)


def drafter(old="2.25%", new="2.00%"):
    def reply(prompt):
        fee, exit = number_of(prompt, "2.25%"), number_of(prompt, "exit charge of")
        if "one unbroken stretch" in prompt:
            burden = {"topic": "Exit", "passages": [exit], "explanation": "There is an exit charge."}
            return {"found": [], "added": [burden | {"edits": [{"passage": exit, "old": "*"}]}]}
        verdicts = []
        for number, words in re.findall(r"^Term (\d+), in passage \d+: (.*)", prompt, re.M):
            verdict = {"verdict": "not_a_term", "passages": [], "explanation": "It is background."}
            if "200 bps" in words:
                edits = [{"passage": fee, "old": old, "new": new}]
                verdict = {"verdict": "changed", "passages": [fee], "explanation": FEE, "edits": edits}
            elif "$15,000" in words:
                verdict |= {"verdict": "missing", "edits": [{"passage": fee, "new": "A deposit of $15,000 is due."}]}
            verdicts.append(verdict | {"term": int(number)})
        return {"verdicts": verdicts}

    return reply


def test_a_model_s_wording_becomes_tracked_changes(board, server, pair):
    server.script(drafter())
    result = board.compare(*pair, model=MODEL)
    assert {"strike": "2.25%", "insert": "2.00%"}.items() <= about(result, "200 bps").facts.items()
    data, _ = redline_bytes(board._wiring, result)
    accepted = text_after(data, accept=True)
    assert [words in accepted for words in ("2.00%", "A deposit of $15,000", "exit charge of")] == [True, True, False]
    assert text_after(data, accept=False) == board.text("draft.docx").text
    comment = dict(comments(data))["2.00"]
    assert FEE in comment
    assert re.search(r"Baseline \(terms\.md, .+\): “.*200 bps", comment)

    board.decide(about(result, "exit charge").id, "reject")
    assert "exit charge of" in text_after(redline_bytes(board._wiring, result)[0], accept=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "complaint"), [("2.25%", "1.75%", "would put “1.75%”"), ("2.5%", "2%", "strikes “2.5%”")]
)
def test_wording_that_fails_its_check_is_sent_back_and_never_tracked(board, server, pair, old, new, complaint):
    server.script(drafter(old, new))
    result = board.compare(*pair, model=MODEL)
    data, notes = redline_bytes(board._wiring, result)
    assert complaint in server.prompts[1]
    assert ("insert" in about(result, "200 bps").facts, "2.25%" in text_after(data, accept=True)) == (False, True)
    assert (any(FEE in comment for _, comment in comments(data)), "comments only" in notes[0]) == (True, True)


def test_local_gives_comments_only_and_leaves_the_draft_alone(board, pair, tmp_path):
    before, result = pair[1].read_bytes(), board.compare(*pair)
    saved = board.redline(result, tmp_path / "marked.docx")
    data = (tmp_path / "marked.docx").read_bytes()
    assert len(comments(data)) == sum(finding.kind != "conforming" for finding in result.findings)
    assert (changes(data, "ins"), changes(data, "del"), "comments only" in saved.notes[0]) == ([], [], True)
    for file in (pair[1], tmp_path / "marked.pdf"):
        with pytest.raises(citeboard.Error):
            board.redline(result, file)
    assert pair[1].read_bytes() == before


@pytest.mark.slow
def test_a_finding_on_words_that_have_since_changed_is_not_tracked(board, server, room, pair):
    server.script(drafter())
    result = board.compare(*pair, model=MODEL)
    board.add(word_file(room, "draft.docx", DRAFT.replace("2.25%", "2.25% or more")))
    data, notes = redline_bytes(board._wiring, result)
    assert ("2.00" in changes(data, "ins"), "has changed since" in notes[0]) == (False, True)


@pytest.mark.slow
def test_between_versions_accepting_all_gives_the_baseline(board, server, room):
    clauses = agreement().strip().split("\n\n")
    later = [*clauses[:2], "Ice is sold by the bag at cost.", *clauses[2:5], *clauses[6:]]
    baseline = word_file(room, "v1.docx", agreement())
    draft = word_file(room, "v2.docx", "\n\n".join(later).replace("dock", "depot"))
    data, notes = redline_bytes(board._wiring, board.compare(baseline, draft, model=MODEL))
    assert (text_after(data, accept=True), notes) == (board.text("v1.docx").text, [])
    assert text_after(data, accept=False) == board.text("v2.docx").text
