"""Finds where a document says that a paper is attached or enclosed."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from citeboard.checks.outlines import ANNEX, annex_key
from citeboard.checks.scan import Scan
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.search import terms
from citeboard.text.ordinary_words import word_set

_CUE = re.compile(
    r"(?i)\b(?:attach|enclos|append(?:ed)?\b|annexed|accompan(?:ies|y)\b|encl?s?[.:]|herewith|with this\b)"
)
# Every cue has one of these, and they are far quicker to rule out.
_HINTS = ("attach", "encl", "enc.", "enc:", "encs", "append", "annexed", "accompan", "herewith", "with this")
_DONE = r"(?:attached|enclosed|appended|annexed)"
_WITH_THIS = r"(?:herewith|with\ this\ (?:letter|e-?mail|message|report|notice|memo\w*|application))"
_THING = r"(?P<thing>(?:[^.;:,()]|\.(?=\w)){3,120})"


class _Form(NamedTuple):
    pattern: str
    name_follows: bool
    only_of_papers: bool = False  # nobody says it of a sign on a wall


_FORMS = (
    _Form(
        rf"""\b(?:I|we) (?:\ have|['’]ve|\ am|['’]m|\ are)? \ (?:also\ |now\ )?
             (?:attach|enclos|append)(?:e|ed|ing)? \ (?:herewith\ )? {_THING}""",
        name_follows=True,
        only_of_papers=True,
    ),
    _Form(
        rf"""(?: \b(?:find|see)\  | ^\W*(?:also\ )? ) {_DONE} \ (?:herewith\ |please\ find\ |you\ will\ find\ )?
             (?:is\ |are\ )? (?!to\b|as\b|hereto) {_THING}""",
        name_follows=True,
        only_of_papers=True,
    ),
    _Form(rf"^\W* (?:enclosures?|encl?s?\.?|{_DONE}) \s?:\s* {_THING}", name_follows=True, only_of_papers=True),
    _Form(rf"\b(?:I|we) (?:\ am|\ are)? \ send(?:ing)? \ (?:you\ )? {_THING} \ {_WITH_THIS}", name_follows=True),
    _Form(rf"\b(?:the|our|my|your) \ {_DONE} \ {_THING}", name_follows=True),
    _Form(
        rf"""{_THING} (?:\(|,\ )
             (?: (?:a\ )?cop(?:y|ies)\ (?:of\ which\ (?:is|are)\ )? | which\ (?:is|are)\  | see\  )?
             {_DONE} (?:[),.]|\ here|\ (?:to|with)\ this)""",
        name_follows=False,
    ),
    _Form(
        rf"""{_THING} (?: \([^()]{{1,60}}\) | ,[^,.;]{{1,80}}, )?
             \ (?: (?:is|are|ha(?:s|ve)\ been) \ (?:also\ )? {_DONE} (?!\ to\ (?!th(?:is|ese)\b))
                 | (?:is|are) \ (?:included|provided|sent|submitted|supplied|filed) \ {_WITH_THIS}
                 | accompan(?:ies|y)\ this\b )""",
        name_follows=False,
    ),
)
_BEFORE_ANNEX = re.compile(
    rf"""(?: {_DONE} (?: \s (?: here\w+ | (?:to|with)\sthis\s\w+(?:\s\w+)? ) )? | {_WITH_THIS} )
         (?:\sand[\w ]{{0,40}})? (?:\s(?:as|at|in))? [\s(]+ $""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER_ANNEX = re.compile(rf"[^.;]{{0,60}}?\b{_DONE}\b(?!\s(?:hereto\s)?as\b)")
_CAPTION = re.compile(r"\s\([A-Z][^()]{3,60}\)")
_SUBJECT = re.compile(rf"(.{{3,80}}?)\s(?:is|are)\s(?:{_DONE}|\w+\s{_WITH_THIS})")
_NOT_YET = re.compile(r"(?i)\b(?:not|no|never|if|unless|when|once|will(?! find)|shall|must|should|would|to be)\b")
_ELSEWHERE = re.compile(r"\s(?:as\s\w+\s\S+\s)?(?:to|with)\s(?:the|that|my|our|your|his|her|their)\s|\sthereto")
_DETERMINER = r"(?:the|an?|my|our|your|his|her|their|its)\s"
_ITSELF = re.compile(r"(?i)^th(?:is|ese)\b|\b(?:of this|(?:of|to) which|that$)")
_END_OF_NAME = re.compile(r"\s(?:for|which|that|as|so|to|in|at|with|show\w*|sets?|setting|is|are|was|has|and|but)\s")
_PAPERS = word_set(
    """account addendum affidavit agreement amendment analysis application appraisal approval assessment breakdown
    budget calculation certificate chart checklist confirmation consent contract copy correspondence cv deck
    declaration deed diagram document draft drawing email endorsement estimate extract file form guarantee handbook
    invoice lease letter licence license list listing log map memo memorandum minutes narrative note notice opinion
    order permit photo photograph plan policy presentation programme proposal questionnaire quotation quote receipt
    record reference register report resolution results review schedule sheet slides specification spreadsheet
    statement summary survey table timesheet transcript valuation workbook worksheet"""
)
_FILLER = "copy signed executed fully certified full final latest updated revised original completed please also"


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
        lower = scan.text[passage.start : passage.end].lower()
        if passage.kind is Kind.QUOTED or not (any(map(lower.__contains__, _HINTS)) and _CUE.search(lower)):
            continue
        sentence = scan.words(passage.start, passage.end)
        for called in _annexes(sentence) if ANNEX.search(sentence) else _papers(sentence):
            annex = annex_key(called) if ANNEX.match(called) else ""
            key_terms = _key_terms(called)
            if not key_terms and (subject := _SUBJECT.match(sentence)):
                key_terms = _key_terms(subject[1])
            found.setdefault(annex or key_terms, Enclosure(scan.span(passage), called, annex, key_terms, attachments))
    return list(found.values())


@cache
def paper_terms() -> frozenset[str]:
    return frozenset(terms(" ".join(_PAPERS)))


def _key_terms(words: str) -> frozenset[str]:
    return frozenset(terms(ANNEX.sub("", words))).difference(terms(_FILLER))


def _annexes(sentence: str) -> Iterator[str]:
    for annex in ANNEX.finditer(sentence):
        before, after = sentence[max(0, annex.start() - 70) : annex.start()], sentence[annex.end() : annex.end() + 90]
        follows = _AFTER_ANNEX.match(after)
        is_elsewhere = _ELSEWHERE.match(after) or (follows and _ELSEWHERE.match(after, follows.end()))
        is_claimed = (follows or _BEFORE_ANNEX.search(before)) and "be attached" not in before + after
        if is_claimed and not is_elsewhere and not annex["label"].islower():
            caption = _CAPTION.match(after)
            yield re.sub('["“]', "", annex[0]) + (caption[0] if caption else "")


def _papers(sentence: str) -> Iterator[str]:
    for form in _FORMS:
        # A form that opens with the thing is tried from every letter, so it is first ruled out by its ending.
        ending, flags = form.pattern.removeprefix(_THING), re.VERBOSE | re.IGNORECASE
        match = re.search(ending, sentence, flags) and re.search(form.pattern, sentence, flags)
        if not match:
            continue
        said_by = match.start("thing") if form.name_follows else match.end()
        if _NOT_YET.search(sentence, max(0, match.start() - 25), said_by):
            continue
        for thing in re.split(rf"\sand\s(?={_DETERMINER})", match["thing"]):
            called = (_END_OF_NAME.split(f"{thing} ")[0] if form.name_follows else thing).strip()
            is_paper = not paper_terms().isdisjoint(terms(called))
            if (is_paper or (form.only_of_papers and re.match(_DETERMINER, called))) and not _ITSELF.search(called):
                yield called
        return
