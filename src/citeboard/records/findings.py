"""What `check` and `compare` find, before it is posted."""

from msgspec import Struct

from citeboard.records.documents import Span
from citeboard.records.entries import Severity, Sought


class Spotted(Struct, frozen=True):
    """The message names no file that it does not cite, so that a purge finds all that speaks of a document."""

    kind: str
    topic: str
    message: str
    severity: Severity
    citations: tuple[Span, ...]
    sought: Sought | None = None  # if it says that something is not there
    facts: dict[str, str] = {}
