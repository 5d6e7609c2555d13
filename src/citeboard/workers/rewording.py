"""The wording that a model proposes to conform a draft, how code checks it, and how a finding keeps it."""

import re
from collections.abc import Mapping, Sequence
from itertools import count, takewhile
from typing import NamedTuple

from pydantic import Field

from citeboard.text.quotes import Found, locate
from citeboard.workers.requests import Reply
from citeboard.workers.sources import Sources

DRAFT = 0  # its place in `Sources.documents`: it comes first, so that jobs on the same text share a prefix
WHOLE = "*"
_HEADING = re.compile(r"\A(?:[A-Z][a-z-]+[ -]?){1,4}[.:] (?=[A-Z])")  # of a new clause
_FACTS = ("strike", "insert", "after")


class Edit(Reply):
    passage: int = Field(description="A passage of the draft.")
    old: str = Field(
        default="", description='Its words to strike; "*" for all of it; empty to add a paragraph after it.'
    )
    new: str = Field(default="", description="The words to put in.")


class Rewording(NamedTuple):
    """`old` and `after` are the draft's exact words. A new paragraph has no `old`, and follows that with `after`."""

    old: str
    new: str
    after: str = ""


def in_draft(sources: Sources, numbers: Sequence[int]) -> list[int]:
    return [number for number in numbers if sources.has(number) and sources.passages[number - 1].document == DRAFT]


def place_of(old: str, text: str) -> tuple[int, int] | None:
    """Where the words stand, if they do so exactly once."""
    if old.strip() == WHOLE:
        return 0, len(text)
    found = locate(old, text)
    if not isinstance(found, Found) or isinstance(locate(old, text[found.end :]), Found):
        return None
    return (found.start, found.end) if not isinstance(locate(old, text[: found.start]), Found) else None


def edit_problems(sources: Sources, what: str, edits: Sequence[Edit], cited: Sequence[int]) -> list[str]:
    """Old words must stand in a cited passage of the draft, and new figures in a cited passage of the baseline."""
    found, ours = [], in_draft(sources, cited)
    for edit in edits:
        if not in_draft(sources, [edit.passage]) or (edit.old.strip() and edit.passage not in ours):
            found.append(f"{what} edits passage {edit.passage}, which is not a passage of the draft that it cites.")
            continue
        before = sources.passages[edit.passage - 1].text if edit.old.strip() else ""
        if (place := place_of(edit.old, before) if before else (0, 0)) is None:
            found.append(f"{what} strikes “{edit.old}”, which is not in passage {edit.passage} exactly once.")
            continue
        after = before[: place[0]] + edit.new + before[place[1] :] if before else _HEADING.sub("", edit.new)
        lacking = sources.unsupported(after, [number for number in cited if number not in ours])
        strange = [one for one in lacking if after.count(one) > before.count(one) and not _is_drafting(sources, one)]
        if strange:
            said = ", ".join(f"“{words}”" for words in strange)
            found.append(f"{what} would put {said} into the draft, which the baseline's cited passages do not hold.")
    return found


def as_facts(rewordings: Sequence[Rewording]) -> dict[str, str]:
    """`strike`, `insert` and `after`; then `strike_2` and so on."""
    return {
        _key(name, number): words
        for number, rewording in enumerate(rewordings, 1)
        for name, words in zip(_FACTS, rewording, strict=True)
        if words
    }


def rewordings_in(facts: Mapping[str, str]) -> list[Rewording]:
    return list(takewhile(any, (Rewording(*(facts.get(_key(name, at), "") for name in _FACTS)) for at in count(1))))


def _key(name: str, number: int) -> str:
    return name if number == 1 else f"{name}_{number}"


def _is_drafting(sources: Sources, words: str) -> bool:
    """New wording may use the documents' own names and clause numbers, as in "Province of" a cited place."""
    return all(map(sources.has_name, words.split(" of ")))
