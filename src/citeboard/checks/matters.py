"""Which documents concern the same matter. Only those are ever compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

from citeboard.checks.scan import Scan
from citeboard.records.entries import Ruling
from citeboard.text.names import find_names, name_key
from citeboard.text.names.parts import take_apart
from citeboard.text.names.vocabulary import GIVEN_NAMES, ORGANISATION_WORDS, REGIONS
from citeboard.text.ordinary_words import is_ordinary

IDENTIFIER = re.compile(
    r"(?<![\w/.-])(?=[A-Z0-9/-]{0,30}\d)(?=[0-9/-]{0,30}[A-Z])[A-Z0-9]++(?:[/-][A-Z0-9]++){0,6}+(?!\w)"
)
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]{3,}")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-_ ]?(?:Q\d|\d\d))?|Q\d")
_NUMERALS = re.compile(r"[\W\d_]+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)
AMENDING_TITLE = re.compile(
    r"\b(?:amendment|addendum|variation|modification|supplement|side letter|change order|endorsement|waiver)\b",
    re.IGNORECASE,
)
_SHORTEST_IDENTIFIER = 6
_SHORT_DOCUMENT = 12_000  # is about all that it names; a longer one, about what it opens with
_FULL_CONTRACT = 20_000
_OPENING = 2500
_COMMONEST = 60  # a name in more documents than this is the user's own, and tells no matter from another
_LARGEST_MATTER = 200
_SMALL_FOLDER = 30


class Profile(NamedTuple):
    """What is kept of a document to relate it to others."""

    id: int
    name: str
    title: str
    date: str
    characters: int
    is_mail: bool
    parties: frozenset[str]  # the leading word of each party that it declares
    subjects: frozenset[str]  # keys of the names and identifiers that it is about
    mentions: frozenset[str]  # those, and its other proper words


def profile(scan: Scan) -> Profile:
    content = scan.content
    reach = _OPENING if len(scan.text) > _SHORT_DOCUMENT else _SHORT_DOCUMENT
    opening = f"{content.title}\n{scan.text[:reach]}"
    is_short = reach == _SHORT_DOCUMENT
    names = scan.names if is_short else find_names(scan.text[: 2 * reach])  # a plan needs no more of a long one
    names = [name for name in names if name.start < reach]
    parties = frozenset(_leading_word(party.name) or name_key(party.name) for party in content.parties)
    subjects = {f"#{code}" for code in IDENTIFIER.findall(opening) if _is_telling(code)}
    subjects |= {name_key(name.text) for name in names if " " in name.text}
    subjects |= parties | {_leading_word(name.text) for name in names if name.kind == "organisation"}
    subjects.discard("")
    mentions = subjects | {word.lower() for word in _CAPITALISED.findall(opening) if not is_ordinary(word.lower())}
    return Profile(
        scan.document.id,
        scan.document.name,
        content.title,
        content.date,
        len(scan.text),
        scan.is_mail,
        parties,
        frozenset(subjects),
        frozenset(mentions),
    )


def find_matters(profiles: Sequence[Profile], rulings: Sequence[Ruling] = ()) -> list[list[Profile]]:
    """Every document is in one matter, which may hold nothing else. The order given is kept."""
    matter_of = {one.id: [one] for one in profiles}

    def join(a: int, b: int) -> None:
        small, large = sorted((matter_of[a], matter_of[b]), key=len)
        if small is not large and len(small) + len(large) <= _LARGEST_MATTER:
            large += small
            matter_of.update(dict.fromkeys((one.id for one in small), large))

    for ruling in rulings:
        if ruling.document in matter_of and ruling.other in matter_of:
            join(ruling.document, ruling.other)
    for a, b in _links(profiles):
        join(a.id, b.id)
    for folder in _small_folders(profiles):
        main = max(folder, key=lambda one: len(matter_of[one.id]))
        for stray in folder:
            is_main = len(matter_of[main.id]) * 2 >= len(folder)
            if len(matter_of[stray.id]) == 1 and not stray.parties and (is_main or not stray.subjects):
                join(stray.id, main.id)
    matters: dict[int, list[Profile]] = defaultdict(list)
    for one in profiles:
        matters[id(matter_of[one.id])].append(one)
    return list(matters.values())


def have_other_parties(a: Profile, b: Profile) -> bool:
    """Whether each declares a party that the other does not mention, as two of one company's contracts do."""
    return bool(a.parties - b.mentions and b.parties - a.mentions)


def are_separate_contracts(a: Profile, b: Profile) -> bool:
    """Two full agreements between the same parties each have terms of their own."""
    return bool(a.parties and b.parties) and a.title != b.title and min(a.characters, b.characters) > _FULL_CONTRACT


def are_of_a_series(a: Profile, b: Profile) -> bool:
    """Whether their titles differ only in a number or date, or their names only in a year."""
    if a.is_mail or b.is_mail:
        return False
    if _without(_YEAR, a.name) == _without(_YEAR, b.name):
        return True
    is_other_issue = a.title != b.title or (a.date != b.date and not (a.parties or b.parties))
    return is_other_issue and _without(_NUMERALS, a.title) == _without(_NUMERALS, b.title) != ""


def with_implied_parties(matter: Sequence[Profile]) -> list[Profile]:
    """A letter declares no parties, but is about those of the matter's contracts that it mentions."""
    declared = frozenset().union(*(one.parties for one in matter))
    return [one if one.parties else one._replace(parties=one.mentions & declared) for one in matter]


def _links(profiles: Sequence[Profile]) -> Iterator[tuple[Profile, Profile]]:
    """Pairs that belong together, those with the rarest bond first."""
    named = {one.name: one for one in profiles}
    for one in profiles:
        if message := named.get(one.name.rpartition("/")[0]):
            yield one, message
    subjects = {key for one in profiles for key in one.subjects}
    holders: dict[str, list[Profile]] = defaultdict(list)
    for one in profiles:
        for key in one.mentions & subjects:
            holders[key].append(one)
    for key in sorted(holders, key=lambda key: (len(holders[key]), key)):
        if len(holders[key]) <= (_LARGEST_MATTER if key.startswith("#") else _COMMONEST):
            yield from (pair for pair in combinations(holders[key], 2) if _is_bond(key, *pair))


def _is_bond(key: str, a: Profile, b: Profile) -> bool:
    if have_other_parties(a, b):
        return False
    if min(a.characters, b.characters) > _SHORT_DOCUMENT and not key.startswith("#"):
        return key in a.parties & b.parties or len(a.subjects & b.subjects) > 1
    if key in a.subjects and key in b.subjects:
        return True
    about, other = (a, b) if key in a.subjects else (b, a)
    return key in about.subjects and not other.parties and other.characters <= _SHORT_DOCUMENT


def _small_folders(profiles: Sequence[Profile]) -> list[list[Profile]]:
    """People file a matter's papers together, and a note or a spreadsheet may name nobody."""
    folders: dict[PurePosixPath, list[Profile]] = defaultdict(list)
    for one in profiles:
        folders[PurePosixPath(one.name).parent].append(one)
    return [folder for folder in folders.values() if len(folder) <= _SMALL_FOLDER]


@lru_cache(maxsize=1024)
def _without(pattern: re.Pattern[str], words: str) -> str:
    return pattern.sub("", words).lower()


def _is_telling(code: str) -> bool:
    return len(code) >= _SHORTEST_IDENTIFIER and sum(map(str.isdigit, code)) >= 3 and not code.startswith(("EX-", "FY"))


def _leading_word(name: str) -> str:
    """The word by which people shorten an organisation's name, if it is a rare one."""
    word = next(iter(take_apart(name).words), "")
    is_common = is_ordinary(word) or word in ORGANISATION_WORDS or word in REGIONS or word in GIVEN_NAMES
    return "" if is_common or len(word) < 4 else word
