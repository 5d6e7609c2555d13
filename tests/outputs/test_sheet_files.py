import csv
import io
from datetime import datetime

import pytest

from citeboard.outputs.deliverables.sheets.layout import lines_needed
from citeboard.records.results import Calculation
from citeboard.text.calculation import work_out
from tests.support.deliverables import RENT, answer, claim, memo, row, workbook, written

HOSTILE = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", '=HYPERLINK("x")']


def sheet_of(column, cells, **more):
    return workbook(written(answer(*(row([column], [cell], **more) for cell in cells)), ".xlsx")).active


def test_a_table_has_a_frozen_filtered_header_and_its_sources_beside_it():
    data = written(memo(), ".xlsx")
    book = workbook(data)
    sheet = book["Payments"]
    assert book.sheetnames == ["Payments", "Notes"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:E3")
    assert [cell.value for cell in sheet[2]] == ["Yearly rent", "=4000*12", "2.10", "lease.docx, § 4.1", RENT.quote]
    assert workbook(data, data_only=True)["Payments"]["B2"].value == 48000
    assert "Unverified: its sources do not hold 9%" in [cell.value for cell in book["Notes"]["B"]]


def test_whole_amounts_percentages_and_dates_are_numbers_that_look_as_written():
    expected = {
        "$1,250.50": (1250.5, '"$"#,##0.00'),
        "(USD 300)": (-300, '"USD "0;("USD "0)'),
        "3.85%": (0.0385, "0.00%"),
        "€2.5 million": (2_500_000, '"€"0.0,," million"'),
        "-12": (-12, "0"),
        "$900 per month": (900, '"$"0" per month"'),
        "31 March 2025": (datetime(2025, 3, 31), "d mmmm yyyy"),
    }
    assert [(cell.value, cell.number_format) for cell in sheet_of("Term", expected)["A"][1:]] == list(expected.values())


def test_what_a_number_would_spoil_stays_text():
    texts = [
        "007",
        "2.10",
        "(3)",
        "4155550123",
        "$1,234,567,890,123,456",
        "01/02/2024",
        "1.234,56",
        "about 5%",
        *HOSTILE,
    ]
    assert [(cell.value, cell.data_type) for cell in sheet_of("Term", texts)["A"][1:]] == [(one, "s") for one in texts]


@pytest.mark.parametrize(
    ("formula", "value", "cell"),
    [
        ("1/8*100", 12.5, "=(1/8*100)/100"),
        ("1/8", 0.125, "=1/8"),
        ("1/4", 0.25, 0.125),
        ('WEBSERVICE("x")', 0.125, 0.125),
    ],
)
def test_a_formula_is_written_only_if_it_is_arithmetic_that_gives_the_figure_shown(formula, value, cell):
    calculation = Calculation(expression="1 / 8", result="12.5%", formula=formula, value=value)
    assert sheet_of("Share", ["12.5%"], calculations=[calculation])["A2"].value == cell


def test_each_table_gets_a_sheet_with_a_name_that_excel_takes():
    heading = claim("Fees: due / paid [by year] and by lender", style="heading")
    book = workbook(written(answer(heading, row(["A"], ["x"]), heading, row(["A"], ["y"])), ".xlsx"))
    assert book.sheetnames == ["Fees due paid by year", "Fees due paid by year (2)", "Notes"]


def test_csv_is_one_table_in_which_no_text_is_a_formula():
    data = written(answer(*(row(["=Head"], [cell], RENT) for cell in [*HOSTILE, "-5.5"])), ".csv")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert [cells[0] for cells in rows] == ["'=Head", *(f"'{cell}" for cell in HOSTILE), "-5.5"]
    assert rows[1][1:] == ["lease.docx, § 4.1", RENT.quote]


def test_a_row_is_tall_enough_for_lines_that_break_between_words():
    assert lines_needed("indemnification " * 4, 28) == 4
    assert lines_needed("NOT SCREENED AT ALL", 20) == 2 and lines_needed("not screened at all", 20) == 1
    assert lines_needed("x" * 50 + "\n\ny", 20) == 5


@pytest.mark.parametrize(
    ("expression", "formula", "number", "format"),
    [
        ("3.35% - 3.10%", "=(0.0335-0.031)*100", 0.25, '0.00" percentage points"'),
        ("3.35% - 3.10% as bps", "=(0.0335-0.031)*10000", 25, '0" bps"'),
        ("1 / 3 as %", "=1/3", 1 / 3, '"about "0.00%'),
        ("$4,000 / 3", "=4000/3", 4000 / 3, '"about ""$"#,##0.00'),
        ("30 days + 15 days", "=30+15", 45, '0" days"'),
        ("3,35% - 3,10%", "0,25 percentage points", "0,25 percentage points", "General"),
    ],
)
def test_a_calculation_shows_its_result_in_the_unit_that_the_text_gives(expression, formula, number, format):
    (worked,) = work_out(f"{{{{ {expression} }}}}").worked
    calculation = Calculation.model_validate(worked, from_attributes=True)
    data = written(answer(claim("It differs.", RENT, calculations=[calculation])), ".xlsx")
    cell, cached = (workbook(data, data_only=only)["Calculations"]["B2"] for only in (False, True))
    assert (cell.value, cached.value, cell.number_format) == (formula, pytest.approx(number), format)


def test_a_rounded_result_in_a_table_is_a_number_and_a_place_is_named_once():
    calculation = Calculation(expression="100 / 3", result="about 33.33", formula="100/3", value=100 / 3)
    assert sheet_of("Amount", ["about 33.33"], calculations=[calculation])["A2"].value == "=100/3"
    later = RENT.model_copy(update={"start": RENT.end + 50, "quote": "It is due monthly."})
    book = workbook(written(answer(row(["Term"], ["Rent"], later, RENT)), ".xlsx"))
    assert [cell.value for cell in book.active[2]][1:] == ["lease.docx, § 4.1", f"{RENT.quote} … It is due monthly."]
