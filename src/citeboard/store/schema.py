"""The tables, the same on SQLite and Postgres.

A row with `since` and `until` is true from one journal position up to another, so any earlier state is a query.
Such rows are closed and added, never changed. Structured values are JSON, in binary columns.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Float,
    Index,
    LargeBinary,
    MetaData,
    Table,
    and_,
    or_,
)

from citeboard.store.columns import FilePath, Integer, Text, Vector

FORMAT = 1  # one more with each migration
UNIT_BITS = 24  # in the keyword index, a row's id is its version, then its unit
metadata = MetaData()


def _required(name: str, type: Any, *, index: bool = False) -> Column[Any]:
    return Column(name, type, nullable=False, index=index)


def _key(name: str, type: Any = Integer) -> Column[Any]:
    return Column(name, type, primary_key=True, autoincrement=False)


def _versioned() -> tuple[Column[Any], Column[Any]]:
    return _key("since"), Column("until", Integer)


def true_at(table: Table, position: int | None = None) -> ColumnElement[bool]:
    """The rows of a versioned table as of a journal position, or now."""
    if position is None:
        return table.c.until.is_(None)
    return and_(table.c.since <= position, or_(table.c.until.is_(None), table.c.until > position))


# One row. Every writer locks it, and its head shows a journal that was cut short.
board = Table(
    "board",
    metadata,
    _key("format"),
    _required("secret", LargeBinary),
    _required("position", Integer),
    _required("head", Text),
    _required("index_version", Integer),
    Column("unswept", Integer),  # the position of a purge whose leavings may still be in free pages or the log
)

# The journal holds no text and no names: those are in the payloads, which a purge can erase.
journal = Table(
    "journal",
    metadata,
    _key("position"),
    _required("kind", Text, index=True),
    _required("at", Text),
    _required("digest", Text),
    _required("hash", Text),
)
payloads = Table(
    "payloads",
    metadata,
    _key("position"),
    _required("salt", LargeBinary),
    _required("body", LargeBinary),
    Column("document", Integer, index=True),
    Column("run", Integer, index=True),
)

# The folders and single files that are kept in step.
roots = Table(
    "roots",
    metadata,
    _key("path", FilePath),
    *_versioned(),
    _required("folder", Boolean),
    _required("device", Text),
    _required("local_only", Boolean),
    _required("machine", Text),
)
# What each file looked like when it was last hashed. Only a cache.
files = Table("files", metadata, _key("path", FilePath), _required("stamp", Text), _required("hash", Text))
# Keyed hashes of the paths and contents that the user removed, so that a sync does not bring them back.
withdrawals = Table("withdrawals", metadata, _key("mark", Text), _required("path_mark", Text, index=True))

# A document's id, like a version's, is the journal position at which it first appeared.
documents = Table(
    "documents",
    metadata,
    _key("id"),
    *_versioned(),
    _required("name", Text, index=True),
    _required("path", FilePath, index=True),
    _required("member", Text),
    _required("file_hash", Text),
    _required("parser", Integer),
    Column("version", Integer),
    _required("state", Text),
    _required("reason", Text),
    _required("local_only", Boolean),
)
versions = Table(
    "versions",
    metadata,
    _key("id"),
    _required("document", Integer, index=True),
    _required("number", Integer),
    _required("source", Text),
    _required("content_hash", Text),
    _required("digest", Text, index=True),
    _required("characters", Integer),
    _required("title", Text),
    _required("date", Text),
    _required("parties", LargeBinary),
    _required("unread", LargeBinary),
)
contents = Table("contents", metadata, _key("version"), _required("body", LargeBinary))
sources = Table("sources", metadata, _key("hash", Text), _required("data", LargeBinary))
vectors = Table("vectors", metadata, _key("document"), _key("key", Text), _required("vector", Vector))

inquiries = Table("inquiries", metadata, _key("id", Text), _required("since", Integer), _required("task", LargeBinary))
runs = Table(
    "runs",
    metadata,
    _key("id"),
    _required("since", Integer),
    _required("inquiry", Text, index=True),
    _required("series", Text, index=True),  # shared by the runs of one task by the same workers
    _required("key", Text),
    _required("admission", LargeBinary),
    _required("started", Float),
    Column("predecessor", Integer),
)
run_states = Table(
    "run_states",
    metadata,
    _key("run"),
    *_versioned(),
    _required("state", Text),
    _required("reason", Text),
    _required("fence", Integer),
)
# Keyed by run, so there cannot be two.
outcomes = Table(
    "outcomes",
    metadata,
    _key("run"),
    _required("since", Integer),
    _required("outcome", Text),
    _required("reach", LargeBinary),
)
rounds = Table(
    "rounds",
    metadata,
    _key("run"),
    _key("number"),
    _required("since", Integer),
    _required("checkpoint", LargeBinary),
    _required("held", BigInteger),  # money that this round's jobs must leave for writing the answer
)
round_jobs = Table(
    "round_jobs", metadata, _key("run"), _key("round"), _key("place"), _required("job", Text, index=True)
)
# What steered a round besides its replies: refusals, directives, freezes.
round_inputs = Table(
    "round_inputs",
    metadata,
    _key("run"),
    _key("round"),
    _key("kind", Text),
    _key("subject", Text),
    _required("since", Integer),
    _required("value", Text),
)

jobs = Table("jobs", metadata, _key("key", Text), _required("worker", Text), _required("request", LargeBinary))
job_exposures = Table("job_exposures", metadata, _key("job", Text), _key("document"))
# One hand-out of a job: its lease, its reservation and, once settled, its receipt.
calls = Table(
    "calls",
    metadata,
    _key("id"),
    _required("job", Text, index=True),
    _required("attempt", Integer),
    _required("run", Integer, index=True),
    _required("fence", Integer),
    _required("holder", Text),
    _required("destination", Text),
    _required("expires", Float),
    _required("state", Text),
    _required("rejections", Integer),
    _required("cost", BigInteger),  # the reservation until it is settled
    _required("input_tokens", Integer),
    _required("output_tokens", Integer),
    Column("settled", Integer),
)
# The sum of the costs of a run's calls, if it has a budget. Adding them up for each lease would grow as their square.
spending = Table("spending", metadata, _key("run"), _required("cost", BigInteger))
# Closing a reply's row revokes it.
replies = Table("replies", metadata, _key("job", Text), _key("attempt"), *_versioned(), _required("body", LargeBinary))

entries = Table(
    "entries",
    metadata,
    _key("serial", BigInteger),
    _required("since", Integer),
    _required("id", Text, index=True),
    _required("inquiry", Text),
    Column("run", Integer, index=True),
    _required("kind", Text),
    _required("author", Text),
    _required("text", Text),
    _required("detail", LargeBinary),
)
Index("ix_entries_inquiry", entries.c.inquiry, entries.c.id)
entry_states = Table(
    "entry_states",
    metadata,
    _key("entry", BigInteger),
    *_versioned(),
    _required("status", Text),
    _required("confidence", Float),
)
entry_exposures = Table("entry_exposures", metadata, _key("entry", BigInteger), _key("document"))
Index("ix_entry_exposures_document", entry_exposures.c.document)
# The text that an entry rests on, where it was last seen unchanged, and what has become of it if it is stale.
grounds = Table(
    "grounds",
    metadata,
    _key("entry", BigInteger),
    _key("number"),
    *_versioned(),
    _required("role", Text),
    _required("document", Integer, index=True),
    _required("version", Integer),
    _required("start", Integer),
    _required("end", Integer),
    _required("quote_hash", Text),
    _required("stale", Boolean),
    Column("new_version", Integer),
    Column("new_start", Integer),
    Column("new_end", Integer),
)
Index("ix_grounds_stale", grounds.c.stale, grounds.c.until)
# What a "not there" looked for, and where: document 0 is the whole board.
searches = Table(
    "searches",
    metadata,
    _key("document"),
    _key("entry", BigInteger),
    _required("position", Integer),
    _required("words", Text),
)
links = Table(
    "links", metadata, _key("source", BigInteger), _key("target", BigInteger), _key("kind", Text), *_versioned()
)
Index("ix_links_target", links.c.target)
signals = Table(
    "signals",
    metadata,
    _key("id", Text),
    *_versioned(),
    _required("inquiry", Text, index=True),
    Column("entry", BigInteger, index=True),
    _required("kind", Text),
    _required("priority", Text),
    _required("text", Text),
    _required("status", Text),
)

# A blackboard's id is its inquiry's.
blackboards = Table(
    "blackboards",
    metadata,
    _key("id", Text),
    *_versioned(),
    _required("iteration", Integer),
    _required("metadata", LargeBinary),
)
blackboard_documents = Table(
    "blackboard_documents",
    metadata,
    _key("blackboard", Text),
    _key("document"),
    _key("role", Text),  # added or cited
    _required("since", Integer),
)
blackboard_entries = Table(
    "blackboard_entries",
    metadata,
    _key("entry", BigInteger),
    _required("blackboard", Text),
    _required("role", Text),  # grounded, ungrounded or signal
)
Index("ix_blackboard_entries_blackboard", blackboard_entries.c.blackboard, blackboard_entries.c.role)
# The stretches of text that agents have read.
readings = Table(
    "readings", metadata, _key("document"), _key("version"), _key("start"), _key("end"), _required("since", Integer)
)
# The parts into which an agent said that a version falls.
named_sections = Table(
    "named_sections",
    metadata,
    _key("document"),
    _key("version"),
    _key("name", Text),
    *_versioned(),
    _required("read", Boolean),
)

decisions = Table(
    "decisions",
    metadata,
    *_versioned(),
    _required("target", Text, index=True),
    _required("entry", BigInteger, index=True),
    _required("verdict", Text),
    _required("by", Text),
    _required("at", Text),
    Column("value", Text),
    Column("note", Text),
)
rulings = Table(
    "rulings",
    metadata,
    *_versioned(),
    _required("document", Integer),
    _required("verb", Text),
    _required("other", Integer),
    _required("by", Text),
    _required("at", Text),
)
snapshots = Table("snapshots", metadata, _key("label", Text), _required("since", Integer))
# What the processes of a cluster hand to each other. No part of the history.
transit = Table(
    "transit",
    metadata,
    _key("shelf", Text),
    _key("key", Text),
    _required("expires", Float),
    _required("data", LargeBinary),
)
backups = Table("backups", metadata, _key("since"), _required("path", FilePath))
