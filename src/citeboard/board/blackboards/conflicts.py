"""Contradictions between a new entry and those already on its blackboard, in their words or in their evidence."""

import re
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from citeboard.board.blackboards.sight import Sight, is_sound, on
from citeboard.checks.conflicts import find_conflicts
from citeboard.continuity.contradictions import contradiction
from citeboard.documents.places import passages_in, reading
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Document
from citeboard.search import terms
from citeboard.store import entry_index
from citeboard.store.blackboards import Blackboard, has_role
from citeboard.store.entries import Entry
from citeboard.text.names import match_names
from citeboard.text.ordinary_words import COMMON_WORDS, FUNCTION_WORDS, ROLE_WORDS
from citeboard.text.quantities import find_quantities
from citeboard.text.support.source import blank_out

_MOST_CANDIDATES = 10  # by its words, and as many by its evidence
_MOST_SCANNED = 3  # pairs that get the scan of `check`, which takes some milliseconds each
_MOST_SENTENCES = 4
_LEAST_SHARE = 0.1  # of the weight of the new entry's words
_ASSERTS_NOTHING = ("gap", "strategy")
_SENTENCE_END = re.compile(r"(?<=[a-z\d%)]{2}[.;])\s+(?=[A-Z])")
_CAPITALISED = re.compile(r"\b([A-Z]\w*)(?: (?:[Nn]o\. |#)?(\d[\w-]*))?")
_ORDINARY = frozenset(terms(" ".join(COMMON_WORDS | ROLE_WORDS | FUNCTION_WORDS)))


class _Said(NamedTuple):
    text: str
    evidence: list[str]
    parties: list[str]  # of the document that it cites


def detect(sight: Sight, blackboard: Blackboard, serial: int) -> list[tuple[int, str]]:
    """The serials of the entries that this one contradicts, each with the reason."""
    (entry,) = sight.load([serial])
    if entry.kind in _ASSERTS_NOTHING:
        return []
    ours, found, scans = _said(sight, entry), [], _MOST_SCANNED
    for other in _candidates(sight, blackboard, serial, ours):
        theirs = _said(sight, other)
        reason = _clash(_sentences(theirs.text), _sentences(ours.text))
        if not reason and not _differ_in_subject(theirs, ours):
            if in_evidence := _clash(theirs.evidence, ours.evidence):
                reason = f"Their evidence does. {in_evidence}"
            elif scans and _figures_differ(theirs.text, ours.text):
                scans -= 1
                reason = _scanned(theirs.text, ours.text)
        if reason:
            found.append((other.serial, reason))
    return found


def belied(claim: str, content: Content, start: int, end: int) -> str:
    """How a claim contradicts the very passage that it quotes from, as by dropping a "not". Empty if it does not."""
    sentences = _evidence(content, start, end)
    return _clash(sentences, _sentences(claim)) if len(sentences) == 1 else ""


def _candidates(sight: Sight, blackboard: Blackboard, serial: int, ours: _Said) -> list[Entry]:
    """The sound entries that are most like it, nearest first."""
    searches = [terms(ours.text)]
    if not set(quoted := terms(" ".join(ours.evidence))) <= set(searches[0]):
        searches.append(quoted)
    chosen: dict[int, None] = {}
    for words in searches:
        shares = entry_index.nearest(sight.db, blackboard.id, words)
        near = [other for other, share in shares.items() if share >= _LEAST_SHARE and other != serial]
        sound = sight.those(near, on(blackboard), is_sound(), has_role("grounded", "ungrounded"))
        chosen |= dict.fromkeys(islice((other for other in near if other in sound), _MOST_CANDIDATES))
    return [other for other in sight.load(list(chosen)) if other.kind not in _ASSERTS_NOTHING]


def _clash(ours: list[str], theirs: list[str]) -> str:
    """What both say word for word is set aside, as a list of figures does not contradict itself."""
    pairs = product((one for one in ours if one not in theirs), [one for one in theirs if one not in ours])
    return next((found.reason for pair in pairs if (found := contradiction(*pair))), "")


def _scanned(one: str, other: str) -> str:
    """Two wordings of one fact, set side by side as two documents would be."""
    pair = (Document(id, f"{id}.txt", find_structure(read_plain(text))) for id, text in enumerate((one, other), 1))
    sides = (found.facts for found in find_conflicts(pair) if len({span.document for span in found.citations}) == 2)
    return next((f"One says {facts['first']} and the other {facts['second']}." for facts in sides), "")


def _figures_differ(*texts: str) -> bool:
    ours, theirs = ({term for term in terms(text) if term[0].isdigit()} for text in texts)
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


def _said(sight: Sight, entry: Entry) -> _Said:
    if not entry.cited:
        return _Said(entry.text, [], [])
    ground = entry.cited[0]
    content = sight.content(ground.version)
    return _Said(entry.text, _evidence(content, ground.start, ground.end), [party.name for party in content.parties])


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
