"""Turns places into citations, and entries into the fields that every result item has."""

from collections import defaultdict
from functools import cached_property, lru_cache, partial
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from citeboard.documents.places import locator, page_at
from citeboard.records import results
from citeboard.records.content import Content
from citeboard.records.entries import CellDetail
from citeboard.records.runs import Task, run_name
from citeboard.store import decisions, documents, entries, schema
from citeboard.store.decisions import Word
from citeboard.store.documents import Filed
from citeboard.store.entries import NEW_TEXT, RULING, Entry, Ground


def place_in(name: str, version: int, content: Content, start: int, end: int) -> dict[str, Any]:
    """The fields of a citation. The quote is cut from the text, so it cannot differ from it."""
    return {
        "document": name,
        "start": start,
        "end": end,
        "quote": content.text[start:end],
        "locator": locator(content, start, end),
        "page": page_at(content, start),
        "version": version,
    }


class Presenter:
    """Shows the board as of a journal position, or now: with the names, offsets and decisions of that moment."""

    def __init__(self, db: Connection, at: int | None = None) -> None:
        self.db, self.at = db, at
        self.content = lru_cache(16)(partial(documents.content, db))
        self._task = lru_cache(None)(self._load_task)

    @cached_property
    def documents(self) -> dict[int, Filed]:
        return {document.id: document for document in documents.filed(self.db, at=self.at, removed=True)}

    @cached_property
    def said(self) -> dict[str, decisions.Said]:
        return decisions.said(self.db, at=self.at)

    @cached_property
    def version_numbers(self) -> dict[int, int]:
        return documents.version_numbers(self.db)

    @cached_property
    def stale_runs(self) -> set[int]:
        """Today's."""
        return entries.stale_runs(self.db)

    @cached_property
    def contradicting(self) -> dict[int, list[Entry]]:
        """By the serial of the entry that they contradict. A rejection or a ruling settles the matter."""
        ruled = [{ruling.document, ruling.other} for ruling in decisions.rulings(self.db, self.at)]
        found = defaultdict(list)
        for entry, target in entries.contradictions(self.db, self.at):
            if not self.is_rejected(entry) and {ground.document for ground in entry.cited} not in ruled:
                found[target].append(entry)
        return dict(found)

    def is_disputed(self, entry: Entry) -> bool:
        return entry.serial in self.contradicting and self.verdict(entry) is None

    def name(self, document: int) -> str:
        return self.documents[document].name if document in self.documents else "(purged)"

    def citation(self, document: int, version: int, start: int, end: int) -> results.Citation:
        fields = place_in(self.name(document), self.version_numbers[version], self.content(version), start, end)
        return results.Citation(**fields)

    def cite(self, ground: Ground) -> results.Citation:
        return self.citation(ground.document, ground.version, ground.start, ground.end)

    def verdict(self, entry: Entry) -> Word | None:
        """The decision that applies to it."""
        return self.said[entry.id].standing

    def is_rejected(self, entry: Entry) -> bool:
        word = self.verdict(entry)
        return word is not None and word.verdict == "reject"

    def text(self, entry: Entry) -> str:
        """Its text, or the person's correction."""
        word = self.verdict(entry)
        return word.value if word is not None and word.value is not None else entry.text

    def item(self, entry: Entry) -> dict[str, Any]:
        """The fields of `results.Item`."""
        said = self.said[entry.id]
        return {
            "id": entry.id,
            "citations": [self.cite(ground) for ground in entry.cited],
            "stale": entry.stale,
            "changes": [self._change(ground) for ground in entry.grounds if ground.stale],
            "disputed": self.is_disputed(entry),
            "decision": said.verdict and _decision(said.verdict),
            "notes": [_decision(note) for note in said.notes],
        }

    def entry(self, entry: Entry) -> results.Entry:
        task = self._task(entry.inquiry)
        about = self.describe(task)
        if isinstance(entry.detail, CellDetail):
            about = f"{task.columns[entry.detail.column].question} ({self.name(entry.detail.row[0])})"
        return results.Entry(
            **self.item(entry),
            run=None if entry.run is None else run_name(entry.run),
            task=about,
            kind=entry.kind,
            status="disputed" if entry.status == "active" and self.is_disputed(entry) else entry.status,
            text=self.text(entry),
            author=entry.author,
            confidence=entry.confidence,
        )

    def describe(self, task: Task) -> str:
        """A task in a line."""
        match task.command:
            case "ask" | "blackboard":
                return task.question
            case "compare":
                return "Compare {} with {}".format(*map(self.name, task.documents))
            case "table":
                return "Table: " + "; ".join(column.name or column.question for column in task.columns)
            case "check":
                return "Check the documents"
            case "read":
                return "First read"
            case "judge":
                return "Replay a run" if task.sample else "Judge a deliverable"

    def _load_task(self, inquiry: str) -> Task:
        stored = self.db.execute(select(schema.inquiries.c.task).where(schema.inquiries.c.id == inquiry)).scalar_one()
        return msgspec.json.decode(stored, type=Task)

    def _change(self, ground: Ground) -> results.Change:
        then = self.cite(ground)
        old: str | None = then.quote
        new = None
        if ground.role == NEW_TEXT:
            old, new = None, then.quote
        elif ground.role == RULING:
            old = None
        elif ground.new_version is not None:
            new = self.content(ground.new_version).text[ground.new_start : ground.new_end]
        return results.Change(document=then.document, locator=then.locator, what=ground.role, old=old, new=new)


def _decision(word: Word) -> results.Decision:
    return results.Decision(
        verdict=word.verdict, by=word.by, at=word.at, value=word.value, note=word.note, reopened=word.reopened
    )
