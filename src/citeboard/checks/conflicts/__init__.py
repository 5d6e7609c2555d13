"""Documents of one matter that give different values for the same attribute of the same thing."""

from collections.abc import Iterable, Sequence

from citeboard.checks.conflicts.candidates import Candidate, candidates_among, with_precedence
from citeboard.checks.conflicts.facts import Facts, facts_in
from citeboard.checks.matters import find_matters, profile
from citeboard.checks.packing import Packed
from citeboard.checks.scan import Scan
from citeboard.records.documents import Document
from citeboard.records.entries import Ruling
from citeboard.records.findings import Spotted

__all__ = ["Candidate", "Facts", "candidates_among", "facts_in", "find_conflicts", "with_precedence"]


def find_conflicts(documents: Iterable[Document], rulings: Sequence[Ruling] = ()) -> list[Spotted]:
    """The conflicts that code can see without a model. Documents are taken one at a time and not kept."""
    profiles, kept = [], {}
    for document in documents:
        scan = Scan(document)
        profiles.append(profile(scan))
        kept[document.id] = Packed(facts_in(scan))
    return [
        candidate.finding
        for matter in find_matters(profiles, rulings)
        for candidate in candidates_among(matter, [kept.pop(one.id).unpacked() for one in matter], rulings)
        if candidate.is_likely
    ]
