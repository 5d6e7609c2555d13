"""The first read of a window. It knows nothing of any question, so that every later one can use its notes."""

from typing import ClassVar, Literal

from citeboard.continuity.caution import Caution
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources
from citeboard.workers.statements import Checked, check

Route = Literal["prose", "table", "definitions"]
_WANTED: dict[Route, str] = {
    "prose": "the terms and facts that set an amount, date, party, right, duty, condition or result",
    "table": "what each table shows, then its totals and the rows that matter most, with their units and periods",
    "definitions": "each definition that sets an amount, rate, date, period, party or exception; skip the routine ones",
}


class Note(Reply):
    topic: str
    text: str
    passages: list[int]


class NotesReply(Reply):
    notes: list[Note]


class NotesRequest(Request[NotesReply], frozen=True):
    role: ClassVar[str] = "reader"
    reply_tokens: ClassVar[int] = 6000
    likely_reply_tokens: ClassVar[int] = 900
    divisible: ClassVar[bool] = True

    route: Route
    sources: Sources  # one document, whose line is the window's handoff packet
    most: int
    caution: Caution = Caution.NORMAL
    complaint: str = ""  # why the last reading of this window was not accepted
    parties: tuple[str, ...] = ()  # not shown, but a note may call "we" by its name

    @property
    def reply_type(self) -> type[NotesReply]:
        return NotesReply

    @property
    def temperature(self) -> float:
        return self.caution.temperature

    def prompt(self) -> str:
        complaint = self.complaint and f"Earlier notes on this text were refused: {self.complaint} Keep to its words."
        wanted = _WANTED[self.route]
        return render("notes", wanted=wanted, most=str(self.most), sources=self.sources.rendered(), complaint=complaint)

    def problems(self, reply: NotesReply) -> list[str]:
        """A few bad notes are dropped. Only many are worth paying for the window again."""
        found = [
            problem
            for number, note in enumerate(reply.notes, 1)
            for problem in (
                self.checked(note).problems(f"Note {number}") if note.passages else [f"Note {number} cites no passage."]
            )
        ]
        return found if 3 * len(found) > len(reply.notes) else []

    def checked(self, note: Note) -> Checked:
        return check(self.sources, note.text, note.passages, task="; ".join(self.parties))
