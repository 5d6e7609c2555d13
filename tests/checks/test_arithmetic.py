import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.checking import found, quotes, table

# Each has a blank, the figure that belongs there, and one that does not.
SENTENCES = [
    ("The fee is 2% of $500,000, being {}.", "$10,000", "$12,000"),
    ("A deposit of {} (10% of the price of $450,000) is due.", "$45,000", "$54,000"),
    ("A deposit of 10% ({}) of the price of $450,000 is due.", "$45,000", "$54,000"),
    ("Commission at 3% on sales of £80,000 comes to {}.", "£2,400", "£2,800"),
    ("She holds 50% of 60%, giving {} of the votes.", "30%", "35%"),
    ("In the survey 45 of 180 tenants ({}) complained.", "25%", "28%"),
    ("Of the 240 units inspected, 36 ({}) had damp.", "15.0%", "18.0%"),
    ("Of 240 units, 36 were vacant, a vacancy rate of {}.", "15%", "12%"),
    ("The response rate was {} (81/120).", "67.5%", "76.5%"),
    ("We bought 12 laptops at $900 each, for a total of {}.", "$10,800", "$10,080"),
    ("Rent is $4,200 per month for 12 months, or {}.", "$50,400", "$54,000"),
    ("The monthly rent is $4,200, or {} per year.", "$50,400", "$54,000"),
    ("Rent on 5,000 square feet at $30.00 per square foot is {} a year.", "$150,000", "$160,000"),
    ("The charge is {} (40 hours at $95 per hour).", "$3,800", "$3,900"),
    ("The loan is repaid in 24 instalments of €1,500, totalling {}.", "€36,000", "€38,000"),
    ("The price of {} is payable in four equal instalments of $20,000.", "$80,000", "$90,000"),
    ("Each of the 14 crews gets 25 litres per shift, making {} in all.", "350 litres", "320 litres"),
    ("We hired 12 in Leeds, 7 in York and 9 in Hull, a total of {} people.", "28", "31"),
    ("The claim is {}, comprising $8,000 for stock, $2,500 for tools and $900 for cleaning.", "$11,400", "$14,100"),
    ("There are {} staff: 30 in sales, 22 in support and 9 in finance.", "61", "64"),
    ("The loss of $90,000 less the deductible of $5,000 leaves {} payable.", "$85,000", "$87,500"),
    ("Principal of $50,000 plus interest of $1,250 is {}.", "$51,250", "$52,150"),
    ("Sales rose from $4.0 million to $5.0 million, an increase of {}.", "25%", "35%"),
    ("Costs fell by {}, from £200,000 to £170,000.", "15%", "20%"),
    ("A loan of $600,000 against a value of $800,000 gives a loan-to-value ratio of {}.", "75%", "70%"),
    ("We trained 150 volunteers, of whom 120 ({}) stayed.", "80%", "85%"),
    ("We tested 40 samples and found lead in 26 ({}).", "65%", "75%"),
    ("We claim {} for six weeks' delay at £2,000 a week.", "£12,000", "£12,600"),
    ("The fee is {}, made up of twelve monthly payments of $4,200.", "$50,400", "$52,400"),
    ("The price is $1,000 plus VAT at 20%, making {}.", "$1,200", "$1,250"),
    ("Her pay rises by {} from $80,000 to $84,000.", "5%", "7%"),
    ("The works ran from 1 March 2024 to 31 March 2024 ({}).", "30 days", "36 days"),
]
TABLES = [
    (table("Item;Cost", "Roof;1,200", "Walls;3,400", "Floor;560", "Total;{}"), "5,160", "5,610"),
    (table("Item;Cost", "Roof;1,200", "Walls;3,400", "Floor;560", "Total;{}"), "5,160", "51,600"),
    (table("Team;Men;Women;All", "A;12;14;26", "B;31;9;{}", "C;22;20;42", "D;17;18;35"), "40", "41"),
    (table("Item;Qty;Unit price;Amount", "Desk;4;$250.00;{}"), "$1,000.00", "$1,100.00"),
    (table("Work;Hours;Rate;Fee", "Draft;10;300;3,000", "Review;4;450;{}", "File;2;120;240"), "1,800", "1,880"),
    (table("Sale;Price;Area;Per unit", "A;3,900;45;86.67", "B;5,280;60;{}", "C;4,100;50;82.00"), "88.00", "98.00"),
    (table("Line;Budget;Spent;Left", "A;900;400;500", "B;750;125;{}", "C;640;200;440"), "625", "675"),
    (table("Event;Group (N=80)", "Cough;20 (25.0)", "Rash;8 ({})", "Fever;4 (5.0)"), "10.0", "12.0"),
    (table("Holder;Shares;Stake", "Ann;5,000;50%", "Bo;3,000;{}", "Cy;2,000;20%", "Total;10,000;100%"), "30%", "33%"),
    (table("Item;GBP", "Parts;600", "Labour;400", "Subtotal;1,000", "VAT at 20%;200", "Total;{}"), "1,200", "1,250"),
    (table("Item;GBP", "Parts;600", "Labour;400", "Subtotal;1,000", "VAT at 20%;{}"), "200", "220"),
    (table("Item;USD", "Gross pay;5,000", "Less tax;900", "Less pension;250", "Net pay;{}"), "3,850", "3,580"),
    (table("USD;2023;2024", "Revenue;900;1,100", "Costs;(600);(700)", "Profit;300;{}"), "400", "450"),
    (table("Item;2023;2024", "Fees;410;520", "Rent;120;130", "Total;530;{}"), "650", "560"),
    (table("Date;In;Out;Balance", "1 May;;;900", "2 May;300;;1,200", "3 May;;450;750", "4 May;;200;{}"), "550", "500"),
    (table("Item;GBP", "Price;9,000", "Deposit;(900)", "Insurance;30", "Balance to pay;{}"), "8,130", "8,310"),
    (table("Site;Staff", "Leeds;41", "York;12", "Hull;9", "All sites;{}"), "62", "64"),
    (table("Item;GBP", "Gross valuation;80,000", "Retention at 5%;{}"), "4,000", "4,400"),
    (table("USD;2022;2023;2024", "Sales;880;900;990", "Costs;610;600;700", "Gross profit;270;300;{}"), "290", "310"),
    ("- Flights: $820\n- Hotel: $640\n- Meals: $135\n- Total: {}", "$1,595", "$1,955"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), SENTENCES + TABLES)
def test_a_wrong_result_is_found_once_and_a_right_one_is_not(text, right, wrong):
    assert found("arithmetic", text.format(right)) == []
    (slip,) = found("arithmetic", text.format(wrong))
    assert wrong in quotes(slip, text.format(wrong))[0]


def test_the_message_gives_both_values_and_the_difference():
    (slip,) = found("arithmetic", table("Item;Cost (EUR)", "Roof;1,200", "Walls;3,400", "Total;4,060"))
    assert slip.message == "The 2 amounts above “Total” come to EUR 4,600, but EUR 4,060 is stated: EUR 540 too low."


@pytest.mark.parametrize(
    "text",
    [
        table("Region;Sales ($ million)", "East;1.4", "West;2.4", "North;3.4", "Total;7.3"),
        table("Region;Share", "East;33%", "West;33%", "North;33%", "Total;100%"),
        table("Loan;Amount;Rate", "A;100;4.0%", "B;300;6.0%", "Total;400;5.5%"),
        table("Lot;Units;Average price", "A;100;40", "B;300;60", "Total;400;55"),
        table("Item;USD", "Loans;900", "of which overdue;120", "Cash;300", "Total;1,200"),
        table("Item;USD", "Cost;9,000", "Depreciation;1,200", "Total;7,800"),
        table("Item;USD", "Total;900", "North;500", "South;400"),
        table("Item;USD", "A;100", "B;250", "Subtotal;350", "C;75", "D;30", "Subtotal;105", "Grand total;455"),
        table("Item;USD", "A;100", "B;[***]", "C;250", "Total;400"),
        table("Site;Age", "Leeds;40", "York;60", "All sites;55"),
        table("Item;GBP", "Price;9,000", "Deposit;900", "Rent payable;8,000"),
        "About 30% of $10.4 million, or $3.1 million, is hedged.",
        "The fee is the greater of 2% of $500,000 or $12,000.",
        "The cap is $100 per claim and $150 per person, up to a total of $300.",
    ],
)
def test_rounding_averages_deductions_and_alternatives_are_no_slips(text):
    assert found("arithmetic", text) == []


def test_a_cell_that_spoils_its_row_and_its_column_is_one_fault():
    rows = ("Team;Q1;Q2;Year", "A;120;140;260", "B;310;90;410", "C;220;200;420", "D;170;180;350", "Total;820;610;1,430")
    (slip,) = found("arithmetic", table(*rows))
    assert slip.facts == {"stated": "410", "computed": "400"}


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(1, 99_999), min_size=3, max_size=3), min_size=2, max_size=8))
def test_a_table_that_adds_up_is_never_reported(rows):
    rows = [[*row, sum(row)] for row in rows]
    lines = [("Branch", row) for row in rows] + [("Total", [sum(column) for column in zip(*rows, strict=True)])]
    text = table("Name;A;B;C;Total", *(";".join([label, *(f"{n:,}" for n in row)]) for label, row in lines))
    assert found("arithmetic", text) == []
