"""Numbers that name something rather than count it: clauses, list items, codes, addresses."""

import re

from citeboard.text.patterns import any_of, compiled
from citeboard.text.quantities.quantity import Quantity

_NOUNS = """section subsection clause subclause sub-clause article paragraph subparagraph schedule exhibit annex
    appendix attachment addendum amendment part chapter title item note rule regulation form page slide table figure
    step phase tier level grade class series version release revision suite room floor box recital footnote site
    line row column day week visit cohort arm tranche lot"""
_ABBREVIATIONS = """§ §§ ¶ # no nos no. nos. nr. № number sec. art. para para. cl. ch. p. pp. fig. v. ver. rev. ref ref.
    iso asc asu ifrs ias sfas topic u.s.c. usc c.f.r. cfr ucp imo id zip postcode tel tel. telephone phone fax
    facsimile ext. incoterms"""
LABEL_WORDS = frozenset([*_NOUNS.split(), *(f"{noun}s" for noun in _NOUNS.split()), *_ABBREVIATIONS.split()])
# These label a number only with a capital: "Day 28", but "each day 28 trucks arrive".
_ALSO_PLAIN_WORDS = frozenset(
    f"{word}{plural}"
    for word in (
        "day",
        "week",
        "site",
        "line",
        "visit",
        "note",
        "part",
        "form",
        "release",
        "level",
        "lot",
        "no",
        "title",
    )
    for plural in ("", "s")
) | {"number"}

_MORE_LABELS = compiled(
    r"""(?: \(\w{1,4}\) ){0,5}
        (?: (?: ,\s{1,4} (?:and\s|or\s)? | \s{1,4} (?:and|or|and/or|to|through|&) \s{1,4} | [ ]?-[ ]? )
            (?P<next>[0-9]) )""",
    re.VERBOSE,
)
_CODE = compiled(r"[\w]++(?:[-/.:,'](?=[0-9])\w++|[-/_]\w++)*+")
_CODE_GOES_ON = compiled(r"[a-z_0-9]|[/:.,][0-9]|\([a-z]{1,4}\)|-[0-9]++[-/a-z]|-0[0-9]|-[a-z]\b|[ ]floor\b")
_PHONE = compiled(
    r"""(?<=\+) \d{1,3} (?: [ .-]? \(?\d{1,4}\)? ){3,6} | (?:1[-.])? \d{3} (?: \)[ -]? | [-.] ) \d{3} [-.\s] \d{4}
      | 0\d{2,4} [ ] \d{3,4} [ ]? \d{3,4} | \d{5}-\d{4} | \d{3}-\d{4} | \d{2}-\d{7}""",
    re.VERBOSE,
)
_STREETS = "street st avenue ave road rd boulevard blvd drive lane way place plaza square parkway highway court quay"
_STREET = compiled(rf"(?:[ ](?:[A-Z][\w.]*|\d+(?:st|nd|rd|th))){{1,3}}[ ](?i:{any_of(_STREETS.split())})\b")
_STATUTE = compiled(r"\s(?:u\.?s\.?c|c\.?f\.?r)\b")
_LIST_MARKER = compiled(r"[.)][ \t\xa0]+\S")
_RUN_IN_MARKER = compiled(r"\)[ ]|\.[ \t\xa0]+[A-Z]")
_CLAUSE_NUMBER = compiled(r"[1-9][0-9]?\.[0-9]{1,2}\.?[^\S\n\t]*+[\"“]?[A-Z][A-Za-z ]")
_PAGE_ENDS = compiled(r"[ ]*\n[ ]*\n")
_STATE = compiled(r",\s+(?:[A-Z]{2}|[A-Z]\.[A-Z]\.|[A-Z][a-z]+(?: [A-Z][a-z]+)?),?\s+\Z")
_LONGEST_COUNT = 9  # more digits than this with no separator is a reference number


def phone_end(folded: str, at: int) -> int:
    """Where the phone number or postcode that starts here ends, or 0."""
    match = _PHONE.match(folded, at)
    return match.end() if match and not folded[match.end() : match.end() + 1].isdigit() else 0


def code_end(folded: str, at: int) -> int:
    """Where the run of letters, digits and joining marks that starts here ends."""
    match = _CODE.match(folded, at)
    return match.end() if match else at + 1


def follows_label(text: str, folded: str, at: int) -> bool:
    since = max(0, at - 16)
    before = folded[since:at]
    words = before.rstrip(": ").rsplit(None, 1)
    if not words or before.endswith("\n"):
        return False
    word = words[-1].lstrip('(["')
    if word not in LABEL_WORDS:
        return word[-1:] in ("§", "#")
    if word in _ALSO_PLAIN_WORDS or (word.endswith("s") and ":" in before[-3:]):
        return text[since + before.rfind(word)].isupper() and ":" not in before[-3:]
    return True


def next_label(folded: str, at: int) -> int:
    """After the "4.1" of "Sections 4.1(a), 4.2 and 5", where the next number starts, or 0."""
    match = _MORE_LABELS.match(folded, at)
    return match.start("next") if match else 0


def is_label(text: str, folded: str, number: Quantity) -> bool:
    """Whether a bare number in figures is, by its shape and place, a marker, a code or part of an address."""
    start, end, written = number.start, number.end, number.text
    if _CODE_GOES_ON.match(folded, end) or _STATUTE.match(folded, end):
        return True
    before = folded[max(0, start - 24) : start]
    lead = before.rstrip(" \t")
    opens_line = lead.endswith("\n") or not lead
    if not written.lstrip("-").isdigit():
        in_sentence = not opens_line and text[start - len(before) + len(lead) - 1].islower()
        return not in_sentence and _CLAUSE_NUMBER.match(text, start) is not None
    if written[0] == "-":
        return folded.startswith("-", end)  # page "-12-"
    if len(written) > _LONGEST_COUNT or (written[0] == "0" and len(written) > 1):
        return True
    if len(written) <= 3 and lead.endswith("\n\n") and _PAGE_ENDS.match(folded, end):
        return True
    if len(written) <= 2 and (opens_line or lead.endswith((".", ":", ";"))):
        return (_LIST_MARKER if opens_line else _RUN_IN_MARKER).match(text, end) is not None
    if len(written) == 5 and _STATE.search(text, max(0, start - 30), start):
        return True
    return _STREET.match(text, end) is not None
