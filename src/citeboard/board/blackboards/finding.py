"""Keyword search of a blackboard's entries, the notes of first reads, and the documents."""

from contextlib import suppress
from functools import cache, partial
from itertools import islice

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.replies import Reply, filled
from citeboard.board.blackboards.showing import show
from citeboard.board.blackboards.sight import Sight, is_live, looking
from citeboard.board.tasks import checked_question
from citeboard.documents.places import locator
from citeboard.ingest.reindex import index_entries, unindexed
from citeboard.records.errors import Error
from citeboard.search import terms
from citeboard.store import entry_index, schema
from citeboard.store.blackboards import FIRST_READS, has_role

_MOST_RESULTS = 50
_MOST_CONTEXT = 2000
_FAR_BEHIND = 0.5  # an entry with less than this of the best one's score is noise


def search(desk: Desk, blackboard_id: str, query: str, most: int = 5, context: int = 0) -> Reply:
    query, most, context = checked_question(query, "query"), min(most, _MOST_RESULTS), min(context, _MOST_CONTEXT)
    with looking(desk) as sight:
        blackboard, is_behind = sight.blackboard(blackboard_id), bool(unindexed(sight.db))
    if is_behind:
        with suppress(Error), desk.store.write_cache() as db:  # a board that cannot be written can still be searched
            index_entries(db, cache(partial(desk.content, db)))
    with looking(desk) as sight:
        return {
            "entries": _entries(sight, blackboard.id, query, most),
            **filled(notes=_entries(sight, FIRST_READS, query, most)),
            "passages": _passages(sight, query, most, context),
        }


def _entries(sight: Sight, inquiry: str, query: str, most: int) -> list[Reply]:
    posted = schema.entries
    if " " not in query:  # it may be an id
        by_id = sight.select(posted.c.serial).where(posted.c.inquiry == inquiry, posted.c.id == query)
        if serials := sight.db.scalars(by_id).all():
            return show(sight, [max(serials)])
    scores = entry_index.nearest(sight.db, inquiry, terms(query))
    live = sight.those(scores, is_live(), ~has_role("signal"))
    best = max((scores[serial] for serial in live), default=0)
    chosen = (serial for serial, score in scores.items() if serial in live and score >= _FAR_BEHIND * best)
    return show(sight, list(islice(chosen, most)))


def _passages(sight: Sight, query: str, most: int, context: int) -> list[Reply]:
    corpus, searcher = sight.desk.keywords.corpus(withheld=sight.shelf.withheld)
    found = []
    for hit in searcher.search(query, limit=most).hits:
        document = corpus.document(hit.document)
        text = document.content.text
        found.append(
            {
                "document": document.name,
                "locator": locator(document.content, hit.start, hit.end),
                "start": hit.start,
                **filled(before=text[max(0, hit.start - context) : hit.start].strip()),
                "quote": text[hit.start : hit.end],
                **filled(after=text[hit.end : hit.end + context].strip()),
            }
        )
    return found
