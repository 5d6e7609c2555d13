"""What clients and workers leave for each other in the board, since it holds words and must stay out of Temporal."""

import hmac
from importlib.metadata import version

from msgspec import Struct
from sqlalchemy import func, select

from citeboard.records.errors import Error
from citeboard.runtimes.admission import Setup
from citeboard.store import schema
from citeboard.store.database import Store
from citeboard.workers.prices import Prices

# The shelves of `store.transit`.
UNREAD, READ, ASKED, TOLD, RESTS = "unread", "read", "asked", "told", "rests"
_PLACE = select(func.current_database(), func.current_schema())


def notices_of(run: int) -> str:
    return f"notices {run}"


class File(Struct):
    name: str
    data: bytes


class Outlook(Struct):
    """How a worker is set up, as far as an admission depends on it."""

    retrieval: str
    prices: Prices
    destinations: dict[str, str]  # by model
    problems: dict[str, str]  # of the models that it cannot call

    @property
    def setup(self) -> Setup:
        return Setup(self.retrieval, self.prices, self._destination_of)

    def _destination_of(self, model: str) -> str:
        if model in self.problems:
            raise Error(f"On the workers, {self.problems[model]}")
        return self.destinations[model]


class Ids:
    """Makes ids from content with the board's secret, so that one who has only the id cannot test a guess at it."""

    def __init__(self, store: Store) -> None:
        with store.read() as db:
            self._secret: bytes = db.execute(select(schema.board.c.secret)).scalar_one()
            # A copy of a board may have its secret, and must not have its workers. A server has many addresses.
            place = [str(store.folder)] if store.folder else db.execute(_PLACE).one()
        # Each release has its own, so that no worker files by another's parser or replays another's workflow.
        self.queue = f"citeboard-{self.of('queue', version('citeboard'), *place)[:16]}"

    def of(self, *parts: str) -> str:
        return hmac.digest(self._secret, "\0".join(("id", *parts)).encode(errors="replace"), "sha256").hex()[:32]
