"""Words of a model's own that look like a figure or a name, and state nothing about the documents."""

import re
from datetime import date
from functools import lru_cache

from citeboard.text.ordinary_words import FUNCTION_WORDS

_ABOUT_THE_EVIDENCE = re.compile(
    r"(?:(?<=\bthe )|(?<=\bthe last )|(?<=\bthe first ))two\b(?! (?:years|months|weeks|days)\b)|"
    r"\b(?:one|two|three|four|five) (?=(?:different |other )?"
    r"(?:document|source|spelling|version|figure|value|clause|passage|statement|point|step|way)s?\b)",
    re.IGNORECASE,
)
_NO_NOUN = "|".join(sorted(FUNCTION_WORDS - {"per", "more", "other"}))
_PRONOUN = re.compile(rf"one(?=[.,;:]| (?:{_NO_NOUN})\b)", re.IGNORECASE)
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
_NIL_CELL = re.compile(r"(?:\A|(?<=\| ))[$€£]?0(?:\.00)?(?= \|)")
_UNIT_OF_A_COLUMN = re.compile(r"[$€£] (?:thousand|million|billion)s?\b")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SHORTEST_ABBREVIATION = 3


@lru_cache(maxsize=16_384)  # each statement is checked on arrival, and again when it is taken in
def without_own_words(statement: str) -> str:
    from citeboard.text.quantities import find_quantities  # slow to import, and a local answer needs none of it

    for own in (_PLURAL_INITIALS, _OWN_NUMBER, _ABOUT_THE_EVIDENCE, _NIL_CELL, _UNIT_OF_A_COLUMN):
        statement = own.sub("", statement)
    if _PRONOUN.search(statement):  # but "fifty-one" and "one and a half" stay whole
        for one in reversed(find_quantities(statement)):
            if one.text.lower() == "one" and _PRONOUN.match(statement, one.start):
                statement = statement[: one.start] + statement[one.end :]
    return _ADVICE.sub(lambda verb: verb[0].lower(), statement)


def is_sound_weekday(words: str, statement: str) -> bool:
    """Whether the words are a weekday on which a date of the statement falls, or that is only "the Friday before"."""
    from citeboard.text.quantities import find_quantities

    if words not in _WEEKDAYS:
        return False
    dates = [one for one in find_quantities(statement) if one.kind == "date" and not one.ambiguous]
    fits = {one: date(*one.dates[0][:3]).weekday() == _WEEKDAYS.index(words) for one in dates if all(one.dates[0][:3])}
    leads, trails = re.compile(rf"{words},? (?:the )?\Z"), re.compile(rf",? \(?(?:(?:which )?is )?(?:a )?{words}")
    beside = [one for one in fits if leads.search(statement, 0, one.start) or trails.match(statement, one.end)]
    is_dated = all(fits[one] for one in beside) and any(fits.values())
    relative = rf"\b(?:the {words} (?:before|after)|(?:previous|preceding|next|following) {words})\b(?! ?[,(]? ?\d)"
    return is_dated or len(re.findall(relative, statement)) == statement.count(words)


def spells_out(text: str, abbreviation: str) -> bool:
    """Whether "SAE" or "SAEs" could stand for words such as "serious adverse event" in the text."""
    letters = abbreviation.removesuffix("s")
    if not (letters.isalpha() and letters.isupper() and len(letters) >= _SHORTEST_ABBREVIATION):
        return False
    return re.search(r"[ -]".join(rf"\b{letter}[a-z]{{2,}}" for letter in letters), text, re.IGNORECASE) is not None
