"""One step's workplace: the run's state, and what the step will hand out and post."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from citeboard.records.documents import Span
from citeboard.records.entries import EntryKind, NoteDetail, Posting, SignalStatus
from citeboard.records.runs import Reach
from citeboard.runtimes import evidence
from citeboard.runtimes.evidence import Evidence
from citeboard.runtimes.shared import fitting
from citeboard.runtimes.shared.state import Entry, Errand, State
from citeboard.runtimes.step import UNREADABLE, Guess, Job, Result, Round, RunView
from citeboard.runtimes.swarm.triage import ASKS_FOR_WORK, asks_for_work
from citeboard.store import documents
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted
from citeboard.workers.dossiers import Dossier, SeatedRequest
from citeboard.workers.drafting import likely_length
from citeboard.workers.requests import Request

S = TypeVar("S", bound=State)
NO_DOCUMENTS = (
    "The board has no documents, so this rests on the model's own knowledge. To ask about files, name their folder."
)
LEAST_SOURCE = 1500  # characters
_OF_A_LARGE_ROOM = 120_000  # characters, for each of the many jobs of a `standard` run
_BESIDE_THE_SOURCES = 20_000  # bytes of instructions and entries in a closing job


def has_nothing_to_read(run: RunView) -> bool:
    """There are documents, or should be, and none can be shown. A model's own knowledge must not stand in for them."""
    if run.scope or run.checkpoint:
        return False
    with run.store.read() as db:
        return bool(run.unread) or documents.any_ever(db)


def _is_task(run: RunView) -> bool:
    """With no documents a question brings its own facts, so its length says nothing."""
    question = run.task.question
    return bool(run.task.deliverables or (asks_for_work(question) if run.scope else ASKS_FOR_WORK.search(question)))


class Turn(Generic[S]):
    def __init__(self, run: RunView, kind: type[S]) -> None:
        self.run = run
        if run.checkpoint:
            self.state = msgspec.json.decode(run.checkpoint, type=kind)
        else:
            is_task = _is_task(run)
            self.state = kind(run.admission.effort or ("standard" if is_task else "quick"), is_task, not run.scope)
            if self.state.is_outside:
                run.observer.notice(NO_DOCUMENTS)
        state = self.state
        self.returned = list(zip(state.errands, run.results, strict=True))
        self.is_steered = len(run.directives) > state.heeded
        state.errands, state.heeded = [], len(run.directives)
        self.jobs: list[Job] = []
        self.postings: list[Posting] = []
        self.settled: dict[str, SignalStatus] = {}
        for errand, result in self.returned:
            self._account_for(errand, result)
        rejected = run.rejected([entry.id for entry in self.entries]) if self.entries else set()
        for entry in self.entries:
            entry.closed = entry.id in rejected
        # The user has said something since the last jobs were handed out, so what they wrote may not stand.
        self.is_steered |= bool(rejected)

    @property
    def entries(self) -> list[Entry]:
        """Those that are open."""
        return [entry for entry in self.state.entries if not entry.closed]

    @property
    def shown(self) -> tuple[int, ...]:
        return tuple(sorted(self.state.shown))

    @property
    def is_barred(self) -> bool:
        """A job was refused for what it holds, so any other would be too."""
        return self.state.refusal not in ("", UNREADABLE)

    @property
    def reply_tokens(self) -> int:
        """For writing the whole text."""
        return 8000 if not self.state.is_task else 32_000 if self.state.effort == "thorough" else 16_000

    def source_characters(self) -> int:
        """How much of the documents one job is shown, at this effort."""
        run, effort = self.run, self.state.effort
        if effort == "quick":
            return run.room(evidence.ROOM_CHARACTERS)
        fits = evidence.size_of(run, run.scope) <= run.room()
        return run.room(None if fits or effort == "thorough" else _OF_A_LARGE_ROOM)

    def gather(
        self, beside: int = 0, leads: Sequence[Span] = (), searches: Sequence[str] = (), most: int | None = None
    ) -> Evidence:
        """Source for a job that is shown `beside` characters of other things."""
        run, state = self.run, self.state
        if state.is_outside:
            return evidence.laid_out(run, {}, None)
        queries = [run.task.question, *run.directives, *searches]
        room = max(run.room() - beside - len(run.task.question) - sum(map(len, run.directives)), LEAST_SOURCE)
        wanted = min(most or self.source_characters(), state.affordable or room)
        return fitting.fitted(run, queries, wanted, room, leads, None if state.is_task else run.task.question)

    def dossier(self, found: Evidence) -> Dossier:
        run, state = self.run, self.state
        return Dossier(
            task=run.task.question,
            files=run.task.deliverables,
            is_task=state.is_task,
            sources=found.sources,
            extent="outside" if state.is_outside else "whole" if found.whole else "part",
            rulings=evidence.rulings_among(run, found.documents),
            directives=tuple(run.directives),
        )

    def asked(self) -> str:
        """The request and the user's directives, for a job that is shown no sources."""
        return self.dossier(evidence.laid_out(self.run, {}, None)).asked()

    def assign(self, request: Request[Any], seat: str, found: Evidence | None = None) -> None:
        self.state.shown.update(found.documents if found else ())
        self.jobs.append(Job(request, self.shown))
        self.state.errands.append(Errand(seat, found.spans, found.documents) if found else Errand(seat))

    def post(self, id: str, kind: EntryKind, text: str, detail: NoteDetail, **fields: Any) -> None:
        detail = msgspec.structs.replace(detail, iteration=self.state.rounds)
        self.postings.append(Posting(id=id, kind=kind, text=text, detail=detail, shown=self.shown, **fields))

    def round(self, *, is_closing: bool) -> Round:
        """Any round before the closing one leaves money for that."""
        checkpoint = msgspec.json.encode(self.state, order="deterministic")
        held = 0 if is_closing else self._kept_for_closing()
        return Round(self.jobs, checkpoint, held, self.postings, settled=self.settled, reach=self.reach())

    def reach(self, left: Iterable[int] = ()) -> Reach:
        state = self.state
        return Reach(
            passages=state.passages,
            whole=state.whole,
            effort=state.effort,
            left=tuple(sorted(left)),
            rounds=state.rounds,
            stopped=" ".join(filter(None, (state.stopped, NO_DOCUMENTS if state.is_outside else ""))),
        )

    def guess(self, output_tokens: int | None = None) -> Guess:
        """A later job that is shown the sources and what has been written by then. By default, it writes the text."""
        whole_text = likely_length(self.state.is_task, self.run.task.deliverables)
        characters = min(evidence.size_of(self.run, self.run.scope), self.source_characters())
        return Guess("writer", characters * 3 // 10 + 1000 + whole_text, output_tokens or whole_text)

    def _account_for(self, errand: Errand, result: Result) -> None:
        state, request = self.state, result.request
        if result.refusal in ("budget", "deadline"):
            state.limit = state.limit or result.refusal
        elif result.refusal:
            state.refusal = state.refusal if self.is_barred else result.refusal
        elif isinstance(request, SeatedRequest):
            state.passages = max(state.passages, len(errand.spans))
            state.whole |= request.dossier.extent == "whole"
            state.seen = set() if state.whole else state.seen.union(errand.spans)

    def _kept_for_closing(self) -> int:
        run = self.run
        writer, budget = run.admission.crew.writer, run.admission.budget
        if budget is None or not is_hosted(writer):
            return 0
        # A call reserves a token for each byte.
        sent = 2 * min(evidence.size_of(run, run.scope), self.source_characters()) + _BESIDE_THE_SOURCES
        return min(prices.cost(writer, run.prices, sent, self.reply_tokens) or 0, budget * 2 // 3)
