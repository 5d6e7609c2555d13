"""Telling a heading from a sentence by its words alone."""

import re

from citeboard.text.ordinary_words import word_set

LONGEST = 160

_MINOR = word_set(
    """a about after against among an and and/or as at be before between but by de during etc for from in into its no
    not of on or other over per than the this through to under upon v vs with within without"""
)
_VERB = re.compile(
    r"\b(?:shall|will|may|must|should|can|is|are|was|were|be|has|have|had|means?|agrees?|do|does|hereby|we|you)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_][\w’'/-]*")
_RUN_IN = re.compile(r"[*_]{0,2}[A-Z][A-Za-z ;,/&’'-]{2,50}[A-Za-z]{3}[*_]{0,2}\.[*_]{0,2}\s*")
_LINE = re.compile(r"[^\W\d_](?:[^\W\d_]|[\s,;&/’'()–—-])+(?:(?<=[A-Z]):)?")
_SALUTATION = re.compile(r"(?:Dear|Hi|Hello|Ladies|Gentlemen|Sincerely|Regards)\b")
_OPEN_END = re.compile(r"(?:[,;]|\b(?:and|or|of|the|to|by|in))$")


def is_title_case(words: str) -> bool:
    """Whether the words are set as a heading is: "Conditions to the Merger", "GOVERNING LAW"."""
    if len(words) > LONGEST:
        return False
    found = _WORD.findall(words)
    if not found or not found[0][0].isupper() or len(found) > 18:
        return False
    for word in found:
        if word[0].islower() and word not in _MINOR:
            return False
    # A disclaimer in capitals is still a sentence.
    return not _OPEN_END.search(words[-5:]) and not (len(found) > 5 and words.isupper() and _VERB.search(words))


def is_label(words: str) -> bool:
    """Whether the words could head a clause in sentence case: "Payment terms"."""
    return words[:1].isupper() and words.count(" ") < 5 and not _VERB.search(words) and not _OPEN_END.search(words)


def is_run_in(words: str) -> bool:
    """Whether a paragraph's first sentence is really its heading: "Governing Law." """
    return _RUN_IN.fullmatch(words) is not None and is_title_case(words.rstrip())


def stands_alone(line: str) -> bool:
    """Whether an unnumbered line is set as a heading, and is no address, signature line or sentence."""
    return _LINE.fullmatch(line) is not None and is_title_case(line) and not _SALUTATION.match(line)


def clean(words: str) -> str:
    """A heading without its spacing, Markdown marks and closing punctuation."""
    return " ".join(words.replace("**", "").split()).strip("\ufeff#*_=-–—.:| ")
