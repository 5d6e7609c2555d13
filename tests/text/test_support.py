import pytest

from citeboard.text.support import unsupported


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The cap is $25 million.", "capped at $25,000,000"),
        ("Notice is 30 days.", "thirty (30) days"),
        ("The margin is 4%.", "a margin of 400 bps"),
        ("It lasts one year.", "a term of 12 months"),
        ("It is about $25 million.", "$24,960,000"),
        ("Roughly 600,000 units were sold.", "sold 612,400 units"),
        ("The limit is 620,000.", "USD 620,000.00"),
        ("It weighs 40 kg.", "Weight (kg) | 40 |"),
        ("Sales were $1,577 million.", "(in millions)\nSales | 1,577"),
        ("It expires on May 9, 2025.", "expires 9 May 2025"),
        ("It expires in May 2025.", "expires 2025-05-09"),
        ("It expires in May.", "expires 2025-05-09"),
        ("The year ended June 30, 2019.", "Year ended June 30, | 2019 | 2018"),
        ("Yes. Acme must pay.", "ACME TRADING LIMITED shall pay"),
        ("No. It is Acme Trading Ltd's cost.", "ACME TRADING LIMITED shall pay"),
        ("It was signed by John Smith.", "/s/ John A. Smith"),
        ("Mr. Muller signed for the Buyer.", "Jürgen Müller"),
        ("Acme's Chief Executive signed.", "the chief executive of Acme"),
        ("Termination needs notice. However, no one gave one of them. Demurrage applies.", "notice to end"),
        ("Section 6.2(a) covers HMB-25-0417.", "6.2 Credits\n(a) No. HMB-25-0417"),
        ("Extension | 2.7", "2.7(a) · Requests for Extension"),
        ("It is repaid in one payment.", "a bullet at maturity"),
        ("An SSAE 18 audit is due.", "Attestation Engagements (SSAE) No. 18"),
        ("Terms: Fees And Charges.", "fees"),
        ("It must (1) pay and (2) deliver [3].", "pay and deliver"),
    ],
)
def test_supports_the_same_thing_in_another_spelling(claim, source):
    assert unsupported(claim, ["Something else.", source]) == []


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("It names one director.", "It names three directors.", "one"),
        ("It names one director.", "Directors | 3", "one"),
        ("It is owed to Brien.", "owed to O'Brien", "Brien"),
        ("It is owed to Marlow.", "owed to Marlowe", "Marlow"),
        ("The cap is $150,000.", "capped at $50,000", "$150,000"),
        ("The cap is $25 billion.", "$25 million", "$25 billion"),
        ("The cap is $25.", "The cap is $25 million", "$25"),
        ("The cap is €25 million.", "$25 million", "€25 million"),
        ("The cap is €500.", "Cap (USD) | 500 |", "€500"),
        ("The cap is $25 million.", "$24,960,000", "$25 million"),
        ("The cap is about $30 million.", "$24,960,000", "$30 million"),
        ("The cap is $30.", "30 employees", "$30"),
        ("Rent is $900 per year.", "$900 per month", "$900"),
        ("Growth was -5%.", "growth of 5%", "-5%"),
        ("There are 30 containers.", "within 30 days", "30"),
        ("There are 30 containers.", "see Section 30", "30"),
        ("There are 1,234 of them.", "a factor of 1.234", "1,234"),
        ("Notice is 10 days.", "ten (10) Business Days", "10 days"),
        ("Notice is sixty (30) days.", "30 days", "sixty (30) days"),
        ("It expires on 9 May 2026.", "9 May 2025", "9 May 2026"),
        ("It expires on 9 May 2025.", "in May 2025", "9 May 2025"),
        ("See Section 6.2.", "Section 6.25 and $6.2 million", "Section 6.2"),
        ("See Section 6.2(b).", "Section 6.2(a)", "Section 6.2(b)"),
        ("See Amendment No. 2.", "Amendment No. 1", "Amendment No. 2"),
        ("See Schedule B.", "Schedule A", "Schedule B"),
        ("It is HMB-25-0471.", "HMB-25-0417", "HMB-25-0471"),
        ("Globex must pay.", "Acme must pay", "Globex"),
        ("It is owed to Globex.", "owed to Acme", "Globex"),
        ("Acme Trading pays.", "Acme Holdings pays for trading. Acme agrees.", "Acme Trading"),
        ("Acme Ltd pays.", "Acme GmbH pays", "Acme Ltd"),
        ("It is Kestrel Fund II.", "Kestrel Fund III", "Kestrel Fund II"),
        ("John Roe signed.", "John Doe and Mary Roe", "John Roe"),
        ("租金为五十万元", "租金为一百五十万元", "五十万"),
        ("由Globex公司向Acme支付", "由Initech公司向Acme支付", "Globex"),
    ],
)
def test_flags_what_the_source_does_not_hold(claim, source, missing):
    assert unsupported(claim, [source]) == [missing]


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("The loss was $1,577 million.", []),
        ("Net loss | $(1,577)", []),
        ("The loss was $1,577 thousand.", ["$1,577 thousand"]),
        ("The loss was $1,577.", ["$1,577"]),
    ],
)
def test_a_tables_scale_is_part_of_its_figures(claim, missing):
    assert unsupported(claim, ["Net loss | $(1,577)"], scales=["in millions"]) == missing


def test_each_scale_stays_with_its_source():
    sources, scales = ["Sales | 12", "Costs | 34"], ["in millions", "in thousands"]
    assert unsupported("$12 million and $34 million", sources, scales=scales) == ["$34 million"]


def test_one_tables_scale_leaves_another_sources_prose_alone():
    sources = ["Sales | 12", "The fee is $500."]
    assert unsupported("$12 million, $500 and $500 million", sources, scales=["in millions"]) == ["$500 million"]


def test_lists_each_part_once_in_order():
    assert unsupported("Globex paid $5 on 1 May, and $5 to Initech.", []) == ["Globex", "$5", "1 May", "Initech"]


def test_a_row_headed_by_the_tables_own_note_is_still_scaled():
    note = "in thousands, except per share amounts"
    row = f"({note}): Net income | Adjustments: $(105,953) | Other: (63)"
    claims = ["It fell by $105.953 million.", "Other | (63)", "It fell by $105,953."]
    assert [unsupported(claim, [row], scales=[note]) for claim in claims] == [[], [], ["$105,953"]]
    assert unsupported("$6.07", [f"({note}): Net income per share | $6.07"], scales=[note]) == []
