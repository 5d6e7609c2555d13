"""Answers a question that a few passages can decide, in one job, or two if the first asks for more."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from citeboard.records.documents import Span
from citeboard.runtimes import evidence
from citeboard.runtimes.claims import overlaps, statements
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand
from citeboard.search import terms
from citeboard.store.notes import StoredNote
from citeboard.workers.answering import AnswerRequest
from citeboard.workers.sources import cited_spans

_MOST_NOTES = 4
_FIRST_LOOK, _SECOND_LOOK = 22_000, 13_000  # characters: together, what a room that is shown whole may have
_MOST_PHRASES, _HITS_FOR_A_PHRASE = 4, 3
_NOTED_DOCUMENTS = 12


def hand_out(desk: Desk) -> None:
    state, run = desk.state, desk.run
    sought, state.sought = state.sought, []
    if state.answer is not None and not sought:
        return
    room = run.room(evidence.ROOM_CHARACTERS)
    leads = sought or state.leads
    if evidence.size_of(run, run.scope) > room:
        leads, room = leads or _noted(desk), min(room, _SECOND_LOOK if sought else _FIRST_LOOK)
    while True:
        found = evidence.gather(run, desk.task, set(run.scope), room, leads)
        if evidence.excess(found, run.room()) <= 1 or len(found.spans) <= 1:
            break
        room = room * 2 // 3
    state.chosen, state.core = found.chosen, list(run.scope) if found.whole else []
    rulings = evidence.rulings_among(run, found.documents)
    may_search = not (found.whole or sought or state.leads)
    request = AnswerRequest(desk.task, found.sources, found.whole, rulings, desk.directives, may_search)
    desk.assign(request, Errand(found.spans), found.documents)


def take_in(desk: Desk, returned: Returned) -> None:
    ((errand, result),) = returned
    state, reply = desk.state, result.reply
    if reply is None and state.answer is not None:  # the first answer stands
        return
    state.answer = statements(desk.run, result, errand.spans)
    if reply is not None and result.request.may_search and (fresh := _searched(desk, reply.search, errand.spans)):
        cited = cited_spans((number for claim in reply.claims for number in claim.passages), errand.spans)
        state.sought = [*cited, *fresh]


def _searched(desk: Desk, phrases: Sequence[str], shown: Sequence[Span]) -> list[Span]:
    """The best hits of each phrase, unless all of them have been seen."""
    run = desk.run
    within = desk.state.chosen or evidence.narrowed(run, run.scope)
    hits = [
        run.searcher.search(phrase, within=within, limit=_HITS_FOR_A_PHRASE).hits for phrase in phrases[:_MOST_PHRASES]
    ]
    ranked = (hit for rank in zip_longest(*hits) for hit in rank if hit)
    found = list(dict.fromkeys(Span(hit.document, hit.start, hit.end) for hit in ranked))
    return [] if all(overlaps(span, shown) for span in found) else found


def best_notes(notes: Sequence[StoredNote], question: str, most: int) -> list[StoredNote]:
    """By the words that they share with it, the rare ones counting for more."""
    asked = set(terms(question))
    shared = [asked.intersection(terms(f"{note.topic} {note.text}")) for note in notes]
    holders = Counter(term for words in shared for term in words)
    scores = [sum(math.log(1 + len(notes) / holders[term]) for term in sorted(words)) for words in shared]
    ranked = sorted(range(len(notes)), key=lambda index: -scores[index])
    return [notes[index] for index in ranked[:most] if scores[index]]


def _noted(desk: Desk) -> list[Span]:
    """Notes use a specialist's words, so they find what a question and its clause do not share."""
    run = desk.run
    documents = run.scope
    if len(documents) > _NOTED_DOCUMENTS:
        hits = run.searcher.search(desk.task, within=evidence.narrowed(run, documents), limit=_NOTED_DOCUMENTS).hits
        documents = list({hit.document for hit in hits})
    return [span for note in best_notes(desk.ledger(documents), desk.task, _MOST_NOTES) for span in note.spans[:2]]
