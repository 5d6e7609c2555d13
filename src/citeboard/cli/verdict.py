"""Which results end in exit status 1."""

from collections.abc import Sequence

from citeboard.records import results
from citeboard.store.purge import UNSWEPT


def needs_attention(result: results.Result) -> bool:
    match result:
        case results.Added():
            return bool(result.missing) or _any_unread(result.documents)
        case results.Run():
            return result.outcome in ("incomplete", "failed", "paused") or _any_unread(result.synced)
        case results.Refreshed():
            return bool(result.problems) or any(map(needs_attention, result.runs))
        case results.Removed():
            return UNSWEPT in result.out_of_reach
        case results.Verification() | results.Health():
            return not result.ok
        case results.Submitted():
            return not result.accepted
        case _:
            return False


def _any_unread(reports: Sequence[results.DocumentReport]) -> bool:
    return any(report.state in ("failed", "partial") for report in reports)
