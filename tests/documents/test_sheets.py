import io
from datetime import date

import openpyxl
import pytest

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.sheets import read_delimited, read_workbook
from tests.support.office import edited, marked, records, texts, with_part, xlsx

SHEET = "xl/worksheets/sheet1.xml"


def workbook_of(*rows):
    return xlsx(lambda book, sheet: [sheet.write_row(number, 0, row) for number, row in enumerate(rows)])


def test_values_as_displayed_under_a_merged_year():
    def fill(book, sheet):
        sheet.write("A1", "Margins")
        sheet.write("A2", "(in thousands)")
        sheet.merge_range("B4:E4", "FY2024")
        sheet.write_row("A5", ["Unit", "Q1", "Q2", "Q3", "Q4"])
        sheet.write_row("A6", ["East", 0.0425, 0.05, 0.06, 0.07], book.add_format({"num_format": "0.00%"}))

    content = read_workbook(xlsx(fill))
    assert records(content) == [
        {"Unit": "East", "FY2024 Q1": "4.25%", "FY2024 Q2": "5.00%", "FY2024 Q3": "6.00%", "FY2024 Q4": "7.00%"}
    ]
    assert (content.tables[0].caption, content.tables[0].scale) == ("Margins", "in thousands")
    assert (content.blocks[-1].place, content.blocks[-1].cells[1].place) == ("Sheet1!A6:E6", "Sheet1!B6")


def test_formula_without_a_result_is_marked():
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Total", "=SUM(C1:C9)"])
    book.save(data)
    for file in data.getvalue(), workbook_of(["Total", "=SUM(C1:C9)"]):  # no value, and a zero in its place
        assert texts(read_workbook(file), "row") == ["Total | =SUM(C1:C9) [not computed]"]


def test_formulas_are_kept_even_when_filled_down():
    data = xlsx(lambda book, sheet: [sheet.write_formula(n, 0, f"=B{n + 1}*2", None, n + 4) for n in range(2)])
    data = edited(data, SHEET, "<f>B1*2</f>", '<f t="shared" si="0" ref="A1:A2">B1*2</f>')
    data = edited(data, SHEET, "<f>B2*2</f>", '<f t="shared" si="0"/>')
    assert marked(read_workbook(data), "formula") == [("4", "=B1*2"), ("5", "=B2*2")]


@pytest.mark.parametrize("date_1904", [False, True])
def test_dates_in_both_systems(date_1904):
    def fill(book, sheet):
        sheet.write_datetime("A1", date(2024, 3, 1), book.add_format({"num_format": 14}))

    assert texts(read_workbook(xlsx(fill, date_1904=date_1904))) == ["Sheet1", "2024-03-01"]


def test_stacked_tables_and_gaps_inside_one():
    content = read_workbook(
        workbook_of(
            ["Item", "2024", "2023"], ["Sales", 10, 9], [], ["Costs"], ["Wages", 4, 3], [],
            ["Staff"], ["Name", "Role", "Age"], ["Ann", "Chair", 50], ["Source: payroll."],
        )
    )  # fmt: skip
    assert records(content)[2:] == [
        {"Item": "Wages", "2024": "4", "2023": "3"},
        {"Name": "Ann", "Role": "Chair", "Age": "50"},
    ]
    assert texts(content, "paragraph") == ["Staff", "Source: payroll."]


def test_tables_side_by_side_but_not_across_a_spacer():
    apart = workbook_of(
        ["Asset", "Sum", None, "Debt", "Sum"], ["Cash", 5, None, "Loan", 7], ["Land", 6, None, "Tax", 8]
    )
    assert texts(read_workbook(apart), "row") == ["Cash | 5", "Land | 6", "Loan | 7", "Tax | 8"]
    spaced = workbook_of(["Item", "H1", None, "H2", "Year"], ["Sales", 5, None, 6, 11])
    assert records(read_workbook(spaced)) == [{"Item": "Sales", "H1": "5", "H2": "6", "Year": "11"}]


def test_form_right_above_a_table():
    content = read_workbook(workbook_of(["Buyer", "Acme"], ["Order", 17], ["Item", "Qty", "Price"], ["Bolt", 2, 3]))
    assert [table.columns for table in content.tables] == [(), ("Item", "Qty", "Price")]


def test_hidden_things_are_read_and_marked():
    def fill(book, sheet):
        sheet.write_column("A1", ["shown", "folded"])
        sheet.set_row(1, options={"hidden": True})
        sheet.write("A3", 5, book.add_format({"num_format": ";;;"}))
        other = book.add_worksheet("Ann's view")
        other.write("A1", "floor price")
        other.hide()

    content = read_workbook(xlsx(fill))
    assert marked(content, "hidden") == [
        ("folded", "hidden row"),
        ("5", "hidden by its number format"),
        ("Ann's view\n\nfloor price", "hidden sheet"),
    ]
    assert content.blocks[-1].place == "'Ann''s view'!A1"


def test_notes_threads_and_text_boxes():
    def fill(book, sheet):
        sheet.write_row("A1", ["Fee", 500])
        sheet.write_comment("A1", "Check", {"author": "Bo"})
        sheet.write_comment("B1", "[Threaded comment] Too low")
        sheet.insert_textbox("D4", "Unaudited")

    thread = '<all><threadedComment ref="B1"><text>Too low</text></threadedComment></all>'
    content = read_workbook(with_part(xlsx(fill), SHEET, "threadedComment", "xl/thread.xml", thread))
    assert marked(content, "comment") == [("Fee", "Check"), ("500", "Too low")]
    assert content.blocks[-1].place == "Sheet1!A1, comment by Bo"
    assert "Unaudited" in texts(content)


def test_only_cells_with_values_count_towards_the_limit(monkeypatch):
    def fill(book, sheet):
        sheet.write_column("B1", [None] * 100, book.add_format({"bold": True}))
        sheet.write("XFD5000", "far")

    monkeypatch.setattr(limits, "CELLS", 3)
    assert read_workbook(xlsx(fill)).blocks[-1].place == "Sheet1!XFD5000"
    with pytest.raises(Unreadable, match="more than 3 cells"):
        read_workbook(workbook_of([1, 2], [3, 4]))


@pytest.mark.parametrize(
    "text",
    [
        'Name,Sum\n"Acme, Inc.","1,50"\n',
        "Name;Sum\nAcme, Inc.;1,50\n",
        "Name\tSum\nAcme, Inc.\t1,50",
        "Name|Sum\nAcme, Inc.|1,50\n",
        "sep=^\nName^Sum\nAcme, Inc.^1,50\n",
        "Report, March\n\nName;Sum;\n\nAcme, Inc.;1,50\n;;\n",
    ],
)
def test_every_dialect_gives_the_same_row(text):
    assert records(read_delimited(text, "csv")) == [{"Name": "Acme, Inc.", "Sum": "1,50"}]


def test_stray_quotation_mark_swallows_no_rows():
    content = read_delimited('Item,Size,Qty\nPipe,"6,2\nBolt,3,4\nNut,5\n', "csv")
    assert texts(content, "row") == ['Pipe | "6 | 2', "Bolt | 3 | 4", "Nut | 5"]


def test_empty_files_are_refused():
    with pytest.raises(Unreadable, match="no values"):
        read_delimited(",,\n", "csv")
    with pytest.raises(Unreadable, match="no text"):
        read_workbook(workbook_of())
