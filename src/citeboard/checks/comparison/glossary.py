"""Puts the baseline's abbreviations and names for the parties into the draft's words, from the two texts alone."""

import re
from collections import Counter

from citeboard.records.content import Content
from citeboard.text.names import match_names
from citeboard.text.ordinary_words import FUNCTION_WORDS, is_ordinary

_SHORT_FORM = re.compile(r"(?<![\w/&])(?P<letters>[A-Z](?:[a-z/&]?[A-Z]){1,5})s?(?![\w/&$])")
_WORD = re.compile(r"[^\W\d_]+|[.,;:()\n]")
_LINKS = frozenset({"of", "and", "to", "the", "for", "in", "on", "under", "per"})
_NEARBY = 60  # characters between a short form and the words that introduce it


class Glossary:
    def __init__(self, baseline: Content, draft: Content) -> None:
        self._parties = _party_names(baseline, draft)
        names = "|".join(map(re.escape, sorted(self._parties, key=len, reverse=True))) or "(?!)"
        self._party = re.compile(rf"(?<!\w)(?!(?<=of )us\b)(?:{names})(?!\w| [A-Z][a-z])")
        self._long_forms: dict[str, str] = {}
        ours, theirs = _Initials(baseline.text), _Initials(draft.text)
        for match in _SHORT_FORM.finditer(baseline.text):
            if (short := match["letters"]) not in self._long_forms:
                beside = _Initials(baseline.text[max(match.start() - _NEARBY, 0) : match.end() + _NEARBY])
                found = beside.spelling(short, by_chance=False) or ours.spelling(short) or theirs.spelling(short)
                self._long_forms[short] = found if short.strip("IVX") else ""

    def reworded(self, words: str) -> str:
        return self._spelled_out(self._party.sub(lambda name: self._parties[name[0]], words))

    def without_parties(self, words: str) -> str:
        """The parties are named all through a draft, so their names say nothing of a term's subject."""
        return self._spelled_out(self._party.sub(" ", words))

    def _spelled_out(self, words: str) -> str:
        def spelled_out(match: re.Match[str]) -> str:
            long_form = self._long_forms.get(match["letters"])
            return f"{long_form} ({match[0]})" if long_form and long_form not in words.lower() else match[0]

        return _SHORT_FORM.sub(spelled_out, words)


def _party_names(baseline: Content, draft: Content) -> dict[str, str]:
    """What the draft calls each party, by the baseline's short name for it or the first word of its name."""
    names: dict[str, str] = {}
    called = {party.name: max(party.aliases or (party.name,), key=draft.text.count) for party in draft.parties}
    heads = {name: name.split()[0].strip(",").capitalize() for name in called}
    for name, head in heads.items():
        if not is_ordinary(head.lower()) and list(heads.values()).count(head) == 1:
            names[head] = called[name]
    for ours in baseline.parties:
        theirs = max(called, key=lambda name: match_names(ours.name, name), default="")
        if theirs and match_names(ours.name, theirs) > 0.5:
            for alias in ours.aliases:
                names |= dict.fromkeys((alias, alias[0].upper() + alias[1:]), called[theirs])
    return names


class _Initials:
    """A text as the first letters of its words, in which a short form is a substring."""

    def __init__(self, text: str) -> None:
        self._words = _WORD.findall(text)
        self._letters = "".join(
            "-" if (low := word.lower()) in _LINKS else "." if low in FUNCTION_WORDS or len(word) < 2 else low[0]
            for word in self._words
        )

    def spelling(self, short: str, *, by_chance: bool = True) -> str:
        """The phrase that most often has these initials. Where they may meet by chance, it must look like a name."""
        letters = [letter for letter in short.lower() if letter.isalpha()]
        pattern = "-?".join([letters[0], *(f"[{letter}-]" for letter in letters[1:-1]), letters[-1]])
        found: Counter[str] = Counter()
        for match in re.finditer(pattern, self._letters):
            words = self._words[match.start() : match.end()]
            initials = iter(word[0].lower() for word in words)
            if all(letter in initials for letter in letters):
                is_title = all(word.istitle() or word in _LINKS for word in words)
                is_plain = len(letters) > 2 and "-" not in match[0]
                found[" ".join(words).lower()] += 3 if is_title else is_plain or not by_chance
        phrase, count = max(found.items(), key=lambda pair: pair[1], default=("", 0))
        return phrase if count else ""
