"""Sentences that every door says alike."""

from collections import defaultdict
from collections.abc import Sequence

from citeboard.records.results import Change, Citation, Claim, Item, Run

_MOST_NAMED = 4
_STATES = {
    "not_found": "Not found. The documents were searched, not read in full, so the answer may still be in them.",
    "absent": "The documents do not say. All of their text was read for this question.",
    "redacted": "The clause is there, but the value is blanked out.",
    "unread": "No answer: there was no text to search, or the worker did not read it.",
}
_REASONS = {
    "budget": "The budget ran out. Raise --budget to go on: finished work is kept.",
    "deadline": "The deadline passed. Give the command again to go on: finished work is kept.",
    "removed": "A document that it needed has been removed. Give the command again.",
    "undone": "It was undone: its entries are retracted.",
    "stalled": "Some of the work got no usable reply, or made no progress. Give the command again to retry it.",
    "rounds": "It used all its rounds with a critical question still open. --effort thorough allows more.",
    "sensitive": "It would have sent out credentials or personal data (`citeboard sent`). --scan warn allows that.",
    "unreadable": "The model's replies could not be read. Try again, or try another model.",
    "local_only": "It would have sent a local-only document out. Give the command again to leave that out.",
}
_CHANGED = {
    "cited": "The cited text",
    "definition": "A definition it uses",
    "header": "Its table's header",
    "operand": "A source of its calculation",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def folded(text: str) -> str:
    return " ".join(text.split())


def source(citation: Citation) -> str:
    """File and clause, with the page where the locator is not one already."""
    names_page = citation.page is None or "p. " in citation.locator or "slide" in citation.locator
    return f"{citation.document}, {citation.locator}" + ("" if names_page else f", p. {citation.page}")


def sources(citations: Sequence[Citation]) -> str:
    """Each document is named once, before its places."""
    places: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for citation in citations:
        places[citation.document][source(citation).removeprefix(f"{citation.document}, ")] = None
    return "; ".join(f"{document}, {'; '.join(own)}" for document, own in places.items())


def statement(claim: Claim) -> str:
    """Its text, and for an edit what that changes."""
    if claim.style != "edit":
        return claim.text
    old, new = claim.cells
    return f"{f'Replace “{old}” by' if old else 'Insert'} “{new}”. {claim.text}"


def state_line(state: str | None) -> str:
    return _STATES.get(state or "", "")


def outcome_line(run: Run) -> str:
    """Empty for a run that simply completed."""
    reason = _REASONS.get(run.reason or "", run.reason or "")
    match run.outcome:
        case "waiting":
            return f"Run {run.run} waits for an agent. Take its jobs with `citeboard jobs next --run {run.run}`."
        case "paused":
            return f"Run {run.run} is paused. {reason} Go on with `citeboard resume {run.run}`."
        case "running":
            return f"Run {run.run} has not finished. If nothing is working on it: `citeboard resume {run.run}`."
        case "completed":
            return reason
        case outcome:
            return f"Run {run.run} {'failed' if outcome == 'failed' else f'is {outcome}'}. {reason}"


def coverage_lines(run: Run) -> list[str]:
    """What was looked at, and what could not be."""
    coverage = run.coverage
    if not (coverage.documents or coverage.unread):
        return ["There were no documents to read."]
    line = f"{'Read' if coverage.whole else 'Searched'} {counted(coverage.documents, 'document')}"
    if coverage.whole:
        line += " in full"
    elif coverage.retrieval == "keywords":
        line += " by keywords"
    if coverage.chosen:
        more = len(coverage.chosen) - _MOST_NAMED
        line += f"; the question pointed to {', '.join(coverage.chosen[:_MOST_NAMED])}"
        line += f" and {more} more" if more > 0 else ""
    if coverage.windows and not coverage.whole:
        read = coverage.documents - len(coverage.left)
        line = f"Read {counted(read, 'document')} in full"
        if coverage.windows_read < coverage.windows:
            parts = f"{coverage.windows_read:,} of {counted(coverage.windows, 'part')}"
            line = f"Took notes on {parts} of {counted(read, 'document')}"
        line += f", and only searched the other {len(coverage.left):,}" if coverage.left else ""
    if not coverage.unread:
        return [f"{line}. Nothing was unreadable."]
    lines = [f"{line}."]
    for part in coverage.unread[:_MOST_NAMED]:
        lines.append(f"Not read: {', '.join(filter(None, (part.document, part.place)))}. {part.reason}")
    if (more := len(coverage.unread) - _MOST_NAMED) > 0:
        lines.append(f"And {more} more that were not read: `citeboard status` lists them.")
    return lines


def marks(item: Item) -> list[str]:
    """What a reader must know before relying on it."""
    found = ["Stale"] if item.stale else []
    if item.disputed:
        found.append("Disputed")
    if isinstance(item, Claim):
        if item.standing:
            found.append("Current term" if item.standing == "current" else "Displaced")
        if item.basis == "outside":
            found.append("Not from the documents")
        if item.unsupported:
            found.append(f"Unverified: its sources do not hold {', '.join(item.unsupported)}")
        elif item.doubt or (item.basis == "documents" and not item.verified):
            found.append(f"Unverified: {item.doubt or 'no source'}")
    if decision := item.decision:
        done = {"confirm": "Confirmed", "correct": "Corrected", "reject": "Rejected"}[decision.verdict]
        said = f"{done} by {decision.by} on {decision.at[:10]}" + (f": {decision.note}" if decision.note else "")
        found.append(f"Reopened, as its source changed ({said})" if decision.reopened else said)
    return found + [f"Note by {note.by}: {note.note}" for note in item.notes]


def change_line(change: Change) -> str:
    where = f"{change.document}, {change.locator}"
    if change.what == "ruling":
        return f"It has since been ruled otherwise which document prevails ({where})."
    if change.old is None:
        return f"New text may bear on it ({where})."
    return f"{_CHANGED.get(change.what, 'Its lead-in')} {'changed' if change.new else 'is gone'} ({where})."
