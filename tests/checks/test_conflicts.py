import pytest

from citeboard.checks.conflicts import find_conflicts
from citeboard.records.entries import Ruling
from tests.support.checking import documents, quotes, table

RENT = "The monthly rent for the warehouse is {}."


def lease(tenant, rent):
    opening = f'This lease is between Harbour Estates Ltd (the "Landlord") and {tenant} (the "Tenant").'
    return f"{opening}\n\n{RENT.format(rent)}"


def conflicts(*texts, rulings=()):
    return find_conflicts(iter(documents(*texts)), rulings)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The monthly rent is $4,000.", "The monthly rent is $4,500."),
        ("The security deposit is $12,000.", "We hold a security deposit of $21,000 for the tenant."),
        ("Defects must be notified within ten business days.", "You have 10 days to give notice of defects."),
        ("The lease commences on 1 March 2024.", "Lease start date: 2024-04-01"),
        ("Copper costs EUR 8,200 per tonne.", table("Metal;Price (EUR/kg)", "Copper;8.90", "Zinc;2.60")),
        ("Pay to account number 4410-2291-07.", "Our account no. 7781-0034-52 is ready for payment."),
        ("Place of delivery: Rotterdam", "Place of delivery: Antwerp, Belgium"),
        ("Pets allowed: Yes", "Pets allowed: No"),
        ("Revenue for 2023 was $5.2 million.", table("Item;2022;2023", "Revenue;$4,100,000;$5,900,000")),
        ("Ms Ada Okafor was born on 2 May 1980.", table("Name;Date of birth", "Ada Okafor;1983-05-02")),
        ("# Invoice 1\n\nPay to account 4410-2291-07.", "# Invoice 2\n\nPay to account 7781-0034-52."),
        ("The pump is rated at 45 kW.", "We installed the 55 kW pump."),
        ("The warehouse was built in 1998.", "Year built: 1989"),
        ("The mill was built in 1998 and refitted in 2016.", "The mill was constructed in 1989."),
        (
            "A purchase above $8,000 needs three written quotations.",
            "Get three written quotes for anything over $12,000.",
        ),
        ("Invoice INV-7710 was for $4,680.00.", table("Invoice;Amount", "INV-7710;4,860.00", "INV-7725;915.00")),
        ("The cargo must be stored at no more than 8 °C.", "The limit for cargo storage was 5 °C."),
        ("The shelf life is nine months, of which seven must remain on delivery.", "It has a 12-month shelf life."),
        ("In all, 41,300 cases were affected.", "The recall covered 43,100 cases."),
        ("Overheads may not exceed 12%.", "We may charge overheads of 10%."),
    ],
)
def test_another_value_for_the_same_thing(first, second):
    (conflict,) = conflicts(first, second)
    assert [span.document for span in conflict.citations] == [1, 2]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Revenue for 2023 was $5.2 million.", "Revenue for 2024 was $6.1 million."),
        ("Revenue for Q1 2024 was $1.2 million.", "Revenue for 2024 was $6.1 million."),
        ("Revenue was $5 million and $6 million in 2022 and 2023, respectively.", "Revenue for 2023 was $6 million."),
        ("Ada Okafor is CFO of Brill Ltd.", "Ada Okafor runs Brill Ltd's payroll."),
        ("Ms Ada Okafor has a salary of $90,000.", "Mr Ben Lindgren has a salary of $80,000."),
        ("The rent for Unit 4 is $4,000.", "The rent for Unit 7 is $4,500."),
        ("The net weight of the cargo is 2,000 kg.", "The gross weight of the cargo is 2,150 kg."),
        ("The warranty period is two years.", "The warranty period is 24 months."),
        ("The loan margin is 250 bps.", "The loan margin is 2.50%."),
        ("The purchase price is $2,480,000.", "The purchase price is $2.5 million."),
        ("The purchase price is $2,480,000.", "The purchase price is about $2,400,000."),
        ("The hearing is on 03/04/2024.", "The hearing is on 4 March 2024."),
        ("The order cut-off is 2:00 p.m. daily.", "The order cut-off is 2:00 daily."),
        ("The audit fee is $9,000.", "Last year the audit fee was $8,000."),
        ("The order is at least 100 pallets of bricks.", "The order is at most 250 pallets of bricks."),
        ("Invoice INV-7710 was for $4,680.00.", table("Invoice;Amount", "INV-7710;4,680.00", "INV-7725;4,860.00")),
        ("We have planted 590 oak trees so far.", "The scheme planted 1,460 oak trees."),
        ("The Trust makes an award of $90,000.", "We spent $84,000 of the award."),
        ("We inspected 14 damaged pallets.", "We inspected 19 damaged trucks."),
        ("The holiday allowance is 25 days.", "Your remaining holiday allowance is 19 days."),
        ("The cargo must be stored at no more than 8 °C.", "The cargo was stored at 5 °C."),
        ("Upstream pressure is 40 bar. Downstream pressure is 22 bar.", "Upstream pressure is 40 bar."),
        ("Occupancy is 96%.", "Our other hotel has 80 rooms and its occupancy is 91%."),
        ("The plant lease expires on 30 June 2032.", "We will look round the plant on July 28."),
        ("Keep the fire log for three years.", "Send us the fire log for the past two years."),
        ("Paint every fence within six months.", "Each fence is guaranteed for 15 months."),
        ("We have recovered 14,200 boxes to date.", "On 3 May 2024 we recovered 6,420 boxes."),
        ("The office was built in 1989.", "The sale closes on 28 March 2025 at our office."),
        (RENT.format("$4,000"), "The monthly rent for the warehouse is increased to $4,500."),
        (RENT.format("$4,000"), "# Amendment No. 1\n\n" + RENT.format("$4,500")),
        ("# Invoice 101\n\nDelivery charge: $40.00", "# Invoice 102\n\nDelivery charge: $55.00"),
    ],
)
def test_look_alikes(first, second):
    assert conflicts(first, second) == []


@pytest.mark.parametrize(("title", "count"), [("Report on the Lease", 0), ("Report on the Supply Agreement", 1)])
def test_each_contract_has_its_own_boilerplate(title, count):
    term = "# {}\n\nThis concerns site AB-20441.\n\nLate payments bear interest at {} above base rate."
    assert len(conflicts(term.format("Supply Agreement", "2%"), term.format(title, "4%"))) == count


def test_a_sum_previously_paid_is_no_amendment():
    assert len(conflicts("The contractor was previously paid $48,000.", "The contractor was paid $84,000.")) == 1


def test_the_finding_gives_both_values_and_the_difference():
    texts = (f"Welcome. {RENT.format('$4,000')} Keys are at the desk.", RENT.format("$4,500"))
    (conflict,) = conflicts(*texts)
    assert "“$4,000” in paper-1.md, but “$4,500” in paper-2.md (USD 500 higher)" in conflict.message
    assert quotes(conflict, *texts) == [RENT.format("$4,000"), RENT.format("$4,500")]


def test_a_disagreement_that_is_repeated_is_one_finding():
    (conflict,) = conflicts(*(RENT.format(amount) for amount in ("$4,000", "$4,500", "$4,000", "$4,500")))
    assert len(conflict.citations) == 4


def test_an_amendment_accounts_for_its_values_in_other_documents():
    change = "The parties raise the payment from $4,000 to $4,500."
    assert conflicts(RENT.format("$4,000"), RENT.format("$4,500"), change) == []


def test_a_value_that_an_amendment_did_not_give_still_conflicts():
    change = "The monthly rent for the warehouse is increased from $4,000 to $4,500."
    found = conflicts(RENT.format("$4,000"), change, RENT.format("$5,400"))
    assert [set(one.facts.values()) >= {"$4,500", "$5,400"} for one in found] == [True]


def test_rulings():
    texts = (RENT.format("$4,000"), RENT.format("$4,500"))
    assert conflicts(*texts, rulings=[Ruling(2, "amends", 1)]) == []
    (conflict,) = conflicts(*texts, rulings=[Ruling(2, "governs", 1)])
    assert (conflict.facts["governs"], conflict.severity) == ("paper-2.md", "low")


def test_contracts_with_other_parties_never_meet():
    assert conflicts(lease("Quill Press LLC", "$4,000"), lease("Norvane Paper GmbH", "$4,500")) == []
    assert len(conflicts(lease("Quill Press LLC", "$4,000"), lease("Quill Press LLC", "$4,500"))) == 1


def test_a_letter_meets_only_the_contract_that_it_is_about():
    letter = f"To Norvane Paper GmbH, from Harbour Estates Ltd\n\n{RENT.format('$4,600')}"
    (conflict,) = conflicts(lease("Quill Press LLC", "$4,000"), lease("Norvane Paper GmbH", "$4,500"), letter)
    assert {span.document for span in conflict.citations} == {2, 3}


@pytest.mark.parametrize(("written", "count"), [("5 January 2024", 0), ("5 August 2024", 1)])
def test_the_old_value_conflicts_only_if_it_is_given_after_the_change(written, count):
    change = "# Notice\n\nDated 1 June 2024\n\nThe monthly rent for the warehouse is increased from $4,000 to $4,500."
    assert len(conflicts(change, f"# Statement\n\nDated {written}\n\n{RENT.format('$4,000')}")) == count
