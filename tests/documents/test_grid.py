import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.readers.grid import GridCell, write_grid
from tests.support.office import records, texts


def cells_of(*lines):
    return [GridCell(text, r, c) for r, line in enumerate(lines) for c, text in enumerate(line.split("|"))]


def written(cells, above=(), **hints):
    builder = ContentBuilder("test")
    write_grid(builder, cells, above=[(text, builder.add(text)) for text in above], **hints)
    return builder.finish()


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        (["Borrower|Acme", "Amount|$5,000", "Law|England"], ()),
        (["Borrower|Acme", "Lender|Big Bank", "Law|England"], ()),
        (["Date:|1 May|Ref:|A17", "From:|Ann|To:|Bo"], ()),
        (["Rent|100|110", "Rates|20|25"], ()),
        (["2023|North|East", "2024|South|West"], ()),
        (["Term|Meaning", "Day|A weekday"], ("Term", "Meaning")),
        (["Lender|Share", "A Bank|60%", "B Bank|40%"], ("Lender", "Share")),
        (["|2024|2023", "Sales|10|9"], ("", "2024", "2023")),
        (["|2024|2023", "|£000|£000", "Sales|10|9"], ("", "2024 £000", "2023 £000")),
        (["|Jan 26, 2025", "Due in one year|$—", "Later|1,000", "Total|1,000"], ("", "Jan 26, 2025")),
        (["|FY24||FY25|", "Item|H1|H2|H1|H2", "Sales|1|2|3|4"], ("Item", "FY24 H1", "FY24 H2", "FY25 H1", "FY25 H2")),
        (["||2024||2023", "|In|Out|In|Out", "Cash|1|2|3|4"], ("", "2024 In", "2024 Out", "2023 In", "2023 Out")),
        (["Who||Money|", "Name|City|Fee|Cost", "Al|Rome|3|4"], ("Who Name", "Who City", "Money Fee", "Money Cost")),
        (["||Total|", "Name|City|Fee|Cost", "Al|Rome|3|4"], ("Name", "City", "Total Fee", "Cost")),
        (["Item|Price|Weight|Note", "|$|kg|-", "Bolt|1.5|2|ok"], ("Item", "Price $", "Weight kg", "Note")),
        (["Item|Price|Share", "-|USD|%", "Bolt|1.5|2"], ("Item", "Price USD", "Share %")),
        (["Item|Size|Price", "Shirt|M|n/a", "Shoe|42|5"], ("Item", "Size", "Price")),
        (["Borrower|:|Acme", "Amount|:|$5m", "Law|:|England"], ()),
        (["In millions||2023", "|Sales|Profit", "East|10|2"], ("In millions", "2023 Sales", "2023 Profit")),
    ],
)
def test_header_rows_are_told_from_data(lines, columns):
    assert written(cells_of(*lines)).tables[0].columns == columns


def test_typeset_accounts_lose_their_spacers_and_keep_their_signs():
    header = [GridCell("2024", 0, 2, columns=3), GridCell("2023", 0, 6, columns=3)]
    content = written(header + cells_of("", "Sales||$|1,200|||$|900|", "Loss|||(45|)|||7|"))
    assert records(content) == [
        {"": "Sales", "2024": "$1,200", "2023": "$900"},
        {"": "Loss", "2024": "(45)", "2023": "7"},
    ]


def test_named_currency_column_stays_a_column():
    assert records(written(cells_of("Item|Currency|Sum", "Fee|$|5"))) == [{"Item": "Fee", "Currency": "$", "Sum": "5"}]


def test_caption_and_scale_are_found_above():
    content = written(cells_of("|2024|2023", "Sales|10|9"), ["Results", "(in millions, except per share data)"])
    table = content.tables[0]
    assert (table.caption, table.scale) == ("Results", "in millions, except per share data")
    assert [content.text[start:end] for start, end in table.header_spans] == texts(content)[:3]


def test_scale_below_the_column_names_is_no_row_of_data():
    content = written(cells_of("|2024|2023", "(In millions)", "Sales|10|9"))
    assert (content.tables[0].scale, records(content)) == ("In millions", [{"": "Sales", "2024": "10", "2023": "9"}])


def test_unit_of_one_column_is_not_the_scale_of_the_table():
    assert written(cells_of("Name|Debt ($m)|Staff", "Acme|10|900")).tables[0].scale == ""


def test_figure_merged_down_is_not_counted_twice():
    content = written([*cells_of("Item|Owner", "A|Ann", "B|Bo"), GridCell("Fee", 0, 2), GridCell("$500", 1, 2, rows=2)])
    assert content.text.count("$500") == 1


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["", "", "Sales", "2024", "$", "(5", ")", "%", "1.5"]), max_size=6), max_size=6)
)
def test_no_text_is_lost_and_offsets_lead_to_it(rows):
    cells = cells_of(*map("|".join, rows))
    builder = ContentBuilder("test")
    starts = write_grid(builder, cells, locate={(cell.row, cell.column) for cell in cells})
    assert starts or not any(cell.text for cell in cells)
    content = builder.finish()
    assert "".join(content.text.replace("|", "").split()) == "".join(cell.text for cell in cells)
    assert all(content.text.startswith(c.text, starts[c.row, c.column]) for c in cells if (c.row, c.column) in starts)
