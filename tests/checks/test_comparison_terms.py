import pytest

from citeboard.checks.comparison.glossary import Glossary
from citeboard.checks.comparison.placing import place
from citeboard.checks.comparison.terms import split_terms
from citeboard.checks.comparison.verdicts import Judge
from citeboard.records.documents import Document
from citeboard.search import Models
from tests.support.drafts import CLAUSES, DRAFT, TERM_SHEET, agreement
from tests.support.structured import markdown, plain

KEYWORDS = Models(None, print, enabled=False)


def verdict(term, clause, date=""):
    """On one term, against an agreement that has the clause among others."""
    baseline, draft = plain(term), plain(date + agreement([CLAUSES[0], clause, *CLAUSES[2:]]))
    placements = place(split_terms(baseline), baseline, draft, KEYWORDS, lambda *_: None)
    return Judge(Document(1, "terms", baseline), Document(2, "draft", draft), placements).finding(placements[0])


def test_a_row_may_hold_several_terms_and_pleasantries_are_none():
    terms = split_terms(markdown(TERM_SHEET))
    assert [term.label for term in terms[1:]] == [
        *("Handling fee", "Invoices", "Invoices", "Inspection", "Insurance", "Loyalty rebate", "Staff")
    ]
    assert terms[0].words.startswith("Tidewater")


def test_limbs_with_figures_of_their_own_are_terms_of_their_own():
    terms = split_terms(plain("The deposit is $500; the rent is $90 a week; both in cash."))
    assert [term.words for term in terms] == ["The deposit is $500", "the rent is $90 a week; both in cash."]


def test_a_courtesy_with_a_figure_is_a_term():
    assert len(split_terms(plain("We are pleased to offer a salary of $90,000."))) == 1


def test_abbreviations_and_parties_are_put_in_the_drafts_words():
    glossary = Glossary(markdown(TERM_SHEET + "\nThe SV is fixed.\n"), plain(DRAFT))
    assert (
        glossary.reworded("KF pays the Operator on the SV") == "Customer pays the Warehouseman on the stock value (SV)"
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "kind"),
    [
        ("$1.5MM", "$1,500,000", "conforming"),
        ("75 bps", "0.75%", "conforming"),
        ("2 years", "twenty-four (24) months", "conforming"),
        ("$1.5MM", "$1,050,000", "changed"),
        ("$900", "EUR 900", "changed"),
        ("10 business days", "10 days", "changed"),
        ("$900 per month", "$900 per week", "changed"),
        ("1 month", "30 days", "review"),
        ("at least $900", "at most $900", "review"),
        ("$900", "$900 plus $200", "review"),
        ("$900", "$900, unless the Seller decides against it", "review"),
        ("$900", "nine hundred dollars ($990)", "changed"),
        ("$990", "nine hundred dollars ($990)", "review"),
        ("$900", "[***]", "review"),
        ("$900 in advance", "$900 in arrears", "changed"),
        ("$900 and refundable", "$900 and non-refundable", "changed"),
        ("held in Lisbon", "held in Geneva", "changed"),
        ("held 18 mths", "held for eighteen (18) months", "conforming"),
        ("held 5 BDs", "held for five (5) days", "changed"),
        ("held for half a year", "held for six (6) months", "conforming"),
        ("held for a week", "held for ten (10) days", "changed"),
        ("due net 45", "due within 30 days", "changed"),
        ("2% a year", "2% of the debt for each full calendar month", "review"),
        ("for 12 seats", "for 10 seats", "changed"),
        ("for 12 seats", "lodged with the bank at 27 Mill Lane", "review"),
        ("renewed automatically", "renewed by mutual agreement", "changed"),
        ("at the Seller's cost", "paid by the Buyer", "changed"),
        ("at the Seller's cost", "shared equally", "changed"),
    ],
)
def test_values_are_compared_by_code(ours, theirs, kind):
    assert verdict(f"Retainer: the retainer is {ours}.", f"Retainer. The retainer shall be {theirs}.").kind == kind


@pytest.mark.parametrize(
    ("term", "clause", "kind"),
    [
        ("The Buyer may sublet the dock.", "The Buyer shall not have the right to sublet the dock.", "changed"),
        ("Leave can be carried forward.", "No leave may be carried forward.", "changed"),
        ("The Buyer may sublet the dock.", "The Buyer shall not sublet the dock unless it gives notice.", "review"),
        ("Nobody may sublet without consent.", "Either party may sublet without the other's consent.", "changed"),
        (
            "Neither party may sublet without consent.",
            "Either party may sublet without the other's consent.",
            "changed",
        ),
        ("The Buyer may sublet with consent.", "The Buyer shall not sublet without consent.", "review"),
        ("The Seller must repurchase stock at 80%.", "The Seller may repurchase stock at 80%.", "review"),
        ("We both may sublet on 10 days' notice.", "The Seller may sublet on 10 days' notice.", "review"),
        ("You may sublet on 10 days' notice.", "Either party may sublet on 10 days' notice.", "review"),
        ("Subletting is on 10 days' notice.", "Either party may sublet on 10 days' notice.", "conforming"),
        ("The rent is reviewed every year.", "The rent is reviewed every two years.", "changed"),
        (
            "Storage cover, and you will pay.",
            "Storage cover, which the Seller will pay at the Seller's cost.",
            "review",
        ),
        ("Utah.", "The law of Utah governs.", "conforming"),
        ("Utah.", "The law of Ohio governs.", "changed"),
        ("FOB Sydney (Incoterms).", "Incoterms apply.", "review"),
    ],
)
def test_words_are_compared_where_a_rule_can_see(term, clause, kind):
    assert verdict(f"Scope: {term}", f"Scope. {clause}").kind == kind


def test_the_description_of_a_party_carries_out_no_term():
    baseline = plain("As Delaware companies, Delaware law.")
    draft = plain(agreement().replace("Alder Mills Ltd", "Alder Mills Ltd, one of the Delaware companies"))
    (placement,) = place(split_terms(baseline), baseline, draft, KEYWORDS, lambda *_: None)
    judge = Judge(Document(1, "terms", baseline), Document(2, "draft", draft), [placement])
    assert judge.finding(placement).kind == "review"


def test_a_figure_that_answers_to_another_term_confirms_nothing():
    terms = "Freight is insured for $900.\n\nThe surcharge on returned freight pallets is $900."
    assert verdict(terms, "Surcharge. The surcharge on returned freight pallets is $900.").kind == "review"


@pytest.mark.parametrize(("more", "kind"), [("", "conforming"), (" and labour", "review")])
def test_a_word_that_the_draft_lacks_may_be_the_change(more, kind):
    clause = "The warranty covers motors, belts, pumps, valves, seals, filters, hoses, gauges, switches, cables"
    assert verdict(f"Warranty: {clause}{more}.", f"Warranty. {clause}.").kind == kind


def test_a_currency_sign_is_no_abbreviation():
    assert Glossary(plain("It costs US$5."), plain("In the United States.")).reworded("US$5") == "US$5"


def test_an_equal_figure_on_another_subject_is_not_conforming():
    assert verdict("Samples are kept frozen for 30 days.", CLAUSES[1]).kind == "review"


def test_the_same_figure_on_the_other_party_is_a_change():
    term = "Freight: the Seller shall pay freight of $900."
    assert verdict(term, "Freight. The Seller shall pay freight of $900.").kind == "conforming"
    assert verdict(term, "Freight. The Buyer shall pay freight of $900.").kind == "changed"


def test_the_same_figure_denied_is_a_change():
    term = "Freight: the Seller shall refund freight of $900."
    assert verdict(term, "Freight. The Seller shall not refund freight of $900.").kind == "changed"


def test_a_period_is_set_against_the_date_on_which_it_ends():
    term, date = "Expiry: the supply expires after three years.", "Dated 1 March 2024\n\n"
    assert verdict(term, "Expiry. The supply expires on 1 March 2027.", date).kind == "conforming"
    assert verdict(term, "Expiry. The supply expires on 1 March 2026.", date).facts["difference"] == "1 year shorter"


@pytest.mark.parametrize(
    ("term", "clause", "favours"),
    [
        ("Levy: a levy of $500.", "Levy. The Buyer shall pay a levy of $600.", "Seller"),
        ("Levy: a levy of $500.", "Levy. The Buyer shall pay a levy of $400.", "Buyer"),
        ("Returns: returns of 5%.", "Returns. The Buyer may make returns of up to 8%.", "Buyer"),
        ("Liability: liability of $500.", "Liability. The Seller's liability shall not exceed $900.", "Buyer"),
        ("Levy: a levy above $500.", "Levy. The Buyer shall pay a levy if its orders pass $600.", None),
        ("Levy: a levy of $500.", "Levy. The levy is $600.", None),
    ],
)
def test_who_gains_is_said_only_where_the_clause_shows_it(term, clause, favours):
    finding = verdict(term, clause)
    assert (finding.kind, finding.facts.get("favours")) == ("changed", favours)


def test_a_unit_price_is_worked_out_on_the_quantity():
    finding = verdict("Grain: grain at $200 per tonne.", "Grain. The Buyer takes 50 tonnes of grain at $210 per tonne.")
    assert finding.facts["amount"] == "USD 500 higher on 50 tonnes"


def test_a_date_is_set_against_the_one_that_goes_with_its_figure():
    term = "Discount: a discount of 5% in 2024, and a discount of 8% from 1 March 2026."
    clause = "Discount. The discount is 5% from 1 May 2023. The discount is 8% from 1 June 2024."
    assert verdict(term, clause).facts["draft"] == "1 June 2024"


def test_a_fiscal_year_is_not_taken_for_a_day_in_it():
    finding = verdict("Discount: a discount of 5% to FYE 2022.", "Discount. The discount is 5% to March 31, 2022.")
    assert (finding.kind, "FYE 2022 equals" in finding.message) == ("review", False)


def test_a_figure_that_is_plainly_another_terms_is_no_change_to_this_one():
    terms = "Surcharge: a surcharge of 1% on fuel.\n\nSurcharge: a surcharge of 9% in all."
    assert verdict(terms, "Surcharge. The surcharge is 10%.").kind == "review"
