"""What became of an earlier draft's findings in a later one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from citeboard.records.findings import Spotted

FIXED, STILL_OPEN, NEWLY_CHANGED, UNCHANGED = "fixed", "still open", "newly changed", "unchanged"
_DEVIATIONS = ("changed", "omitted", "added")


class Stated(NamedTuple):
    """A finding by its words, which outlast the offsets of any one version."""

    kind: str
    term: str  # what it cites of the baseline; empty for an addition
    clause: str  # the first thing that it cites of the draft


def with_progress(finding: Spotted, now: Stated, before: Stated | None) -> Spotted:
    progress, words = _progress(now, before)
    return replace(finding, message=f"{words} {finding.message}".strip(), facts=finding.facts | {"progress": progress})


def predecessors(now: Sequence[Stated], earlier: Sequence[Stated]) -> list[int | None]:
    """For each finding, which earlier one was on the same term or on much the same addition."""
    from rapidfuzz import fuzz, process

    by_term = defaultdict(list)
    for index, one in enumerate(earlier):
        by_term[one.term].append(index)
    additions = {index: earlier[index].clause for index in by_term.pop("", [])}
    found: list[int | None] = []
    for one in now:
        if one.term:
            found.append(by_term[one.term].pop(0) if by_term[one.term] else None)
        elif best := process.extractOne(one.clause, additions, scorer=fuzz.ratio, score_cutoff=70):
            found.append(best[2])
            del additions[best[2]]
        else:
            found.append(None)
    return found


def _progress(now: Stated, before: Stated | None) -> tuple[str, str]:
    was = before.kind if before else "conforming"
    is_reworded = before is None or before.clause != now.clause
    if now.kind == "conforming":
        if was == "conforming":
            return UNCHANGED, ""
        if is_reworded:
            return FIXED, "Fixed since the last draft."
        return UNCHANGED, "The last draft had the same words, and they were questioned then."
    if was in _DEVIATIONS:
        again = ", though the wording has changed" if is_reworded and now.kind == was != "omitted" else ""
        return STILL_OPEN, f"Still open since the last draft{again}."
    if was == "review" and not (is_reworded and now.kind in _DEVIATIONS):
        return STILL_OPEN, "Still open since the last draft."
    if is_reworded:
        return NEWLY_CHANGED, "Newly changed since the last draft."
    return STILL_OPEN, "Still open: the last draft had the same words, though they were not questioned then."
