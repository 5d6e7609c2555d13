"""Finds cross-references and the sections that they point to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from citeboard.documents.passages import fold, passages_in
from citeboard.documents.structure.markers import (
    ANNEX_WORDS,
    CLAUSE_WORDS,
    ROMAN,
    division_value,
    letter_value,
    roman_value,
)
from citeboard.records.content import Content, Kind, Reference

# Grouped by first letter, so that the search skips ahead quickly.
_WORD = re.compile(
    r"""(?: [Ss](?:ection|ubsection|ub-section|ubclause|ub-clause|ubparagraph|ub-paragraph|chedule|ECTION|CHEDULE)
          | [Cc](?:lause|LAUSE) | [Pp](?:aragraph|ARAGRAPH) | [Aa](?:rticle|nnex(?:ure)?|ppendix|ttachment)
          | A(?:RTICLE|NNEX|PPENDIX|ddendum) | E(?:xhibit|XHIBIT) | Item | Note | Part | §
        ) (?P<plural>e?s|S|§)? \s{0,3}""",
    re.VERBOSE,
)
_BRACKETS = r"(?:\(\w{1,5}\))"
_SPACED_ITEM = rf"\ (?=\((?:[a-z]|{ROMAN})\)(?:[,.;()]|\ (?:of|above|below|here|and|or|shall)))"  # "Section 2 (a) of"
_LABEL = re.compile(
    rf"""(?: (?P<base>\d{{1,4}}(?:\.\d{{1,4}}){{0,5}}(?:[A-Z]{{1,2}}|[a-z])?|{ROMAN.upper()}|[A-Z]{{1,2}})
             (?:\.(?:\d{{1,2}}|[A-Za-z])){{0,3}} (?:(?<=[A-Z])-\d{{1,2}})? (?![\w%]) )?
         (?: (?:{_SPACED_ITEM})? {_BRACKETS}{{1,6}} )?""",
    re.VERBOSE,
)
_CAPTION = r"(?:\s{0,2}[(\[][A-Z][^()\[\]]{3,80}[)\]])?"
_EXCEPTION = r"(?:\s\((?:other than|except|excluding|including)\s(?:[^()]|\(\w{1,5}\)){1,120}\))?"
_NEXT = re.compile(rf"{_CAPTION}{_EXCEPTION}(?:,?\s+(?:and/or|and|or|through|to)\s+|,\s*|\s?[-–]\s?)")
_OF = re.compile(
    rf"""{_CAPTION} ,? (?:\s+(?:et\ seq\.|inclusive,?))? \s+
    (?: (?P<there>thereof|thereto|thereunder)
      | (?P<link>of|to|under|in) \s+
        (?: (?P<this>[Tt]his|THIS|[Tt]hese)\s+ | (?P<article>the|such|that|said|each|any)\s+ )?
        (?P<name>[A-Z\d][\w.-]*(?:\s+[A-Z][\w.-]*){{0,6}})?
    )""",
    re.VERBOSE,
)
_STATUTE_BEFORE = re.compile(
    r"(?:\b(?:Code|Act|Regulations?|Regs?\.|Rules?|Law|ERISA|UCC|DGCL|IRC|ASC|S-K)|U\.?S\.?C\.?|C\.?F\.?R\.?),?\s*$"
)
_IN_DEFINITION = re.compile(
    r"""(?:(?:,|,?\s+(?:and|or|through|to))\s+(?:\(\w{1,5}\)){1,4}){0,10}
    \s+of\s+the\s+definition\s+of\s+(?:the\s+term\s+)?[“"]?([A-Z][^“”"();]{0,60})""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\d+|[^\W\d]+")
_INSTRUMENT = re.compile(r"\b(?:(?:act|code|law|statute|regulation|rule|title|agreement|standard)s?|terms)\b")
_OWN_NAMES = frozenset({"agreement", "contract", "terms"})
_DIVISIONS = ("Article", "Item", "Note", "Part")
_OTHER_WORDS = {"": (*CLAUSE_WORDS, "Article"), "Article": ("",)}
_NAMED = frozenset(ANNEX_WORDS + _DIVISIONS)
_LONGEST_LIST = 30
_SEARCHED = 20_000  # characters of a section, for an item that runs in its text

_Key = tuple[str, ...]


class _Mention(NamedTuple):
    start: int
    end: int
    word: str  # "Exhibit"; empty for a section, clause or paragraph
    label: str


def find_references(content: Content) -> list[Reference]:
    text = content.text
    targets = _Targets(content)
    own_numbers = {section.start for section in content.sections}
    references: list[Reference] = []
    for word in _WORD.finditer(text):
        mentions = list(_mentions(text, word))
        touched = passages_in(content, word.start(), word.start()) if mentions else ()
        if not touched:
            continue
        passage = content.passages[touched[0]]
        is_own_number = not text[passage.start : word.start()].strip("#*_| ") and (
            passage.start in own_numbers or passage.kind is Kind.HEADING
        )
        if is_own_number or passage.kind in (Kind.CONTENTS, Kind.FURNITURE):
            continue
        is_external, holder = _instrument(content, mentions)
        for mention in mentions:
            label = f"{mention.word} {mention.label}".lstrip()
            reference = Reference(mention.start, mention.end, label, external=is_external)
            if not is_external:
                targets.resolve(reference, mention, passage.section, holder)
            references.append(reference)
    _mark_statutes(references, targets)
    return sorted(references, key=lambda reference: reference.start)


def _mentions(text: str, word: re.Match[str]) -> Iterator[_Mention]:
    """The items of "Sections 2.1, 2.3(a) and (b)". A range gives its two ends."""
    if text[word.start() - 1 : word.start()].isalpha() or word[0][-1].isalpha():
        return
    name = word[0].strip().removesuffix(word["plural"] or "").capitalize()
    name = name if name in _NAMED else ""
    start, position, previous = word.start(), word.end(), ""
    for _ in range(_LONGEST_LIST):
        match = _LABEL.match(text, position)
        if not match or not (label := match[0].replace(" ", "")):
            return
        if match["base"] and match["base"].isalpha() and len(match["base"]) == 2 and not roman_value(match["base"]):
            return  # "SECTION OF"
        if previous:
            if not (label := _continued(previous, label, bool(word["plural"]))):
                return
        elif not match["base"] and name:
            return
        yield _Mention(start, match.end(), name, label)
        if not (joint := _NEXT.match(text, match.end())):
            return
        start = position = joint.end()
        previous = label


def _continued(previous: str, label: str, is_plural: bool) -> str:
    """The next label of a list in full; nothing if it is some other number, as in "Section 5 and 10 days"."""
    if not label.startswith("("):
        is_alike = label[0].isdigit() == previous[0].isdigit() and ("." in label) == ("." in previous)
        return label if is_alike and (is_plural or "." in label) else ""
    first = label[1 : label.index(")")]
    for bracket in reversed(list(re.finditer(r"\((\w+)\)", previous))):
        for value in (roman_value, letter_value, lambda number: int(number) if number.isdecimal() else None):
            before, after = value(bracket[1]), value(first)
            if (
                before
                and after
                and bracket[1].islower() == first.islower()
                and 0 < after - before <= (20 if is_plural else 7)
            ):
                return previous[: bracket.start()] + label
    return ""


def _instrument(content: Content, mentions: list[_Mention]) -> tuple[bool, _Mention | None]:
    """Whether the mentions point outside the document, and the part of it that they are said to be in."""
    text, first = content.text, mentions[0]
    if first.word in ("", "Part") and _STATUTE_BEFORE.search(text[max(0, first.start - 16) : first.start]):
        return True, None
    of = _OF.match(text, mentions[-1].end)
    if not of or of["there"]:
        return bool(of), None
    if of["name"] and (word := _WORD.match(text, of.start("name"))) and of["link"] in ("of", "in"):
        holders = list(_mentions(text, word))
        if holders:
            is_external = _OF.match(text, holders[0].end) is not None and _instrument_named(content, holders[0])
            return is_external, holders[0]
    return _instrument_named(content, mentions[-1]), None


def _instrument_named(content: Content, mention: _Mention) -> bool:
    of = _OF.match(content.text, mention.end)
    if not of or of["this"] or not of["name"] or _WORD.match(of["name"]):
        return False
    if of["link"] != "of" and not (of["link"] == "to" and mention.word in ANNEX_WORDS):
        return of["link"] == "under" and of["name"].rstrip(".").endswith(("Act", "Code"))
    name = fold(of["name"]).lower().split(". ")[0].rstrip(".")
    if not of["article"] and name.endswith("s") and not of["name"].isupper() and not _INSTRUMENT.search(name):
        return False  # "a borrowing under Section 2.3 of Term Loans"
    return name not in _OWN_NAMES and name != content.title.lower()


def _mark_statutes(references: list[Reference], targets: "_Targets") -> None:
    """ "Section 409A" is the Code's wherever it has no target here, once the document has said so."""

    def stem(reference: Reference) -> str:
        return reference.label.partition("(")[0]

    elsewhere = {stem(reference) for reference in references if reference.external}
    for reference in references:
        if reference.section is None and (base := stem(reference)):
            leading = base.partition(".")[0].rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
            is_far_beyond = leading.isdecimal() and int(leading) > max(100, 2 * targets.highest)
            reference.external |= is_far_beyond or (base in elsewhere and "." not in base)


def _key(number: str) -> _Key:
    """ "2.06(a)" and "2.6.a" are one clause, and "Article IV" is "Article 4"."""
    tokens = [token.lstrip("0") or "0" for token in _TOKEN.findall(number)]
    if len(tokens) > 1 and tokens[0] in _DIVISIONS:
        tokens[1] = str(division_value(tokens[1]) or tokens[1])
    return tuple(tokens)


class _Targets:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.numbered: dict[tuple[int | None, _Key], list[int]] = {}  # by annex and number
        self.annexes: list[int | None] = []
        self.items: dict[tuple[int, str], int] = {}  # by parent and last bracket
        self.terms: dict[str, int] = {}
        self.highest = 0
        for index, section in enumerate(content.sections):
            outer = None if section.parent is None else self.annexes[section.parent]
            self.annexes.append(index if section.annex else outer)
            if section.parent is not None and section.number.endswith(")"):
                self.items.setdefault((section.parent, section.number[section.number.rindex("(") :]), index)
            if section.heading.startswith("“"):
                self.terms.setdefault(section.heading.strip("“”"), index)
            if key := _key(section.number):
                self.numbered.setdefault((outer, key), []).append(index)
                if key[0].isdecimal():
                    self.highest = max(self.highest, int(key[0]))

    def resolve(self, reference: Reference, mention: _Mention, here: int | None, holder: _Mention | None) -> None:
        annex = None if here is None else self.annexes[here]
        if holder:
            outer = Reference(0, 0, f"{holder.word} {holder.label}".lstrip())
            self.resolve(outer, holder, here, None)
            if holder.word in ANNEX_WORDS:
                if outer.section is not None:
                    reference.section = self._find(reference.label, [outer.section], outer.section)
                return
            if mention.label.startswith("("):
                reference.label = outer.label + mention.label
            here = here if outer.section is None else outer.section
        if reference.label.startswith("("):
            self._resolve_relative(reference, here)
            return
        # People say "Section 5" of an article and "Article 5" of a section.
        others = [f"{word} {mention.label}" for word in _OTHER_WORDS.get(mention.word, ())]
        if mention.word == "Article" and (value := roman_value(mention.label)):
            others.append(str(value))
        if (
            not mention.word
            and here is not None
            and (part := self.content.sections[here].number.partition(".")[0]).isalpha()
        ):
            others.append(f"{part}.{mention.label}")  # within part B, "Section 8" is B.8
        for label in (reference.label, *others):
            if (found := self._find(label, [annex, None], here)) is not None:
                reference.section = found
                return

    def _resolve_relative(self, reference: Reference, here: int | None) -> None:
        """ "Clause (b) above" is the nearest (b): inside this section, or beside it or one of its ancestors."""
        sections, inner = self.content.sections, here
        if term := _IN_DEFINITION.match(self.content.text, reference.end):
            words = fold(term[1])
            named = (self.terms.get(words.rsplit(" ", cut)[0].rstrip(",.")) for cut in range(words.count(" ") + 1))
            inner = here = next((index for index in named if index is not None), None)
        items = re.findall(r"\(\w+\)", reference.label)
        while here is not None:
            found, depth = here, 0
            while depth < len(items) and (found, items[depth]) in self.items:
                found, depth = self.items[found, items[depth]], depth + 1
            is_near = here == inner or sections[here].end - sections[here].start < _SEARCHED
            is_own = sections[here].number.endswith(items[0])  # then its parent finds it, and what lies below
            if depth or (is_near and not is_own and self._holds(here, items[0], None if term else reference)):
                reference.label, reference.section = sections[found].number + "".join(items[depth:]), found
                return
            here = None if term else sections[here].parent

    def _find(self, label: str, annexes: list[int | None], here: int | None) -> int | None:
        """The section of that number or, for an item that runs in a sentence, the section that holds it."""
        missing = ""
        while True:
            for annex in annexes:
                if found := self.numbered.get((annex, _key(label))):
                    index = self._nearest(found, here)
                    return index if not missing or self._holds(index, missing, None) else None
            label, bracket, rest = label.rpartition("(")
            if not label:
                return None
            missing = bracket + rest

    def _nearest(self, found: list[int], here: int | None) -> int:
        """Of several with one number, the one that shares most of the outline with the reference."""
        if len(found) == 1 or here is None:
            return found[0]
        sections = self.content.sections
        after = bisect_right(found, here)
        for index in found[max(after - 1, 0) : after + 1]:
            parent = sections[index].parent
            if parent is not None and sections[parent].start <= sections[here].start < sections[parent].end:
                return index
        return found[0]

    def _holds(self, index: int, item: str, apart_from: Reference | None) -> bool:
        """Whether the item stands by itself in the section's text, as the "(f)" of "Section 1.3(f)" does not."""
        section, text = self.content.sections[index], self.content.text
        stretches = [(section.start, min(section.end, section.start + _SEARCHED))]
        if apart_from:
            stretches = [
                (max(section.start, apart_from.start - _SEARCHED), apart_from.start),
                (apart_from.end, min(section.end, apart_from.end + _SEARCHED)),
            ]
        return any(text.find(space + item, *stretch) >= 0 for stretch in stretches for space in " \n\xa0")
