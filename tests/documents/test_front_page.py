import pytest

from tests.support.structured import plain, words_of


def test_title_and_date_are_the_documents_own():
    content = plain(
        "Exhibit 10.1",
        "EXECUTION VERSION",
        "SUPPLY AGREEMENT",
        "This Supply Agreement is made as of the 3rd day of March, 2024 and takes effect on April 1, 2024.",
        "WHEREAS the parties made an agreement dated June 5, 2019.",
    )
    assert (content.title, content.date) == ("SUPPLY AGREEMENT", "2024-03-03")


def test_a_date_that_could_be_read_two_ways_is_not_guessed():
    assert plain("LEASE", "This Lease is dated 01/02/2024.").date == ""


@pytest.mark.parametrize(
    ("paragraphs", "parties"),
    [
        (
            [
                'This Agreement (the "Agreement") is between Acme Holdings, Inc., a Delaware corporation and a '
                'subsidiary of Zenith Corp. ("Acme" or the "Seller"), and Ana Ruiz '
                '("Buyer" and, together with Acme, the "Parties").'
            ],
            [("Acme Holdings, Inc.", ("Acme", "Seller")), ("Ana Ruiz", ("Buyer",))],
        ),
        (
            [
                "PARTIES",
                "(1) NORTHWIND LIMITED of 4 Mill Lane, Leeds (the Supplier); and",
                "(2) Contoso Gas and Power Company, whose office is in Hull (the Customer).",
            ],
            [("NORTHWIND LIMITED", ("Supplier",)), ("Contoso Gas and Power Company", ("Customer",))],
        ),
        (
            ["CREDIT AGREEMENT among Orla LLC, as Borrower, and Tern Bank, N.A., as Administrative Agent."],
            [("Orla LLC", ("Borrower",)), ("Tern Bank, N.A.", ("Administrative Agent",))],
        ),
        (
            ["Orla LLC (“Orla”) and Tern GmbH (“Tern”) agree as follows."],
            [("Orla LLC", ("Orla",)), ("Tern GmbH", ("Tern",))],
        ),
        (["FORM 10-K", "ORLA, INC.", "(Exact name of registrant)"], [("ORLA, INC.", ("Registrant",))]),
        (["Sales fell between March and April, and margins between Europe and Asia."], []),
    ],
)
def test_parties(paragraphs, parties):
    content = plain(*paragraphs)
    assert [(party.name, party.aliases) for party in content.parties] == parties
    assert all(words_of(content, party) == party.name for party in content.parties)


def test_a_deadline_for_signing_is_not_the_documents_date():
    assert plain("3 May 2021", "Dear Ana,", "This letter lapses unless signed by 30 June 2021.").date == "2021-05-03"


def test_the_last_letter_of_a_word_in_capitals_is_no_clause_label():
    content = plain("NOTES TO THE ACCOUNTS", "All is well.", "NOTE A. TAX", "It is paid.", "NOTE B. DEBT", "None.")
    assert [section.number for section in content.sections if section.number] == ["Note A", "Note B"]
