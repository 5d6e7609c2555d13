"""One step's workplace: the run's state, and what the step will hand out and post."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec

from citeboard.records.documents import Span
from citeboard.records.entries import EntryKind, Link, NoteDetail, Posting, Severity, SignalKind, SignalStatus
from citeboard.records.hashing import short_id
from citeboard.records.runs import Reach
from citeboard.runtimes.step import CUT_OFF, Job, Result, RunView
from citeboard.runtimes.swarm import triage
from citeboard.runtimes.swarm.state import Errand, Finding, Question, State
from citeboard.search import terms
from citeboard.store import notes
from citeboard.store.notes import StoredNote
from citeboard.workers.examining import Held
from citeboard.workers.requests import LOCAL, Request

Returned = Sequence[tuple[Errand, Result]]


class Desk:
    def __init__(self, run: RunView) -> None:
        self.run = run
        self.state = msgspec.json.decode(run.checkpoint, type=State) if run.checkpoint else triage.first_state(run)
        self.returned: Returned = list(zip(self.state.errands, run.results, strict=True))
        self.state.errands = []
        self.jobs: list[Job] = []
        self.postings: list[Posting] = []
        self.notes: list[Posting] = []
        self.settled: dict[str, SignalStatus] = {}
        for result in run.results:
            self.state.answered |= result.reply is not None
            if result.refusal in ("budget", "deadline"):
                self.state.limit = self.state.limit or result.refusal
            elif result.refusal != CUT_OFF:
                self.state.refusal = self.state.refusal or result.refusal

    @property
    def task(self) -> str:
        return self.run.task.question

    @property
    def directives(self) -> tuple[str, ...]:
        return tuple(self.run.directives)

    @property
    def shown(self) -> tuple[int, ...]:
        return tuple(sorted(self.state.shown))

    def assign(self, request: Request[Any], errand: Errand, documents: Iterable[int], *, alone: bool = False) -> None:
        """A job stands `alone` if it holds nothing from earlier replies and its reply holds no words."""
        if not alone:
            self.state.shown.update(documents)
            self.state.passages = max(self.state.passages, len(errand.spans))
        self.jobs.append(Job(request, tuple(documents) if alone else self.shown))
        self.state.errands.append(errand)

    def post(self, id: str, kind: EntryKind, text: str, detail: NoteDetail, **fields: Any) -> None:
        detail = msgspec.structs.replace(detail, iteration=self.state.rounds)
        self.postings.append(Posting(id=id, kind=kind, text=text, detail=detail, shown=self.shown, **fields))

    def open(
        self, text: str, priority: Severity, author: str = LOCAL, kind: SignalKind = "question", **fields: Any
    ) -> None:
        """Raise a question, unless it has been raised before."""
        spans: list[Span] = fields.get("spans", [])
        quoted = [self.run.corpus.document(span.document).content.text[span.start : span.end] for span in spans]
        id = short_id("q", self.task, sorted(set(terms(text))), quoted)
        if id not in self.state.asked and text:
            self.state.asked.add(id)
            self.state.shown.update(span.document for span in spans)
            self.state.questions.append(Question(id, text, priority, raised=self.state.rounds, **fields))
            signal = {"signal": priority, "signal_kind": kind}
            self.post(
                id, "strategy", text, NoteDetail("Open question"), author=author, citations=tuple(spans), **signal
            )

    def close(self, ids: Collection[str], status: SignalStatus) -> None:
        self.settled |= {question.id: status for question in self.state.questions if question.id in ids}
        self.state.questions = [question for question in self.state.questions if question.id not in ids]

    def withdraw(self, finding: Finding, author: str) -> None:
        self.state.findings.remove(finding)
        text, links = f"Withdrawn as wrong: {finding.topic}", (Link("supersedes", finding.id),)
        self.post(short_id("w", finding.id), "strategy", text, NoteDetail("Withdrawal"), author=author, links=links)

    def findings(self, numbers: Iterable[int]) -> list[Finding]:
        """Those that still stand, in the order given."""
        standing = {finding.number: finding for finding in self.state.findings}
        return [standing[number] for number in dict.fromkeys(numbers) if number in standing]

    def ledger(self, documents: Iterable[int]) -> list[StoredNote]:
        versions = [self.run.corpus.versions[id] for id in documents]
        with self.run.store.read() as db:
            return notes.ledger(db, self.run.admission.crew.reader, versions, self.run.horizon)

    def reach(self) -> Reach:
        state, scope = self.state, set(self.run.scope)
        is_whole = set(state.core) == scope and (state.is_lookup or state.rounds > 0)
        is_read = state.windows_read == state.windows > 0 and set(state.focus) == scope and not state.queue
        return Reach(
            chosen=state.chosen,
            passages=state.passages,
            whole=is_whole or is_read,
            effort=state.effort,
            windows=state.windows,
            windows_read=state.windows_read,
            left=tuple(sorted(scope - set(state.focus))) if state.focus else (),
            rounds=state.rounds,
            stopped=state.stopped,
        )


def held(findings: Iterable[Finding], spans: Sequence[Span] = ()) -> tuple[Held, ...]:
    """Findings as a job is shown them, with the numbers that their passages have there."""
    number = {span: place for place, span in enumerate(spans, 1)}
    return tuple(
        Held(
            one.number,
            one.kind,
            one.severity,
            one.topic,
            one.text + _caveat(one),
            tuple(number[span] for span in one.spans if span in number),
            () if one.unsupported or one.kind == "outside" else tuple(worked.result for worked in one.calculations),
        )
        for one in findings
    )


def _caveat(finding: Finding) -> str:
    if finding.unsupported:
        return f" (Its passages do not bear out: {'; '.join(finding.unsupported)}.)"
    return (
        " (Not found by search; not all the text was read for it.)"
        if finding.kind == "missing" and not finding.swept
        else ""
    )
