"""Review tables with the local worker."""

import pytest

import citeboard
from citeboard.search import Searcher
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, run, run_json, write

LAW, DEPOSIT = "Governing law?", "What is the security deposit?"
AMENDMENT = """FIRST AMENDMENT

1. The monthly rent is increased from $4,000 to $4,500.

2. In Section 3, "$12,000" is replaced by "$13,500".
"""
FILING = """# Annual report of Kestrel Mills Inc.

## Statement of income

(in thousands, except per share data)

| | {0} | {1} |
|---|---|---|
| Revenue | {2} | {3} |
| Cost of revenue | 400 | 400 |

## Share awards

| | {0} | {1} |
|---|---|---|
| Cost of revenue | 7 | 6 |
"""


@pytest.fixture(autouse=True)
def documents(board, room):
    write(room, "lease.txt", LEASE)
    write(room, "supply.txt", SUPPLY)
    board.add([room])


@pytest.fixture
def searches(monkeypatch):
    """The questions that are really searched for."""
    asked, search = [], Searcher.search

    def counted(self, query, **options):
        asked.append(query)
        return search(self, query, **options)

    monkeypatch.setattr(Searcher, "search", counted)
    return asked


def values(table):
    return {row.document: [cell.value or cell.state for cell in row.cells] for row in table.rows}


def test_each_cell_has_a_state_a_value_and_exact_citations(board):
    table = board.table([RENT, LAW, "Who is the landlord?"])
    assert table.columns == [RENT, LAW, "Who is the landlord?"]
    rent, law, landlord = table.rows[0].cells
    assert (rent.state, rent.value, landlord.value) == ("found", "$4,000", "Harbour Estates Ltd")
    assert law.quoted
    assert "law of Ohio" in law.value
    for citation in rent.citations + law.citations + landlord.citations:
        assert citation.quote == LEASE[citation.start : citation.end]
    assert [(cell.state, cell.value) for cell in table.rows[1].cells[:2]] == [("not_found", None)] * 2
    assert board.verify().ok


def test_local_quotes_the_clause_and_never_says_yes_or_no(board):
    cell = board.table(["Must the Tenant repaint the Premises?"]).rows[0].cells[0]
    assert cell.quoted
    assert "shall repaint" in cell.value


def test_a_defined_term_answers_the_question_that_names_it(board, room):
    terms = '\n3. Rent falls due on the Closing Date.\n\n4. "Closing Date" means 9 May 2030.\n'
    write(room, "supply.txt", SUPPLY + terms)
    assert values(board.table(["When is closing?"]))["supply.txt"] == ["9 May 2030"]


def test_blanked_and_unreadable_are_not_not_found(board, room):
    write(room, "shop.txt", LEASE.replace("$4,000", "[***]"))
    (room / "scan.pdf").write_bytes(b"%PDF-1.4 cut off")
    table = board.table([RENT], where="rent > 1000")
    assert table.column_details[0].states == {"found": 1, "unread": 1, "redacted": 1, "not_found": 1}
    assert values(table) == {"lease.txt": ["$4,000"]}
    assert (table.filter.rows, table.filter.unjudged) == (4, ["scan.pdf", "shop.txt", "supply.txt"])


def test_a_new_document_adds_only_its_row_and_a_new_column_only_its_cells(board, room, searches):
    board.table([RENT])
    write(room, "shop.txt", LEASE.replace("$4,000", "$900"))
    assert values(board.table([RENT]))["shop.txt"] == ["$900"]
    assert values(board.table([DEPOSIT, RENT]))["lease.txt"] == ["$12,000", "$4,000"]
    assert searches == [RENT] * 3 + [DEPOSIT] * 3


def test_refresh_redoes_only_the_stale_cells(board, room, searches):
    first = board.table([RENT, DEPOSIT])
    edit(room / "lease.txt", "$4,000", "$14,000")
    assert [cell.stale for row in board.show(first.run).rows for cell in row.cells] == [True, False, False, False]
    searches.clear()
    (table,) = board.refresh().runs
    assert (values(table)["lease.txt"], searches, table.stale) == (["$14,000", "$12,000"], [RENT], False)
    assert board.verify().ok


def test_new_text_marks_a_not_found_that_it_may_overturn(board, room):
    first = board.table([DEPOSIT])
    write(room, "supply.txt", SUPPLY + "\n3. Deposit. The security deposit is EUR 500.\n")
    assert board.show(first.run).rows[1].cells[0].stale
    assert values(board.refresh().runs[0])["supply.txt"] == ["EUR 500"]


def test_a_correction_holds_in_other_tables_until_its_source_changes(board, room):
    board.decide(board.table([RENT]).rows[0].cells[0].id, "correct", value="$4,200")
    table = board.table([LAW, RENT], where="rent > $4,100")
    assert (table.rows[0].cells[1].value, table.rows[0].cells[1].decision.by) == ("$4,200", "Ada")
    edit(room / "lease.txt", "$4,000", "$5,000")
    cell = board.table([RENT]).rows[0].cells[0]
    assert (cell.value, cell.decision.reopened) == ("$5,000", True)


def test_a_rejected_value_is_neither_shown_nor_counted(board):
    board.decide(board.table([RENT]).rows[0].cells[0].id, "reject")
    table = board.table([RENT])
    cell = table.rows[0].cells[0]
    assert (cell.state, cell.value, cell.decision.verdict) == ("unread", None, "reject")
    assert table.column_details[0].values == {}


def test_an_agreement_and_its_amendments_are_one_row_with_both_quotes(board, room):
    board.decide(board.table([RENT]).rows[0].cells[0].id, "confirm")
    board.add([write(room, "amendment.txt", AMENDMENT)])
    board.rule("amendment.txt", "amends", "lease.txt")
    (row,) = board.table([RENT, DEPOSIT, LAW], documents="lease.txt").rows
    rent, deposit, law = row.cells
    assert (row.amendments, rent.value, rent.replaces) == (["amendment.txt"], "$4,500", "$4,000")
    assert (rent.citations[0].document, rent.citations[-1].document) == ("amendment.txt", "lease.txt")
    assert rent.decision.reopened
    assert (deposit.value, law.replaces) == ("$13,500", None)


def test_no_term_is_current_while_an_amendment_is_unread(board, room):
    (room / "amendment.pdf").write_bytes(b"%PDF-1.4 cut off")
    board.add([room])
    board.rule("amendment.pdf", "amends", "lease.txt")
    assert values(board.table([RENT]))["lease.txt"] == ["unread"]


def test_figures_line_up_by_period_with_restatements(board, room):
    write(room, "filings/new.md", FILING.format(2024, 2023, "1,500", "1,180"))
    write(room, "filings/old.md", FILING.format(2023, 2022, "1,200", "900"))
    table = board.table(["Revenue", "Cost of revenue", "What was revenue in 2022?"], documents="filings")
    assert values(table) == {
        "filings/new.md": ["1,500 thousand", "400 thousand", "not_found"],
        "filings/old.md": ["1,200 thousand", "400 thousand", "900 thousand"],
    }
    assert [(one.period, one.value, one.citation.document, one.restates) for one in table.series[0].figures] == [
        ("2022", "900 thousand", "filings/old.md", False),
        ("2023", "1,200 thousand", "filings/old.md", False),
        ("2023", "1,180 thousand", "filings/new.md", True),
        ("2024", "1,500 thousand", "filings/new.md", False),
    ]


def test_a_long_table_goes_on_where_it_was_stopped(board, room, searches, monkeypatch):
    for number in range(12):
        write(room, f"shop{number:02}.txt", LEASE.replace("$4,000", f"${number + 1}00"))
    search = Searcher.search

    def interrupted(self, query, **options):
        if len(searches) == 11:
            monkeypatch.setattr(Searcher, "search", search)
            raise KeyboardInterrupt
        return search(self, query, **options)

    monkeypatch.setattr(Searcher, "search", interrupted)
    with pytest.raises(KeyboardInterrupt):
        board.table([RENT])
    assert len(board.table([RENT]).rows) == 14
    assert len(searches) == 11 + 4


def test_a_purged_document_leaves_no_row(board):
    first = board.table([RENT, LAW])
    board.remove("lease.txt", purge=True)
    assert list(values(board.show(first.run))) == ["supply.txt"]


def test_the_shipped_sets(board):
    duties = board.table(sets="obligations").rows[0].cells[0]
    assert duties.value == "Tenant: shall repaint the Premises | When: every five years"
    review = board.table(sets="contract-review")
    assert review.column_details[0].name == "Parties"
    assert review.rows[0].cells[0].value == "Harbour Estates Ltd; Quill Press LLC"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_set_in_a_file_and_a_stated_type(board, tmp_path, encoding):
    text = f'[[column]]\r\nname = "Miete €"\r\nquestion = "{RENT}"\r\n[[column]]\r\nquestion = "x"\r\ntype = "Yes/No"'
    (tmp_path / "set.toml").write_bytes(text.encode(encoding))
    details = board.table([f"text: {RENT}"], sets=tmp_path / "set.toml").column_details
    assert [(one.name, one.type) for one in details] == [("Miete €", "amount"), ("x", "yes_no"), (RENT, "text")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[[columns]]\nquestion = "a"', "Did you mean “column”"),
        ('[[column]]\nqestion = "a"', "Column 1 of .* Did you mean “question”"),
        ('[[column]]\nquestion = "a"\ntype = "dat"', "Did you mean “date”"),
        ('[[column]]\nname = "a"', "has no question"),
        ("[[column]]\nquestion = 5", "not text"),
        ('[column]\nquestion = "a"', "no list of columns"),
        ("question: a", "not valid TOML"),
    ],
)
def test_a_faulty_set_names_its_remedy(board, tmp_path, text, complaint):
    with pytest.raises(citeboard.Error, match=complaint):
        board.table(sets=write(tmp_path, "set.toml", text))


@pytest.mark.parametrize(
    "arguments",
    [{}, {"columns": [" "]}, {"sets": "nowhere"}, {"columns": RENT, "sample": 0}, {"columns": RENT, "where": "x"}],
)
def test_bad_arguments_start_no_run(board, arguments):
    with pytest.raises(citeboard.Error):
        board.table(**arguments)
    assert board.runs().runs == []


@pytest.mark.slow
def test_the_command_gives_json_and_a_view_that_fits_the_terminal(room, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    table = run_json("table", room, "--column", RENT)
    assert (table["columns"], table["rows"][0]["document"]) == ([RENT], "lease.txt")
    assert table["rows"][0]["cells"][0]["value"] == "$4,000"
    shown = run("table", "--set", "contract-review").stdout
    assert "17. Disputes" in shown
    assert max(map(len, shown.splitlines())) <= 100
