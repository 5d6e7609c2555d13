"""Documents that arrive as text, with no file behind them."""

from pathlib import Path

from citeboard.documents.reading import read_file
from citeboard.ingest import filing
from citeboard.ingest.survey import Seen
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key, sha256
from citeboard.records.results import DocumentState
from citeboard.store import documents
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.roots import Root, Withdrawals

_NOWHERE = Path("<pasted>")  # relative, and so under no folder that is followed


def is_pasted(document: Filed) -> bool:
    return document.path.parent == _NOWHERE


def paste(store: Store, name: str, text: str) -> tuple[Filed, DocumentState]:
    """The same name again gives a new version. If a file has the name, this document's starts with "pasted/"."""
    data, path = text.encode(), _NOWHERE / content_key(name)
    # Whatever its name's ending says of the file that it came from, this is its text.
    parsed = read_file("text.md" if name.lower().endswith((".md", ".markdown")) else "text.txt", data)[0]
    if parsed.content is None:
        raise Error(f"The text of {name} was not added. {parsed.reason}")
    with store.write() as tx:
        if Withdrawals(tx.db).lift(path, sha256(data)):
            tx.record("readmitted")
        if not documents.any_ever(tx.db):
            tx.record("followed", folder=False, local_only=False)
        if documents.name_is_taken(tx.db, name, but_for=path):
            name = f"pasted/{name}"
    seen = Seen(path, name, Root(path, folder=False, device="", local_only=False))
    return filing.file_parsed(store, seen, data, [parsed])[0]
