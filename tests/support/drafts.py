"""A term sheet with its draft, and an agreement to make versions of."""

TERM_SHEET = """# Term sheet

Dear Noor,

Thank you for your time last week.

Tidewater Cold Stores Ltd (the "Operator") will store fish for Kittiwake Foods LLC ("KF") on these terms.

| Term | Agreed |
|---|---|
| Handling fee | KF pays a handling fee of 200 bps of the Stock Value. |
| Invoices | Invoices are due within 30 days. Overdue invoices bear interest at 8% per year. |
| Inspection | KF may inspect the warehouse on 10 business days' notice. |
| Insurance | The Operator insures the goods for at least $2MM. |
| Loyalty rebate | A loyalty rebate of $15,000 after each anniversary. |
| Staff | Only trained people go near the fish. |

We look forward to working with you.

Yours sincerely,
"""

DRAFT = """STORAGE AGREEMENT

This agreement is made between Tidewater Cold Stores Ltd (the "Warehouseman") and Kittiwake Foods LLC (the "Customer").

1. Definitions. "Stock Value" means $4,000,000.

2. Handling Fee. The Customer shall pay a handling fee of 2.25% of the Stock Value.

3. Invoices. The Customer shall settle invoices within thirty (30) days.

4. Interest. Overdue invoices bear interest at the Late Rate.

5. Inspection. The Customer may inspect the warehouse after giving ten (10) days notice.

6. Insurance. The Warehouseman shall insure the goods for not less than $2,000,000.

7. Exit Charge. The Customer shall pay an exit charge of $50,000 when it removes its last pallet.

8. Personnel. All personnel of the Warehouseman hold a hygiene certificate.

9. Notices. Notices are given in writing at the registered office of the recipient.

10. Rates. "Late Rate" means 11% per annum.
"""

CLAUSES = [
    "Supply. The Seller shall deliver the goods to the dock that the Buyer names in its order.",
    "Payment. The Buyer shall pay each invoice within 30 days of receiving it at its head office.",
    "Defects. The Seller shall replace any goods that prove faulty, and bears the cost of carriage.",
    "Audit. The Buyer may examine the books of the Seller once a year, during ordinary office hours.",
    "Remedies. The remedy in Section {Defects} is in addition to every remedy that the law provides.",
    "Notices. Every notice must be in writing and sent to the registered office of the other party.",
]


def agreement(clauses=CLAUSES):
    """Numbered in order, with each reference pointing at the clause of that name."""
    numbers = {clause.split(".")[0]: number for number, clause in enumerate(clauses, 1)}
    opening = 'This agreement is made between Alder Mills Ltd (the "Seller") and Birch Retail LLC (the "Buyer").'
    body = (f"{number}. {clause.format(**numbers)}" for number, clause in enumerate(clauses, 1))
    return "\n\n".join([opening, *body]) + "\n"


def about(result, words):
    """The one finding whose first citation holds the words."""
    (finding,) = (one for one in result.findings if one.citations and words in one.citations[0].quote)
    return finding
