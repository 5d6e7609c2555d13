"""The replies are scripted, so these say nothing of a model's judgement."""

import re

import pytest

from citeboard.runtimes import compare_jobs
from tests.support.drafts import DRAFT, TERM_SHEET, about, agreement
from tests.support.model_server import MODEL, number_of
from tests.support.rooms import write
from tests.support.structured import invented_clauses


@pytest.fixture
def pair(room):
    return write(room, "terms.md", TERM_SHEET), write(room, "draft.txt", DRAFT)


def is_sweep(prompt):
    return "one unbroken stretch" in prompt


def model(verdicts, *, sightings=None, added=(), sweep=None):
    """`verdicts` maps words of a term to (verdict, words of the clause, explanation). Other terms are missing."""

    def reply(prompt):
        terms = {int(number): words for number, words in re.findall(r"^Term (\d+), in passage \d+: (.*)", prompt, re.M)}
        if is_sweep(prompt):
            found = [
                {"term": number, "passages": [number_of(prompt, clause)]}
                for number, words in terms.items()
                for key, clause in (sightings or {}).items()
                if key in words and clause in prompt
            ]
            burdens = [{"topic": "Exit", "passages": [number_of(prompt, one)], "explanation": one} for one in added]
            return sweep or {"found": found, "added": burdens}
        given = []
        for number, words in terms.items():
            known = (one for key, one in verdicts.items() if key in words and (not one[1] or one[1] in prompt))
            verdict, clause, explanation = next(known, ("missing", "", ""))
            passages = [number_of(prompt, clause)] if clause else []
            given.append({"term": number, "verdict": verdict, "passages": passages, "explanation": explanation})
        return {"verdicts": given}

    return reply


def test_a_model_judges_and_code_quotes_and_computes(board, server, pair):
    verdicts = {
        "200 bps": ("changed", "2.25%", "The fee is 2.25% and not 200 bps."),
        "trained": ("conforming", "hygiene certificate", "Staff are certified."),
        "will store fish": ("not_a_term", "", "It is background."),
    }
    server.script(model(verdicts, added=["exit charge of $50,000"]))
    result = board.compare(*pair, model=MODEL)
    assert (result.outcome, result.usage.calls, result.coverage.whole) == ("completed", 2, True)
    assert about(result, "200 bps").facts["amount"].startswith("USD 10,000 higher")
    assert "hygiene certificate" in about(result, "trained").citations[1].quote
    assert [about(result, words).kind for words in ("trained", "$15,000", "exit charge")] == [
        "conforming",
        "omitted",
        "added",
    ]
    assert not any("will store fish" in finding.citations[0].quote for finding in result.findings)
    assert len({prompt.split("=== End of the documents")[0] for prompt in server.prompts}) == 1


@pytest.mark.parametrize(
    ("term", "clause"), [("200 bps", "2.25%"), ("10 business", "ten (10) days"), ("8% per year", "at the Late Rate")]
)
def test_code_overrules_conforming_when_the_figures_differ(board, server, pair, term, clause):
    server.script(model({term: ("conforming", clause, "The same.")}))
    finding = about(board.compare(*pair, model=MODEL), term)
    assert (finding.kind, finding.severity) == ("review", "high")


def test_a_verdict_without_a_clause_and_a_dropped_figure_are_for_review(board, server, pair):
    server.script(model({"$2MM": ("conforming", "", "Fine."), "$15,000": ("not_a_term", "", "A courtesy.")}))
    result = board.compare(*pair, model=MODEL)
    assert about(result, "$2MM").kind == about(result, "$15,000").kind == "review"


def test_an_invented_figure_is_sent_back_and_then_marked(board, server, pair):
    server.script(model({"200 bps": ("changed", "2.25%", "The fee is 9.5%.")}))
    finding = about(board.compare(*pair, model=MODEL), "200 bps")
    assert "“9.5%”" in server.prompts[1]
    assert (finding.facts["unverified"], finding.message[:10]) == ("9.5%", "Unverified")


def test_nothing_is_omitted_without_a_sweep(board, server, pair):
    server.script(model({}, sweep="I cannot."))
    result = board.compare(*pair, model=MODEL)
    assert (result.outcome, {finding.kind for finding in result.findings}) == ("incomplete", {"review"})


def test_unreadable_replies_reassure_nobody(board, server, pair):
    server.script("I cannot.")
    result = board.compare(*pair, model=MODEL)
    assert (result.outcome, {finding.kind for finding in result.findings}) == ("failed", {"review"})


def test_a_long_draft_is_swept_whole_and_what_turns_up_is_judged(board, server, room, pair, monkeypatch):
    monkeypatch.setattr(compare_jobs, "_WINDOW", 10_000)
    filler, hidden = invented_clauses(70), "Untutored hands are kept away."
    write(room, "draft.txt", "\n\n".join([DRAFT, *filler, "11. Other.", *filler[:3], hidden]))
    server.script(model({"trained": ("conforming", hidden, "The same.")}, sightings={"trained": hidden}))
    result = board.compare(*pair, model=MODEL)
    sweeps = list(filter(is_sweep, server.prompts))
    assert len(sweeps) > 2
    assert all(any(clause.split(". ")[0] in prompt for prompt in sweeps) for clause in filler)
    assert hidden not in server.prompts[0]
    assert (about(result, "trained").citations[1].quote, about(result, "$15,000").kind) == (hidden, "omitted")


def test_a_term_left_for_review_is_judged_again_on_what_the_sweep_shows(board, server, room, pair, monkeypatch):
    monkeypatch.setattr(compare_jobs, "_WINDOW", 10_000)
    filler, hidden = invented_clauses(70), "Untutored hands are kept away."
    write(room, "draft.txt", "\n\n".join([DRAFT, *filler, "11. Other.", *filler[:3], hidden]))
    verdicts = {"trained": ("conforming", hidden, "The same."), "Only trained": ("review", "", "It is left open.")}
    server.script(model(verdicts, sightings={"trained": hidden}))
    finding = about(board.compare(*pair, model=MODEL), "trained")
    assert hidden not in server.prompts[0]
    assert (finding.kind, finding.citations[1].quote) == ("conforming", hidden)


@pytest.mark.parametrize(
    ("term", "kind"),
    [("The lawyers will not add to these charges.", "added"), ("Leaving is free of charge.", "changed")],
)
def test_an_addition_is_reported_once(board, server, room, pair, term, kind):
    write(room, "terms.md", f"{TERM_SHEET}\n{term}\n")
    server.script(model({term: ("changed", "exit charge of", "There is a charge.")}, added=["exit charge of"]))
    findings = board.compare(*pair, model=MODEL).findings
    assert [one.kind for one in findings if any("exit charge" in cited.quote for cited in one.citations)] == [kind]


def test_an_omission_shows_the_clause_that_the_sweep_found_and_the_judge_ruled_out(board, server, pair):
    server.script(model({}, sightings={"$15,000": "exit charge of"}))
    finding = about(board.compare(*pair, model=MODEL), "$15,000")
    assert (finding.kind, "exit charge" in finding.citations[1].quote) == ("omitted", True)


def test_two_versions_cost_no_call(board, server, room):
    versions = write(room, "v1.txt", agreement()), write(room, "v2.txt", agreement().replace("dock", "depot"))
    assert (len(board.compare(*versions, model=MODEL).findings), server.prompts) == (1, [])


def test_quick_effort_sweeps_nothing_and_so_omits_nothing(board, server, pair):
    server.script(model({}))
    result = board.compare(*pair, model=MODEL, effort="quick")
    assert (result.outcome, result.effort, len(server.prompts)) == ("completed", "quick", 1)
    assert (about(result, "$15,000").kind, "not swept" in result.reason) == ("review", True)


@pytest.mark.slow
def test_thorough_effort_judges_a_conforming_term_twice(board, server, pair):
    first = model({"trained": ("conforming", "hygiene certificate", "Staff are certified.")})
    second = model({"trained": ("changed", "hygiene certificate", "A certificate is not training.")})
    server.script(lambda prompt: (second if "likeliest passages" in prompt else first)(prompt))
    kinds = [about(board.compare(*pair, model=MODEL, effort=effort), "trained").kind for effort in (None, "thorough")]
    assert kinds == ["conforming", "changed"]


@pytest.mark.slow
def test_prompts_keep_within_a_small_context_and_all_is_still_read(board, server, room, pair):
    filler = invented_clauses(30)
    write(room, "draft.txt", "\n\n".join([DRAFT, *filler]))
    server.script(model({}))
    result = board.compare(*pair, model=MODEL, context=4096)
    assert max(map(len, server.prompts)) <= 3 * 3072
    assert (result.coverage.whole, about(result, "$15,000").kind) == (True, "omitted")
