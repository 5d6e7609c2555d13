"""What passes between the processes of a cluster and must stay out of Temporal: files to read, notices, rests.

It is no part of the board's history. Each row lapses, and a purge erases them all.
"""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, select

from citeboard.store import schema
from citeboard.store.database import Store
from citeboard.store.jobs import in_batches

_transit = schema.transit
_KEPT_SECONDS = 24 * 3600
_ON_SHELF = _transit.c.shelf == bindparam("on")
_NAMED = _transit.c.key.in_(bindparam("keys", expanding=True))
_ALL = select(*_transit.c["key", "data"]).where(_ON_SHELF).order_by(_transit.c.expires, _transit.c.key)


def put(store: Store, db: Connection, shelf: str, things: Mapping[str, bytes]) -> None:
    """`db` is from `Store.write_cache`. What has the same key is replaced."""
    if things:
        remove(db, shelf, things)
        expires = store.clock() + _KEPT_SECONDS
        rows = [{"shelf": shelf, "key": key, "expires": expires, "data": data} for key, data in things.items()]
        db.execute(_transit.insert(), rows)


def get(db: Connection, shelf: str, key: str) -> bytes | None:
    data: bytes | None = db.scalar(select(_transit.c.data).where(_ON_SHELF, _NAMED), {"on": shelf, "keys": [key]})
    return data


def everything(db: Connection, shelf: str) -> dict[str, bytes]:
    """Oldest first."""
    return dict(db.execute(_ALL, {"on": shelf}).all())


def held(db: Connection, shelf: str, keys: Collection[str]) -> set[str]:
    query = select(_transit.c.key).where(_ON_SHELF, _NAMED)
    return {key for batch in in_batches(keys) for key in db.scalars(query, {"on": shelf, "keys": batch})}


def remove(db: Connection, shelf: str, keys: Collection[str]) -> int:
    query = _transit.delete().where(_ON_SHELF, _NAMED)
    return sum(db.execute(query, {"on": shelf, "keys": batch}).rowcount for batch in in_batches(keys))


def drop_lapsed(store: Store, db: Connection) -> None:
    db.execute(_transit.delete().where(_transit.c.expires < store.clock()))
