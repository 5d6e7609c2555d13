"""Papers that are said to be attached or enclosed, and are nowhere in the matter."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.checks.outlines import ANNEX, Outline, annex_key
from citeboard.checks.phrasing import MOST_CITATIONS, clipped
from citeboard.checks.scan import Scan
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.search import terms
from citeboard.text.ordinary_words import word_set

ATTACHED = re.compile(
    r"\b(?:attach(?:ed|ing)?|enclos(?:e|ed|ing|ures?)|append(?:ed)?|annexed|accompan(?:ies|y)|encl?s?(?=[.:]))\b",
    re.IGNORECASE,
)
_DONE = r"(?:attached|enclosed|appended|annexed)"
_THING = r"(?P<thing>(?:[^\s.;:,()]|\.(?=\w)|[ \n](?![ \n])){3,120})"
_FORMS = (
    rf"\b(?:(?:I|we)(?:\ have|['’]ve|\ am|['’]m|\ are)?\ (?:also\ |now\ )?(?:attach|enclos|append)(?:e|ed|ing)?)\ (?:herewith\ )?{_THING}",
    rf"(?:\b(?:find|see)\ |^\W*(?:also\ )?){_DONE}\ (?:herewith\ |please\ find\ |you\ will\ find\ )?(?:is\ |are\ )?(?!to\b|as\b|hereto){_THING}",
    rf"^\W*(?:enclosures?|encl?s?\.?)\s?:\s*{_THING}",
    rf"\b(?:the|our|my|your)\ {_DONE}\ {_THING}",
    rf"{_THING}(?:\([^()]{{1,60}}\)|,[^,.;]{{1,80}},)?\ (?:is|are)\ (?:also\ )?{_DONE}(?!\ to\ (?!th(?:is|ese)\b))",
    rf"{_THING}\ accompan(?:ies|y)\ this\b",
    rf"{_THING}(?:\(|,\ )(?:(?:a\ )?cop(?:y|ies)\ (?:of\ which\ (?:is|are)\ )?|which\ (?:is|are)\ |see\ )?{_DONE}(?:\)|\ here|,|\.)",
)
_SPEAKS_FOR_ITSELF = 3  # the first forms are said only of papers
_NOT_YET = re.compile(
    r"\b(?:not|no|never|if|unless|when|once|will|shall|must|should|would|to be|forgot)\b", re.IGNORECASE
)
_ELSEWHERE = re.compile(r"\s(?:as\s\w+\s\S+\s)?(?:to|with)\s(?:the|that|my|our|your|his|her|their)\s|\sthereto")
_DETERMINER = re.compile(r"(?:the|an?|my|our|your|his|her|their|its)\s")
_ITS_SUBJECT = re.compile(rf"(.{{3,80}}?)\s(?:is|are)\s{_DONE}")
_SELF = re.compile(r"^th(?:is|ese)\b|\b(?:of this|(?:of|to) which|that$)", re.IGNORECASE)
_END_OF_NAME = re.compile(
    r"\s(?:for|which|that|as|so|to|in|at|with|showing|shows?|sets?|setting|is|are|was|has|and|but)\s"
)
_PAPERS = word_set(
    """account addendum affidavit agreement amendment analysis application appraisal approval assessment breakdown
    budget calculation certificate chart checklist confirmation consent contract copy correspondence cv deck
    declaration deed diagram document draft drawing email endorsement estimate extract file form guarantee handbook
    invoice lease letter licence license list listing log map memo memorandum minutes narrative note notice opinion
    order permit photo photograph plan policy presentation programme proposal questionnaire quotation quote receipt
    record reference register report resolution results review schedule sheet slides specification spreadsheet
    statement summary survey table timesheet transcript valuation workbook worksheet"""
)
_FILLER = "copy copies signed executed fully certified full final latest updated revised original completed please also file document"
_MANY = 3  # a contract filed without its exhibits is one fault


class Enclosure(NamedTuple):
    place: Span
    called: str
    annex: str  # its `annex_key`, if it has a label
    key_terms: frozenset[str]
    attachments: tuple[str, ...]  # what its message does carry, whether or not that could be read


def enclosures_in(scan: Scan) -> list[Enclosure]:
    header = re.search(r"^Attachments: (.*)", scan.text[:5000], re.MULTILINE)
    attachments = tuple(header[1].split(", ")) if header else ()
    found: dict[object, Enclosure] = {}
    for passage, _ in scan.passages():
        if passage.kind is Kind.QUOTED or not ATTACHED.search(scan.text, passage.start, passage.end):
            continue
        for called, annex in _said_to_be_attached(scan.words(passage.start, passage.end)):
            key_terms = frozenset(terms(ANNEX.sub("", called))) - frozenset(terms(_FILLER))
            if annex and not key_terms and (subject := _ITS_SUBJECT.match(scan.words(passage.start, passage.end))):
                key_terms = frozenset(terms(ANNEX.sub("", subject[1]))) - frozenset(terms(_FILLER))
            found.setdefault(annex or key_terms, Enclosure(scan.span(passage), called, annex, key_terms, attachments))
    return list(found.values())


def find_missing_documents(enclosures: Sequence[Enclosure], own: Outline, others: Sequence[Outline]) -> list[Spotted]:
    """Given one document's enclosures, and the other documents among which they may be."""
    missing = [one for one in enclosures if not _is_there(one, own, others)]
    # A file's name need not say what it is, so one that nothing else accounts for may be the paper meant.
    if enclosures and len(enclosures[0].attachments) >= len(enclosures):
        return []
    labelled = [one for one in missing if one.annex]
    if len(labelled) <= _MANY:
        return [_finding([one]) for one in missing]
    return [_finding(labelled), *(_finding([one]) for one in missing if not one.annex)]


def _said_to_be_attached(sentence: str) -> Iterator[tuple[str, str]]:
    labelled = False
    for annex in ANNEX.finditer(sentence):
        before, after = sentence[max(0, annex.start() - 70) : annex.start()], sentence[annex.end() : annex.end() + 90]
        leads = re.search(
            rf"{_DONE}(?:\s(?:here\w+|(?:to|with)\sthis\s\w+(?:\s\w+)?))?(?:\sand[\w ]{{0,40}})?(?:\s(?:as|at|in))?[\s(]+$",
            before,
            re.IGNORECASE,
        )
        follows = re.match(rf"[^.;]{{0,60}}?\b{_DONE}\b(?!\s(?:hereto\s)?as\b)", after)
        if (leads or follows) and not annex["label"].islower():
            labelled = True
            if not (
                _ELSEWHERE.match(after)
                or (follows and _ELSEWHERE.match(after, follows.end()))
                or "be attached" in before + after
            ):
                caption = re.match(r"\s\([A-Z][^()]{3,60}\)", after)
                yield annex[0].replace('"', "").replace("“", "") + (caption[0] if caption else ""), annex_key(annex[0])
    if labelled or ANNEX.search(sentence):
        return
    for index, form in enumerate(_FORMS):
        match = re.search(form, sentence, re.VERBOSE | re.IGNORECASE)
        if not match or _NOT_YET.search(
            sentence, max(0, match.start() - 25), match.start("thing") if index < 4 else match.end()
        ):
            continue
        for thing in re.split(r"\sand\s(?=(?:the|a|an|our|my|his|her|their)\s)", match["thing"]):
            called = _END_OF_NAME.split(f"{thing.strip()} ")[0].strip() if index < 4 else thing.strip()
            is_paper = not set(terms(called)).isdisjoint(terms(" ".join(_PAPERS)))
            if _SELF.search(called):
                continue
            if is_paper or (index < _SPEAKS_FOR_ITSELF and terms(called) and _DETERMINER.match(called)):
                yield called, ""
        return


def _is_there(enclosure: Enclosure, own: Outline, others: Sequence[Outline]) -> bool:
    if enclosure.annex and any(enclosure.annex in one.annexes for one in (own, *others)):
        return True
    wanted = enclosure.key_terms
    if not wanted:
        return not enclosure.annex and bool(enclosure.attachments)
    titles = [frozenset(terms(name.rpartition(".")[0].replace("_", " "))) for name in enclosure.attachments]
    titles += [one.called for one in others]
    titles += [frozenset(heading.split()) for one in (own, *others) for heading in one.headings]
    papers = wanted.intersection(terms(" ".join(_PAPERS)))
    if not enclosure.annex and own.annexes and wanted.intersection(terms("schedule exhibit annex appendix form")):
        return True
    # The kind of paper must agree, and so must half of what else is said of it.
    return any(
        len(wanted & title) * 2 >= min(len(wanted), len(title) + 1)
        and (papers & title if papers else wanted & title)
        and (len(wanted & title) > 1 or len(wanted) == 1 or len(title - wanted) <= 1)
        for title in titles
    )


def _finding(missing: Sequence[Enclosure]) -> Spotted:
    names = [clipped(one.called, 80) for one in missing]
    if len(names) == 1:
        message = f"“{names[0]}” is said to be attached or enclosed, but is not among the documents."
    else:
        message = f"{len(names)} annexes are said to be attached, but are not among the documents: {', '.join(names)}."
    citations = tuple(dict.fromkeys(one.place for one in missing))[:MOST_CITATIONS]
    topic = names[0] if len(names) == 1 else "Annexes"
    return Spotted("missing_document", topic, message, "medium", citations, Sought((), " ".join(names)))
