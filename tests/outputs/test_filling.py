from datetime import datetime

import openpyxl
import pytest
from openpyxl.styles import Border, Font, Side
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from citeboard.outputs import deliverables
from citeboard.outputs.deliverables.sheets.filling.matching import matched
from citeboard.outputs.deliverables.sheets.layout import Column
from tests.support.deliverables import RENT, YEARLY, answer, cited, field, parts, row, saved, workbook

COLUMNS = ["Item", "Amount", "Status"]


def form(*rows, ruled=()):
    book = openpyxl.Workbook()
    book.active.title = "Our fees"
    for cells in rows:
        book.active.append(cells)
    for cells in book.active[ruled] if ruled else ():
        for cell in cells:
            cell.border, cell.font = Border(bottom=Side("thin")), Font(name="Georgia")
    return book


def filled(book, *claims):
    return deliverables.render_noted(deliverables.from_result(answer(*claims)), ".xlsx", saved(book))


def column(sheet, letter):
    return [cell.value for cell in sheet[letter]]


@pytest.fixture(scope="module")
def overflowing():
    book = form(
        ["Fee schedule"],
        ["Client:"],
        ["No.", *COLUMNS, "Tax"],
        [None, None, None, None, "=C4*0.5"],
        [None, None, None, None, "=C5*0.5"],
        ["Total", None, "=SUM(C4:C5)", None, "=SUM(E4:E5)"],
        [],
        ["All sums are before tax."],
        ruled="A4:E5",
    )
    sheet = book.active
    sheet.merge_cells("A1:E1")
    sheet.merge_cells("A8:E8")
    sheet.column_dimensions["B"].width = 33
    sheet.print_area = "A1:E8"
    sheet["C4"].number_format = sheet["C5"].number_format = "$#,##0.00"
    sheet.add_data_validation(DataValidation("list", '"Conforms,Differs"', sqref="D4:D5"))
    book.create_sheet("Summary").append(["='Our fees'!C6*2", "=COUNTIF('Our fees'!D4:D5,\"Differs\")", '="C6"'])
    book.create_sheet("Other").append(["Keep me"])
    return filled(
        book,
        field("Client", "Acme"),
        row(COLUMNS, ["Rent", "$48,000", "Changed"], RENT, calculations=[YEARLY]),
        row(COLUMNS, ["=Deposit", "$1,000", "conforming"], RENT),
        row(COLUMNS, ["Parking", "$500", "Changed"], RENT, unsupported=["$500"]),
        row(COLUMNS, ["Storage", "€10", "Odd"], RENT),
    )


def test_rows_are_inserted_above_the_totals_in_the_look_of_the_others(overflowing):
    sheet = workbook(overflowing[0])["Our fees"]
    assert column(sheet, "A")[3:] == [1, 2, 3, 4, "Total", None, "All sums are before tax."]
    assert column(sheet, "C")[3:8] == ["=4000*12", 1000, 500, 10, "=SUM(C4:C7)"]
    assert column(sheet, "D")[3:7] == ["Differs", "Conforms", "Differs", "Odd"]
    assert (sheet["B2"].value, sheet["E7"].value, sheet["B5"].data_type) == ("Acme", "=C7*0.5", "s")
    assert (sheet["B7"].font.name, sheet["B7"].border.bottom.style) == ("Georgia", "thin")
    assert (sheet["C6"].number_format, sheet["C7"].number_format) == ("$#,##0.00", '"€"0')
    assert sheet["B6"].value == "Parking [Unverified: its sources do not hold $500]"


def test_the_rest_of_the_layout_follows(overflowing):
    book = workbook(overflowing[0])
    sheet = book["Our fees"]
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A10:E10", "A1:E1"]
    assert str(sheet.data_validations.dataValidation[0].sqref) == "D4:D7"
    assert (sheet.print_area, sheet.column_dimensions["B"].width) == ("'Our fees'!$A$1:$E$10", 33)
    assert [cell.value for cell in book["Summary"][1]] == [
        "='Our fees'!C8*2",
        "=COUNTIF('Our fees'!D4:D7,\"Differs\")",
        '="C6"',
    ]
    assert book["Other"]["A1"].value == "Keep me"


def test_our_formulas_and_its_totals_have_cached_values(overflowing):
    book = workbook(overflowing[0], data_only=True)
    assert [book["Our fees"][at].value for at in ("C4", "C8", "E8")] == [48000, 49510, 24755]
    assert [cell.value for cell in book["Summary"][1]][:2] == [99020, 2]


def test_what_found_no_place_is_said_and_kept_on_another_sheet(overflowing):
    data, notes = overflowing
    sources = list(workbook(data)["Our fees sources"].values)
    assert sources[:2] == [("Row", "Source", "Quote", "Remarks"), ("Rent", "lease.docx, § 4.1", RENT.quote, None)]
    assert sources[3][::3] == ("Parking", "Unverified: its sources do not hold $500")
    assert "no column for “Remarks”, “Source”, “Quote”" in notes[0] and "“Odd”" in notes[1]


def test_a_long_quote_is_given_once_and_the_table_again_only_if_a_value_had_no_place():
    long = cited("The Tenant shall pay for all that it uses. " * 5 + "So it is agreed.")
    rows = [row(["No.", *COLUMNS], [str(n), name, "$1", "Due"], long) for n, name in enumerate(("Gas", "Water"), 1)]
    book = workbook(filled(form(["No.", *COLUMNS]), *rows)[0])
    assert book.sheetnames == ["Our fees", "Our fees sources", "Notes"]
    assert column(book["Our fees sources"], "C") == ["Quote", long.quote, "(Quoted for 1. Gas)"]
    narrow = workbook(filled(form(COLUMNS[:2]), *rows)[0])
    assert column(narrow["Our fees in full"], "D") == ["Status", "Due", "Due"]


def test_rows_that_it_has_labelled_are_matched_and_its_own_values_kept():
    book = form(COLUMNS, ["1. Deposit", "[amount]"], ["2. Rent:", 5], ["Total", "=SUM(B2:B3)"], ["Note: net."])
    rows = [["Rent", "$4", "Due"], ["Parking", "$2", "Due"], ["deposit", "$1", "Paid"], ["Total", "$7", "Due"]]
    data, notes = filled(book, *(row(COLUMNS, cells) for cells in rows))
    assert list(workbook(data).active.values)[1:] == [
        ("1. Deposit", 1, "Paid"),
        ("2. Rent:", 5, "Due"),
        ("Parking", 2, "Due"),
        ("Total", "=SUM(B2:B4)", "Due"),
        ("Note: net.", None, None),
    ]
    assert notes == ["The template's own “B3” differ from what was found, and were kept."]


def test_a_note_below_an_unruled_table_keeps_the_line_above_it():
    data, _ = filled(form(COLUMNS, [], [], ["Ask the partner first."]), *(row(COLUMNS, [name]) for name in "abc"))
    assert column(workbook(data).active, "A") == ["Item", "a", "b", "c", None, "Ask the partner first."]


def test_two_tables_on_one_sheet_each_take_their_own_rows():
    book = form(COLUMNS, [], [], ["Party", "Role"], [], ruled="A2:C2")
    data, _ = filled(book, *(row(COLUMNS, [name]) for name in "ab"), *(row(["Party", "Role"], [name]) for name in "xy"))
    assert column(workbook(data).active, "A") == ["Item", "a", "b", None, "Party", "x", "y"]


def test_an_excel_table_grows_and_dates_follow_the_workbooks_calendar():
    book = form(["Item", "Due"], [])
    book.active.add_table(Table(displayName="Dues", ref="A1:B2"))
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    data, _ = filled(book, *(row(["Item", "Due"], [name, "2025-03-31"]) for name in "abc"))
    sheet = workbook(data).active
    assert (sheet.tables["Dues"].ref, sheet["B4"].value) == ("A1:B4", datetime(2025, 3, 31))


def test_a_table_with_no_header_in_the_template_goes_on_a_new_sheet():
    book = form(["Colour", "Size"], ["Red", 4])
    data, notes = filled(book, row(COLUMNS, ["Rent", "$4", "Due"]))
    assert list(workbook(data)["Our fees"].values) == [("Colour", "Size"), ("Red", 4)]
    assert workbook(data)["Table"]["A2"].value == "Rent" and "on a new sheet" in notes[0]
    assert parts(data)["xl/theme/theme1.xml"] == parts(saved(book))["xl/theme/theme1.xml"]


def test_headers_match_by_meaning_but_never_by_a_shared_word_alone():
    law = "What is the governing law?"
    ours = [Column("Document"), Column(law), Column("x", "source", law), Column("End date"), Column("Rent")]
    theirs = ["Contract", "Governing Law", "Governing law clause", "Start date", "Rent review date"]
    assert matched(dict(enumerate(theirs)), ours) == {0: 0, 1: 1, 2: 2}


@pytest.mark.parametrize(("above", "place"), [([["Fees"], []], "A2"), ([["Fees"]], "A5")])
def test_a_warning_and_a_status_without_a_column_show_on_the_form_itself(above, place):
    result = answer(row(COLUMNS, ["Rent", "$4,000", "Conforming"], RENT), outcome="incomplete", reason="budget")
    data = deliverables.render(deliverables.from_result(result), ".xlsx", saved(form(*above, COLUMNS[:2])))
    sheet = workbook(data).active
    assert sheet[place].value.startswith("This work is unfinished") and place in sheet.merged_cells
    assert [cell.value for cell in sheet[len(above) + 2]] == ["Rent [Conforming]", 4000]
