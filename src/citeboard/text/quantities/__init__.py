"""Amounts, rates, periods and dates as documents write them, in exact arithmetic."""

from citeboard.text.quantities.comparison import comparable, difference, rounds_to, same_value
from citeboard.text.quantities.finding import find_dates, find_quantities
from citeboard.text.quantities.quantity import Bound, Date, Kind, Quantity
from citeboard.text.quantities.redactions import find_redactions
from citeboard.text.quantities.scales import find_scale_note

__all__ = [
    "Bound",
    "Date",
    "Kind",
    "Quantity",
    "comparable",
    "difference",
    "find_dates",
    "find_quantities",
    "find_redactions",
    "find_scale_note",
    "rounds_to",
    "same_value",
]
