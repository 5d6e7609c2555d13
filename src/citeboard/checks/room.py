"""Every check, over a whole room. Documents are taken one at a time, and only what the checks need is kept."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.arithmetic import find_arithmetic_slips
from citeboard.checks.broken_references import Pointer, find_broken_references, pointers_in
from citeboard.checks.conflicts import Candidate, Facts, candidates_among, facts_in
from citeboard.checks.enclosures import Enclosure, enclosures_in
from citeboard.checks.matters import Profile, find_matters, profile
from citeboard.checks.missing_documents import find_missing_documents
from citeboard.checks.name_variants import Spelling, find_name_variants, spellings_in
from citeboard.checks.outlines import Outline, outline
from citeboard.checks.packing import Packed
from citeboard.checks.scan import Scan
from citeboard.checks.undefined_terms import Use, defined_in, find_undefined_terms, undefined_uses
from citeboard.checks.words_vs_figures import find_words_against_figures
from citeboard.records.documents import Document
from citeboard.records.entries import Ruling
from citeboard.records.findings import Spotted

_SEVERITIES = ("critical", "high", "medium", "low")
_KINDS = (
    "conflict",
    "arithmetic",
    "words_vs_figures",
    "missing_document",
    "name_variant",
    "broken_reference",
    "undefined_term",
)
_SMALL_ROOM = 30  # in which an enclosure is looked for everywhere


class Matter(NamedTuple):
    documents: list[Profile]
    mechanical: list[Spotted]
    candidates: list[Candidate]  # conflicts, likeliest first


class _Notes(NamedTuple):
    outline: Outline
    spellings: list[Spelling]
    pointers: list[Pointer]
    enclosures: list[Enclosure]
    defined: frozenset[str]
    undefined: list[Use]
    facts: Facts
    findings: list[Spotted]


def check_room(documents: Iterable[Document], rulings: Sequence[Ruling] = ()) -> Iterator[Matter]:
    profiles, kept = [], {}
    for document in documents:
        scan = Scan(document)
        profiles.append(profile(scan))
        kept[document.id] = Packed(_notes(scan))
    everywhere = [notes.unpacked().outline for notes in kept.values()] if len(kept) <= _SMALL_ROOM else []
    for members in find_matters(profiles, rulings):
        notes = [kept.pop(one.id).unpacked() for one in members]
        candidates = candidates_among(members, [one.facts for one in notes], rulings)
        yield Matter(members, list(_mechanical(notes, everywhere)), candidates)


def rank(finding: Spotted) -> tuple[int, int]:
    """Sorts the gravest first."""
    return _SEVERITIES.index(finding.severity), _KINDS.index(finding.kind)


def _notes(scan: Scan) -> _Notes:
    return _Notes(
        outline(scan),
        spellings_in(scan),
        pointers_in(scan),
        enclosures_in(scan),
        defined_in(scan),
        undefined_uses(scan),
        facts_in(scan),
        [*find_arithmetic_slips(scan), *find_words_against_figures(scan)],
    )


def _mechanical(matter: Sequence[_Notes], everywhere: Sequence[Outline]) -> Iterator[Spotted]:
    yield from find_name_variants(spelling for notes in matter for spelling in notes.spellings)
    outlines = [notes.outline for notes in matter]
    defined = frozenset().union(*(notes.defined for notes in matter))
    for notes in matter:
        others, around = ([one for one in among if one.id != notes.outline.id] for among in (outlines, everywhere))
        attached = {one.annex for one in notes.enclosures if one.annex}
        pointers = [one for one in notes.pointers if one.annex not in attached]
        yield from notes.findings
        yield from find_missing_documents(notes.enclosures, notes.outline, around or others)
        yield from find_broken_references(pointers, notes.outline, others)
        yield from find_undefined_terms(notes.undefined, defined)
