"""Chooses the passages that a model is shown for a question."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from citeboard.documents.places import leans_on, passages_in
from citeboard.records.content import Content
from citeboard.records.documents import Span
from citeboard.runtimes.step import RunView
from citeboard.search import Hit
from citeboard.workers.answering import Prevailing
from citeboard.workers.sources import Sources, number_passages

ROOM_CHARACTERS = 36_000  # about 9,000 tokens
_NUMBERING = 1.25  # how much a text may grow when it is laid out
_HITS = 40
_BEST_HITS = 8  # these come with their clause, their neighbours and their definitions
_OPENING = 400  # characters, which say what a document is and when it was made
_PARTS_OF_A_SENTENCE = 5  # a long sentence is cut into several passages, and its exceptions come last
_SHORT_CLAUSE = 2500
_SHORT_TABLE = 4000
_NOTE = 2500  # a document this short is shown whole if it has any hit
_SHORT_DOCUMENT = 12_000
_LONGEST_DEFINITION = 1200

Picked = dict[int, set[int]]  # the indexes of passages, by document


class Evidence(NamedTuple):
    sources: Sources
    spans: list[Span]  # of each numbered passage
    documents: list[int]  # in the order shown
    whole: bool = False
    chosen: tuple[int, ...] = ()  # the documents that the question named


class Place(NamedTuple):
    """Like a hit, but found otherwise than by search."""

    document: int
    start: int
    end: int
    passages: range


def gather(
    run: RunView, question: str, scope: Collection[int], characters: int = ROOM_CHARACTERS, leads: Sequence[Span] = ()
) -> Evidence:
    """All the text in scope if it fits, since a search can only lose against that; else the best of it."""
    if size_of(run, scope) <= characters:
        return laid_out(run, everything(run, scope), question)._replace(whole=True)
    picked, chosen = search_for(run, question, scope, characters, leads)
    return laid_out(run, picked, question)._replace(chosen=chosen)


def search_for(
    run: RunView, question: str, scope: Collection[int], characters: int, leads: Sequence[Span] = ()
) -> tuple[Picked, tuple[int, ...]]:
    """The `leads`, then the best hits and what they need. Also gives the documents that the question named."""
    ranking = run.searcher.search(question, within=narrowed(run, scope), limit=_HITS)
    kin = [hit for id in related(run, ranking.hits, scope) for hit in _search_in(run, question, id)]
    best: list[Hit | Place] = [*(place(run, span) for span in leads), *ranking.hits[:_BEST_HITS], *kin]
    return pick(run, best, ranking.hits[_BEST_HITS:], characters), ranking.documents


def size_of(run: RunView, documents: Collection[int]) -> int:
    wanted = set(documents)
    return sum(card.characters for card in run.corpus.cards() if card.id in wanted)


def size_of_picked(run: RunView, picked: Picked) -> int:
    passages = (run.corpus.document(id).content.passages[index] for id in picked for index in picked[id])
    return sum(passage.end - passage.start for passage in passages)


def excess(found: Evidence, room: int) -> float:
    """Above 1 if it does not fit. Tables grow when each cell is given its header, and some scripts are dense."""
    return len(found.sources.rendered().encode()) / (_NUMBERING * room)


def everything(run: RunView, documents: Iterable[int]) -> Picked:
    return {id: set(range(len(run.corpus.document(id).content.passages))) for id in documents}


def in_order(run: RunView, documents: Collection[int]) -> list[int]:
    """By content, so that neither names nor the board's history change a prompt."""
    cards = (card for card in run.corpus.cards() if card.id in documents)
    return [card.id for card in sorted(cards, key=lambda card: (card.date, card.digest))]


def laid_out(run: RunView, picked: Picked, task: str | None) -> Evidence:
    order = in_order(run, picked)
    sources, spans = number_passages([(run.corpus.document(id), picked[id]) for id in order], task)
    return Evidence(sources, spans, order)


def rulings_among(run: RunView, documents: Sequence[int]) -> tuple[Prevailing, ...]:
    return tuple(
        Prevailing(documents.index(ruling.document), ruling.verb, documents.index(ruling.other))
        for ruling in run.rulings
        if ruling.document in documents and ruling.other in documents
    )


def place(run: RunView, span: Span) -> Place:
    return Place(*span, passages_in(run.corpus.document(span.document).content, span.start, span.end))


def narrowed(run: RunView, scope: Collection[int]) -> Collection[int] | None:
    """A scope as search takes it: None for every document."""
    return None if len(scope) == len(run.corpus.versions) else scope


def related(run: RunView, hits: Sequence[Hit], scope: Collection[int]) -> list[int]:
    """The documents that rulings tie to those of the best hits, directly or through one another."""
    pairs = [{ruling.document, ruling.other} for ruling in run.rulings]
    family = {hit.document for hit in hits[:_BEST_HITS]} & set().union(*pairs)
    while more := set().union(*(pair for pair in pairs if pair & family)) - family:
        family |= more
    return [id for id in run.scope if id in family and id in scope]


def _search_in(run: RunView, question: str, document: int) -> list[Hit]:
    return run.searcher.search(question, within=[document], limit=3).hits


def pick(run: RunView, best: Sequence[Hit | Place], others: Sequence[Hit], characters: int) -> Picked:
    """As much as fits of the hits and their surroundings, the most needful first."""

    def content(hit: Hit | Place) -> Content:
        return run.corpus.document(hit.document).content

    wishes = [(hit, hit.passages) for hit in best]
    wishes += [(hit, passages_in(content(hit), 0, _OPENING)) for hit in best]
    wishes += [(hit, passages) for hit in best for passages in _surroundings(content(hit), hit)]
    wishes += [(hit, passages) for hit in best for passages in _table_of(content(hit), hit)]
    wishes += [(hit, range(len(content(hit).passages))) for hit in best if len(content(hit).text) <= _SHORT_DOCUMENT]
    wishes += [(hit, range(len(content(hit).passages))) for hit in others if len(content(hit).text) <= _NOTE]
    wishes += [(hit, passages) for hit in others for passages in (hit.passages, *_leaned_on(content(hit), hit, False))]
    wishes += [(hit, passages) for hit in best for passages in _leaned_on(content(hit), hit, True)]
    wishes += [(hit, passages) for hit in best for passages in _referred_to(content(hit), hit)]
    picked: Picked = defaultdict(set)
    for hit, passages in wishes:
        fresh = [content(hit).passages[index] for index in passages if index not in picked.get(hit.document, ())]
        size = sum(passage.end - passage.start for passage in fresh)
        if fresh and size <= characters:
            picked[hit.document].update(passages)
            characters -= size
    return picked


def _surroundings(content: Content, hit: Hit | Place) -> Iterator[range]:
    yield from _leaned_on(content, hit, False)
    yield range(max(hit.passages.start - 1, 0), min(hit.passages.stop + 2, len(content.passages)))
    rest = takewhile(
        lambda at: content.passages[at].lead_in is not None, range(hit.passages.stop, len(content.passages))
    )
    yield range(hit.passages.stop, max(islice(rest, _PARTS_OF_A_SENTENCE), default=0) + 1)
    if (section := content.passages[hit.passages.start].section) is not None:
        clause = content.sections[section]
        if clause.end - clause.start <= _SHORT_CLAUSE:
            yield passages_in(content, clause.start, clause.end)


def _table_of(content: Content, hit: Hit | Place) -> Iterator[range]:
    """A sum often needs other rows than the one that was found."""
    if (table := content.blocks[content.passages[hit.passages[-1]].block].table) is not None:
        rows = [block for block in content.blocks if block.table == table]
        if rows[-1].end - rows[0].start <= _SHORT_TABLE:
            yield passages_in(content, rows[0].start, rows[-1].end)


def _referred_to(content: Content, hit: Hit | Place) -> Iterator[range]:
    for reference in content.references:
        if hit.start <= reference.start < hit.end and reference.section is not None:
            clause = content.sections[reference.section]
            yield passages_in(content, clause.start, min(clause.end, clause.start + _SHORT_CLAUSE))


def _leaned_on(content: Content, hit: Hit | Place, definitions: bool) -> Iterator[range]:
    for role, start, end in leans_on(content, hit.start, hit.end):
        if (role == "definition") == definitions and end - start <= _LONGEST_DEFINITION:
            yield passages_in(content, start, end)
