"""Keyword search of a blackboard's entries, the notes of first reads, and the documents."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.replies import Reply, filled
from citeboard.board.blackboards.showing import show
from citeboard.board.blackboards.sight import Sight, is_live, looking
from citeboard.board.tasks import checked_question
from citeboard.documents.places import locator
from citeboard.ingest.reindex import index_entries, unindexed
from citeboard.records.content import Content, Passage
from citeboard.records.errors import Error
from citeboard.search import terms
from citeboard.search.units import UNSEARCHED, unit_ranges
from citeboard.store import index, schema
from citeboard.store.blackboards import FIRST_READS, has_role
from citeboard.store.documents import Filed
from citeboard.store.entry_index import Finder

_MOST_RESULTS = 50
_MOST_CONTEXT = 2000
_MOST_TERMS = 32
_SPARE_UNITS = 5
_SPARE = 40  # since the index also holds what is superseded or withheld
_FAR_BEHIND = 0.5  # a result with less than this of the best one's score is noise


def search(desk: Desk, blackboard_id: str, query: str, most: int = 5, context: int = 0) -> Reply:
    query, most, context = checked_question(query, "query"), min(most, _MOST_RESULTS), min(context, _MOST_CONTEXT)
    with desk.store.read() as db:
        is_behind = bool(unindexed(db))
    if is_behind:
        with suppress(Error), desk.store.write_cache() as db:  # a board that cannot be written can still be searched
            index_entries(db, Sight(desk, db).content)
    with looking(desk) as sight:
        return {
            "entries": _entries(sight, sight.blackboard(blackboard_id).id, query, most),
            **filled(notes=_entries(sight, FIRST_READS, query, most)),
            "passages": _passages(sight, query, most, context),
        }


def _entries(sight: Sight, inquiry: str, query: str, most: int) -> list[Reply]:
    posted = schema.entries
    if " " not in query:  # it may be an id
        by_id = sight.select(posted.c.serial).where(posted.c.inquiry == inquiry, posted.c.id == query)
        if serials := sight.db.scalars(by_id).all():
            return show(sight, [max(serials)])
    scores = Finder(sight.db, inquiry).nearest(terms(query))
    live = sight.those(list(scores)[: _SPARE + most], is_live(), ~has_role("signal"))
    best = max((scores[serial] for serial in live), default=0)
    chosen = (serial for serial, score in scores.items() if serial in live and score >= _FAR_BEHIND * best)
    return show(sight, list(islice(chosen, most)))


class _Match(NamedTuple):
    document: Filed
    content: Content
    passage: Passage
    held: set[str]  # the query's terms that it has
    above: set[str]  # and those that only its heading has


def _passages(sight: Sight, query: str, most: int, context: int) -> list[Reply]:
    """The index finds the stretches, and the rarer words the passage. `ask` ranks better, but is slower."""
    matches = list(_matches(sight, list(dict.fromkeys(terms(query)))[:_MOST_TERMS], most + _SPARE_UNITS))
    counts = Counter(term for match in matches for term in match.held)
    weights = defaultdict(float, {term: math.log(1 + len(matches) / count) for term, count in counts.items()})

    def score(match: _Match) -> float:
        return math.fsum(weights[term] for term in match.held) + math.fsum(weights[term] for term in match.above) / 2

    ranked, found = sorted(matches, key=score, reverse=True)[:most], []
    for match in (match for match in ranked if score(match) >= _FAR_BEHIND * score(ranked[0])):
        text, start, end = match.content.text, match.passage.start, match.passage.end
        found.append(
            {
                "document": match.document.name,
                "locator": locator(match.content, start, end),
                "start": start,
                **filled(before=text[max(0, start - context) : start].strip()),
                "quote": text[start:end],
                **filled(after=text[end : end + context].strip()),
            }
        )
    return found


def _matches(sight: Sight, wanted: list[str], most_units: int) -> Iterator[_Match]:
    owners = {version: id for id, version in sight.shelf.versions.items()}
    units = index.matching(sight.db, wanted, owners if sight.shelf.kept_back else None, most_units) if wanted else []
    for version, unit in units:
        content = sight.content(version)
        ranges = sight.desk.units.get(sight.key(version), partial(unit_ranges, content))
        for passage in (content.passages[place] for places in ranges[unit : unit + 1] for place in places):
            held = set(wanted).intersection(terms(content.text[passage.start : passage.end]))
            heading = "" if passage.section is None else content.sections[passage.section].heading
            above = set(wanted).intersection(terms(heading)) - held
            if held and passage.kind not in UNSEARCHED:
                yield _Match(sight.shelf.documents[owners[version]], content, passage, held, above)
