"""An answer as a document."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import PurePath

from citeboard.outputs import wording
from citeboard.outputs.deliverables.builders.framing import framed
from citeboard.outputs.deliverables.model import (
    Block,
    Deliverable,
    Fields,
    Heading,
    Listing,
    Paragraph,
    Quotation,
    Row,
    Table,
    Text,
)
from citeboard.outputs.deliverables.pages.flow import typed_number
from citeboard.records.results import Answer, Claim

_LONGEST_TITLE = 140
_HEADINGS = {"title": 1, "heading": 1, "subheading": 2}
_EDIT_COLUMNS = ("Clause", "Now reads", "Proposed", "Reason")
# Models write these out of habit. "[***]", which stands for a redaction, is not one of them.
_BOLD = re.compile(r"(?<![*\[])\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*(?!\*)")
_HASHES = re.compile(r"^#{1,6} +(?=[A-Z\d])")


def claims_for(answer: Answer, file: str | None) -> list[Claim]:
    name = PurePath(file or "").name.casefold()
    own = [claim for claim in answer.claims if claim.file and PurePath(claim.file).name.casefold() == name]
    return own or answer.claims


def build(answer: Answer, file: str | None) -> Deliverable:
    claims = claims_for(answer, file)
    title, body = "", claims
    blocks: list[Block] = []
    if claims and claims[0].style == "title" and not _needs_more_than_words(claims[0]):
        title, body = _words(claims[0]), claims[1:]
    elif not any(claim.file or claim.style == "field" for claim in claims):  # a letter or form has no need of one
        question = wording.folded(answer.task)
        title = question if len(question) <= _LONGEST_TITLE else "Answer"
        blocks += [] if title == question else [Fields([("Question", Text(question, quoted=True))])]
    if line := wording.state_line(answer.state):
        blocks.append(Paragraph([Text(line, strong=True)]))
    elif claims and all(claim.quoted for claim in claims):
        blocks.append(Paragraph([Text("These passages of the documents bear most closely on the question:")]))
    for _, run in groupby(_with_sentences(body), key=lambda item: _kind(item[0])):
        blocks += _blocks(list(run), _next_number(blocks))
    notes = list(_doubts(claims))
    if answer.state in ("found", "redacted"):
        notes += [f"Left open: {gap.text}" for gap in answer.gaps]
    if claims is not answer.claims:
        cited = {(one.document, one.start, one.end): one for claim in claims for one in claim.citations}
        answer = answer.model_copy(update={"claims": claims, "citations": list(cited.values())})
    return framed(answer, title, blocks, [*claims, *answer.gaps], notes, len(answer.rejected))


def _with_sentences(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Each claim, with the sentences that carry it on."""
    items: list[list[Claim]] = []
    for claim in claims:
        carries_on = items and items[-1][0].style in ("paragraph", "sentence", "bullet", "numbered")
        if claim.style == "sentence" and carries_on:
            items[-1].append(claim)
        else:
            items.append([claim])
    return items


def _kind(claim: Claim) -> tuple[str, str | None, list[str]]:
    style: str = claim.style
    has_own_number = style == "numbered" and typed_number(claim.text)
    if has_own_number or (style in ("row", "field", "edit") and not claim.cells):
        style = "paragraph"
    return style, claim.file, claim.columns if style == "row" else []


def _next_number(before: Sequence[Block]) -> int:
    """A numbered list goes on past what explains its items, until a heading or a new lead-in."""
    if before and isinstance(last := before[-1], Paragraph) and last.sentences[-1].words.endswith(":"):
        return 1
    for block in reversed(before):
        if isinstance(block, Heading):
            break
        if isinstance(block, Listing) and block.numbered:
            return block.start + len(block.items)
    return 1


def _blocks(items: Sequence[Sequence[Claim]], number: int) -> Iterator[Block]:
    firsts = [item[0] for item in items]
    match style := _kind(firsts[0])[0]:
        case "bullet" | "numbered":
            yield Listing([[_text(claim) for claim in item] for item in items], style == "numbered", number)
        case "row":
            width = max(len(firsts[0].columns), *(len(claim.cells) for claim in firsts))
            columns = [name for name, _ in zip_longest(firsts[0].columns, range(width), fillvalue="")]
            yield Table([_plain(str(name)) for name in columns], [_row(claim, width) for claim in firsts])
        case "field":
            yield Fields([_field(claim) for claim in firsts])
        case "edit":
            yield Table(_EDIT_COLUMNS, [_edit(claim) for claim in firsts], "Proposed changes")
        case _:
            yield from map(_prose, items)


def _prose(item: Sequence[Claim]) -> Block:
    first = item[0]
    if first.style in _HEADINGS:
        if _needs_more_than_words(first):
            return Paragraph([Text(_words(first), first.citations, wording.marks(first), strong=True)])
        return Heading(_words(first), _HEADINGS[first.style])
    if first.quoted and len(item) == 1:
        return Quotation(_text(first, first.text))
    return Paragraph([_text(claim) for claim in item])


def _needs_more_than_words(heading: Claim) -> bool:
    return bool(heading.citations or heading.unsupported or heading.doubt)


def _text(claim: Claim, words: str | None = None) -> Text:
    if words is None:
        words = f"“{claim.text}”" if claim.quoted else _words(claim)
    return Text(words, claim.citations, wording.marks(claim), claim.calculations, claim.quoted)


def _words(claim: Claim) -> str:
    return _HASHES.sub("", _plain(claim.text))


def _plain(words: str) -> str:
    return _BOLD.sub(r"\1", words).strip()


def _correction(claim: Claim) -> str | None:
    decision = claim.decision
    return decision.value if decision and decision.verdict == "correct" and not decision.reopened else None


def _row(claim: Claim, width: int) -> Row:
    cells, marks = [_plain(cell) for cell in claim.cells], wording.marks(claim)
    if correction := _correction(claim):
        parts = [part.strip() for part in correction.split("|")]
        if len(parts) == width:
            cells = parts
        else:  # it is not known which cell it corrects
            marks.insert(0, f"Correction: {correction}")
    cells += [""] * (width - len(cells))
    return Row([Text(cell) for cell in cells], claim.citations, marks, claim.calculations)


def _field(claim: Claim) -> tuple[str, Text]:
    label = _plain(claim.cells[0]).rstrip(":")
    value = _correction(claim) or _plain(" ".join(claim.cells[1:]))
    return label, _text(claim, value.removeprefix(f"{label}:").strip())


def _edit(claim: Claim) -> Row:
    old, new = [*claim.cells, ""][:2]
    clause = claim.citations[0].locator if claim.citations else ""
    cells = [Text(clause), Text(old or "(nothing)", quoted=True), Text(new or "(delete)"), Text(_words(claim))]
    return Row(cells, claim.citations, wording.marks(claim), claim.calculations)


def _doubts(claims: Sequence[Claim]) -> Iterator[str]:
    statements = [claim for claim in claims if claim.style not in _HEADINGS or _needs_more_than_words(claim)]
    unverified = sum(any(mark.startswith("Unverified") for mark in wording.marks(claim)) for claim in statements)
    if unverified:
        yield f"Not verified against the documents, and marked so: {wording.counted(unverified, 'statement')}."
    elif any(claim.citations and not claim.quoted for claim in statements):
        yield "The figures, dates and names in each cited statement were checked against its sources."
    if outside := sum(claim.basis == "outside" for claim in statements):
        yield f"Not from the documents, not checked, and marked so: {wording.counted(outside, 'statement')}."
    if any(claim.basis == "judgement" and not claim.citations for claim in statements):
        yield "Other statements without a source are judgement or drafting."
