"""Finds a document's defined terms where they are used."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

from citeboard.documents.passages import passages_in
from citeboard.records.content import Content, Definition

_TOKEN = re.compile(r"[^\W_]+|[&/$%]")
_HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")

_Tokens = tuple[str, ...]


class _Glossary:
    """A term matches as it was defined or in capitals, so that "Business Day" is not found in "business day"."""

    def __init__(self, definitions: list[Definition]) -> None:
        self.meanings: dict[_Tokens, list[Definition]] = {}
        self.used: dict[tuple[int, int], list[Definition]] = {}  # by span: most claims lean on the same definitions
        self.prefixes: set[_Tokens] = set()
        self.unspaced = [definition for definition in definitions if _HAN.search(definition.term)]
        spelled = [(tuple(_TOKEN.findall(definition.term)), definition) for definition in definitions]
        for tokens, definition in spelled:
            self.meanings.setdefault(tokens, []).append(definition)
        for tokens, meanings in list(self.meanings.items()):
            for form in _forms(tokens):
                self.meanings.setdefault(form, meanings)
        for form in self.meanings:
            self.prefixes.update(form[:length] for length in range(1, len(form) + 1))
        self.openings = {form[0] for form in self.meanings if form}

    def find(self, words: str) -> Iterator[list[Definition]]:
        tokens = _TOKEN.findall(words)
        reach = 0
        for position in compress(count(), map(self.openings.__contains__, tokens)):
            if position < reach:
                continue
            longest = None
            for end in range(position + 1, len(tokens) + 1):
                if (candidate := tuple(tokens[position:end])) not in self.prefixes:
                    break
                if candidate in self.meanings:
                    longest, reach = candidate, end
            if longest:
                yield self.meanings[longest]
        yield from ([definition] for definition in self.unspaced if definition.term in words)


def _forms(tokens: _Tokens) -> Iterator[_Tokens]:
    if not tokens:
        return
    spellings = [tokens]
    if len(tokens[0]) > 4 and all(token.isupper() for token in tokens):
        spellings.append(tuple(token.lower() if token == "OF" else token.capitalize() for token in tokens))
    for spelling in spellings:
        # "Events of Default" inflects its first noun.
        head = spelling.index("of", 1) - 1 if "of" in spelling[1:] else len(spelling) - 1
        for position in {head, len(spelling) - 1}:
            for word in _inflections(spelling[position]):
                form = (*spelling[:position], word, *spelling[position + 1 :])
                yield form
                yield tuple(token.upper() for token in form)


def _inflections(word: str) -> list[str]:
    forms = [word, word + "s"]
    if word.endswith("y"):
        forms.append(word[:-1] + "ies")
    if word.endswith(("s", "x", "ch", "sh")):
        forms.append(word + "es")
    if len(word) > 3 and word.lower().endswith("s"):
        forms.append(word[:-1])
        if word.endswith("es"):
            forms.append(word[:-3] + "y" if word.endswith("ies") else word[:-2])
    return forms


class _Identity:
    """Makes a text and its definitions a cache key. Holding the list keeps its id from being used again."""

    def __init__(self, content: Content) -> None:
        self.definitions, self._text = content.definitions, content.text

    def __hash__(self) -> int:
        return id(self.definitions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.definitions is self.definitions and other._text is self._text


@lru_cache(maxsize=32)
def _glossary(key: _Identity) -> _Glossary:
    return _Glossary(key.definitions)


def terms_used(content: Content, start: int, end: int) -> list[Definition]:
    """The definitions of the terms in the span, in order of first use. The longest term wins."""
    if not content.definitions:
        return []
    glossary = _glossary(_Identity(content))
    if (start, end) not in glossary.used:
        used: dict[int, Definition] = {}
        for meanings in glossary.find(content.text[start:end]):
            for definition in meanings if len(meanings) == 1 else _in_scope(content, meanings, start):
                used.setdefault(id(definition), definition)
        glossary.used[start, end] = list(used.values())
    return list(glossary.used[start, end])


def _in_scope(content: Content, meanings: list[Definition], offset: int) -> list[Definition]:
    """An exhibit may define a term afresh: its meaning holds there, and only there."""
    here = _annex_at(content, offset)
    annexes = [_annex_at(content, definition.start) for definition in meanings]
    scope = here if here in annexes else None if None in annexes else annexes[0]
    return [definition for definition, annex in zip(meanings, annexes, strict=True) if annex == scope]


def _annex_at(content: Content, offset: int) -> int | None:
    touched = passages_in(content, offset, offset)
    index = content.passages[touched[0]].section if touched else None
    while index is not None and not content.sections[index].annex:
        index = content.sections[index].parent
    return index
