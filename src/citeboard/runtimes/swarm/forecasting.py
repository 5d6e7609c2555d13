"""What a swarm run is likely to take: the jobs that are known already, and guesses at those that will follow."""

from collections.abc import Iterator, Sequence

from citeboard.runtimes import evidence
from citeboard.runtimes.step import Guess, Job, RunView
from citeboard.runtimes.swarm import lookup, planning, reading, triage, working
from citeboard.runtimes.swarm.desk import Desk

_CHARACTERS_PER_TOKEN = 3.3  # of source, once it is numbered
_TARGETED = Guess("writer", 20_000, 2500)
_OUTLINE = Guess("writer", 6000, 900)
_SECTION = Guess("writer", 6000, 1500)
_REVIEW = Guess("reviewer", 15_000, 400)
_SECTIONS_IN_A_FILE = 5


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    desk = Desk(run)
    if desk.state.is_lookup:
        lookup.hand_out(desk)
    else:
        planning.hand_out(desk)
        triage.choose_reading(run, desk.state, ())
    while desk.state.queue:
        reading.hand_out(desk)
    return desk.jobs, () if desk.state.is_lookup else list(_guesses(desk))


def _guesses(desk: Desk) -> Iterator[Guess]:
    run, effort = desk.run, desk.state.effort
    size = evidence.size_of(run, run.scope)
    rounds = {"quick": 1, "standard": 3, "thorough": 5}[effort]
    if planning.fits_whole(run, desk.state, run.scope):
        whole = int(size / _CHARACTERS_PER_TOKEN) + 3000
        yield Guess("writer", whole, 5000)
        is_shown_again = size <= working.SMALL_ROOM or effort == "thorough"
        yield from [Guess("writer", whole + 5000, 800) if is_shown_again else _TARGETED] * (rounds - 1)
    else:
        yield from [_TARGETED] * (rounds + 2)
    yield _OUTLINE
    yield from [_SECTION] * (_SECTIONS_IN_A_FILE * max(1, len(run.task.deliverables)))
    yield from [_REVIEW] * (effort != "quick")
