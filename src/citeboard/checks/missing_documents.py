"""Papers that are said to be attached or enclosed, and are nowhere in the matter."""

from collections.abc import Sequence

from citeboard.checks.enclosures import Enclosure, paper_terms
from citeboard.checks.outlines import Outline
from citeboard.checks.phrasing import MOST_CITATIONS, clipped
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.search import terms

_ANY_ANNEX = "schedule exhibit annex appendix form"
_MANY = 3  # a contract filed without its exhibits is one fault


def find_missing_documents(enclosures: Sequence[Enclosure], own: Outline, others: Sequence[Outline]) -> list[Spotted]:
    """Given one document's enclosures, and the other documents among which they may be."""
    # A file's name need not say what it is, so a message that carries enough files is believed.
    if not enclosures or len(enclosures[0].attachments) >= len(enclosures):
        return []
    missing = [one for one in enclosures if not _is_there(one, own, others)]
    labelled = [one for one in missing if one.annex]
    if len(labelled) <= _MANY:
        return [_finding([one]) for one in missing]
    return [_finding(labelled), *(_finding([one]) for one in missing if not one.annex)]


def _is_there(enclosure: Enclosure, own: Outline, others: Sequence[Outline]) -> bool:
    wanted = enclosure.key_terms
    if enclosure.annex:
        if enclosure.annex in own.annexes or any(_supplies(one, enclosure.annex) for one in others):
            return True
    elif (own.annexes and not wanted.isdisjoint(terms(_ANY_ANNEX))) or (enclosure.attachments and not wanted):
        return True
    titles = [frozenset(terms(name.rpartition(".")[0].replace("_", " "))) for name in enclosure.attachments]
    titles += [one.called for one in others]
    titles += [frozenset(heading.split()) for one in (own, *others) for heading in one.headings]
    return any(_is_title_of(wanted, title) for title in titles)


def _supplies(other: Outline, annex: str) -> bool:
    """It is that annex, or a bundle of annexes. Another contract's own Exhibit A does not count."""
    return annex in other.annexes and not other.called.isdisjoint(terms(f"{_ANY_ANNEX} {annex.partition(' ')[0]}"))


def _is_title_of(wanted: frozenset[str], title: frozenset[str]) -> bool:
    """The kind of paper must agree, and so must half of what else is said of it: a roof survey is not any survey."""
    shared, kinds = wanted & title, wanted & paper_terms()
    if not (shared & kinds if kinds else shared) or len(shared) * 2 < min(len(wanted), len(title) + 1):
        return False
    return len(shared) > 1 or len(wanted) == 1 or len(title - wanted) <= 1


def _finding(missing: Sequence[Enclosure]) -> Spotted:
    names = [clipped(one.called, 80) for one in missing]
    if len(names) == 1:
        message = f"“{names[0]}” is said to be attached or enclosed, but is not among the documents."
    else:
        message = f"{len(names)} annexes are said to be attached, but are not among the documents: {', '.join(names)}."
    citations = tuple(dict.fromkeys(one.place for one in missing))[:MOST_CITATIONS]
    topic = names[0] if len(names) == 1 else "Annexes"
    return Spotted("missing_document", topic, message, "medium", citations, Sought((), " ".join(names)))
