"""Proves absence: the reader goes through all the text once, for every question that needs it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citeboard.documents.places import reading
from citeboard.records.documents import Span
from citeboard.runtimes import evidence
from citeboard.runtimes.evidence import Picked
from citeboard.runtimes.step import RunView
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand
from citeboard.workers.finding import BearingRequest
from citeboard.workers.sources import cited_spans

PART_CHARACTERS = 60_000
_LOOKUP = "lookup"
_MOST_LEADS = 12
_AROUND_A_PASSAGE = 40  # characters: its number, and its share of the headings


def hand_out(desk: Desk) -> None:
    state = desk.state
    if state.is_lookup:
        is_needed = state.swept is None and is_not_found(desk) and not state.core
        sought = {_LOOKUP: desk.task} if is_needed else {}
    else:
        missing = (one for one in state.findings if one.kind == "missing" and not one.swept)
        sought = {one.id: f"What would disprove this? {one.text}" for one in missing if one.id not in state.sweeps}
    if sought and not state.stopped:
        state.sweeps.update(sought)
        questions = tuple(sought.values())
        for picked in _parts(desk.run, state.focus, len("".join(questions))):
            part = evidence.laid_out(desk.run, picked, "")
            desk.assign(BearingRequest(part.sources, questions), Errand(part.spans, list(sought)), part.documents)


def take_in(desk: Desk, returned: Returned) -> None:
    state, found = desk.state, bearing(returned)
    is_complete = all(result.reply is not None for _, result in returned)
    if state.is_lookup:
        state.swept, state.leads = is_complete, found[_LOOKUP][:_MOST_LEADS]
        state.answer = None if state.leads and not state.limit else state.answer
        return
    for finding in (one for one in state.findings if one.id in returned[0][0].about):
        finding.swept = is_complete
        if leads := [span for span in found[finding.id] if span not in finding.spans][:_MOST_LEADS]:
            text = f"F{finding.number} calls something missing. If these passages supply it, replace or withdraw it."
            desk.open(text, "critical", kind="source_gap", spans=[*leads, *finding.spans], mends=finding.number)


def bearing(returned: Returned) -> defaultdict[str, list[Span]]:
    """The passages found for each question, with every part's best before any part's second."""
    ranked: dict[str, list[tuple[int, Span]]] = defaultdict(list)
    for errand, result in returned:
        for found in result.reply.found if result.reply else ():
            if 1 <= found.question <= len(errand.about):
                ranked[errand.about[found.question - 1]] += enumerate(cited_spans(found.passages, errand.spans))
    ordered = {id: [span for _, span in sorted(spans, key=lambda pair: pair[0])] for id, spans in ranked.items()}
    return defaultdict(list, ordered)


def is_not_found(desk: Desk) -> bool:
    return any(getattr(posting.detail, "state", "") == "not_found" for posting in desk.state.answer or ())


def _parts(run: RunView, documents: Sequence[int], taken: int) -> Iterator[Picked]:
    size = max(run.room(PART_CHARACTERS) - taken, run.room(PART_CHARACTERS) // 4)
    picked: Picked = defaultdict(set)
    used = 0
    for id in documents:
        content = run.corpus.document(id).content
        for index, passage in enumerate(content.passages):
            length = len(reading(content, passage).encode()) + _AROUND_A_PASSAGE
            if picked and used + length > size:
                yield picked
                picked, used = defaultdict(set), 0
            picked[id].add(index)
            used += length
    if picked:
        yield picked
