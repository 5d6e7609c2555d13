"""Fills a job's room with as much source as fits, and says what did not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from citeboard.documents.places import locator
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Document, Span
from citeboard.runtimes import evidence
from citeboard.runtimes.evidence import Evidence, Picked
from citeboard.runtimes.step import RunView
from citeboard.runtimes.swarm.triage import by_relevance

_FORM = 3000  # characters. A spreadsheet this short may be a template to fill in
_MOST_NAMED = 20


def fitted(
    run: RunView, queries: Sequence[str], wanted: int, room: int, leads: Sequence[Span], task: str | None
) -> Evidence:
    """About `wanted` characters of source, and never more than `room` can take. The `leads` come before all else."""
    total = evidence.size_of(run, run.scope)
    characters = min(wanted, room, total)
    while True:
        is_whole = characters == total
        picked = evidence.everything(run, run.scope) if is_whole else _best(run, queries, characters, leads)
        found = evidence.laid_out(run, picked, task)._replace(whole=is_whole)
        # Tables grow when each cell is given its header, and some scripts take a token for each character.
        excess = evidence.excess(found, room)
        if excess <= 1 or len(found.spans) <= 1:
            return found
        characters = int(0.95 * characters / excess)


def _best(run: RunView, queries: Sequence[str], characters: int, leads: Sequence[Span]) -> Picked:
    """What search finds; then whole documents, the likeliest first; and of those too long, the text around the hits."""
    picked: Picked = defaultdict(set)
    for number, query in enumerate(queries):
        share = (characters - evidence.size_of_picked(run, picked)) // (min(2, len(queries) - number))
        for id, indexes in evidence.search_for(run, query, run.scope, share, () if number else leads)[0].items():
            picked[id] |= indexes
    cards = {card.id: card for card in run.corpus.cards()}
    everyone = evidence.in_order(run, set(run.scope))
    forms = [id for id in everyone if cards[id].name.lower().endswith(".xlsx") and cards[id].characters <= _FORM]
    order = list(dict.fromkeys([*(forms if run.task.deliverables else ()), *by_relevance(run), *picked, *everyone]))
    spare = characters - evidence.size_of_picked(run, picked)
    for id in order:
        if id in picked or cards[id].characters <= spare:
            rest = cards[id].characters - evidence.size_of_picked(run, {id: picked[id]})
            spare -= _widen(run.corpus.document(id).content, picked[id], spare if rest <= spare else spare // 2)
    for id in [id for id in order if id in picked] + [id for id in order if id not in picked][:1]:
        spare -= _widen(run.corpus.document(id).content, picked[id], spare)
    return {id: indexes for id, indexes in picked.items() if indexes}


def _widen(content: Content, picked: set[int], characters: int) -> int:
    """Adds the neighbours of what is picked, and theirs, and gives the characters that this took."""
    spent, edge = 0, set(picked) or {-1}
    while edge := {near for at in edge for near in (at - 1, at + 1) if 0 <= near < len(content.passages)} - picked:
        for index in sorted(edge):
            size = content.passages[index].end - content.passages[index].start
            if spent + size > characters:
                return spent
            picked.add(index)
            spent += size
    return spent


def not_whole(run: RunView, read: Collection[Span]) -> list[int]:
    opened = {span.document for span in read}
    return [id for id in run.scope if id not in opened or any(_stretches(run.corpus.document(id), read))]


def left_out(run: RunView, read: Collection[Span]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Sentences that say what no worker was shown, each with the documents that it names."""
    left, opened = not_whole(run, read), {span.document for span in read}
    for id in (id for id in left if id in opened):
        document = run.corpus.document(id)
        places = "; ".join(dict.fromkeys(_stretches(document, read)))
        yield f"Parts of {document.name} did not fit, and were not read: {places}.", (id,)
    if unseen := [id for id in left if id not in opened]:
        names = {card.id: card.name for card in run.corpus.cards()}
        named, more = unseen[:_MOST_NAMED], len(unseen) - _MOST_NAMED
        rest = f", and {more:,} more that --json lists in coverage.left" if more > 0 else ""
        yield f"None of these fitted, so none was read: {', '.join(names[id] for id in named)}{rest}.", tuple(named)


def _stretches(document: Document, read: Collection[Span]) -> Iterator[str]:
    content = document.content

    def place(passage: Passage) -> str:
        return locator(content, passage.start, passage.start + 1)

    body = (passage for passage in content.passages if passage.kind not in (Kind.CONTENTS, Kind.FURNITURE))
    for was_read, passages in groupby(body, key=lambda one: Span(document.id, one.start, one.end) in read):
        if not was_read:
            stretch = list(passages)
            first, last = place(stretch[0]), place(stretch[-1])
            yield f"in {first}" if first == last else f"from {first} to {last}"
