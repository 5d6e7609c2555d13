"""The jobs that put points on the board: plans, findings, critiques, patches and votes."""

from typing import ClassVar

from pydantic import Field

from citeboard.records.entries import Basis
from citeboard.workers.dossiers import SeatedRequest
from citeboard.workers.requests import Reply
from citeboard.workers.statements import Checked, Named, check, named_in, not_in

_COUNTING = "one, two, three"  # as in "one finding says"


class Point(Reply):
    topic: str
    text: str
    passages: list[int] = Field(default=[])
    basis: Basis = "documents"
    about: list[int] = Field(default=[], description="The entries that it faults or answers.")
    replaces: list[int] = Field(default=[], description="Your own earlier entries that it corrects.")


class PointsReply(Reply):
    points: list[Point]


class PointsRequest(SeatedRequest[PointsReply], frozen=True):
    likely_reply_tokens: ClassVar[int] = 1200

    owed: tuple[int, ...] = ()  # the entries that it must answer
    comments: bool = False  # its points are about the work, so they need no passage and may repeat what they fault
    samples: bool = False  # others get the same prompt, and should not all say the same

    @property
    def temperature(self) -> float:
        return 0.7 if self.samples else 0.0

    @property
    def reply_type(self) -> type[PointsReply]:
        return PointsReply

    def prompt(self) -> str:
        owed = f'Each of {list(self.owed)} must be in the "about" of one of your points.' if self.owed else ""
        return self.filled("points", owed=owed)

    def problems(self, reply: PointsReply) -> list[str]:
        shown, found = {entry.number for entry in self.view.entries}, []
        for number, (point, checked, basis) in enumerate(self.checked(reply), 1):
            if unknown := sorted({*point.about, *point.replaces} - shown):
                found.append(f"Point {number} names {unknown}, which are not the F numbers of entries shown.")
            if basis == "documents" and not checked.passages:
                found.append(f'Point {number} cites nothing. Give its passages, or set "basis" if it states no fact.')
            elif not self.comments:  # what a comment's passages lack is marked, and is not worth a second call
                found += checked.problems(f"Point {number}")
        if unanswered := sorted(set(self.owed).difference(*(point.about for point in reply.points))):
            found.append(f'Entries {unanswered} are in the "about" of no point.')
        return found

    def checked(self, reply: PointsReply) -> list[tuple[Point, Checked, Basis]]:
        view = self.view
        given = [result for entry in view.entries for result in entry.results]
        if self.comments:
            given += filter(None, (view.text, *(entry.text for entry in view.entries)))
        named = named_in((point.text, point.passages, given) for point in reply.points)
        return [(point, *self._checked(point, given, named)) for point in reply.points]

    def _checked(self, point: Point, given: list[str], named: Named) -> tuple[Checked, Basis]:
        dossier = self.dossier
        task = " ".join((dossier.task, *dossier.files, *dossier.directives))
        cited = [] if dossier.is_outside else point.passages
        checked = check(dossier.sources, point.text, cited, given=given, task=task, named=named)
        if dossier.is_outside or point.basis == "outside":
            return checked._replace(unsupported=()), "outside"
        if self.comments or point.basis == "judgement":
            strange = not_in(checked.unsupported, [task, _COUNTING if self.comments else ""])
            return checked._replace(unsupported=tuple(strange)), "documents" if checked.passages else "judgement"
        return checked, "documents"


class VoteRequest(PointsRequest, frozen=True):
    role: ClassVar[str] = "reader"
    reply_tokens: ClassVar[int] = 4000
    likely_reply_tokens: ClassVar[int] = 100
