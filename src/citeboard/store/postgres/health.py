"""Whether a server, and a role on it, can keep a board."""

from sqlalchemy import Connection

from citeboard.records.errors import Error
from citeboard.store.location import Address

NO_PGVECTOR = "pgvector is not enabled in this database. Have its administrator run CREATE EXTENSION vector."
NO_CREATE = "This role may not start a board at {board}. Have it granted CREATE on the database."
_OLDEST_POSTGRES = 14
_OLDEST_PGVECTOR = (0, 7)
_STANDING = """
    SELECT pg_is_in_recovery() OR current_setting('default_transaction_read_only')::bool AS is_read_only,
      current_setting('fsync') = 'off' OR current_setting('synchronous_commit') = 'off' AS may_forget,
      EXISTS (SELECT FROM pg_extension WHERE extname = 'vector') OR current_setting('is_superuser')::bool
        OR EXISTS (SELECT FROM pg_available_extension_versions WHERE name = 'vector' AND trusted) AS gets_pgvector,
      coalesce((SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = %(schema)s),
        has_database_privilege(current_database(), 'CREATE')) AS may_create,
      coalesce(inet_server_addr() << '127.0.0.0/8' OR inet_server_addr() = '::1', true)
        OR (SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()) AS is_private,
      count(*) AS tables,
      bool_and(has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(pg_class.oid, right_)) AS may_write,
      bool_and(pg_has_role(relowner, 'USAGE')) AS owns
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
      unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS right_
    WHERE nspname = %(schema)s AND relkind = 'r'"""


def inspect(db: Connection, address: Address) -> tuple[str, list[str]]:
    """The server's versions, and what is amiss though work can go on. What stops work is raised."""
    versions = check_server(db)
    found = db.exec_driver_sql(_STANDING, {"schema": address.schema}).one()
    if found.is_read_only:
        raise Error("The server is read-only for this role. Name the primary server, and a role that may write.")
    if not found.gets_pgvector:
        raise Error(NO_PGVECTOR)
    if not (found.tables or found.may_create):
        raise Error(NO_CREATE.format(board=address))
    if found.tables and not found.may_write:
        raise Error(f"This role may not read and write all of schema {address.schema}. Grant it the owner's role.")
    doubts = {
        "This role does not own the tables, so it cannot finish a purge. Grant it the owner's role.": found.owns
        is False,
        "A crash of the server could lose work: turn fsync and synchronous_commit on.": found.may_forget,
        "The connection is not encrypted. Outside a private network, add sslmode=verify-full.": not found.is_private,
    }
    return versions, [doubt for doubt, holds in doubts.items() if holds]


def check_server(db: Connection) -> str:
    """Its versions, if a board can be kept there."""
    major, encoding, installed, available = db.exec_driver_sql(
        """SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
          (SELECT extversion FROM pg_extension WHERE extname = 'vector'),
          (SELECT default_version FROM pg_available_extensions WHERE name = 'vector')"""
    ).one()
    if major < _OLDEST_POSTGRES:
        raise Error(f"The server is Postgres {major}. Upgrade it to {_OLDEST_POSTGRES} or later.")
    if encoding != "UTF8":
        raise Error(f"The database's encoding is {encoding}. Name one that was created with ENCODING 'UTF8'.")
    if not (pgvector := installed or available):
        raise Error("The server lacks pgvector. Install that extension there.")
    if tuple(map(int, pgvector.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise Error(
            f"The database has pgvector {pgvector}. Install 0.7 or later, and run ALTER EXTENSION vector UPDATE."
        )
    return f"Postgres {major} with pgvector {pgvector}"
