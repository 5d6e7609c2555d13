"""All that the board holds on one party."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from citeboard.outputs.citing import Presenter
from citeboard.records.content import Content
from citeboard.records.errors import Error
from citeboard.records.results import Party, PartyName, PartyRole
from citeboard.search import terms
from citeboard.store import entries, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.jobs import in_batches
from citeboard.text.names import find_names, match_names, name_key

_UNITS = 2000
_LIKELY = 0.5
_MOST_DOCUMENTS = 200


def look_up(store: Store, corpus: StoredCorpus, wanted: str) -> Party:
    contents = {id: corpus.document(id).content for id in _documents_naming(corpus, wanted)}
    mentions = {id: list(_mentions(content, wanted)) for id, content in contents.items()}
    name = _full_name(wanted, contents, {spelling for found in mentions.values() for spelling, _, _ in found})
    is_same = _Likeness(name)
    spellings: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
    for id, found in mentions.items():
        for spelling, start, end in found:
            if is_same[spelling]:
                spellings[spelling].setdefault(id, (start, end))
    parties = [(id, party) for id, content in contents.items() for party in content.parties if is_same[party.name]]
    called = {id: [spelling for spelling, places in spellings.items() if id in places] for id in contents}
    for id, party in parties:
        called[id] += party.aliases

    with store.read() as db:
        presenter = Presenter(db)
        about = {
            entry.id: presenter.entry(entry)
            for batch in in_batches(sorted(set(_serials_about(presenter, called))))
            for entry in entries.listed(db, schema.entries.c.serial.in_(batch), entries.is_standing())
        }
        return Party(
            name=name,
            names=[
                PartyName(
                    name=spelling,
                    variant=name_key(spelling) != name_key(name),
                    citations=[presenter.citation(id, corpus.versions[id], *span) for id, span in places.items()],
                )
                for spelling, places in sorted(spellings.items(), key=lambda item: (-len(item[1]), item[0]))
            ],
            roles=[
                PartyRole(role=alias, citation=presenter.citation(id, corpus.versions[id], party.start, party.end))
                for id, party in parties
                for alias in party.aliases
            ],
            entries=list(about.values()),
        )


class _Likeness(dict[str, bool]):
    def __init__(self, name: str) -> None:
        self._name = name

    def __missing__(self, spelling: str) -> bool:
        return self.setdefault(spelling, match_names(self._name, spelling) > _LIKELY)


def _documents_naming(corpus: StoredCorpus, wanted: str) -> list[int]:
    """A name is also looked for with its words run together, and with a run-together name taken apart."""
    forms = f"{wanted} {''.join(wanted.split())} {re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', wanted)}"
    ranked = dict.fromkeys(id for id, _ in corpus.matching(sorted(set(terms(forms))), None, _UNITS))
    best = set(list(ranked)[:_MOST_DOCUMENTS])
    return [id for id in corpus.versions if id in best]


def _mentions(content: Content, wanted: str) -> Iterator[tuple[str, int, int]]:
    for party in content.parties:
        yield " ".join(party.name.split()), party.start, party.end
    for name in find_names(content.text):
        yield " ".join(name.text.split()), name.start, name.end
    if len(words := re.findall(r"\w+", wanted)) > 1:
        for match in re.finditer(rf"\b{''.join(words)}\b", content.text, re.IGNORECASE):
            yield match[0], *match.span()


def _full_name(wanted: str, contents: dict[int, Content], spellings: set[str]) -> str:
    """The party that is meant by a name, a defined short name or some of a name's words."""
    key, words = name_key(wanted), set(terms(wanted))
    parties = [party for content in contents.values() for party in content.parties]
    for candidates in (
        [spelling for spelling in spellings if name_key(spelling) == key],
        [party.name for party in parties if key in map(name_key, party.aliases)],
        [spelling for spelling in spellings if words and words <= set(terms(spelling))],
        [spelling for spelling in spellings if match_names(wanted, spelling) > _LIKELY],
    ):
        ordered = sorted(set(candidates), key=lambda name: (-len(name), name.isupper(), name))
        distinct = [
            name
            for place, name in enumerate(ordered)
            if not any(match_names(name, other) > _LIKELY for other in ordered[:place])
        ]
        if len(distinct) == 1:
            return distinct[0]
        if distinct:
            raise Error(f"“{wanted}” could mean {'; '.join(distinct[:6])}. Give the whole name.")
    raise Error(f"No party on the board is called “{wanted}”. Check the spelling, or try `citeboard search`.")


def _serials_about(presenter: Presenter, called: dict[int, list[str]]) -> Iterator[int]:
    """Of the entries that cite words which name the party, as the cited document calls it."""
    grounds, posted = schema.grounds, schema.entries
    query = select(posted.c.serial, posted.c.text, *grounds.c["version", "start", "end"])
    query = query.join(grounds, grounds.c.entry == posted.c.serial)
    query = query.where(grounds.c.role == entries.CITED, schema.true_at(grounds))
    for document, names in called.items():
        if names:
            naming = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
            for serial, text, version, start, end in presenter.db.execute(query.where(grounds.c.document == document)):
                if naming.search(" ".join(f"{text} {presenter.content(version).text[start:end]}".split())):
                    yield serial
