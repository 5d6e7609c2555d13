"""The files that a board wrote itself, which must not come back as its sources."""

from sqlalchemy import exists, select

from citeboard.store import schema
from citeboard.store.roots import Withdrawals


class Written(Withdrawals):
    """Their bytes are kept off the board as those of a purged document are, under any name.

    So a file that someone has edited is read like any other, and so is one that the user adds by its own name.
    """

    def has(self, file_hash: str) -> bool:
        return self._mark(file_hash) in self._marks

    def keep(self, file_hash: str) -> None:
        """Not if a source has the very same bytes."""
        if not self.has(file_hash) and not self._db.scalar(select(exists().where(schema.sources.c.hash == file_hash))):
            mark = self._mark(file_hash)
            self._db.execute(schema.withdrawals.insert().values(mark=mark, path_mark=mark))
