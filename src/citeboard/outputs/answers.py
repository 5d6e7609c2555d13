"""The result of `ask`."""

import re
from collections.abc import Sequence

from citeboard.outputs import wording
from citeboard.outputs.citing import Presenter
from citeboard.outputs.runs import run_fields
from citeboard.records.entries import Calculation as Worked
from citeboard.records.entries import ClaimDetail, GapDetail, State
from citeboard.records.results import Answer, Calculation, Claim, Gap
from citeboard.store.entries import Entry
from citeboard.store.runs import StoredRun

_MARKDOWN = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]")
_OPENINGS = {"title": "# ", "heading": "## ", "subheading": "### ", "bullet": "- ", "numbered": "1. "}
_STAND_ALONE = ("title", "heading", "subheading", "row")


def present(presenter: Presenter, run: StoredRun, posted: Sequence[Entry]) -> Answer:
    claims, rejected, gaps = list[Claim](), list[Claim](), list[Gap]()
    state: State | None = None
    redacted = []
    for entry in posted:
        if isinstance(entry.detail, ClaimDetail):
            is_rejected = presenter.is_rejected(entry)
            (rejected if is_rejected else claims).append(_claim(presenter, entry, entry.detail))
            redacted += [] if is_rejected else [entry.detail.redacted]
        elif isinstance(entry.detail, GapDetail):
            fields, text = presenter.item(entry), presenter.text(entry)
            if text != entry.text:  # a person has supplied the answer
                claims.insert(0, Claim(**fields, text=text, verified=True))
                redacted.append(False)
            else:
                gaps.append(Gap(**fields, text=text))
                state = state if entry.detail.state == "found" else entry.detail.state
    if state is None and (claims or rejected or gaps):
        state = "not_found" if not claims else "redacted" if all(redacted) else "found"
    citations = {(one.document, one.start, one.end): one for claim in claims for one in claim.citations}
    answer = Answer(
        **run_fields(presenter, run),
        state=state,
        answer="",
        claims=claims,
        citations=list(citations.values()),
        gaps=gaps,
        rejected=rejected,
    )
    answer.answer = "\n\n".join(filter(None, _paragraphs(answer)))
    return answer


def _claim(presenter: Presenter, entry: Entry, detail: ClaimDetail) -> Claim:
    text = presenter.text(entry)
    corrected, layout = text != entry.text, detail.layout
    return Claim(
        **presenter.item(entry),
        text=text,
        verified=corrected or (bool(entry.cited) and not detail.unsupported and not detail.doubt),
        unsupported=[] if corrected else list(detail.unsupported),
        quoted=detail.quoted and not corrected,
        standing=detail.standing or None,
        basis=detail.basis,
        doubt=None if corrected else detail.doubt or None,
        calculations=[] if corrected else [_calculation(one) for one in detail.calculations],
        style=layout.style,
        file=layout.file or None,
        source=None if layout.source is None else presenter.name(layout.source),
        columns=list(layout.columns),
        cells=list(layout.cells),
    )


def _calculation(one: Worked) -> Calculation:
    return Calculation(expression=one.expression, result=one.result, formula=one.formula, value=one.value)


def _paragraphs(answer: Answer) -> list[str]:
    paragraphs = [_escaped(wording.outcome_line(answer)), wording.state_line(answer.state)]
    for before, claim in zip([None, *answer.claims], answer.claims, strict=False):
        text = _markdown(claim)
        if claim.style == "sentence" and before and before.style not in _STAND_ALONE:
            paragraphs[-1] += f" {text}"
        elif claim.style == "row" and (before is None or before.columns != claim.columns):
            paragraphs.append(
                "\n".join((_row([*claim.columns, "Sources"]), "|---" * (len(claim.columns) + 1) + "|", text))
            )
        elif claim.style == "row":
            paragraphs[-1] += f"\n{text}"
        else:
            paragraphs.append(text)
    for gap in answer.gaps:
        if answer.state in ("found", "redacted"):
            paragraphs.append(f"Left open: {_escaped(gap.text)}")
        paragraphs += [f"**Stale.** {_escaped(wording.change_line(change))}" for change in gap.changes]
    if answer.state is not None:
        paragraphs += map(_escaped, wording.coverage_lines(answer))
    return paragraphs


def _markdown(claim: Claim) -> str:
    marks = "".join(f"**{_escaped(mark)}.** " for mark in wording.marks(claim))
    sources = _escaped(wording.sources(claim.citations))
    if claim.style == "row":
        is_corrected = claim.decision is not None and claim.decision.value == claim.text
        return (
            f"{_row([claim.text, *[''] * (len(claim.cells) - 1)] if is_corrected else claim.cells)} {marks}{sources} |"
        )
    text = f"“{_escaped(claim.text)}”" if claim.quoted else _escaped(wording.statement(claim))
    return _OPENINGS.get(claim.style, "") + marks + text + (f" ({sources})" if sources else "")


def _row(cells: Sequence[str]) -> str:
    return "".join(f"| {_escaped(cell)} " for cell in cells) + "|"


def _escaped(text: str) -> str:
    """Text from a document or a model must not become a link, an image or a tag."""
    return _MARKDOWN.sub(r"\\\g<0>", wording.folded(text))
