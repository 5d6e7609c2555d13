"""What the coherence check knows of English."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from citeboard.search.analysis import stem
from citeboard.text.ordinary_words import word_set

# These change neither what a sentence is about nor what it says of it.
FILLERS = word_set(
    """the a an of in on at to by for from with as that which its their his her and is are was were be been being am has
    have had do does did shall will must may can could would might should there s hereby currently still already yet
    also however actually indeed fact moreover furthermore therefore thus then fully remain remains remained per every
    each any either than more less fewer least most up within exceed exceeds exceeding about approximately around
    roughly equal equals amount amounts amounted totalled totaled totals stands stood reached came comes set
    took takes place occurred occurs happened entitled obliged ever"""
)
NEGATIONS = word_set("not no never cannot neither none nobody nothing")
UNIVERSALS = word_set("all every each both")
PARTIALS = word_set("some several few certain")
CONDITIONS = word_set("if unless when whenever where provided whether until once while except who whose which")
# Semicolons part the groups.
_SYNONYMS = """
    pay paid payable due; start begin began begun commence; expire end; buy bought purchase acquire; sell sold;
    lend lent; sign execute; year annual annually annum yearly; month monthly; quarter quarterly; week weekly;
    day daily; employee staff; agreement contract; found establish incorporate; give gave given; hold held; make made
"""
# Slashes part the sides, which exclude each other. Any other form of a line's first word is on its first side.
_OPPOSITES = """
    increase increases increased rise rises rose risen grow grows grew grown climbed
        / decrease decreases decreased fall falls fell fallen declined declines dropped drops shrank;
    permitted allowed / prohibited forbidden barred banned; permits allows / prohibits forbids bars bans;
    include includes included including inclusive / exclude excludes excluded excluding; advance / arrears arrear;
    mandatory compulsory required / optional voluntary; higher / lower; above / below; better / worse; true / false;
    improved improves / worsened worsens deteriorated; profit profitable / loss; surplus / deficit; positive / negative;
    won / lost; passed succeeded / failed; present / absent; guilty / innocent; upheld affirmed / overturned reversed;
    public / private; permanent / temporary; senior / subordinated junior; fixed / floating variable; early / late;
    faster / slower; longer / shorter; stronger / weaker; complied complies / breached breaches violated violates
"""
# A state that a matter usually leaves comes first.
_STATES = """
    pending / approved accepted granted / rejected denied refused dismissed / withdrawn;
    active force effect / terminated cancelled canceled revoked expired lapsed / suspended;
    open / closed resolved; ongoing underway progress / complete completed finished / abandoned;
    alive / dead deceased; vacant / occupied; draft / final
"""
_DENIED = """
    invalid void:valid; ineligible:eligible; incomplete:complete; inactive:active; insufficient:sufficient;
    inaccurate:accurate; incorrect:correct; inadequate:adequate; ineffective:effective; insolvent:solvent;
    inapplicable:applicable; illegal:legal; irrevocable:revocable; irrevocably:revocably; impossible:possible;
    insignificant:significant; immaterial:material; unpaid outstanding overdue:paid; unsafe:safe; unfit:fit
"""
_DENIABLE = ("ed", "able", "ible", "ful", "al", "ing")
_STATES_DENIED = word_set("unpaid outstanding overdue unsigned inactive incomplete unresolved unapproved")


class Sense(NamedTuple):
    base: str  # shared by a word's forms, its synonyms and its opposites
    side: int = 0
    is_denied: bool = False  # "unsecured" is "secured", denied
    kind: Literal["opposite", "status"] = "opposite"


@lru_cache(maxsize=16_384)
def sense(word: str) -> Sense:
    """Of a word in lower case."""
    if plain := _denied().get(word) or _without_prefix(word):
        return sense(plain)._replace(is_denied=True, kind="status" if word in _STATES_DENIED else "opposite")
    if known := _sides().get(word):
        return known
    return Sense(_synonyms().get(stem(word)) or stem(word))


def _without_prefix(word: str) -> str:
    if word.startswith("non") and len(word) > 7:
        return word[3:]
    is_denial = word.startswith("un") and not word.startswith(("under", "unit", "univ")) and word.endswith(_DENIABLE)
    return word[2:] if is_denial and len(word) > 5 else ""


@cache
def _synonyms() -> dict[str, str]:
    return {stem(word): stem(group.split()[0]) for group in _SYNONYMS.split(";") for word in group.split()}


@cache
def _denied() -> dict[str, str]:
    groups = (group.strip().split(":") for group in _DENIED.split(";"))
    return {word: plain for words, plain in groups for word in words.split()}


@cache
def _sides() -> dict[str, Sense]:
    return {
        word: Sense(stem(line.split()[0]), side, kind="status" if table is _STATES else "opposite")
        for table in (_OPPOSITES, _STATES)
        for line in table.split(";")
        for side, words in enumerate(line.split("/"))
        for word in words.split()
    }
