"""Adds the documents' own words to a question: what an acronym stands for, and what a party is called."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from citeboard.records.content import Content
from citeboard.search.analysis import words
from citeboard.text.quantities import find_quantities

_ACRONYM = re.compile(r"\b[A-Z](?:&?[A-Z]){2,4}\b")
_MOST_ACRONYMS = 4
_MOST_GLOSSES = 4
_MOST_DOCUMENTS = 12


def glossed(question: str, contents: Sequence[Content]) -> str:
    """Turns "Who is Acme's CFO?" into "Who is Acme's (Borrower) CFO (Chief Financial Officer)?"."""
    contents = contents[:_MOST_DOCUMENTS]
    glosses = dict([*_spelled_out(question, contents), *_short_names(question, contents)])
    for said, gloss in list(glosses.items())[:_MOST_GLOSSES]:
        found = re.search(rf"\b{re.escape(said)}\b(?:['’]s)?", question, re.IGNORECASE)
        if found and not set(words(gloss)) <= set(words(question)):
            question = f"{question[: found.end()]} ({gloss}){question[found.end() :]}"
    return question


def _spelled_out(question: str, contents: Sequence[Content]) -> Iterator[tuple[str, str]]:
    """Capitalised words with those initials; or any such words, if a document puts the acronym after them."""
    for acronym in list(dict.fromkeys(_ACRONYM.findall(question)))[:_MOST_ACRONYMS]:
        if any(quantity.kind == "money" for quantity in find_quantities(f"{acronym} 10")):
            continue
        initials = acronym.replace("&", "")
        spelling = re.compile(r",?\s(?:of\s|and\s)?".join(f"{letter}[a-z]{{2,20}}" for letter in initials))
        introduced = re.compile(rf"({spelling.pattern})\s\W{{1,2}}$", re.IGNORECASE)
        is_used = any(acronym in content.text for content in contents)
        found: Counter[str] = Counter()
        for content in contents:
            if not is_used:
                found.update(re.findall(spelling.pattern + r"\b(?! [A-Z][a-z])", content.text))
            elif (at := content.text.find(acronym)) >= 0:
                found.update(introduced.findall(content.text[max(at - 120, 0) : at]))
        if found:
            yield acronym, " ".join(found.most_common(1)[0][0].split())


def _short_names(question: str, contents: Sequence[Content]) -> Iterator[tuple[str, str]]:
    """Only where the documents agree on what a party is called."""
    capitalised = {word for token in question.split() if token[0].isupper() for word in words(token)}
    aliases: dict[str, set[str]] = {}
    for content in contents:
        for party in content.parties:
            for first in words(party.name)[:1]:
                if first in capitalised and party.aliases:
                    aliases.setdefault(first, set()).add(party.aliases[0])
    yield from ((first, min(names)) for first, names in aliases.items() if len(names) == 1)
