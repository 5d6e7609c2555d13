"""Entries as agents are shown them, under the names by which they send them."""

from collections.abc import Sequence
from functools import cached_property

from citeboard.board.blackboards.replies import Reply, cited, clipped, filled
from citeboard.board.blackboards.sight import Sight
from citeboard.outputs.citing import Presenter
from citeboard.records.entries import NoteDetail
from citeboard.records.results import Change
from citeboard.store import documents, relations, schema
from citeboard.store.entries import Entry

_LONGEST_WORDING = 600


class _Presenter(Presenter):
    """For a few entries of a large board: it loads nothing that they do not need."""

    def __init__(self, sight: Sight, shown: Sequence[Entry]) -> None:
        super().__init__(sight.db)
        self._sight, self._grounds = sight, [ground for entry in shown for ground in entry.grounds]
        self.content, self.contradicting = sight.content, {}  # type: ignore[assignment]

    def name(self, document: int) -> str:
        present = self._sight.shelf.documents.get(document)
        return present.name if present else super().name(document)

    @cached_property
    def version_numbers(self) -> dict[int, int]:
        return documents.version_numbers(self.db, schema.versions.c.id.in_({one.version for one in self._grounds}))


def show(sight: Sight, serials: Sequence[int]) -> list[Reply]:
    if not (shown := sight.load(serials)):
        return []
    presenter, links = _Presenter(sight, shown), relations.links_from(sight.db, serials)
    ids = sight.those({target for linked in links.values() for _, target in linked})
    disputes = sight.disputes(serials)
    replies = []
    for entry in shown:
        item, word = presenter.item(entry), presenter.verdict(entry)
        note = entry.detail if isinstance(entry.detail, NoteDetail) else NoteDetail()
        status = "retracted" if presenter.is_rejected(entry) else entry.status
        linked = {
            kind: [ids[target] for relation, target in links[entry.serial] if relation == kind and target in ids]
            for kind in ("supports", "supersedes", "addresses")
        }
        replies.append(
            {
                "id": entry.id,
                "type": entry.kind,
                "content": presenter.text(entry),
                "status": "disputed" if entry.serial in disputes else status,
                "confidence": round(entry.confidence, 2),
                "grounded": bool(entry.cited) and not note.unsupported,
            }
            | filled(
                citations=[cited(citation) for citation in item["citations"]],
                unsupported=list(note.unsupported),
                changes=changes_of(sight, item["changes"]),
                contradicts=disputes.get(entry.serial),
                **linked,
                label=note.label,
                tags=list(note.tags),
                by=entry.author != "agent" and entry.author,
                iteration=note.iteration,
                decision=word and word.verdict,
            )
        )
    return replies


def changes_of(sight: Sight, changes: Sequence[Change]) -> list[Reply]:
    return [
        filled(document=change.document, locator=change.locator, what=change.what)
        | {"now": change.new and clipped(change.new, _LONGEST_WORDING)}
        for change in changes
        if change.document not in sight.shelf.withheld_names
    ]
