import subprocess
import sys

import pytest

from citeboard.continuity import Caution, check_coherence
from citeboard.continuity.coherence import contradiction

CONTRADICTIONS = """
number | The monthly rent is $4,000. | The rent is $4,500 per month.
number | The Supplier shall deliver within thirty (30) days. | The Supplier must deliver within 45 days.
number | Revenue for 2023 was $4.2 million. | In 2023, revenue was $5.1 million.
number | The trial enrolled 240 patients. | 260 patients were enrolled in the trial.
number | The margin is 310 bps. | The margin is 3.25%.
number | Liability shall not exceed $1 million. | Liability shall not exceed $2 million.
number | The fee is at most $500. | The fee is $900.
date | The lease expires on 9 May 2025. | The lease ends on June 1, 2025.
date | The goods were delivered on 3 March 2024. | The goods were delivered on 5 March 2024.
date | Acme was founded in 1998. | Acme was established in 2001.
negation | The Tenant may sublet the premises. | The Tenant shall not sublet the premises.
negation | The policy covers flood damage. | The policy doesn't cover flood damage.
negation | The Tenant has the right to sublet. | The Tenant is prohibited from subletting.
negation | The board approved the plan. | The board never approved the plan.
negation | There is a break clause. | There is no break clause.
opposite | Revenue increased in 2023. | Revenue fell in 2023.
opposite | Acme grants Birch an exclusive licence. | Acme grants Birch a non-exclusive licence.
opposite | Rent is payable in advance. | Rent is payable in arrears.
opposite | The price includes VAT. | The price excludes VAT.
opposite | The loan is secured. | The loan is unsecured.
parties | Acme acquired Birch Holdings. | Birch Holdings acquired Acme.
parties | The Buyer shall pay the Seller $5,000. | The Seller shall pay the Buyer $5,000.
parties | Acme acquired Birch. | Acme was acquired by Birch.
status | The application was approved. | The application was rejected.
status | The invoice has been paid. | The invoice is still outstanding.
status | The permit was granted. | The permit is pending.
status | The agreement is in force. | The agreement has been terminated.
order | The audit took place before the merger. | The audit took place after the merger.
order | The audit was completed before the merger. | The merger was completed before the audit.
quantifier | All patients completed the study. | Some patients completed the study.
quantifier | All sites were inspected. | Some sites were not inspected.
quantifier | Every invoice was paid. | Not all invoices were paid.
"""
COMPATIBLE = """
Ann Lee is CFO of Acme. | Ann Lee runs Acme's payroll.
Revenue for 2023 was $4 million. | Revenue for 2024 was $5 million.
Revenue was $4 million in 2023. | Revenue was $4 million in 2024.
Revenue rose in 2023. | Revenue fell in 2024.
Revenue rose in 2023. | Revenue rose in 2024.
Revenue rose by 5%. | Revenue rose to 8%.
The margin is 400 bps. | The margin is 4.00%.
The price is $2.5 million. | The price is $2,480,000.
The rent is $4,000 per month. | The rent is $48,000 per year.
The price is $100. | The price is EUR 92.
The rent was $4,000. | The rent is $4,500.
The rent is $4,000. | The parking rent is $300.
The fee is at least $500. | The fee is $900.
Tranche A bears interest at 5%. | Tranche B bears interest at 6%.
Patients in cohort 1 were dosed. | Patients in cohort 2 were dosed.
The 10 mg dose was tolerated. | The 20 mg dose was tolerated.
The first instalment is $500. | The second instalment is $700.
If leverage exceeds 3.0x, a fee applies. | If leverage exceeds 4.0x, a fee applies.
If the claim is approved, Acme shall tell Birch. | If the claim is not approved, Acme shall tell Birch.
A payment of $50 was made. | A payment of $70 was made.
4.10 [Reserved]. | 4.13 [Reserved].
Event 37 Weeks | Event 6 Weeks
The Tenant may renew. | The Tenant is not required to renew.
Rent is payable. | Rent is not payable in May.
Staff with 5 years of service get leave. | Staff with 10 years of service get leave.
It is $50. | It is $70.
The board met on 1 May 2024. | The board met on 1 June 2024.
The lease expires in May 2025. | The lease expires on 9 May 2025.
The Tenant shall not assign without consent. | The Tenant may assign with consent.
Smoking is not permitted. | Smoking is prohibited.
Sales did not increase. | Sales did not decrease.
The Bank may increase the rate. | The Bank may decrease the rate.
Secured loans bear interest. | Unsecured loans bear interest.
The Bank offers secured loans. | The Bank offers unsecured loans.
The Buyer shall indemnify the Seller. | The Seller shall indemnify the Buyer.
Acme merged with Birch. | Birch merged with Acme.
Acme acquired Birch. | Birch was acquired by Acme.
The Buyer shall pay the costs. | The Seller shall not pay the costs.
The permit was pending. | The permit is approved.
The audit came before the merger. | The merger came after the audit.
Profit was $5 million before tax. | Profit was $4 million after tax.
Some patients improved. | Some patients did not improve.
The rent is $4,000. | The rent is $4,500, whereas the lease says $4,000.
"""
LEASE = """
The Tenant shall pay the rent quarterly, keep the premises in good repair, insure the plate glass and permit the
Landlord to inspect on reasonable notice. Alterations need written consent. On expiry the Tenant must remove fixtures,
reinstate partitions, return every key and settle outstanding service charges."""
RECIPE = """
Whisk three eggs with sugar until pale, then fold in sifted flour, melted butter and grated lemon zest. Pour the
batter into a greased tin and bake until golden. Cool the sponge on a wire rack, spread raspberry jam thickly over it,
and dust with cocoa."""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("kind", "a", "b"), rows(CONTRADICTIONS))
def test_contradictions_are_found_either_way_round(kind, a, b):
    for before, after in ((a, b), (b, a)):
        result = check_coherence(f"Read on. {before}", ["Nothing else matters.", after])
        assert [one[:3] for one in result.contradictions] == [(kind, before, after)]
        assert not result.passed
        assert after in result.reason
        assert contradiction(before, after) == result.contradictions[0]
        assert contradiction(before, before) is None


@pytest.mark.parametrize(("a", "b"), rows(COMPATIBLE))
def test_what_can_both_be_true_passes(a, b):
    assert (contradiction(a, b), contradiction(b, a)) == (None, None)


def test_a_list_of_cases_is_no_contradiction():
    assert check_coherence("The fee is $5. The fee is $6.", "The fee is $7.").passed


def test_bullets_line_breaks_and_citation_marks_hide_nothing():
    assert not check_coherence("Terms\n- The fee\n  is $5 [1].\n- No more.", "The fee is $6 [2, 3].")


def test_drift_needs_two_long_texts_with_nothing_in_common():
    result = check_coherence(LEASE, RECIPE)
    assert (result.passed, result.drift, result.contradictions) == (False, True, [])
    assert check_coherence(LEASE, RECIPE, drift=False).passed
    assert check_coherence(LEASE, "Whisk three eggs.").passed
    assert check_coherence(LEASE, f"The Tenant may cook on the premises. {RECIPE}").passed


@pytest.mark.parametrize("odd", ["", [], [""], " \n", "\ud800 5", "#", "租金为4000元。", "not " * 500, "before after"])
def test_there_is_always_a_verdict_with_a_reason(odd):
    result = check_coherence(odd, odd)
    assert result.passed
    assert result.reason


def test_caution_rises_with_failures_and_falls_with_passes():
    failed, passed = check_coherence("The fee is $5.", "The fee is $6."), check_coherence("", "")
    level, seen = Caution.NORMAL, []
    for result in [failed] * 4 + [passed] * 4:
        level = level.after(result)
        seen.append((level.value, level.temperature))
    assert seen == [(1, 0.1), (2, 0), (3, 0), (3, 0), (2, 0), (1, 0.1), (0, 0.2), (0, 0.2)]


@pytest.mark.slow
def test_caution_loads_no_reader():
    code = "import sys, citeboard.continuity.caution; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "citeboard.documents" not in loaded
