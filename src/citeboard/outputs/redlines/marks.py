"""What is to be marked in a document, by the offsets of its canonical text."""

from typing import NamedTuple


class Change(NamedTuple):
    """New words for a stretch of text or, as a `paragraph`, after the paragraph in which that stretch ends."""

    start: int
    end: int
    words: str
    paragraph: bool = False


class Mark(NamedTuple):
    """One margin comment, and the changes that it explains. Without changes it stands on `start` to `end`."""

    start: int
    end: int
    title: str
    comment: tuple[str, ...]  # paragraphs
    changes: tuple[Change, ...] = ()


class Unplaceable(Exception):
    """A change cannot be tracked. Its message completes "…, because"."""


def in_words(old: str, new: str) -> str:
    """A change, for a comment that stands in for it."""
    old, new = " ".join(old.split()), " ".join(new.split())
    return f"Replace “{old}” by “{new}”" if old and new else f"Delete “{old}”" if old else f"Add: “{new}”"
