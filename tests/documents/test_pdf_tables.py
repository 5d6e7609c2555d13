import pytest

from citeboard.documents.readers.pdf import read_pdf
from citeboard.records.content import Kind
from tests.support.pdfs import BOLD, HEIGHT, Pdf, page_of, rotated, rows, texts

YEARS = [f"Year ended June 30, {year}" for year in (2024, 2023, 2022)]


def statement():
    pdf = Pdf().text(306, 80, "Statements of Operations", BOLD, 12, "centre")
    pdf.text(306, 94, "(in millions, except per share data)", align="centre")
    pdf.text(445, 120, "Year ended June 30,", BOLD, align="centre").row(134, "", ["2024", "2023", "2022"], font=BOLD)
    pdf.row(150, "Revenue", ["9,410", "8,102", "7,755"])
    for x in (320, 400, 480):
        pdf.text(x, 150, "$")
    pdf.row(164, "Expenses:", []).row(178, "Impairment", ["", "(214", "—"]).text(463, 178, ")")
    pdf.row(192, "Income before taxes and share of results of", []).row(204, "joint ventures", ["1,020", "880", "915"])
    return pdf.text(72, 240, "See the accompanying notes.")


@pytest.mark.parametrize("degrees", [0, 90])
def test_each_figure_of_a_statement_has_its_year(degrees):
    assert rows(read_pdf(rotated(statement().save(), degrees))) == [
        {"": "Revenue", YEARS[0]: "$9,410", YEARS[1]: "$8,102", YEARS[2]: "$7,755"},
        {"": "Expenses:"},
        {"": "Impairment", YEARS[1]: "(214)", YEARS[2]: "—"},
        {"": "Income before taxes and share of results of joint ventures"}
        | dict(zip(YEARS, ["1,020", "880", "915"], strict=True)),
    ]


def test_a_statement_has_its_title_and_scale():
    content = read_pdf(statement().save())
    (table,) = content.tables
    assert (table.caption, table.scale) == ("Statements of Operations", "in millions, except per share data")
    assert [content.text[start:end] for start, end in table.header_spans] == texts(content)[:4]
    assert content.blocks[0].kind in (Kind.HEADING, Kind.TITLE)
    assert texts(content)[-1] == "See the accompanying notes."


def test_spanning_headers_tell_like_columns_apart():
    rights = (300, 380, 460, 540)
    pdf = Pdf().text(330, 100, "Three months", align="centre").text(490, 100, "Six months", align="centre")
    pdf.row(114, "", ["2024", "2023"] * 2, rights).row(130, "Sales", ["11", "12", "13", "14"], rights)
    assert read_pdf(pdf.save()).tables[0].columns[1:] == (
        "Three months 2024",
        "Three months 2023",
        "Six months 2024",
        "Six months 2023",
    )


@pytest.mark.parametrize(
    ("underlined", "expected"),
    [(True, ("Deferred Cost", "Deferred Gains", "Deferred Value")), (False, ("Cost", "Deferred Gains", "Value"))],
)
def test_a_rule_shows_that_a_header_spans(underlined, expected):
    pdf = Pdf().row(100, "", ["", "Deferred"]).row(113, "", ["Cost", "Gains", "Value"])
    if underlined:
        pdf.rule(340, 540, 103)
    pdf.row(130, "Bonds", ["1,100", "1,020", "2,120"]).row(144, "Notes", ["300", "4", "304"])
    assert read_pdf(pdf.save()).tables[0].columns[1:] == expected


def test_a_second_header_begins_a_second_table():
    pdf = Pdf().row(100, "", ["2024", "2023"]).row(114, "Sales", ["10", "11"])
    pdf.row(134, "", ["2022", "2021"]).row(148, "Sales", ["12", "13"])
    assert rows(read_pdf(pdf.save())) == [
        {"": "Sales", "2024": "10", "2023": "11"},
        {"": "Sales", "2022": "12", "2021": "13"},
    ]


@pytest.mark.parametrize("rows_on_first_page", [0, 2])
def test_rows_on_the_next_page_keep_their_header(rows_on_first_page):
    pdf = Pdf().row(670, "Lender", ["Committed", "Drawn", "Undrawn"], font=BOLD)
    for index in range(rows_on_first_page):
        pdf.row(684 + 14 * index, f"Bank {index}", ["500", "200", "300"])
    pdf.text(306, 760, "Page 1 of 2").turn()
    pdf.row(90, "Harbour Bank", ["750", "", "750"]).row(104, "Weald Credit", ["900", "", "900"])
    content = read_pdf(pdf.text(306, 760, "Page 2 of 2").save())
    assert rows(content)[-2] == {"Lender": "Harbour Bank", "Committed": "750", "Undrawn": "750"}
    assert page_of(content, "Harbour Bank") == 2


def test_a_header_repeated_on_every_page_is_not_furniture():
    pdf = Pdf()
    for page in range(4):
        pdf.row(50, "Lender", ["Committed", "Drawn"], font=BOLD).row(64, f"Bank {page}", [f"5{page}5", "200"]).turn()
    content = read_pdf(pdf.save())
    assert [row["Committed"] for row in rows(content)] == ["505", "515", "525", "535"]
    assert len(content.tables) == 1


def test_a_table_after_prose_on_the_next_page_borrows_no_header():
    pdf = Pdf().row(670, "", ["2024", "2023"]).row(684, "Sales", ["500", "200"]).turn()
    pdf.text(72, 80, "Fees are as follows:").row(100, "Audit", ["75", "5"]).row(114, "Tax", ["90", "9"])
    assert rows(read_pdf(pdf.save()))[-1] == {0: "Tax", 1: "90", 2: "9"}


def test_prose_between_tables_is_not_rows():
    prose = "Sales rose in every region, and most of all in the north, where two new depots opened in the year."
    pdf = Pdf().row(100, "Sales", ["10", "11"]).row(114, "Costs", ["5", "6"]).text(72, 132, prose)
    assert texts(read_pdf(pdf.row(150, "Depots", ["7", "5"]).row(164, "Vans", ["9", "8"]).save()), "paragraph") == [
        prose
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_cells_of_words_that_wrap(ruled):
    table = [
        [["Term"], ["Provision"], ["Source"]],
        [["Margin"], ["Four per cent a year, stepping", "down with leverage"], ["Clause 9"]],
        [["Final maturity", "date"], ["Five years from signing"], ["Clause 6"]],
    ]
    pdf = Pdf()
    for top, row in zip((100, 130, 160), table, strict=True):
        for left, right, lines in zip((72, 200, 400), (200, 400, 540), row, strict=True):
            pdf.lines(left + 4, top + 12, lines, font=BOLD if top == 100 else "Helvetica")
            if ruled:
                pdf.box(left, top, right, top + 30)
    assert rows(read_pdf(pdf.save())) == [
        {"Term": "Margin", "Provision": "Four per cent a year, stepping down with leverage", "Source": "Clause 9"},
        {"Term": "Final maturity date", "Provision": "Five years from signing", "Source": "Clause 6"},
    ]


def test_the_first_label_and_value_are_not_a_header():
    pdf = Pdf()
    for y, label, value in (
        (100, "Borrower", "Weald Foods Ltd"),
        (116, "Amount", "$5,000,000"),
        (132, "Law", "English"),
    ):
        pdf.text(72, y, label).text(220, y, value)
    assert texts(read_pdf(pdf.save()), "row") == ["Borrower | Weald Foods Ltd", "Amount | $5,000,000", "Law | English"]


@pytest.mark.parametrize("ruled", [True, False])
def test_boxes_side_by_side_keep_each_label_with_its_value(ruled):
    fields = [
        (72, 100, "Shipper", ["Selat Alloys", "Shah Alam"]),
        (306, 100, "Consignee", ["To order"]),
        (72, 150, "Port of loading", ["Kuantan"]),
        (306, 150, "Port of discharge", ["Felixstowe"]),
    ]
    pdf = Pdf()
    for x, y, label, value in fields:
        pdf.text(x + 4, y + 10, label, size=7).lines(x + 4, y + 24, value)
        if ruled:
            pdf.box(x, y, x + 234, y + 50)
    assert texts(read_pdf(pdf.save())) == [f"{label} | {' '.join(value)}" for _, _, label, value in fields]


def test_a_tall_box_beside_two_short_ones():
    pdf = Pdf().box(72, 100, 306, 180).box(306, 100, 540, 140).box(306, 140, 540, 180)
    pdf.text(76, 112, "Shipper", BOLD).lines(76, 126, ["Selat Alloys", "Lot 88", "Shah Alam", "Malaysia"])
    pdf.text(310, 112, "Booking", BOLD).text(310, 126, "77-30418").text(310, 152, "Vessel", BOLD)
    assert texts(read_pdf(pdf.text(310, 166, "Ardent Kestrel").save())) == [
        "Shipper | Selat Alloys Lot 88 Shah Alam Malaysia",
        "Booking | 77-30418",
        "Vessel | Ardent Kestrel",
    ]


def test_filled_form_fields_are_read_beside_their_labels():
    pdf = Pdf().text(72, 100, "Applicant:").text(72, 130, "Amount:")
    form = pdf.canvas.acroForm
    for y, value in ((100, "Weald Foods Ltd"), (130, "USD 250,000")):
        form.textfield(name=f"field{y}", value=value, x=160, y=HEIGHT - y - 5, width=200, height=18)
    for y, label, checked in ((200, "Confirmed", True), (230, "Transferable", False)):
        form.checkbox(name=label, checked=checked, x=72, y=HEIGHT - y - 2, size=12)
        pdf.text(90, y, label)
    assert texts(read_pdf(pdf.save())) == [
        "Applicant: | Weald Foods Ltd",
        "Amount: | USD 250,000",
        "☒ Confirmed",
        "☐ Transferable",
    ]


def test_rows_under_a_long_subheading_keep_the_header_above_it():
    pdf = Pdf().row(100, "", ["2024", "2023", "2022"]).row(114, "Sales", ["10", "11", "12"])
    pdf.text(72, 140, "Reconciliation of reported growth in sales to growth at constant exchange rates", BOLD)
    pdf.row(160, "Reported", ["5%", "4%", "3%"]).row(174, "Constant", ["6%", "2%", "1%"])
    assert rows(read_pdf(pdf.save()))[-1] == {"": "Constant", "2024": "6%", "2023": "2%", "2022": "1%"}


def test_a_subheading_close_under_a_row_is_not_part_of_its_label():
    pdf = Pdf().row(100, "Net sales", ["90", "80"]).row(111, "Operating expenses", [])
    pdf.row(127, "Wages", ["40", "35"]).row(143, "Rent", ["10", "9"])
    assert [row[0] for row in rows(read_pdf(pdf.save()))] == ["Net sales", "Operating expenses", "Wages", "Rent"]
