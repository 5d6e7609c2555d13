"""Differences in words alone that code can see: opposites, names and added exceptions."""

import re

from citeboard.text.ordinary_words import is_ordinary
from citeboard.text.quantities import find_dates

# Each pair excludes one another in any field.
_OPPOSITES = [
    (re.compile(rf"\b(?:{one})\b", re.IGNORECASE), re.compile(rf"\b(?:{other})\b", re.IGNORECASE))
    for one, other in (
        ("in advance", "in arrears?"),
        ("gross", "net"),
        ("inclusive of", "exclusive of"),
        ("(?:greater|higher|highest|later|longer) of", "(?:lesser|lower|lowest|earlier|shorter) of"),
        ("(?:sole|absolute) discretion", "unreasonably"),
        ("best (?:efforts|endeavou?rs)", "reasonable (?:efforts|endeavou?rs)"),
        ("with(?: the)?(?: prior)?(?: written)? consent", "without(?: the| any)?(?: prior)?(?: written)? consent"),
        ("for cause", "without cause|for convenience"),
        ("arbitration", "courts?"),
    )
]
_NEGATED = re.compile(
    r"\b(?:non[- ]?|not\s+(?:be\s+)?|un|ir)(?P<word>[a-z]{3,}(?:able|ible|ive|ed|ing|course))\b", re.IGNORECASE
)
_PLAIN = re.compile(r"(?<![\w-])[a-z]{5,}\b", re.IGNORECASE)
_EXCEPTION = re.compile(
    r"""\b(?: (?: except | unless ) (?! \s+ (?:as\s+|where\s+)? (?: otherwise | expressly ) )  # not a mere pointer
            | provided ,? \s+ (?: that | however ) | other\ than | excluding | save\ (?: for | that ) | only )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_MUTUAL = re.compile(r"\b(?:(?:either|each|both|neither)\s+(?:part(?:y|ies)|sides?|of us)|mutual)", re.IGNORECASE)
_DENIAL = re.compile(
    r"""\b(?: no | not | never | neither | nor | none | nothing | cannot | without )\b
        (?! \s+ (?: \w+\s+than | (?:to\s+)? exceed | limit ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_FORBIDS = re.compile(r"\b(?:shall|will|may|must|need|is|are)\s+not\s+(?!exceed|permit|be\s+\w+\s+than)", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:cap|capped|max|maximum|min|minimum|limit|limited|floor|up to|at least)\b", re.IGNORECASE)
# "State of" and "City of" only introduce a name.
_CAPITALISED = re.compile(r"(?<=[a-z,] |.\()(?![A-Z][a-z]+ of [A-Z])[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")


def opposites(ours: str, theirs: str) -> tuple[str, str] | None:
    """Words of each side that contradict the other's, such as "exclusive" and "non-exclusive"."""
    for pair in _OPPOSITES:
        for one, other in (pair, pair[::-1]):
            said, denied = one.search(ours), other.search(theirs)
            if said and denied and not (other.search(ours) or one.search(theirs)):
                return said[0], denied[0]
    for flip, (plain, negated) in enumerate(((ours, theirs), (theirs, ours))):
        affirmed, also = (set(_PLAIN.findall(_NEGATED.sub(" ", text).lower())) for text in (plain, negated))
        also |= {match["word"].lower() for match in _NEGATED.finditer(plain)}
        for match in _NEGATED.finditer(negated):
            if (word := match["word"].lower()) in affirmed - also and not _DENIAL.search(_NEGATED.sub(" ", plain)):
                return (match[0], word) if flip else (word, match[0])
    return None


def names_in(words: str, familiar: set[str]) -> list[str]:
    """Places, bodies and standards: capitalised words in mid-sentence that are neither ordinary nor `familiar`."""
    dates = find_dates(words)
    found = (one[0] for one in _CAPITALISED.finditer(words) if not any(d.start <= one.start() < d.end for d in dates))
    unknown = (one for one in found if familiar.isdisjoint({one.casefold(), one.casefold().removesuffix("s")}))
    strange = (one for one in unknown if _is_name([word for word in one.casefold().split() if word not in familiar]))
    return list(dict.fromkeys(strange))


def _is_name(words: list[str]) -> bool:
    return len(words) > 1 or not all(map(is_ordinary, words))


def mentions(words: str, name: str) -> bool:
    """Whatever its ending: "Canadian" mentions "Canada"."""
    return all(part[: max(len(part) - 2, 4)] in words.casefold() for part in name.casefold().split())


def qualification(ours: str, theirs: str) -> str:
    """Why the draft may give less than the same figures suggest; empty if nothing shows."""
    if (exception := _EXCEPTION.search(theirs)) and not _EXCEPTION.search(ours):
        return f"the draft qualifies it (“{exception[0]}…”)"
    if _FORBIDS.search(theirs) and not _DENIAL.search(ours) and not _LIMIT.search(ours):
        return "the draft denies something that the term does not"
    if bool(_MUTUAL.search(ours)) != bool(_MUTUAL.search(theirs)):
        return "only one of the two applies to both parties"
    return ""


def one_denies(ours: str, theirs: str) -> bool:
    return bool(_DENIAL.search(ours)) != bool(_DENIAL.search(theirs))
