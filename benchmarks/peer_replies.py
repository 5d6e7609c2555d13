"""Replies in the shapes that Citeboard, PaperQA2 and LightRAG expect, cut from the prompts. They show no quality.

What they hold bears on the figures. Tokens out are the script's choice, so they are reported apart.
- PaperQA2's agent takes its shortest path (search, gather, answer, complete), where a model may search again.
- LightRAG gets up to 12 entities and 10 relations a chunk, and none when it asks for more. A model that finds more
  raises its embeddings, its summaries and its follow-ups.
- Citeboard gets up to 12 notes a window, and always an answer, where a "not found" could start a sweep.
"""

import json
import re
from collections import Counter
from itertools import pairwise
from typing import Any

from benchmarks.overhead import notes_on
from tests.support.scripted_swarm import kind_of, passages

_ENTITIES, _RELATIONS = 12, 10
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]{2,}){0,3}")


def reply_to(body: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The kind of request, and the message that answers it."""
    texts = [text_of(message) for message in body["messages"]]
    if body.get("tools"):
        return "agent", {"content": None, "tool_calls": [_next_tool(body["messages"], texts)]}
    kind, reply = _written(texts[0], texts[-1])
    return kind, {"content": reply if isinstance(reply, str) else json.dumps(reply)}


def text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _written(system: str, prompt: str) -> tuple[str, object]:
    if kind_of(prompt) == "notes":
        return "notes", notes_on(prompt)
    if kind_of(prompt) == "answer":
        claims = [{"text": _words(text, 40), "passages": [number]} for number, text in passages(prompt).items()]
        return "answer", {"state": "found", "claims": sorted(claims, key=lambda claim: -len(claim["text"]))[:3]}
    if prompt.startswith("Provide the citation for"):
        return "citation", " ".join(re.findall(r"[A-Za-z]{3,}", prompt.partition("\n\n")[2])[:12]) + ", 2020."
    if prompt.startswith("Excerpt from"):
        return "evidence", {"summary": _words(prompt.partition("---")[2], 80), "relevance_score": 7}
    if prompt.startswith("Answer the question below with the context"):
        return "answer", f"{_words(prompt.partition('Context:')[2], 120)} ({re.findall(r'pqac-[0-9a-f]+', prompt)[0]})"
    if "Extract entities and relationships from the" in prompt:
        return "extraction", _graph(prompt.rpartition("---Input Text---\n")[2])
    if "Based on the last extraction task" in prompt:
        return "gleaning", "<|COMPLETE|>"
    if "synthesize a list of descriptions" in prompt:
        return "summary", _words(prompt.rpartition("Description List:")[2].replace('{"Description":', ""), 120)
    if "expert keyword extractor" in prompt:
        names, _, asked = re.findall(r"User Query: (.*)", prompt)[-1].rpartition(";")
        found = {"high": re.findall(r"[A-Za-z]{7,}", asked), "low": re.findall(r"[A-Z]\w+", names)[1:]}
        return "keywords", {f"{level}_level_keywords": words[:6] for level, words in found.items()}
    if "synthesizing information from a provided knowledge base" in system:
        return "answer", _words(system.rpartition("---Context---")[2], 120)
    raise ValueError(f"No reply is scripted for: {prompt[:200]}")


def _next_tool(messages: list[dict[str, Any]], texts: list[str]) -> dict[str, Any]:
    (question,) = re.findall(r"Use the tools to answer the question: (.*)", "\n".join(texts))
    steps = [
        ("paper_search", {"query": " ".join(re.findall(r"\w+", question)), "min_year": None, "max_year": None}),
        ("gather_evidence", {"question": question}),
        ("gen_answer", {}),
        ("complete", {"has_successful_answer": True}),
    ]
    name, arguments = steps[sum(message["role"] == "tool" for message in messages)]
    return {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def _graph(chunk: str) -> str:
    text = " ".join(chunk.split())
    names = [name for name, _ in Counter(_CAPITALISED.findall(text)).most_common(_ENTITIES)]
    about = {name: _words(text[text.index(name) :], 25) for name in names}
    rows = [("entity", name, "Concept", about[name]) for name in names]
    rows += [("relation", a, b, "contract term", _words(about[b], 18)) for a, b in pairwise(names[: _RELATIONS + 1])]
    return "\n".join([*("<|#|>".join(row) for row in rows), "<|COMPLETE|>"])


def _words(text: str, most: int) -> str:
    return " ".join(text.split()[:most])
