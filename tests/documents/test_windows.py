import pytest

from citeboard import Error
from citeboard.documents.windows import check_coverage, halves, validate, windows
from tests.support.structured import invented_clauses, markdown, numbered, plain


def changed_share(before, after):
    old, new = ({window.key for window in windows(content)} for content in (before, after))
    return len(new - old) / len(new)


@pytest.fixture(scope="module")
def clauses():
    return invented_clauses(850)


@pytest.mark.parametrize("place", [0, 7, 40])
def test_lengthening_a_paragraph_changes_only_nearby_keys(clauses, place):
    before = numbered(clauses)
    longer = [*clauses[:place], clauses[place] + " It shall also report each month." * 20, *clauses[place + 1 :]]
    assert len(before.text) > 400_000
    assert 0 < changed_share(before, numbered(longer)) < 0.1


def test_inserting_a_clause_changes_only_nearby_keys_though_references_are_renumbered(clauses):
    def citing(shift):
        targets = [index + shift for index in range(10, len(clauses))]
        return clauses[:10] + [
            f"{words} See Section {n // 20 + 1}.{n % 20 + 1}." for words, n in zip(clauses[10:], targets, strict=True)
        ]

    after = citing(1)
    after.insert(3, "The Supplier shall keep a register.")
    assert 0 < changed_share(numbered(citing(0)), numbered(after)) < 0.1


def test_rewording_the_lead_in_of_a_long_list_does_not_move_the_cuts_inside_it(clauses):
    items = [f"{number}. {words}" for number, words in enumerate(clauses, 1)]
    before = plain("Part 1 Duties", "These apply:", *items)
    assert 0 < changed_share(before, plain("Part 1 Duties", "These apply in full.", *items)) < 0.1


def test_a_typed_reference_is_part_of_the_key():
    assert changed_share(plain("1. Fees. See Section 2."), plain("1. Fees. See Section 3.")) == 1


def test_page_numbers_are_not_part_of_the_key():
    assert changed_share(plain("It is due.", "7", "It is paid."), plain("It is due.", "It is paid.", "8")) == 0


@pytest.mark.parametrize("size", [2000, 12_000])
def test_windows_fit_and_are_not_needlessly_small(clauses, size):
    lengths = [sum(len(line.text) for line in window.lines) for window in windows(numbered(clauses), size)]
    assert max(lengths) <= size
    assert sum(lengths) / len(lengths) > size / 2


def test_a_packet_hands_over_overlap_headings_table_header_and_definitions():
    def document(meaning):
        table = "".join(f"| Fee for month {n} | {n}.5 |\n" for n in range(200))
        return markdown(f"“Fee” means {meaning}.\n\n# Prices\n\n| Item | Sum (in thousands) |\n|---|---|\n{table}")

    *_, before, last = windows(document("the charge"), 2000)
    assert last.packet.overlap == before.lines[-1].text
    assert last.packet.heading_path == ("Prices",)
    assert "in thousands" in last.packet.table_header
    assert last.packet.definitions == (("Fee", "“Fee” means the charge."),)
    assert windows(document("the rebate"), 2000)[-1].key != last.key


FAULTS = {
    "first lost": lambda made: made[1:],
    "last lost": lambda made: made[:-1],
    "one lost": lambda made: made[:2] + made[3:],
    "all lost": lambda made: [],
    "swapped": lambda made: [made[1], made[0], *made[2:]],
    "repeated": lambda made: [*made, made[-1]],
    "line lost": lambda made: [made[0]._replace(lines=made[0].lines[1:]), *made[1:]],
    "packet altered": lambda made: [made[0]._replace(packet=made[0].packet._replace(table_header="x")), *made[1:]],
}


@pytest.mark.parametrize("fault", FAULTS)
def test_coverage_faults_are_caught(clauses, fault):
    content = numbered(clauses[:30])
    made = windows(content, 2000)
    assert check_coverage(content, made) == []
    with pytest.raises(Error):
        validate(content, FAULTS[fault](made))


def test_changed_text_is_caught(clauses):
    made = windows(numbered(clauses[:30]), 2000)
    assert check_coverage(numbered([*clauses[:29], clauses[29].replace("shall", "could")]), made)


@pytest.fixture(scope="module")
def unwieldy():
    """A huge heading, definition, table header and row, and many tiny lines."""
    words = "very long " * 300
    rows = "".join(f"| Fee {n} | {n}.5 |\n" for n in range(3))
    table = f"| Item {words} | Sum (in thousands) {words} |\n|---|---|\n{rows}"
    return markdown(f"“Fee” means {words}.\n\n# Prices {words}\n\n{table}\n{'x' * 4000}\n\n" + "Yes.\n\n" * 400)


def test_nothing_makes_a_small_window_large(unwieldy):
    made = windows(unwieldy, 1500)
    validate(unwieldy, made)
    assert max(sum(len(line.text) + 5 for line in window.lines) for window in made) <= 1500
    assert max(window.packet.characters for window in made) <= 1500 / 4


@pytest.mark.slow
def test_a_lost_or_repeated_part_of_a_passage_is_caught(unwieldy):
    made = windows(unwieldy, 1500)
    for at in range(len(made)):
        assert check_coverage(unwieldy, made[:at] + made[at + 1 :])
        assert check_coverage(unwieldy, made[: at + 1] + made[at:])


def test_halves_take_a_windows_place_down_to_single_lines(clauses, unwieldy):
    for content in (numbered(clauses[:12]), unwieldy):
        made = windows(content, 1500)
        for _ in range(3):
            made = [half for window in made for half in halves(content, window) or [window]]
            validate(content, made)
            assert max(window.packet.characters for window in made) <= 1500 / 4
        assert {len(halves(content, window)) for window in made if len(window.lines) == 1} == {0}


def test_halves_are_about_equal_and_have_their_own_keys(clauses):
    content = numbered(clauses[:20])
    (whole,) = windows(content)
    first, second = halves(content, whole)
    assert 0.5 <= (first.end - first.start) / (second.end - second.start) <= 2
    assert len({whole.key, first.key, second.key}) == 3
