from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.readers.number_formats import display

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        ("0.0425", "0.00%", "4.25%"),
        ("2.675", "0.00", "2.68"),
        ("2.5", "0", "3"),
        ("-5", "$0.00;[Red]$0.00", "-$5.00"),
        ("-5", "0_);[Red](0)", "(5)"),
        ("-5", "0;[Red]-0", "-5"),
        ("-0.001", "0.00", "0.00"),
        ("-1234.5", "$#,##0", "-$1,235"),
        ("1234567", '#,##0.0,,"m"', "1.2m"),
        ("1234567", "#,##0,", "1,235"),
        ("-1234.5", ACCOUNTING, "$(1,234.50)"),
        ("0", ACCOUNTING, "$-"),
        ("1234.5", "#,##0.00\\ [$€-407]", "1,234.50 €"),
        ("-5", "0;[Red](0)", "(5)"),
        ("3.5", "0.0x", "3.5x"),
        ("0.5", "#.##", ".5"),
        ("42", "00000", "00042"),
        ("5551234567", "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        ("-2000", '[>=1000]0,"k";[<=-1000]0,"k";0', "-2k"),
        ("5.25", "# ?/?", "5 1/4"),
        ("99.5", "# ??/32", "99 16/32"),
        ("0.3", "?/10", "3/10"),
        ("2", "# ?/?", "2"),
        ("12345", "0.00E+00", "1.23E+04"),
        ("0.00099999", "0.0E+00", "1.0E-03"),
        ("12345", "##0.0E+0", "12.3E+3"),
        ("0.30000000000000004", "General", "0.3"),
        ("0.333333333333", "General", "0.333333333"),
        ("123456789012.34", "General", "123456789012.34"),
        ("1000", "General", "1000"),
        ("7", 'General" days"', "7 days"),
        ("45352", "d mmmm yyyy", "1 March 2024"),
        ("45352.75", "ddd, mm/dd/yy h:mm AM/PM", "Fri, 03/01/24 6:00 PM"),
        ("45352", "[$-409]mmm\\-yy;@", "Mar-24"),
        ("45352", "dd.mm.yyyy", "01.03.2024"),
        ("59", "yyyy-mm-dd", "1900-02-28"),
        ("1.5", "[h]:mm:ss", "36:00:00"),
        ("0.00071", "mm:ss.0", "01:01.3"),
        ("-1", "yyyy-mm-dd", "-1"),
    ],
)
def test_value_is_shown_as_excel_shows_it(stored, code, shown):
    assert display(stored, code) == shown


@SEEDED
@given(st.integers(-(10**14), 10**14))
def test_money_keeps_every_cent(cents):
    amount = Decimal(cents).scaleb(-2)
    assert display(str(amount), "#,##0.00") == f"{amount:,}"


@SEEDED
@given(st.floats(), st.lists(st.sampled_from([*'0#?.,%/@;"\\_*ymdhs 1', "E+", "[h]", "[<5]", "AM/PM"])).map("".join))
def test_any_format_gives_text_of_bounded_length(number, code):
    assert len(display(repr(number), code)) < 2000
