"""Sets a comparison beside the last one of the same baseline: fixed, still open or newly changed."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from sqlalchemy import Connection

from citeboard.checks.comparison.excerpts import clipped
from citeboard.checks.comparison.progress import Stated, predecessors, with_progress
from citeboard.checks.comparison.versions import Revision
from citeboard.documents.passages import fold
from citeboard.records.documents import Span
from citeboard.records.entries import FindingDetail, Sought
from citeboard.records.findings import Spotted
from citeboard.runtimes.step import RunView
from citeboard.store import documents, entries, runs
from citeboard.store.runs import StoredRun

_STILL_THERE = 80  # out of 100


class _Earlier(NamedTuple):
    stated: Stated
    topic: str
    term: Span | None  # where the baseline still has its words


class History:
    """The findings on the last draft that differs from this one. It has none if there was no such draft."""

    def __init__(self, run: RunView, revision: Revision | None) -> None:
        self._run, self._revision = run, revision
        self._baseline, self._draft = (run.corpus.document(id) for id in run.task.documents)
        with run.store.read() as db:
            last = self._last(db)
            self.shown = last.admission.task.documents[1:] if last else ()
            self._earlier = list(self._findings(db, last)) if last else []

    def followed_up(self, findings: Sequence[Spotted]) -> list[Spotted]:
        """The findings with their progress, and then one for each earlier deviation that is gone."""
        if not self.shown:
            return list(findings)
        stated = [self._stated(finding) for finding in findings]
        before = predecessors(stated, [one.stated for one in self._earlier])
        followed = [
            with_progress(finding, now, None if index is None else self._earlier[index].stated)
            for finding, now, index in zip(findings, stated, before, strict=True)
        ]
        for index in sorted(set(range(len(self._earlier))) - set(before)):
            if gone := self._gone(earlier := self._earlier[index]):
                followed.append(with_progress(gone, Stated(gone.kind, "", ""), earlier.stated._replace(clause="…")))
        return followed

    def _last(self, db: Connection) -> StoredRun | None:
        run = self._run
        text = documents.content_hash(db, run.corpus.versions[self._draft.id])
        for other in reversed(runs.listed(db)):
            task = other.admission.task
            if task.command != "compare" or task.documents[0] != self._baseline.id or other.position >= run.position:
                continue
            # A draft that was removed, or that these workers may not see, is passed over.
            if other.state != "completed" or task.documents[1] not in run.corpus.versions:
                continue
            then = documents.filed(db, documents.within(task.documents[1:]), at=other.position)
            is_other_text = any(one.version and documents.content_hash(db, one.version) != text for one in then)
            if is_other_text and self._had_ended(db, other):
                return other
        return None

    def _had_ended(self, db: Connection, other: StoredRun) -> bool:
        """An earlier run that ended only after this one began is no part of what this one sees."""
        posted = entries.listed(db, entries.of_run(other.id), at=self._run.position)
        if not posted:
            return not entries.count(db, entries.of_run(other.id))
        return posted[0].recorded_status != "retracted"

    def _findings(self, db: Connection, last: StoredRun) -> Iterator[_Earlier]:
        content = cache(partial(documents.content, db))
        for entry in entries.listed(db, entries.of_run(last.id), at=self._run.position):
            if isinstance(entry.detail, FindingDetail):
                ours = [ground for ground in entry.cited if ground.document == self._baseline.id][:1]
                theirs = [ground for ground in entry.cited if ground.document != self._baseline.id][:1]
                term, clause = (
                    "".join(fold(content(g.version).text[g.start : g.end]) for g in side) for side in (ours, theirs)
                )
                place = next((Span(g.document, g.start, g.end) for g in ours if not self._has_changed(g)), None)
                yield _Earlier(Stated(entry.detail.kind, self._key(place, term), clause), entry.detail.topic, place)

    def _has_changed(self, ground: entries.Ground) -> bool:
        text = self._baseline.content
        return entries.quote_hash(text, ground.start, ground.end) != ground.quote_hash

    def _stated(self, finding: Spotted) -> Stated:
        term, clause = (
            next((span for span in finding.citations if span.document == side.id), None)
            for side in (self._baseline, self._draft)
        )
        words = fold(self._baseline.content.text[term.start : term.end]) if term else ""
        said = fold(self._draft.content.text[clause.start : clause.end]) if clause else ""
        return Stated(finding.kind, self._key(term, words), said)

    def _key(self, term: Span | None, words: str) -> str:
        """Between versions a finding cites only the sentences that changed, so its paragraph names it."""
        return str(self._revision.paragraph_of(term)) if self._revision and term else words

    def _gone(self, earlier: _Earlier) -> Spotted | None:
        from rapidfuzz import fuzz

        kind, _, clause = earlier.stated
        if kind == "added":
            if self._revision is None and fuzz.partial_ratio(clause[:300], self._folded_draft) >= _STILL_THERE:
                return None
            message = f"The draft no longer adds “{clipped(clause, 120)}”"
            return Spotted("conforming", earlier.topic, message, "low", (), Sought((self._draft.id,), ""))
        if kind == "conforming" or self._revision is None or earlier.term is None:
            return None
        cited = (earlier.term, *self._revision.counterpart(earlier.term)[:3])
        return Spotted("conforming", earlier.topic, "The draft has the baseline's wording again.", "low", cited)

    @cached_property
    def _folded_draft(self) -> str:
        return fold(self._draft.content.text)
