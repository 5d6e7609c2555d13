"""The job of writing one section, or one part of a long one, from the findings chosen for it."""

import re
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from pydantic import Field

from citeboard.continuity.caution import Caution
from citeboard.records.entries import Basis
from citeboard.text.names import find_names
from citeboard.text.quantities import find_quantities
from citeboard.text.quotes import Missing, locate
from citeboard.workers.answering import users_word
from citeboard.workers.examining import Held
from citeboard.workers.outlining import Form
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources
from citeboard.workers.statements import Checked, Named, check, named_in, not_in, tidy

_BREAK, _BAR_IN_A_CELL = "|", "¦"
_ROW_NUMBERS = re.compile(r"n[or]\.?|#|rank", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"\d{1,3}\.?")
_OWN_NUMBERING = re.compile(
    r"""^\(?\d+(?:\.\d+)*[.)]?\s | \[[^\]]*\]
      | \b(?:section|clause|paragraph|article|schedule|exhibit)s?\s\d[\w.()]*
        (?:(?:,|,?\s(?:and|or|to))\s\d[\w.()]*)*""",
    re.IGNORECASE | re.VERBOSE,
)
_A_PERIOD = re.compile(r"\ba (?=(?:year|month|week|day)\b)")
_RATINGS = "Critical; High; Medium; Low"
_DECIDING = 2  # how many of a finding's passages stand for it, unless the sentence needs more


class Line(Reply):
    style: Literal["paragraph", "sentence", "bullet", "numbered", "subheading", "row", "field", "edit"]
    text: str = ""
    cells: list[str] = Field(default=[])
    findings: list[int] = Field(default=[])
    passages: list[int] = Field(default=[])
    basis: Basis = "documents"


class SectionReply(Reply):
    lines: list[Line]


class CheckedLine(NamedTuple):
    checked: Checked  # of the cells and then the text, with a bar between them
    basis: Basis
    fault: str  # in its shape

    @property
    def parts(self) -> list[str]:
        return [part.strip().replace(_BAR_IN_A_CELL, _BREAK) for part in self.checked.text.split(_BREAK)]


def is_row_number(columns: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row's first cell only counts the rows."""
    return bool(columns and cells and _ROW_NUMBERS.fullmatch(columns[0]) and _ROW_NUMBER.fullmatch(cells[0]))


def _whole(line: Line) -> str:
    return f" {_BREAK} ".join(part.replace(_BREAK, _BAR_IN_A_CELL) for part in (*line.cells, line.text))


def _is_figure_or_party(words: str) -> bool:
    return bool(find_quantities(words)) or any(name.kind == "organisation" for name in find_names(words))


class SectionRequest(Request[SectionReply], frozen=True):
    reply_tokens: ClassVar[int] = 12_000
    likely_reply_tokens: ClassVar[int] = 1500
    divisible: ClassVar[bool] = True

    task: str
    checklist: tuple[str, ...]
    title: str
    form: Form
    contents: tuple[str, ...]  # the file's headings
    heading: str
    brief: str
    columns: tuple[str, ...]
    findings: tuple[Held, ...]
    required: tuple[int, ...]  # the findings that it may not drop
    sources: Sources
    handoff: str  # what the section before it said
    directives: tuple[str, ...] = ()
    caution: Caution = Caution.NORMAL
    mending: str = ""  # its earlier text, and what is wrong with that
    results: tuple[str, ...] = ()  # the figures in that text that code worked out

    @property
    def reply_type(self) -> type[SectionReply]:
        return SectionReply

    @property
    def temperature(self) -> float:
        return self.caution.temperature

    def prompt(self) -> str:
        shape = "table" if self.columns and self.form != "markup" else self.form
        return render(
            "section",
            calculating=render("calculating"),
            task=self.task,
            word=users_word((), self.directives),
            checklist="\n".join(f"- {item}" for item in self.checklist),
            title=self.title,
            contents="; ".join(filter(None, self.contents)) or "this one only",
            sources=self.sources.rendered(),
            findings="\n".join(one.line() for one in self.findings) or "(None.)",
            handoff=self.handoff,
            heading=self.heading or "(no heading)",
            brief=self.brief,
            shape=render(f"section_{shape}", columns=" | ".join(self.columns)),
            mending=self.mending,
        )

    def problems(self, reply: SectionReply) -> list[str]:
        found = [] if reply.lines else ["There is no line."]
        named = self.named_in(reply.lines)
        for number, line in enumerate(reply.lines, 1):
            checked, _, fault = self.checked(line, named)
            found += [f"Line {number} {fault}."] if fault else checked.problems(f"Line {number}")
        used = {number for line in reply.lines for number in line.findings}
        if dropped := [number for number in self.required if number not in used]:
            found.append(f'Findings {dropped} must be reported, and are in the "findings" of no line.')
        return found

    def named_in(self, lines: Sequence[Line]) -> Named:
        return named_in(
            (
                _whole(line),
                [*line.passages, *(number for one in self._used(line) for number in one.passages)],
                self._results(self._used(line)),
            )
            for line in lines
        )

    def checked(self, line: Line, named: Named) -> CheckedLine:
        used = self._used(line)
        checked = self._with_fewest_passages(line, used, named)
        basis = line.basis
        if line.style == "row" and is_row_number(self.columns, line.cells):
            own = line.cells[0].rstrip(".")
            checked = checked._replace(unsupported=tuple(one for one in checked.unsupported if one != own))
        outside = [one.text for one in used if one.kind == "outside"]
        if outside and checked.unsupported and not not_in(checked.unsupported, outside):
            basis = "outside"
        if basis == "outside":
            checked = checked._replace(unsupported=())
        elif self.form == "draft" or line.style == "edit":
            checked = checked._replace(unsupported=self._unsupported_in_new_wording(checked))
        elif basis == "judgement" or line.style == "field":
            checked = checked._replace(unsupported=tuple(not_in(checked.unsupported, [self.task])))
        is_own_words = self.form == "draft" or line.style in ("subheading", "field") or bool(used)
        if basis != "outside":
            basis = "documents" if checked.passages else "judgement" if is_own_words else basis
        if outside and len(outside) == len(used) and not line.passages:
            basis = "outside"
        return CheckedLine(checked, basis, self._fault(line, checked, basis))

    def _used(self, line: Line) -> list[Held]:
        return [one for one in self.findings if one.number in line.findings]

    def _results(self, used: Sequence[Held]) -> list[str]:
        return [*(result for one in used for result in one.results), *self.results]

    def _with_fewest_passages(self, line: Line, used: list[Held], named: Named) -> Checked:
        """A line may lean on any passage of the findings that it names, and cites those that it needs."""
        given = [*self._results(used), *self.columns, _RATINGS]

        def citing(passages: list[int]) -> Checked:
            return check(self.sources, _whole(line), passages, given=given, task=self.task, named=named)

        states_facts = line.basis == "documents" and line.style not in ("field", "subheading")
        cited = line.passages or [number for one in used if states_facts for number in one.passages[:_DECIDING]]
        best = citing(cited)
        for spare in (number for one in used for number in one.passages if number not in cited):
            if best.unsupported and len((other := citing([*cited, spare])).unsupported) < len(best.unsupported):
                cited, best = [*cited, spare], other
        return best

    def _unsupported_in_new_wording(self, checked: Checked) -> tuple[str, ...]:
        """New wording has its own terms and clause numbers. Its figures and parties must still come from somewhere."""
        words = " ".join(_OWN_NUMBERING.sub("", part.strip()) for part in checked.text.split(_BREAK))
        cited = [_A_PERIOD.sub("one ", self.sources.passages[number - 1].text) for number in checked.passages]
        operands = {operand for worked, _ in checked.workings for operand in worked.operands}
        return tuple(
            one
            for one in not_in(checked.unsupported, [self.task, *cited])
            if checked.faults
            or one in operands
            or (_is_figure_or_party(one) and re.search(rf"(?<!\d){re.escape(one)}(?!\d)", words))
        )

    def _fault(self, line: Line, checked: Checked, basis: Basis) -> str:
        match line.style:
            case "row" if len(line.cells) != len(self.columns) or not self.columns:
                return f"is a row of {len(line.cells)} cells, but this section has {len(self.columns)} columns"
            case "field" | "edit" if len(line.cells) != 2:
                return f'is a "{line.style}", which has exactly two cells'
            case "edit" if not checked.passages:
                return "is an edit, so its first passage must be the one that it changes"
            case "edit" if (old := tidy(line.cells[0])) and isinstance(
                locate(old, self.sources.passages[checked.passages[0] - 1].text), Missing
            ):
                return f"changes “{old}”, which is not in its first passage"
        if basis == "documents" and not checked.passages:
            return 'cites nothing. Give its findings or passages, or set "basis" to "judgement" if it states no fact'
        return ""
