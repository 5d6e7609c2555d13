"""The results of `text` and `search`."""

import msgspec
from sqlalchemy import select

from citeboard.outputs.citing import place_in
from citeboard.records.errors import Error
from citeboard.records.results import Hit, Hits, Remark, Text
from citeboard.search import Ranking
from citeboard.store import documents, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store


def text_of(store: Store, name: str, number: int | None) -> Text:
    with store.read() as db:
        document = documents.named(documents.filed(db, removed=True), name)
        own = select(*schema.versions.c["number", "id"]).where(schema.versions.c.document == document.id)
        versions: dict[int, int] = dict(db.execute(own).all())
        if number is not None and number not in versions:
            raise Error(f"{document.name} has no version {number}. It has {len(versions)}, counted from 1.")
        if number is None and document.state == "removed":
            raise Error(f"{document.name} is no longer on the board. For its last text, add --version {len(versions)}.")
        if number is None and document.version is None:
            raise Error(f"{document.name} was not read. {document.reason}")
        number = number or max(versions)
        content = documents.content(db, versions[number])
    remarks = [Remark(**msgspec.structs.asdict(annotation)) for annotation in content.annotations]
    return Text(name=document.name, text=content.text, version=number, annotations=remarks)


def hits_of(store: Store, corpus: StoredCorpus, ranking: Ranking) -> Hits:
    with store.read() as db:
        used = {corpus.versions[hit.document] for hit in ranking.hits}
        numbers = documents.version_numbers(db, schema.versions.c.id.in_(used))
    hits = []
    for hit in ranking.hits:
        document, number = corpus.document(hit.document), numbers[corpus.versions[hit.document]]
        hits.append(Hit(**place_in(document.name, number, document.content, hit.start, hit.end), score=hit.score))
    return Hits(hits=hits)
