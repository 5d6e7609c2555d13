import random

import pytest

from citeboard.documents.relocation import Relocation
from tests.support.structured import invented_clauses, numbered, plain, span, words_of

RENT, TERM, LAW = "The rent is $500 a month.", "The lease runs for two years.", "English law governs it."


def test_a_span_follows_renumbering_and_moves():
    old, new = numbered([RENT, TERM, LAW]), numbered([LAW, *invented_clauses(12), RENT, TERM])
    relocation = Relocation(old, new)
    assert relocation.follow(*span(old, "$500")) == span(new, "$500")
    assert relocation.follow(*span(old, "English")) == span(new, "English")
    assert relocation.follow(*span(old, f"1.1 {RENT}")) == span(new, f"1.14 {RENT}")


def test_a_span_follows_a_change_of_spacing():
    old, new = plain(RENT), plain("The  rent is\n$500 a  month.".replace("\n", "  "))
    assert Relocation(old, new).follow(*span(old, "is $500")) == span(new, "is  $500")


def test_a_changed_sentence_is_not_followed_but_has_a_successor():
    old, new = plain(RENT, TERM, LAW), plain(RENT.replace("500", "550"), LAW)
    relocation = Relocation(old, new)
    assert relocation.follow(*span(old, "The rent")) is None
    assert relocation.successor(*span(old, "$500")) == span(new, "The rent is $550 a month.")
    assert relocation.successor(*span(old, TERM)) is None
    assert [words_of(new, passage) for passage in relocation.new_passages()] == ["The rent is $550 a month."]


def test_a_sentence_that_moved_and_changed_has_a_successor():
    old, new = plain(RENT, TERM, LAW), plain(TERM, LAW, "Pets are allowed.", RENT.replace("month", "week"))
    assert Relocation(old, new).successor(*span(old, RENT)) == span(new, "The rent is $500 a week.")


def test_a_span_over_several_passages_needs_them_adjacent_but_pages_may_move():
    old = plain(RENT, TERM)
    both = (0, len(old.text))
    assert Relocation(old, plain(RENT, LAW, TERM)).follow(*both) is None
    assert Relocation(old, plain(TERM, RENT)).follow(*both) is None
    repaged = plain(RENT, "12", TERM)
    assert Relocation(old, repaged).follow(*both) == (0, len(repaged.text))


def test_repeated_passages_are_told_apart_by_their_neighbours():
    old = numbered([RENT, "[Reserved]", TERM, "[Reserved]", LAW])
    new = numbered([RENT, "Pets are allowed.", TERM, "[Reserved]", LAW])
    relocation = Relocation(old, new)
    assert relocation.follow(*span(old, "[Reserved]")) is None
    assert relocation.follow(*span(old, "[Reserved]", 1)) == span(new, "[Reserved]")


@pytest.mark.parametrize("seed", range(10))
def test_after_random_edits_exactly_the_untouched_sentences_are_followed(seed):
    draw = random.Random(seed)
    before = invented_clauses(40, seed)
    after = [
        clause.replace("shall", "may", 1) if draw.random() < 0.2 else clause for clause in before if draw.random() < 0.9
    ]
    after.insert(draw.randrange(len(after)), after.pop())
    old, new = plain(*before), plain(*after)
    relocation = Relocation(old, new)
    for passage in old.passages:
        words = words_of(old, passage)
        assert relocation.follow(passage.start, passage.end) == (span(new, words) if words in new.text else None)
