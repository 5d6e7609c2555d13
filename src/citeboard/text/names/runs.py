"""Runs of capitalised words: the stretches of a text in which a name may stand."""

import re

from citeboard.text.patterns import any_of

_FORMS = """Inc|Incorporated|Corp|Corporation|Co|Company|Ltd|Limited|LLC|L.L.C|PLLC|LP|L.P|LLP|L.L.P|PLC|plc|Plc|p.l.c
    |Pty|Pte|Pvt|N.A|National Association|P.C|ULC|DAC|GmbH|AG|KG|KGaA|SE|SA|S.A|SAS|S.A.S|SARL|Sarl|Sàrl|S.à r.l|S.a.r.l
    |SRL|S.r.l|Srl|S.L|SpA|S.p.A|S.A. de C.V|Ltda|BV|B.V|NV|N.V|AB|A/S|A.S|A.Ş|ASA|ApS|Oy|Oyj|Sp. z o.o|s.r.o|d.o.o|Kft
    |K.K|Sdn|Bhd|Berhad|FZE|FZCO|FZ-LLC|DMCC|W.L.L|JSC|OJSC|CJSC|PJSC|OOO|Aktiengesellschaft|Limited Partnership
    |Limited Liability Company"""
_SPELLINGS = [spelling for form in _FORMS.split("|") for spelling in (form.strip(), form.strip().upper())]
_FORM = rf"{any_of(_SPELLINGS)}(?![\w-])"
# After a comma or a full stop, these are a new phrase or a state: "the Parent, Company and…", "Reno, NV".
_NOT_AFTER_MARK = r"(?!(?i:company|corporation|co|nv|ab|se|sa|ag)\b)"
_NEXT_FORM = (
    rf"(?:\.?[ \xa0]{{1,2}}(?:&|and)[ ](?=C[Oo])|[ \xa0]{{1,2}}|\.?,?(?:[ \xa0]{{1,2}}|\n){_NOT_AFTER_MARK}){_FORM}"
)
_CAPITAL = "A-ZÀ-ÖØ-ÞĀĆČĐİŁŚŞŠŻŽА-Я"
_ALPHABETIC = "0-9A-Za-zÀ-ÖØ-öø-ӿḀ-ỿ"  # not `\w`: Chinese sets a Latin name between its words without a space
_WORD = rf"""(?: [{_CAPITAL}] (?:\.[A-Z])*+ \. | (?:St|Bros|No)\.
               | (?:[0-9]|[a-z]{{1,2}}-?)? [{_CAPITAL}] [{_ALPHABETIC}]*+
                 (?: [-&'’][{_ALPHABETIC}]++ | \.[a-z]{{2,3}}\b )*+ )"""
_SPACE = r"[ \xa0]{1,2}"
LINKS = frozenset({"&", "of", "de", "del", "da", "du", "van", "von", "der", "la", "al", "bin"})
_LINK = rf"(?:{any_of(LINKS)}|[0-9]{{1,4}}|\([A-Z][\w. ]{{1,20}}\))"

RUN = re.compile(
    rf"(?<![{_ALPHABETIC}-]){_WORD}(?:{_SPACE}(?:{_LINK}{_SPACE}){{0,2}}{_WORD}){{0,11}}(?:{_NEXT_FORM}){{0,3}}",
    re.VERBOSE,
)
FORM_ENDING = re.compile(rf"(?:{_NEXT_FORM}){{1,4}}")
_TOKEN = re.compile(r"\S+")

Word = re.Match[str]


def words_between(text: str, start: int, end: int) -> list[Word]:
    return list(_TOKEN.finditer(text, start, end))


def bare(word: Word) -> str:
    """In lower case, without punctuation or a possessive ending."""
    return without_possessive(word[0].lower().strip(".,()"))


def without_possessive(written: str) -> str:
    return written.removesuffix("'s").removesuffix("’s")
