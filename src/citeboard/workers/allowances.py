"""Words of a model's own that look like a figure or a name, and state nothing about the documents."""

import re
from functools import lru_cache

_ABOUT_THE_EVIDENCE = re.compile(
    r"(?:(?<=\bthe )|(?<=\bthe last )|(?<=\bthe first ))two\b(?! (?:years|months|weeks|days)\b)|"
    r"\bone(?=[.,;:]| (?:of|is|was|has|that|which|in|on|for|and|or)\b)|"
    r"\b(?:one|two|three|four|five) (?=(?:different |other )?"
    r"(?:document|source|spelling|version|figure|value|clause|passage|statement|point|step|way)s?\b)",
    re.IGNORECASE,
)
_OWN_NUMBER = re.compile(
    r"(?:\A|(?<=\| ))(?:Rank|Priority|Issue|Point|Step|Finding) \d{1,2}(?=[:.)] | \||\Z)|\A\d{1,2}[.)] (?=[A-Z])"
)
# Their capital only opens a sentence, though they may stand next to a name.
_ADVICE = re.compile(
    r"\b(?:Accept|Add|Amend|Ask|Chase|Clarify|Confirm|Conform|Correct|Delete|Escalate|Expect|Identify|Inform|Insert"
    r"|Keep|Kept|Left|Notify|Obtain|Reinstate|Remind|Remove|Reopen|Replace|Request|Require|Restore|Revise|Seek|Strike"
    r"|Substitute|Tell|Verify|Withdraw)\b"
)
_PLURAL_INITIALS = re.compile(r"(?<=\b[A-Z]/[A-Z])s\b")  # "L/Cs"
_UNIT_OF_A_COLUMN = re.compile(r"[$€£] (?:thousand|million|billion)s?\b")
_SHORTEST_ABBREVIATION = 3


@lru_cache(maxsize=16_384)  # each statement is checked on arrival, and again when it is taken in
def without_own_words(statement: str) -> str:
    for own in (_PLURAL_INITIALS, _OWN_NUMBER, _ABOUT_THE_EVIDENCE, _UNIT_OF_A_COLUMN):
        statement = own.sub("", statement)
    return _ADVICE.sub(lambda verb: verb[0].lower(), statement)


def spells_out(text: str, abbreviation: str) -> bool:
    """Whether "SAE" or "SAEs" could stand for words such as "serious adverse event" in the text."""
    letters = abbreviation.removesuffix("s")
    if not (letters.isalpha() and letters.isupper() and len(letters) >= _SHORTEST_ABBREVIATION):
        return False
    return re.search(r"[ -]".join(rf"\b{letter}[a-z]{{2,}}" for letter in letters), text, re.IGNORECASE) is not None
