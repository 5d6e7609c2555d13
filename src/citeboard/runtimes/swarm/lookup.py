"""Answers a question that a few passages can decide, in one job."""

import math
from collections import Counter
from collections.abc import Sequence

from citeboard.records.documents import Span
from citeboard.runtimes import evidence
from citeboard.runtimes.claims import statements
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand
from citeboard.search import terms
from citeboard.store.notes import StoredNote
from citeboard.workers.answering import AnswerRequest

_MOST_NOTES = 4
_NOTED_DOCUMENTS = 12


def hand_out(desk: Desk) -> None:
    state, run = desk.state, desk.run
    if state.answer is not None:
        return
    room = run.room(evidence.ROOM_CHARACTERS)
    leads = state.leads or (_noted(desk) if evidence.size_of(run, run.scope) > room else [])
    while True:
        found = evidence.gather(run, desk.task, set(run.scope), room, leads)
        if evidence.excess(found, run.room()) <= 1 or len(found.spans) <= 1:
            break
        room = room * 2 // 3
    state.chosen, state.core = found.chosen, list(run.scope) if found.whole else []
    rulings = evidence.rulings_among(run, found.documents)
    request = AnswerRequest(desk.task, found.sources, found.whole, rulings, desk.directives)
    desk.assign(request, Errand(found.spans), found.documents)


def take_in(desk: Desk, returned: Returned) -> None:
    ((errand, result),) = returned
    desk.state.answer = statements(desk.run, result, errand.spans)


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
