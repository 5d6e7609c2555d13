"""Contradictions between a new entry and those already on its blackboard, in their words or in their evidence."""

import re
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from sqlalchemy import and_

from citeboard.board.blackboards.sight import Sight, is_sound
from citeboard.checks.conflicts import find_conflicts
from citeboard.continuity.contradictions import contradiction
from citeboard.continuity.statements import read_statement
from citeboard.documents.places import passages_in, reading
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Document
from citeboard.records.entries import Posting
from citeboard.search import terms
from citeboard.store import schema
from citeboard.store.blackboards import Blackboard
from citeboard.store.entries import CITED
from citeboard.store.entry_index import Finder
from citeboard.text.names import match_names
from citeboard.text.ordinary_words import COMMON_WORDS, FUNCTION_WORDS, ROLE_WORDS
from citeboard.text.quantities import find_quantities
from citeboard.text.support.source import blank_out

_MOST_CANDIDATES = 8  # by its words, and as many by its evidence
_MOST_SCANNED = 2  # pairs that get the scan of `check`, which takes some milliseconds each
_MOST_SENTENCES = 4
_MOST_OWN_WORDS = 8
_LEAST_SHARE = 0.1  # of the weight of the new entry's words
_ASSERTS_NOTHING = ("gap", "strategy")
_SENTENCE_END = re.compile(r"(?<=[a-z\d%)]{2}[.;])\s+(?=[A-Z])")
# An entry speaks of today whether or not it says so.
_AS_OF_TODAY = re.compile(r"(?<=[a-z]) (?:now|currently|presently|still|actually|in fact)(?= [\w$€£])")
_CAPITALISED = re.compile(r"\b([A-Z]\w*)(?: (?:[Nn]o\. |#)?(\d[\w-]*))?")
_ORDINARY = frozenset(terms(" ".join(COMMON_WORDS | ROLE_WORDS | FUNCTION_WORDS)))


class _Said(NamedTuple):
    text: str
    evidence: list[str]
    parties: list[str]  # of the document that it cites


def detect(sight: Sight, blackboard: Blackboard, serial: int, posting: Posting) -> list[tuple[int, str]]:
    """The serials of the entries that a new one contradicts, each with the reason."""
    if posting.kind in _ASSERTS_NOTHING:
        return []
    place = next(((sight.shelf.versions[id], start, end) for id, start, end in posting.citations), (None, 0, 0))
    ours, found, scans = _said(sight, posting.text, *place), [], _MOST_SCANNED
    for other, theirs in _candidates(sight, blackboard, serial, ours):
        reason = _clash(*(_sentences(_AS_OF_TODAY.sub("", said.text)) for said in (theirs, ours)))
        if not reason and (in_evidence := _clash(theirs.evidence, ours.evidence)):
            reason = "" if _differ_in_subject(theirs, ours) else f"Their evidence does. {in_evidence}"
        elif not reason and scans and _figures_differ(theirs, ours) and not _differ_in_subject(theirs, ours):
            scans -= 1
            reason = _scanned(theirs.text, ours.text)
        if reason:
            found.append((other, reason))
    return found


def belied(claim: str, content: Content, start: int, end: int) -> str:
    """How a claim contradicts the very passage that it quotes from, as by dropping a "not". Empty if it does not."""
    sentences = _evidence(content, start, end)
    return _clash(sentences, _sentences(claim)) if len(sentences) == 1 else ""


def _candidates(sight: Sight, blackboard: Blackboard, serial: int, ours: _Said) -> list[tuple[int, _Said]]:
    """The sound entries that are most like it, nearest first."""
    posted, grounds, finder = schema.entries, schema.grounds, Finder(sight.db, blackboard.id)
    by_words, by_evidence = (
        [other for other, share in finder.nearest(terms(text)).items() if share >= _LEAST_SHARE and other != serial]
        for text in (ours.text, " ".join(ours.evidence))
    )
    near = [*by_words[: 3 * _MOST_CANDIDATES], *by_evidence[: 3 * _MOST_CANDIDATES]]
    cited = grounds.c.entry == posted.c.serial, grounds.c.role == CITED, schema.true_at(grounds)
    query = sight.select(*posted.c["serial", "inquiry", "text"], *grounds.c["version", "start", "end"])
    query = query.outerjoin(grounds, and_(*cited)).where(posted.c.kind.not_in(_ASSERTS_NOTHING), is_sound())
    rows = sight.db.execute(query.where(posted.c.serial.in_(near)).order_by(grounds.c.number)).all() if near else []
    sound = {other: rest for other, inquiry, *rest in rows if inquiry == blackboard.id}
    chosen = (islice(filter(sound.__contains__, ranked), _MOST_CANDIDATES) for ranked in (by_words, by_evidence))
    return [(other, _said(sight, *sound[other])) for other in dict.fromkeys(chain(*chosen))]


def _clash(ours: list[str], theirs: list[str]) -> str:
    """What both say word for word is set aside, as a list of figures does not contradict itself."""
    pairs = product((one for one in ours if one not in theirs), [one for one in theirs if one not in ours])
    # The second is the new one. If that is no plain statement, none of its many neighbours need be parsed.
    near = (pair for pair in pairs if _are_near(*pair) and read_statement(pair[1]))
    return next((found.reason for pair in near if (found := contradiction(*pair))), "")


def _are_near(*sentences: str) -> bool:
    """Sentences with many words of their own are about different things, and need not be parsed to tell."""
    ours, theirs = map(_words, sentences)
    return len(ours ^ theirs) <= _MOST_OWN_WORDS


@lru_cache(1024)
def _words(sentence: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, terms(sentence)))


def _scanned(one: str, other: str) -> str:
    """Two wordings of one fact, set side by side as two documents would be."""
    pair = (Document(id, f"{id}.txt", find_structure(read_plain(text))) for id, text in enumerate((one, other), 1))
    sides = (found.facts for found in find_conflicts(pair) if len({span.document for span in found.citations}) == 2)
    return next((f"One says {facts['first']} and the other {facts['second']}." for facts in sides), "")


def _figures_differ(*pair: _Said) -> bool:
    ours, theirs = ({term for term in terms(said.text) if term[0].isdigit()} for said in pair)
    return bool(ours - theirs and theirs - ours)


def _differ_in_subject(one: _Said, other: _Said) -> bool:
    """Two leases can both say "the rent is", of different tenants."""

    def has_own_name(ours: _Said, theirs: _Said) -> bool:
        return not _names(ours.text) <= _names(theirs.text).union(terms(theirs.text))

    def has_own_party(ours: _Said, theirs: _Said) -> bool:
        return any(all(match_names(name, known) <= 0.5 for known in theirs.parties) for name in ours.parties)

    return any(has_own(one, other) and has_own(other, one) for has_own in (has_own_name, has_own_party))


@lru_cache(1024)
def _names(text: str) -> frozenset[str]:
    """Its capitalised words that are not ordinary ones, and labels such as "Invoice 1042"."""
    rest = blank_out(text, (quantity for quantity in find_quantities(text) if quantity.kind != "number"))
    found = set()
    for word, number in _CAPITALISED.findall(rest):
        if word.lower() not in ROLE_WORDS and word.lower() not in FUNCTION_WORDS:
            found |= {f"{word.lower()} {number}"} if number else set(terms(word)) - _ORDINARY
    return frozenset(found)


def _said(sight: Sight, text: str, version: int | None, start: int, end: int) -> _Said:
    if version is None:
        return _Said(text, [], [])
    content = sight.content(version)
    return _Said(text, _evidence(content, start, end), [party.name for party in content.parties])


def _evidence(content: Content, start: int, end: int) -> list[str]:
    """The whole sentences that a quote is cut from."""
    passages = (content.passages[index] for index in passages_in(content, start, end)[:_MOST_SENTENCES])
    return [sentence for passage in passages if (sentence := _statement(content, passage))]


def _statement(content: Content, passage: Passage) -> str:
    """A form's label and value make a statement. Longer rows of a table differ without disagreeing."""
    if passage.kind is Kind.ROW:
        cells = content.blocks[passage.block].cells
        return ": ".join(content.text[cell.start : cell.end] for cell in cells) if len(cells) == 2 else ""
    return "" if passage.kind is Kind.HEADING else reading(content, passage)


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)[:_MOST_SENTENCES]
