"""A board as a swarm leaves it, without a model: notes on real passages, and findings and claims that rest on them."""

import random

from citeboard.records.documents import Span
from citeboard.records.entries import ClaimDetail, Link, NoteDetail, Posting
from citeboard.records.hashing import short_id
from citeboard.records.runs import Task
from citeboard.store import documents, entries, runs

QUESTIONS = [
    "Do the documents agree on the goods, their price and their origin?",
    "Who owns and controls each party?",
    "Which deadlines were missed, and who agreed to extend them?",
    "What was reported late, and to whom?",
]


def post(board, task, *postings):
    """Gives the inquiry."""
    with board._store.write() as tx:
        tx.record("opened")
        inquiry = runs.open_inquiry(tx, task)
        versions = {document.id: document.version for document in documents.filed(tx.db)}
        entries.post(tx, postings, versions, inquiry, None, tx.position)
    return inquiry


def note(id, text, *citations, kind="observation", iteration=0, label="", signal=None, shown=(), **links):
    """`links` are lists of ids, by relation."""
    return Posting(
        id=id,
        kind=kind,
        text=text,
        detail=NoteDetail(label=label, iteration=iteration),
        author="reader" if kind == "observation" else "analyst",
        citations=citations,
        shown=shown,
        confidence=0.8,
        signal=signal,
        signal_kind="question",
        links=tuple(Link(relation, target) for relation, targets in links.items() for target in targets),
    )


def span(board, name, words):
    with board._store.read() as db:
        document = documents.named(documents.filed(db), name)
    start = board.text(name).text.index(words)
    return Span(document.id, start, start + len(words))


def fill(board, count, seed=0):
    """Posts exactly `count` entries, about four fifths of them notes of a first read."""
    chance, passages = random.Random(seed), {}
    with board._store.read() as db:
        for document in documents.filed(db):
            content = documents.content(db, document.version)
            for one in content.passages:
                passages[Span(document.id, one.start, one.end)] = " ".join(content.text[one.start : one.end].split())
    places = [place for place, words in passages.items() if len(words) > 30]
    for question in QUESTIONS:
        relevant = set(chance.sample(sorted({place.document for place in places}), 4))
        within = [place for place in places if place.document in relevant]
        postings = list(_inquiry(question, within, passages, count // 200 + 1, chance))
        post(board, Task("blackboard", question), *postings)
        count -= len(postings)
    chosen = chance.choices(places, k=count)
    post(board, Task("read"), *(note(short_id("n", at), passages[one], one) for at, one in enumerate(chosen)))


def _inquiry(question, places, passages, findings, chance):
    def name(*parts):
        return short_id("n", question, *parts)

    yield note(name("plan"), f"Plan: {question}", kind="strategy")
    yield note(name("open"), "Is there a later amendment that is not in the room?", kind="strategy", signal="high")
    yield note(name("gap"), "No document gives the name of the insurer.", kind="gap", iteration=1)
    for number in range(findings):
        iteration, cited = 1 + 3 * number // findings, chance.sample(places, chance.choice([1, 2, 2, 3]))
        beneath = [name(number, place) for place in cited]
        for id, place in zip(beneath, cited, strict=True):
            yield note(id, passages[place], place, iteration=iteration)
        links = {"rests_on": beneath}
        if number and (relation := {1: "contradicts", 3: "supersedes", 5: "supports"}.get(number % 12)):
            links[relation] = [name(number - 1)]
        words = passages[cited[0]]
        label = " ".join(words.split()[:4])
        yield note(name(number), words, kind="analysis", iteration=iteration, label=label, **links)
        if number % 2:
            resting, at = (Link("rests_on", name(number)),), tuple(cited[:1])
            detail = ClaimDetail()
            yield Posting(
                id=name(number, "claim"), kind="analysis", text=words, detail=detail, citations=at, links=resting
            )
