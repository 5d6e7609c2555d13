"""All that a swarm run carries from one round to the next."""

from collections.abc import Iterable, Sequence
from typing import get_args

from msgspec import Struct

from citeboard.continuity.caution import Caution
from citeboard.records.documents import Span
from citeboard.records.entries import Basis, Calculation, Posting, Severity, Style
from citeboard.records.runs import Effort
from citeboard.workers.examining import FindingKind
from citeboard.workers.outlining import Form
from citeboard.workers.statements import with_workings
from citeboard.workers.writing import is_row_number


def weight(severity: Severity) -> int:
    return get_args(Severity).index(severity)


class Record(Struct, omit_defaults=True):
    pass


class Reading(Record):
    """A window that is waiting to be read."""

    document: int
    path: tuple[int, ...]  # its place among the document's windows, then which half of it, and which half of that
    caution: Caution = Caution.NORMAL
    complaint: str = ""
    before: dict[str, Span] = {}  # the notes on the window before that its last reading contradicted
    failed: bool = False  # a reply to it has been unreadable


class Question(Record):
    """An open signal."""

    id: str
    text: str
    priority: Severity
    spans: list[Span] = []  # what must be shown with it
    searches: list[str] = []
    within: list[int] = []  # where to search, if not everywhere
    given: str = ""  # what code has established
    mends: int = 0  # the finding that it asks to be mended
    raised: int = 0  # in which round
    tries: int = 0


class Finding(Record):
    number: int
    id: str
    kind: FindingKind
    severity: Severity
    topic: str
    text: str
    spans: list[Span]
    author: str
    unsupported: tuple[str, ...] = ()
    calculations: tuple[Calculation, ...] = ()
    swept: bool = False  # all the text has been read for what it says is missing


class Written(Record):
    """A sentence or row."""

    style: Style
    text: str
    author: str
    cells: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    findings: tuple[int, ...] = ()
    basis: Basis = "documents"
    unsupported: tuple[str, ...] = ()
    calculations: tuple[Calculation, ...] = ()
    doubt: str = ""

    @property
    def is_sound(self) -> bool:
        return not (self.unsupported or self.doubt) and (bool(self.spans) or self.basis != "documents")

    def keep_workings(self, earlier: Iterable[Calculation]) -> None:
        """A line that repeats what code worked out earlier shows how."""
        self.calculations = with_workings(self.calculations, " ".join((self.text, *self.cells)), earlier)

    def renumber(self, columns: Sequence[str], number: int) -> None:
        if is_row_number(columns, self.cells):
            self.cells = (str(number), *self.cells[1:])
            self.text = " | ".join(self.cells)


class Part(Record):
    """A section, or as much of a long one as one job writes."""

    heading: str
    brief: str
    columns: tuple[str, ...]
    findings: list[int]
    required: list[int]
    continues: bool = False
    lines: list[Written] | None = None
    complaints: list[str] = []  # while there are any, it waits to be mended


class File(Record):
    name: str
    title: str
    parts: list[Part]
    form: Form = "report"
    source: int | None = None
    caution: Caution = Caution.NORMAL


class Errand(Record):
    """What is kept of a job until its reply comes."""

    spans: list[Span] = []  # of each numbered passage
    about: list[str] = []  # the ids of the questions or findings that it was given
    places: list[tuple[int, int]] = []  # the parts that it was given, by file and place
    documents: list[int] = []  # as it was shown them
    reading: Reading | None = None


class State(Record):
    effort: Effort
    is_lookup: bool
    stage: str = ""  # that handed out the last round
    errands: list[Errand] = []
    shown: set[int] = set()  # every document that the run's own entries may derive from
    limit: str = ""  # the budget or the deadline, once it has refused a job
    refusal: str = ""  # the first other reason why a job got no reply
    answered: bool = False  # any job has had one
    heeded: int = 0  # directives
    passages: int = 0
    chosen: tuple[int, ...] = ()

    planned: bool = False
    strategy: str = ""
    checklist: tuple[str, ...] = ()
    yardsticks: list[int] = []
    focus: list[int] = []  # the documents to be read
    is_cut_short: bool = False  # some that may bear on the task are not among them
    core: list[int] = []  # those that analysis sees whole

    queue: list[int] = []  # documents whose windows have not been handed out
    rereads: list[Reading] = []
    windows: int = 0
    windows_read: int = 0
    unread: list[Span] = []

    surveyed: bool = False
    questions: list[Question] = []
    asked: set[str] = set()  # the ids of all questions, open or closed
    findings: list[Finding] = []
    numbered: int = 0  # findings so far
    batch: int = 40  # questions in one job
    rounds: int = 0
    is_exhausted: bool = False  # a cross-examination has brought nothing new
    sweeps: set[str] = set()  # the findings for which one has been tried
    stopped: str = ""

    files: list[File] = []
    reviews: int = 0  # that are still allowed
    abstentions: list[str] = []

    answer: list[Posting] | None = None  # to a lookup
    sought: list[Span] = []  # for a second look: what its first answer cited, and what that asked to see
    leads: list[Span] = []  # that a sweep found for it
    swept: bool | None = None  # None until that has been tried
