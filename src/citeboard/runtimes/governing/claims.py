"""What any kind of reply asserts and decides, read off its fields."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from citeboard.workers.requests import Reply, Request
from citeboard.workers.sources import Sources

_CITING = ("passages", "first", "second")
_SAYING = ("text", "explanation", "message", "value", "cells")
_NOT_FROM_THE_SOURCES = {
    "basis": ("judgement", "outside"),
    "kind": ("missing", "outside"),
    "style": ("edit", "field"),
    "form": ("draft",),
}
_ADVICE = re.compile(r"\b(?:should|recommend|propos|suggest|insert|replace|substitute|for example|e\.g\.)", re.I)
_ROW_NUMBER = re.compile(r"^\d{1,3}\.? \| ")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")


class Claim(NamedTuple):
    text: str
    passages: tuple[int, ...]
    is_own: bool  # advice, new wording or outside knowledge, which no source need hold


def sources_of(request: Request[Any]) -> Sources | None:
    found = getattr(getattr(request, "dossier", request), "sources", None)
    return found if isinstance(found, Sources) else None


def claims_in(request: Request[Any], reply: Reply) -> list[Claim]:
    """Every part of a reply that has a place for citations."""
    if sources_of(request) is None:
        return []
    has_no_documents = getattr(getattr(request, "dossier", None), "is_outside", False)
    return list(_claims(request, reply.model_dump(), has_no_documents or getattr(request, "form", "") == "draft"))


def decisions_in(request: Request[Any], reply: Reply) -> dict[str, str]:
    """Each judgement of a reply, by what it is on. Wording is no part of one; a figure is."""
    fields = reply.model_dump()
    found = {f"term {one['term']}": one["verdict"] for one in fields.get("verdicts", ())}
    for cell in fields.get("cells", ()):
        found[f"column {cell['column']}"] = _gist(cell["state"], cell["value"] or "")
    if "state" in fields:
        found["answer"] = _gist(fields["state"], "".join(claim["text"] for claim in fields.get("claims", ())[:1]))
    if "verdict" in fields:
        found["verdict"] = fields["verdict"]
    for noun, asked in (("suspect", "suspects"), ("question", "questions")) if "dismissed" in fields else ():
        for number in range(1, len(getattr(request, asked, ())) + 1):
            found[f"{noun} {number}"] = "dismissed" if number in fields["dismissed"] else "upheld"
    for noun, asked in (("term", "terms"), ("question", "questions")) if "found" in fields else ():
        seen = {one.get(noun) for one in fields["found"] if one["passages"]}
        for number in range(1, len(getattr(request, asked, ())) + 1):
            found[f"{noun} {number}"] = "found" if number in seen else "not_found"
    if "wrong" in fields:
        found["review"] = "objects" if fields["wrong"] or fields.get("lacking") else "passes"
    return found


def _gist(state: str, words: str) -> str:
    polarity = re.findall(r"^(?:yes|no)\b", words.strip().lower())
    return " ".join([state, *(polarity or sorted({one.replace(",", "") for one in _NUMERAL.findall(words)}))])


def _claims(request: Request[Any], value: object, is_own: bool) -> Iterator[Claim]:
    if isinstance(value, dict):
        is_own = is_own or any(value.get(field) in marks for field, marks in _NOT_FROM_THE_SOURCES.items())
        if any(field in value for field in _CITING):
            text = _ROW_NUMBER.sub("", " | ".join(_among(value, _SAYING, str)))
            cited = _among(value, _CITING, int)
            if text or cited:
                cited += _implied(request, value)
                yield Claim(text, tuple(dict.fromkeys(cited)), is_own or bool(_ADVICE.search(text)))
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _claims(request, inner, is_own)


def _implied(request: Request[Any], claim: dict[str, Any]) -> Iterator[int]:
    """A claim also rests on the passages of the term that it judges, and of the findings that it draws on."""
    for number, term in enumerate(getattr(request, "terms", ()), 1):
        if number == claim.get("term"):
            yield term.passage
    for finding in getattr(getattr(request, "view", None), "entries", getattr(request, "findings", ())):
        if finding.number in _among(claim, ("findings",), int):
            yield from finding.passages


def _among(fields: dict[str, Any], names: tuple[str, ...], kind: type) -> list[Any]:
    values = (value if isinstance(value := fields.get(name), list) else [value] for name in names)
    return [one for listed in values for one in listed if isinstance(one, kind) and one != ""]
