"""Names in running text. Only what is marked as a name is taken: capitals alone also mark headings and defined terms."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from citeboard.text.names.parts import plain_words
from citeboard.text.names.vocabulary import GIVEN_NAMES, HONORIFICS, ORGANISATION_WORDS
from citeboard.text.ordinary_words import FUNCTION_WORDS, ROLE_WORDS, is_ordinary
from citeboard.text.patterns import any_of


class Name(NamedTuple):
    start: int
    end: int
    text: str
    kind: Literal["organisation", "person"]


_FORMS = """Inc|Incorporated|Corp|Corporation|Co|Company|Ltd|Limited|LLC|L.L.C|PLLC|LP|L.P|LLP|L.L.P|PLC|plc|Plc|p.l.c|Pty
    |Pte|Pvt|N.A|National Association|P.C|ULC|DAC|GmbH|AG|KG|KGaA|SE|SA|S.A|SAS|S.A.S|SARL|Sarl|Sàrl|S.à r.l|S.a.r.l|SRL
    |S.r.l|Srl|S.L|SpA|S.p.A|S.A. de C.V|Ltda|BV|B.V|NV|N.V|AB|A/S|A.S|A.Ş|ASA|ApS|Oy|Oyj|Sp. z o.o|s.r.o|d.o.o|Kft|K.K
    |Sdn|Bhd|Berhad|FZE|FZCO|FZ-LLC|DMCC|W.L.L|JSC|OJSC|CJSC|PJSC|OOO|Aktiengesellschaft|Limited Partnership
    |Limited Liability Company"""
_FORM = any_of(spelling for form in _FORMS.split("|") for spelling in (form.strip(), form.strip().upper()))
_CAPITAL = "A-ZÀ-ÖØ-ÞĀĆČĐİŁŚŞŠŻŽА-Я"
_WORD = rf"(?:[{_CAPITAL}](?:\.[A-Z])*\.|(?:St|Bros|No)\.|(?:[0-9]|[a-z]{{1,2}}-?)?[{_CAPITAL}]\w*+(?:[-&'’.]\w++)*+)"
_SPACE = r"(?:[ \xa0]{1,2}|[ ]?\n(?=[a-z&]))"
_LINK = r"(?:&|of|de|del|da|du|van|von|der|la|al|bin|[0-9]{1,4}|\([A-Z][\w. ]{1,20}\))"
_LEGAL_FORM = rf"(?:{_FORM})(?![\w-])"
CAPITALISED_RUN = re.compile(
    rf"""(?<![\w-]) {_WORD} (?: {_SPACE} (?:{_LINK}{_SPACE}){{0,2}} {_WORD} ){{0,11}}
         (?: \.?,?\s{{1,2}} (?:(?:&|and)\s(?=C[Oo]))? {_LEGAL_FORM} ){{0,3}}""",
    re.VERBOSE,
)
_FORM_ENDING = re.compile(rf"[\s,]++{_LEGAL_FORM}(?:\.?,?\s{{1,2}}(?:&\s)?{_LEGAL_FORM}){{0,3}}")
_TOKEN = re.compile(r"\S+")
_SHORT_FORM = re.compile(r"(?:\b(?:inc|corp|co|ltd|pte|pty|bhd)|\.\w)\Z", re.IGNORECASE)
_PERSON_BEFORE = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Mx|Dr|Prof)\.|/s/|\b(?:Name|Attn|Attention|Signed|From|To|Cc|Contact):|\b[Ss]igned by)[ \t]*\Z"
)
_PERSON_AFTER = re.compile(
    r""" [ ]<[\w.]+@ | (?:,[ ]|[ ]\() (?:the\s|its\s|our\s)?
         (?i: chief | ceo | cfo | coo | president | vice | chair | director | managing | general\scounsel | secretary
            | treasurer | esq | an\sindividual | born )""",
    re.VERBOSE,
)
# Unlike "Services" or "Products", these seldom end a heading or a defined term.
_INSTITUTIONS = frozenset(
    """bank bancorp university college institute hospital foundation holdings group partners industries laboratories
    pharmaceuticals therapeutics technologies airlines airways associates ventures enterprises logistics shipping
    trading""".split()
)
_LINKS = frozenset({"of", "&", "de", "del", "da", "du", "van", "von", "der", "la", "al", "bin"})
_JURISDICTION_LEAD = re.compile(r"\b[Aa]n?\s\Z")


def find_names(text: str) -> list[Name]:
    """The organisations and people named in the text, in order and not overlapping."""
    return [
        name
        for run in CAPITALISED_RUN.finditer(text)
        if " " in run[0] or "\n" in run[0] or _titled(text, run)
        for name in _names_in(text, run)
    ]


def _titled(text: str, run: re.Match[str]) -> bool:
    return text.endswith(("Mr. ", "Mrs. ", "Ms. ", "Dr. ", "Prof. "), 0, run.start())


def _names_in(text: str, run: re.Match[str]) -> Iterator[Name]:
    start = run.start()
    for form in _FORM_ENDING.finditer(text, start, run.end()):
        if _continues(text, form, run):
            continue
        end = form.end() + (text.startswith(".", form.end()) and _SHORT_FORM.search(form[0]) is not None)
        words = _without_lead(list(_TOKEN.finditer(text, start, form.start())))
        start = end
        if words and _is_company(text, words, form[0]):
            yield Name(words[0].start(), end, text[words[0].start() : end], "organisation")
    if start == run.start():
        yield from _without_form(text, list(_TOKEN.finditer(text, start, run.end())))


def _continues(text: str, form: re.Match[str], run: re.Match[str]) -> bool:
    """In "Acme Company Holdings Ltd" and "Acme Corporation of America" the name goes on."""
    is_word = form[0].strip().lower() in ("company", "corporation", "limited", "co")
    return is_word and _FORM_ENDING.search(text, form.end(), run.end()) is not None


def _bare(word: re.Match[str]) -> str:
    return word[0].lower().strip(".,()").removesuffix("'s").removesuffix("’s")


def _without_lead(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """Drop what only stands before the name: "Whereas", "The Seller", "Chief Executive of", a heading in capitals."""
    first = 0
    for index, word in enumerate(words):
        bare = _bare(word)
        is_initial = len(bare) == 1 and (index > first or word[0].endswith("."))
        if bare == "of":
            joins = index > first and (
                _bare(words[index - 1]) in ORGANISATION_WORDS
                or not any(
                    _bare(earlier) in ROLE_WORDS or is_ordinary(_bare(earlier)) for earlier in words[first:index]
                )
                and _bare(words[first]) not in GIVEN_NAMES
            )
            first = first if joins else index + 1
        elif (bare in FUNCTION_WORDS and not is_initial) or bare in ROLE_WORDS or word[0].endswith(("'s", "’s")):
            first = index + 1 if index == first or not word[0].endswith(("'s", "’s")) else first
        elif index == first and (bare in _LINKS or bare.isdigit()) and not word[0][0].isupper():
            first += 1
    return words[first:]


def _is_company(text: str, words: list[re.Match[str]], form: str) -> bool:
    if form.strip(", \n").lower() not in (
        "company",
        "corporation",
        "limited",
        "limited liability company",
        "limited partnership",
        "co",
        "se",
        "sa",
        "ab",
        "incorporated",
    ):
        return True
    # These forms are also plain words: "the Surviving Corporation", "a Delaware Corporation".
    if _JURISDICTION_LEAD.search(text, max(0, words[0].start() - 4), words[0].start()):
        return False
    return (
        any(not is_ordinary(_bare(word)) for word in words)
        and not is_ordinary(_bare(words[0]))
        or len(words) > 2
        and not words[0][0].isupper()
        and any(not is_ordinary(_bare(word)) for word in words)
    )


def _without_form(text: str, run: list[re.Match[str]]) -> Iterator[Name]:
    if person := _person(text, run):
        yield person
        return
    words = _without_lead(run)
    bare = [_bare(word) for word in words]
    if len(words) < 2 or not (bare[-1] in _INSTITUTIONS or (bare[1] == "of" and bare[0] in _INSTITUTIONS)):
        return
    if any(word not in ORGANISATION_WORDS and len(word) > 2 and not is_ordinary(word) for word in bare):
        yield _name(text, words, "organisation")


def _person(text: str, run: list[re.Match[str]]) -> Name | None:
    first = next((i for i, word in enumerate(run) if not _is_title(_bare(word), word[0])), len(run))
    last = next((i for i in range(first, len(run)) if _bare(run[i]) == "of" or _bare(run[i]) in ROLE_WORDS), len(run))
    words = run[first:last]
    bare = [_bare(word) for word in words]
    if not 1 <= len(words) <= 5 or len(bare[-1]) < 2 or any(c.isdigit() or c in "&(" for w in words for c in w[0]):
        return None
    if any(word in ORGANISATION_WORDS or (len(word) > 1 and word in FUNCTION_WORDS) for word in bare):
        return None
    start, end = words[0].start(), words[-1].end()
    if _titled_at(text, run, first):
        return _name(text, words, "person")
    if len(words) < 2 or any(len(word) > 1 and is_ordinary(word) for word in bare[1:]):
        return None
    has_initial = len(words) == 3 and len(bare[1]) == 1 and words[1][0].endswith(".")
    is_marked = has_initial or _PERSON_BEFORE.search(text, max(0, start - 16), start) or _PERSON_AFTER.match(text, end)
    if "".join(plain_words(bare[0])[:1]) in GIVEN_NAMES or (is_marked and not is_ordinary(bare[0])):
        return _name(text, words, "person")
    return None


def _is_title(bare: str, written: str) -> bool:
    return bare in HONORIFICS or bare in ROLE_WORDS or (bare in FUNCTION_WORDS and not written.endswith("."))


def _titled_at(text: str, run: list[re.Match[str]], first: int) -> bool:
    if first:
        return _bare(run[first - 1]) in ("mr", "mrs", "ms", "dr", "prof", "professor", "sir", "dame", "captain")
    return text.endswith(("Mr. ", "Mrs. ", "Ms. ", "Dr. ", "Prof. "), 0, run[0].start())


def _name(text: str, words: list[re.Match[str]], kind: Literal["organisation", "person"]) -> Name:
    start = words[0].start()
    written = text[start : words[-1].end()].removesuffix("'s").removesuffix("’s")
    return Name(start, start + len(written), written, kind)
