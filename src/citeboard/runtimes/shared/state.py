"""What each of these runs carries from one round to the next."""

from msgspec import Struct

from citeboard.records.documents import Span
from citeboard.records.entries import Basis, Calculation
from citeboard.records.runs import Effort
from citeboard.runtimes.swarm.state import Written
from citeboard.workers.drafting import Verdict
from citeboard.workers.outlining import Form


class Errand(Struct, omit_defaults=True):
    """What is kept of a job until its reply comes."""

    seat: str
    spans: list[Span] = []  # of each numbered passage
    documents: list[int] = []  # as it was shown them


class Entry(Struct, omit_defaults=True):
    """One point that a worker has posted."""

    kind: str
    role: str
    author: str
    topic: str
    text: str
    spans: tuple[Span, ...] = ()
    basis: Basis = "documents"
    unsupported: tuple[str, ...] = ()
    calculations: tuple[Calculation, ...] = ()
    about: tuple[int, ...] = ()
    number: int = 0  # from 1. With the next two, it is given when it is posted
    id: str = ""
    round: int = 0
    closed: bool = False  # replaced, answered or rejected


class Home(Struct, frozen=True, omit_defaults=True):
    """The file that a line stands in."""

    name: str = ""
    form: Form = "report"
    source: int | None = None

    @classmethod
    def first_of(cls, files: tuple[str, ...]) -> "Home":
        return cls(files[0] if files else "")


class Line(Struct, omit_defaults=True):
    written: Written
    home: Home = Home()
    columns: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()  # the ids of entries


class Text(Struct, omit_defaults=True):
    """The answer, or all the files."""

    verdict: Verdict
    lines: list[Line]
    author: str
    gaps: list[str] = []
    whole: bool = False  # its writer saw all the documents


class State(Struct, omit_defaults=True):
    effort: Effort
    is_task: bool
    is_outside: bool  # there are no documents
    errands: list[Errand] = []
    shown: set[int] = set()  # every document that the run's own entries may derive from
    seen: set[Span] = set()  # the passages that a worker has read, until one has read them all
    whole: bool = False
    passages: int = 0
    affordable: int | None = None  # characters of source, once the budget has refused more
    limit: str = ""  # the budget or the deadline, once it has refused a job
    refusal: str = ""  # the first other reason why a job got no reply
    heeded: int = 0  # directives

    entries: list[Entry] = []
    text: Text | None = None
    rounds: int = 0
    stopped: str = ""
    shortfall: str = ""  # why the run is incomplete, if no limit is the cause
    open_points: list[str] = []
