"""The swarm's loop. Each step takes in the last round's replies, and the first stage with work gets the next round.

So a stage runs only when those before it have nothing left, which is the gate: nothing is written while a window is
unread or a pressing question is open, unless a limit has ended that work.
"""

from typing import Protocol

import msgspec

from citeboard.runtimes.step import Conclusion, Round, RunView
from citeboard.runtimes.swarm import (
    closing,
    curating,
    lookup,
    planning,
    reading,
    reviewing,
    surveying,
    sweeping,
    working,
    writing,
)
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted

_WRITING_TOKENS = 60_000, 24_000  # in and out: what an outline and a section can cost at worst


class Stage(Protocol):
    __name__: str

    def hand_out(self, desk: Desk) -> None: ...

    def take_in(self, desk: Desk, returned: Returned) -> None: ...


_RESEARCH: list[Stage] = [planning, reading, surveying, working, sweeping]
_FOR_A_TASK: list[Stage] = [*_RESEARCH, curating, writing, reviewing]
_FOR_A_LOOKUP: list[Stage] = [reading, lookup, sweeping]


def advance(run: RunView) -> Round | Conclusion:
    desk = Desk(run)
    stages = _FOR_A_LOOKUP if desk.state.is_lookup else _FOR_A_TASK
    for stage in stages:
        if stage.__name__ == desk.state.stage:
            stage.take_in(desk, desk.returned)
    _heed_the_user(desk)
    for stage in stages:
        if not (stage in _RESEARCH and desk.state.limit):  # a limit ends the research, never the writing
            stage.hand_out(desk)
        if desk.jobs or (stage is reading and desk.notes):  # later stages take the notes from the board
            desk.state.stage = stage.__name__
            checkpoint = msgspec.json.encode(desk.state, order="deterministic")
            held = _kept_for_writing(run) if stage in _RESEARCH else 0
            return Round(desk.jobs, checkpoint, held, desk.postings, desk.notes, desk.settled, desk.reach())
    return closing.conclusion(desk)


def _heed_the_user(desk: Desk) -> None:
    """A directive or a retraction sends the run back from writing. Jobs that it does not change are not paid again."""
    state, directives = desk.state, desk.directives[desk.state.heeded :]
    rejected = desk.run.rejected([finding.id for finding in state.findings])
    state.findings = [finding for finding in state.findings if finding.id not in rejected]
    state.heeded += len(directives)
    for directive in directives if not state.is_lookup else ():
        desk.open(f"The user asks: {directive}", "critical", searches=[directive])
    if directives:
        state.stopped, state.answer, state.swept, state.leads = "", None, None, []
    if directives or rejected:
        state.files = []


def _kept_for_writing(run: RunView) -> int:
    writer, budget = run.admission.crew.writer, run.admission.budget
    if budget is None or not is_hosted(writer):
        return 0
    return min(prices.cost(writer, run.prices, *_WRITING_TOKENS) or 0, budget // 3)
