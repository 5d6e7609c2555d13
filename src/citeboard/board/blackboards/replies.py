"""The pieces of replies. An agent pays for every word, so what is empty is left out."""

from collections.abc import Iterable, Sequence
from typing import Any

from citeboard.records.results import Citation

Reply = dict[str, Any]
_MOST_NAMED = 8
_TOOLS = {
    "`citeboard status`": "bb_resume",
    "`citeboard runs`": "bb_resume",
    "`citeboard search`": "bb_search",
    "`citeboard add PATH`": "bb_add_files",
    "`citeboard jobs next`": "bb_next_job",
    "with --column, or a set of them with --set": "in columns",
}


class Page(list[Reply]):
    """Part of a longer list. A door may send less of it, and says where the next page starts."""

    def __init__(self, items: Iterable[Reply], offset: int, total: int) -> None:
        super().__init__(items)
        self.offset, self.total = offset, total


def filled(**fields: object) -> Reply:
    return {name: value for name, value in fields.items() if value}


def cited(citation: Citation) -> Reply:
    return citation.model_dump(exclude={"version"}, exclude_none=True)


def some_of(names: Sequence[str], total: int | None = None) -> str:
    named = names[:_MOST_NAMED]
    more = (len(names) if total is None else total) - len(named)
    return ", ".join(named) + (f" and {more:,} more" if more else "")


def for_agents(sentence: str) -> str:
    """A remedy that was written for the terminal, with the tool in place of the command."""
    for command, tool in _TOOLS.items():
        sentence = sentence.replace(command, tool)
    return sentence


def fitting(text: str, room: int) -> int:
    """How many of its first characters fit in so many bytes of JSON."""
    for count, character in enumerate(text[: room + 1]):
        room -= 2 if character in '\n\t"\\' else 6 if character < " " else len(character.encode())
        if room < 0:
            return count
    return len(text)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rstrip() + "…"
