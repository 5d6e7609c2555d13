"""The activity that reads a file which a client has left in the board."""

import asyncio

import msgspec
from temporalio import activity

from citeboard.cluster import workflows
from citeboard.cluster.boards import Boards
from citeboard.cluster.guard import Later, log
from citeboard.documents.pool import Pool
from citeboard.records.errors import Error
from citeboard.remote.contract import Ending, Errand
from citeboard.remote.handover import READ, UNREAD, File
from citeboard.store import transit


class Files:
    def __init__(self, boards: Boards) -> None:
        self._boards, self.pool = boards, Pool()

    @activity.defn(name=workflows.READ)
    async def read(self, errand: Errand) -> Ending:
        return await asyncio.to_thread(self._read, errand.sibling, *errand.keys)

    def _read(self, sibling: str, key: str) -> Ending:
        with self._boards.opened(sibling) as board:
            with board.store.read() as db:
                staged = transit.get(db, UNREAD, key)
            if staged is None:
                return "stopped"
            file = msgspec.msgpack.decode(staged, type=File)
            try:
                members = self.pool.submit(file.name, file.data).result()
            except Error as failure:
                log.error("%s", failure)
                return "broken"
            if activity.is_worker_shutdown():  # which may be what ended its reading process
                raise Later
            packed = msgspec.msgpack.encode(members)
            with board.store.write_cache() as db:
                if transit.remove(db, UNREAD, [key]):  # or else it was purged meanwhile
                    transit.put(board.store, db, READ, {key: packed})
        return "stopped"
