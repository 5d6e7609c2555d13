"""An entry as an agent sends it. Lenient on form, and exact in saying what is wrong."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from citeboard.records.entries import EntryKind
from citeboard.records.errors import Error

LONGEST_TEXT = 4000
_OF_A_SOURCE = ("document", "section", "evidence", "quote")
_CONFIDENCE = {"high": 0.9, "medium": 0.6, "low": 0.3}


def tidied(text: str) -> str:
    """Text that the database can hold."""
    return text.encode(errors="replace").decode().replace("\0", " ").strip()


def unpacked(value: object) -> object:
    """Some clients send a list or an object as a string of JSON."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value, strict=False)
    return value


def listed(value: object) -> list[Any]:
    value = unpacked(value)
    return value if isinstance(value, list) else [] if value == "" else [value]


def as_text(value: object) -> object:
    if isinstance(value, str):
        return tidied(value)
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _kind(value: object) -> object:
    kind = _lowered(value)
    return "observation" if kind in ("fact", "finding", "evidence", "note") else kind


def _share(value: object) -> object:
    """Agents also give a word or a percentage."""
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return float(word[:-1]) / 100 if word.endswith("%") and word[:-1].isdecimal() else _CONFIDENCE.get(word, value)


_Text = Annotated[str, Field(max_length=LONGEST_TEXT), BeforeValidator(as_text)]
_Name = Annotated[str, Field(max_length=500), BeforeValidator(as_text)]
_Names = Annotated[list[_Name], Field(max_length=50), BeforeValidator(listed)]


class _Lenient(BaseModel):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        given = unpacked(given)
        if not isinstance(given, dict):
            raise ValueError("should be an object")
        return {name: value for name, value in given.items() if value not in (None, "")}


class Source(_Lenient):
    document: _Name = Field(default="", description="Its name or doc_id.")
    section: _Name = Field(default="", description="Where to look first, if the words recur.")
    evidence: _Text = Field(default="", description="The document's own words, copied in one piece.")


class Draft(_Lenient):
    content: _Text = Field(description="One finding, in a sentence that stands alone.")
    type: Annotated[EntryKind, BeforeValidator(_kind)] = "observation"
    label: _Name = ""
    source: Source = Source()
    confidence: Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)] = 0.8
    tags: _Names = []
    opens_questions: _Names = []
    supports_entries: _Names = Field([], description='Entry ids; "#0" is the first entry of this call.')
    contradicts_entries: _Names = []
    supersedes_entries: _Names = []
    addresses_signals: _Names = []

    @property
    def ignored(self) -> list[str]:
        return [*(self.model_extra or ()), *(f"source.{name}" for name in self.source.model_extra or ())]


def draft_of(given: object) -> Draft:
    given = unpacked(given)
    if isinstance(given, dict):
        # A source's fields are often sent beside it, and an unchecked quote must not slip by for that.
        source = unpacked(given.get("source")) or {}
        source = {"document": source} if isinstance(source, str) else source
        if isinstance(source, dict):
            source = {name: given[name] for name in _OF_A_SOURCE if name in given} | source
            if "quote" in source:
                source.setdefault("evidence", source.pop("quote"))
        given = {name: value for name, value in given.items() if name not in _OF_A_SOURCE} | {"source": source}
    try:
        draft = Draft.model_validate(given)
    except ValidationError as invalid:
        raise Error(explained(invalid, "The entry")) from None
    if not draft.content:
        raise Error("content is empty. Say what was found.")
    return draft


def explained(invalid: ValidationError, whole: str) -> str:
    """Each fault in a sentence that names the field."""
    sentences = []
    for fault in invalid.errors()[:5]:
        name = ".".join(map(str, fault["loc"])) or whole
        complaint = fault["msg"].removeprefix("Value error, ").removeprefix("Input ").removeprefix("Value ")
        if fault["type"] == "missing":
            complaint = "is missing"
        elif fault["type"] == "literal_error":
            complaint = f"cannot be {str(fault['input'])[:60]!r}: it {complaint}"
        sentences.append(f"{name} {complaint.removeprefix('String ').removeprefix('List ')}.")
    return " ".join(sentences)
