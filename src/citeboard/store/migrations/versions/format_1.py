"""Format 1."""

import os

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

# On Postgres as on SQLite, text is ordered by code point and integers have 64 bits.
_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_INTEGER = sa.Integer().with_variant(sa.BigInteger(), "postgresql")
# Postgres keeps samples of a column's values in its statistics, where no purge reaches. These hold no user's words.
_SAMPLED_TEXT = "'kind', 'state', 'status', 'role', 'id', 'key', 'job', 'inquiry', 'series', 'blackboard'"


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "postgresql":
        _fit_to_postgres()
    else:
        _fit_to_sqlite()
    first_row = "INSERT INTO board (format, secret, position, head, index_version) VALUES (1, :secret, 0, :head, 0)"
    op.execute(sa.text(first_row).bindparams(secret=os.urandom(32), head="0" * 64))


def _fit_to_sqlite() -> None:
    op.execute("CREATE VIRTUAL TABLE units USING fts5(terms, tokenize = 'ascii')")
    op.execute("CREATE VIRTUAL TABLE unit_terms USING fts5vocab(units, 'row')")
    op.execute("CREATE VIRTUAL TABLE entry_terms USING fts5(terms, tokenize = 'ascii', detail = none, columnsize = 0)")
    op.create_index("ix_documents_name", "documents", ["name"])
    op.create_index("ix_documents_path", "documents", ["path"])


def _fit_to_postgres() -> None:
    pgvector = op.get_bind().scalar(
        sa.text("SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'")
    )
    op.execute(f"""
        ALTER TABLE vectors DROP COLUMN vector, ADD COLUMN vector {pgvector}.halfvec NOT NULL;
        CREATE TABLE units (rowid int8 PRIMARY KEY, length int4 NOT NULL, counts tsvector NOT NULL, terms text NOT NULL)
          WITH (toast_tuple_target = 8160);
        CREATE INDEX ix_units_counts ON units USING gin (counts) WITH (gin_pending_list_limit = 512);
        CREATE TABLE unit_totals AS SELECT 0::int8 AS units, 0::int8 AS length;
        CREATE TABLE entry_terms (rowid int8 PRIMARY KEY, terms tsvector NOT NULL);
        CREATE INDEX ix_entry_terms_terms ON entry_terms USING gin (terms) WITH (fastupdate = off);
        -- A B-tree would refuse a long name or path.
        CREATE INDEX ix_documents_name ON documents USING spgist (name);
        CREATE INDEX ix_documents_path ON documents USING hash (path);
        DO $$ DECLARE command text; BEGIN
          FOR command IN
            SELECT 'ALTER TABLE ' || attrelid::regclass || ' ALTER ' || quote_ident(attname) || ' SET STATISTICS 0'
            FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
            WHERE attrelid IN (
                SELECT objid FROM pg_depend WHERE refobjid = current_schema()::regnamespace
                  AND refclassid = 'pg_namespace'::regclass AND classid = 'pg_class'::regclass)
              AND relkind = 'r' AND attlen = -1 AND NOT attisdropped AND attname NOT IN ({_SAMPLED_TEXT})
          LOOP EXECUTE command; END LOOP;
        END $$""")


def _create_tables() -> None:
    op.create_table(
        "backups",
        sa.Column("since", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("since"),
    )
    op.create_table(
        "blackboard_documents",
        sa.Column("blackboard", _TEXT, nullable=False),
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("role", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("blackboard", "document", "role"),
    )
    op.create_table(
        "blackboard_entries",
        sa.Column("entry", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("blackboard", _TEXT, nullable=False),
        sa.Column("role", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("entry"),
    )
    op.create_index("ix_blackboard_entries_blackboard", "blackboard_entries", ["blackboard", "role"])
    op.create_table(
        "blackboards",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("iteration", _INTEGER, nullable=False),
        sa.Column("metadata", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", "since"),
    )
    op.create_table(
        "board",
        sa.Column("format", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("secret", sa.LargeBinary(), nullable=False),
        sa.Column("position", _INTEGER, nullable=False),
        sa.Column("head", _TEXT, nullable=False),
        sa.Column("index_version", _INTEGER, nullable=False),
        sa.Column("unswept", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("format"),
    )
    op.create_table(
        "calls",
        sa.Column("id", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("job", _TEXT, nullable=False),
        sa.Column("attempt", _INTEGER, nullable=False),
        sa.Column("run", _INTEGER, nullable=False),
        sa.Column("fence", _INTEGER, nullable=False),
        sa.Column("holder", _TEXT, nullable=False),
        sa.Column("destination", _TEXT, nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.Column("state", _TEXT, nullable=False),
        sa.Column("rejections", _INTEGER, nullable=False),
        sa.Column("cost", sa.BigInteger(), nullable=False),
        sa.Column("input_tokens", _INTEGER, nullable=False),
        sa.Column("output_tokens", _INTEGER, nullable=False),
        sa.Column("settled", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_calls_job", "calls", ["job"])
    op.create_index("ix_calls_run", "calls", ["run"])
    op.create_table(
        "contents",
        sa.Column("version", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("version"),
    )
    op.create_table(
        "decisions",
        sa.Column("since", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("target", _TEXT, nullable=False),
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("verdict", _TEXT, nullable=False),
        sa.Column("by", _TEXT, nullable=False),
        sa.Column("at", _TEXT, nullable=False),
        sa.Column("value", _TEXT, nullable=True),
        sa.Column("note", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("since"),
    )
    op.create_index("ix_decisions_entry", "decisions", ["entry"])
    op.create_index("ix_decisions_target", "decisions", ["target"])
    op.create_table(
        "documents",
        sa.Column("id", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("name", _TEXT, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("member", _TEXT, nullable=False),
        sa.Column("file_hash", _TEXT, nullable=False),
        sa.Column("parser", _INTEGER, nullable=False),
        sa.Column("version", _INTEGER, nullable=True),
        sa.Column("state", _TEXT, nullable=False),
        sa.Column("reason", _TEXT, nullable=False),
        sa.Column("local_only", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", "since"),
    )
    op.create_table(
        "entries",
        sa.Column("serial", sa.BigInteger(), nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("inquiry", _TEXT, nullable=False),
        sa.Column("run", _INTEGER, nullable=True),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("author", _TEXT, nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.Column("detail", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("serial"),
    )
    op.create_index("ix_entries_id", "entries", ["id"])
    op.create_index("ix_entries_inquiry", "entries", ["inquiry", "id"])
    op.create_index("ix_entries_run", "entries", ["run"])
    op.create_table(
        "entry_exposures",
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("document", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("entry", "document"),
    )
    op.create_index("ix_entry_exposures_document", "entry_exposures", ["document"])
    op.create_table(
        "entry_states",
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("status", _TEXT, nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("entry", "since"),
    )
    op.create_table(
        "files",
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("stamp", _TEXT, nullable=False),
        sa.Column("hash", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("path"),
    )
    op.create_table(
        "grounds",
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("number", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("role", _TEXT, nullable=False),
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("version", _INTEGER, nullable=False),
        sa.Column("start", _INTEGER, nullable=False),
        sa.Column("end", _INTEGER, nullable=False),
        sa.Column("quote_hash", _TEXT, nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("new_version", _INTEGER, nullable=True),
        sa.Column("new_start", _INTEGER, nullable=True),
        sa.Column("new_end", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("entry", "number", "since"),
    )
    op.create_index("ix_grounds_document", "grounds", ["document"])
    op.create_index("ix_grounds_stale", "grounds", ["stale", "until"])
    op.create_table(
        "inquiries",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("task", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "job_exposures",
        sa.Column("job", _TEXT, nullable=False),
        sa.Column("document", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("job", "document"),
    )
    op.create_table(
        "jobs",
        sa.Column("key", _TEXT, nullable=False),
        sa.Column("worker", _TEXT, nullable=False),
        sa.Column("request", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "journal",
        sa.Column("position", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("at", _TEXT, nullable=False),
        sa.Column("digest", _TEXT, nullable=False),
        sa.Column("hash", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("position"),
    )
    op.create_index("ix_journal_kind", "journal", ["kind"])
    op.create_table(
        "links",
        sa.Column("source", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.BigInteger(), nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("source", "target", "kind", "since"),
    )
    op.create_index("ix_links_target", "links", ["target"])
    op.create_table(
        "named_sections",
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("version", _INTEGER, nullable=False),
        sa.Column("name", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("read", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("document", "version", "name", "since"),
    )
    op.create_table(
        "outcomes",
        sa.Column("run", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("reach", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("run"),
    )
    op.create_table(
        "payloads",
        sa.Column("position", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("salt", sa.LargeBinary(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("document", _INTEGER, nullable=True),
        sa.Column("run", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("position"),
    )
    op.create_index("ix_payloads_document", "payloads", ["document"])
    op.create_index("ix_payloads_run", "payloads", ["run"])
    op.create_table(
        "readings",
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("version", _INTEGER, nullable=False),
        sa.Column("start", _INTEGER, nullable=False),
        sa.Column("end", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("document", "version", "start", "end"),
    )
    op.create_table(
        "replies",
        sa.Column("job", _TEXT, nullable=False),
        sa.Column("attempt", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("job", "attempt", "since"),
    )
    op.create_table(
        "roots",
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("folder", sa.Boolean(), nullable=False),
        sa.Column("device", _TEXT, nullable=False),
        sa.Column("local_only", sa.Boolean(), nullable=False),
        sa.Column("machine", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("path", "since"),
    )
    op.create_table(
        "round_inputs",
        sa.Column("run", _INTEGER, nullable=False),
        sa.Column("round", _INTEGER, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("subject", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("value", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("run", "round", "kind", "subject"),
    )
    op.create_table(
        "round_jobs",
        sa.Column("run", _INTEGER, nullable=False),
        sa.Column("round", _INTEGER, nullable=False),
        sa.Column("place", _INTEGER, nullable=False),
        sa.Column("job", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("run", "round", "place"),
    )
    op.create_index("ix_round_jobs_job", "round_jobs", ["job"])
    op.create_table(
        "rounds",
        sa.Column("run", _INTEGER, nullable=False),
        sa.Column("number", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("checkpoint", sa.LargeBinary(), nullable=False),
        sa.Column("held", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("run", "number"),
    )
    op.create_table(
        "rulings",
        sa.Column("since", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("verb", _TEXT, nullable=False),
        sa.Column("other", _INTEGER, nullable=False),
        sa.Column("by", _TEXT, nullable=False),
        sa.Column("at", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("since"),
    )
    op.create_table(
        "run_states",
        sa.Column("run", _INTEGER, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("state", _TEXT, nullable=False),
        sa.Column("reason", _TEXT, nullable=False),
        sa.Column("fence", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("run", "since"),
    )
    op.create_table(
        "runs",
        sa.Column("id", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("inquiry", _TEXT, nullable=False),
        sa.Column("series", _TEXT, nullable=False),
        sa.Column("key", _TEXT, nullable=False),
        sa.Column("admission", sa.LargeBinary(), nullable=False),
        sa.Column("started", sa.Float(), nullable=False),
        sa.Column("predecessor", _INTEGER, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_runs_inquiry", "runs", ["inquiry"])
    op.create_index("ix_runs_series", "runs", ["series"])
    op.create_table(
        "searches",
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("position", _INTEGER, nullable=False),
        sa.Column("words", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("document", "entry"),
    )
    op.create_table(
        "signals",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.Column("until", _INTEGER, nullable=True),
        sa.Column("inquiry", _TEXT, nullable=False),
        sa.Column("entry", sa.BigInteger(), nullable=True),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("priority", _TEXT, nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.Column("status", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", "since"),
    )
    op.create_index("ix_signals_entry", "signals", ["entry"])
    op.create_index("ix_signals_inquiry", "signals", ["inquiry"])
    op.create_table(
        "snapshots",
        sa.Column("label", _TEXT, nullable=False),
        sa.Column("since", _INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("label"),
    )
    op.create_table(
        "sources",
        sa.Column("hash", _TEXT, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_table(
        "spending",
        sa.Column("run", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("cost", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("run"),
    )
    op.create_table(
        "transit",
        sa.Column("shelf", _TEXT, nullable=False),
        sa.Column("key", _TEXT, nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("shelf", "key"),
    )
    op.create_table(
        "vectors",
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("key", _TEXT, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("document", "key"),
    )
    op.create_table(
        "versions",
        sa.Column("id", _INTEGER, autoincrement=False, nullable=False),
        sa.Column("document", _INTEGER, nullable=False),
        sa.Column("number", _INTEGER, nullable=False),
        sa.Column("source", _TEXT, nullable=False),
        sa.Column("content_hash", _TEXT, nullable=False),
        sa.Column("digest", _TEXT, nullable=False),
        sa.Column("characters", _INTEGER, nullable=False),
        sa.Column("title", _TEXT, nullable=False),
        sa.Column("date", _TEXT, nullable=False),
        sa.Column("parties", sa.LargeBinary(), nullable=False),
        sa.Column("unread", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_versions_digest", "versions", ["digest"])
    op.create_index("ix_versions_document", "versions", ["document"])
    op.create_table(
        "withdrawals",
        sa.Column("mark", _TEXT, nullable=False),
        sa.Column("path_mark", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("mark"),
    )
    op.create_index("ix_withdrawals_path_mark", "withdrawals", ["path_mark"])
