import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.checks.comparison.versions import Revision, are_versions
from citeboard.records.documents import Document
from tests.support.drafts import CLAUSES, DRAFT, TERM_SHEET, agreement
from tests.support.structured import invented_clauses, markdown, numbered, plain

OLD = agreement()
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)


def changes(old, new):
    old, new = (plain(side) if isinstance(side, str) else side for side in (old, new))
    return Revision(Document(1, "old", old), Document(2, "new", new)).findings()


def test_versions_are_told_from_a_term_sheet():
    assert are_versions(plain(OLD), plain(agreement(CLAUSES[::-1][1:])))
    assert not are_versions(markdown(TERM_SHEET), plain(DRAFT))


def test_a_changed_figure_is_marked_measured_and_cited_baseline_first():
    new = OLD.replace("30 days", "45 days")
    (finding,) = changes(OLD, new)
    assert (finding.kind, finding.topic, finding.severity) == ("changed", "Payment", "high")
    assert "within [-30-] {+45+} days" in finding.facts["redline"]
    assert (finding.facts["difference"], finding.facts["favours"]) == ("15 days longer", "Buyer")
    was, now = finding.citations
    assert "30 days" in OLD[was.start : was.end] and "45 days" in new[now.start : now.end]


@pytest.mark.parametrize(
    ("old", "new", "redline"),
    [
        ("Pay by May 6, 2024, in cash.", "Pay by May 6, 2025, in cash.", "Pay by May 6, [-2024-] {+2025+}, in cash."),
        ("Pay the fee ($50) now.", "Pay the fee ($60) now.", "Pay the fee ($[-50-] {+60+}) now."),
        ("Pay the fee, and sign.", "Pay the fee and sign.", "Pay the fee[-,-] and sign."),
        ("Pay the fee in cash.", "Pay the fee.", "Pay the fee [-in cash-]."),
        ("The fee is refundable.", "The fee is non-refundable.", "The fee is {+non-+}refundable."),
        ("Tenants pay the fee.", "Owners pay the fee.", "[-Tenants-] {+Owners+} pay the fee."),
    ],
)
def test_a_redline_has_spaces_only_where_the_texts_do(old, new, redline):
    (finding,) = changes(old, new)
    assert finding.facts["redline"] == redline


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shall replace", "shall not replace"),
        ("30 days", "30 business days"),
        ("30 days", "3 0 days"),
        ("faulty, and", "faulty and"),
        ("head office", "Head Office"),
        ("Section 3", "Section 4"),
    ],
)
def test_a_small_edit_is_a_change(old, new):
    assert [finding.kind for finding in changes(OLD, OLD.replace(old, new))] == ["changed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shall replace", "shall   replace"),
        ('"Seller"', "“Seller”"),
        ("office hours", "ofﬁce hours"),
        ("prove faulty", "prove\n\n- 2 -\n\nfaulty"),
        (" and bears the cost", " and\n\nbears the cost"),
    ],
)
def test_layout_is_no_change(old, new):
    assert old in OLD
    assert changes(OLD, OLD.replace(old, new)) == []


def test_a_new_clause_is_the_only_finding_though_it_renumbers_clauses_and_references():
    new = agreement(["Exclusivity. The Buyer buys from nobody else.", *CLAUSES])
    assert "Section 4" in new
    assert [(one.kind, one.topic) for one in changes(OLD, new)] == [("added", "Exclusivity")]
    assert [(one.kind, one.topic) for one in changes(new, OLD)] == [("omitted", "Exclusivity")]


def test_a_clause_that_moved_and_changed_is_one_change():
    (finding,) = changes(OLD, agreement([*CLAUSES[1:], CLAUSES[0].replace("dock", "depot")]))
    assert (finding.kind, finding.message) == ("changed", "“dock” becomes “depot”.")


def test_an_item_that_moves_to_another_list_is_for_review():
    def lists(allowed, barred):
        return "\n\n".join(["The Tenant may do the following:", *allowed, "The Tenant must never do these:", *barred])

    pets, paint, fires, noise = (
        f"{words} at the premises during the term;"
        for words in ("keep a dog", "paint walls", "light fires", "play drums")
    )
    old = lists([f"(a) {pets}", f"(b) {paint}"], [f"(a) {fires}", f"(b) {noise}"])
    new = lists([f"(a) {paint}"], [f"(a) {fires}", f"(b) {noise}", f"(c) {pets}"])
    assert [finding.kind for finding in changes(old, new)] == ["review"]


def test_a_change_in_a_long_paragraph_cites_its_sentence():
    old = " ".join(invented_clauses(10)) + " The deposit is $500."
    (finding,) = changes(old, old.replace("$500", "$900"))
    assert [old[span.start : span.end] for span in finding.citations[:1]] == ["The deposit is $500."]


@seeded
@given(st.permutations(CLAUSES))
def test_no_order_of_the_clauses_is_a_change(clauses):
    assert changes(OLD, agreement(clauses)) == []


@seeded
@given(st.sets(st.integers(0, 39), max_size=8))
def test_exactly_the_edited_clauses_are_found(edited):
    clauses = invented_clauses(40)
    new = numbered([one.replace("shall", "may", 1) if at in edited else one for at, one in enumerate(clauses)])
    found = changes(numbered(clauses), new)
    assert [one.message for one in found] == ["“shall” becomes “may”."] * len(edited)
    assert {new.text.count("\n\n", 0, one.citations[1].start) for one in found} == edited
