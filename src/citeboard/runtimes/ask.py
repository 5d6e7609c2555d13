"""The default runtime for questions and tasks: the swarm or, with no model to coordinate, quotation."""

from collections.abc import Sequence

from citeboard.records.runs import Reach
from citeboard.runtimes import quoting
from citeboard.runtimes.claims import gap
from citeboard.runtimes.step import Conclusion, Guess, Job, Round, Runtime, RunView
from citeboard.workers.requests import LOCAL


def advance(run: RunView) -> Round | Conclusion:
    if not run.scope and run.local:
        return Conclusion([gap(run, "unread", LOCAL)], Reach())
    if not run.scope:
        from citeboard.runtimes import single

        return single.advance(run)
    if run.local:
        return quoting.advance(run)
    from citeboard.runtimes.swarm import loop  # slow to import

    return loop.advance(run)


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    from citeboard.runtimes import single
    from citeboard.runtimes.swarm import forecasting

    return forecasting.foresee(run) if run.scope else single.foresee(run)


RUNTIME = Runtime(advance, contract=1, foresee=foresee)
