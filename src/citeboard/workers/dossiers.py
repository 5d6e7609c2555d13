"""What every job of the smaller runtimes starts from: the task, its sources, and a view of what others have posted."""

from typing import Literal

from msgspec import Struct

from citeboard.records.entries import Basis
from citeboard.records.hashing import content_key
from citeboard.workers.answering import Prevailing, users_word
from citeboard.workers.requests import R, Request, render
from citeboard.workers.sources import Sources

Extent = Literal["whole", "part", "outside"]  # the last is a task with no documents
_EXTENTS = {
    "whole": "the whole text of the documents",
    "part": "only part of the documents, so do not say that the documents lack what you were not shown",
}


class Dossier(Struct, frozen=True):
    task: str
    files: tuple[str, ...]  # that the task asks for
    is_task: bool  # as against a question that a few passages can answer
    sources: Sources
    extent: Extent
    rulings: tuple[Prevailing, ...] = ()
    directives: tuple[str, ...] = ()

    @property
    def is_outside(self) -> bool:
        return self.extent == "outside"

    def opening(self) -> str:
        if self.is_outside:
            return render("dossier_outside", task=self.asked())
        return render("dossier", sources=self.sources.rendered(), extent=_EXTENTS[self.extent], task=self.asked())

    def asked(self) -> str:
        files = f"Files to deliver: {', '.join(self.files)}\n" if self.files else ""
        word = users_word(self.rulings, self.directives)
        return f"{'Task' if self.is_task else 'Question'}: {self.task}\n{files}{word}".strip()

    def rules(self) -> str:
        return render("evidence_outside") if self.is_outside else render("evidence", calculating=render("calculating"))


class Seen(Struct, frozen=True):
    """An entry of the run, as one job is shown it."""

    number: int
    kind: str
    role: str  # that wrote it
    topic: str
    text: str
    passages: tuple[int, ...] = ()
    basis: Basis = "documents"
    about: tuple[int, ...] = ()
    results: tuple[str, ...] = ()  # the figures in it that code worked out

    def line(self) -> str:
        grounds = list(self.passages) or f"({'no passage' if self.basis == 'documents' else self.basis})"
        return f"{self.without_passages()} {grounds}"

    def without_passages(self) -> str:
        about = f" on {', '.join(f'F{number}' for number in self.about)}" if self.about else ""
        return f"F{self.number} ({self.kind}{about}, by {self.role}) {self.topic}: {self.text}"


class View(Struct, frozen=True):
    entries: tuple[Seen, ...] = ()
    index: str = ""  # of the entries that did not fit
    text: str = ""  # the answer as it stands, if the job is about that

    def rendered(self) -> str:
        listed = "\n".join(entry.line() for entry in self.entries)
        parts = [listed and f"Entries on the board:\n{listed}", self.index, self.text]
        return "\n\n".join(filter(None, parts))


class SeatedRequest(Request[R], frozen=True):
    """The sources come first in its prompt, so that a run's jobs share a prefix."""

    dossier: Dossier
    view: View
    seat: str  # who is asked. Two seats are two calls, even with one prompt
    duty: str  # what that worker is there for

    def shared_prefix(self) -> str:
        return self.dossier.sources.rendered()

    def key(self, worker: str) -> str:
        return content_key(super().key(worker), self.seat)

    def filled(self, name: str, **values: str) -> str:
        parts = self.dossier.opening(), self.view.rendered(), self.duty, render(name, **values), self.dossier.rules()
        return "\n\n".join(filter(None, parts))
