"""Totals, products and percentages that do not follow from the figures they are made of."""

from citeboard.checks.arithmetic.balances import wrong_balances
from citeboard.checks.arithmetic.columns import wrong_cells
from citeboard.checks.arithmetic.ledgers import read_ledgers
from citeboard.checks.arithmetic.periods import wrong_periods
from citeboard.checks.arithmetic.sentences import wrong_sentences
from citeboard.checks.arithmetic.shares import wrong_shares
from citeboard.checks.arithmetic.slips import Slip
from citeboard.checks.arithmetic.totals import wrong_totals
from citeboard.checks.scan import Scan
from citeboard.records.findings import Spotted


def find_arithmetic_slips(scan: Scan) -> list[Spotted]:
    slips: list[Slip] = []
    for ledger in read_ledgers(scan):
        in_rows = [*wrong_cells(ledger), *wrong_shares(ledger), *wrong_balances(ledger)]
        # One wrong cell spoils both its row and its column's total, and is still one fault.
        gaps = {abs(slip.gap) for slip in in_rows}
        slips += in_rows + [slip for slip in wrong_totals(ledger) if abs(slip.gap) not in gaps]
    slips += [*wrong_sentences(scan), *wrong_periods(scan)]
    distinct: dict[object, Slip] = {}
    for slip in slips:
        distinct.setdefault(slip.stated.start, slip)
    repeated: dict[object, Slip] = {}
    for slip in distinct.values():
        repeated.setdefault((slip.stated.value, slip.computed), slip)
    return [slip.spotted(scan) for slip in repeated.values()]
