"""What running and scoring both have to say about their workers."""

import shlex
from typing import TYPE_CHECKING

from citeboard.records.runs import Crew
from citeboard.runtimes.admission import Setup, from_here
from citeboard.settings import Settings
from citeboard.store.location import Place
from citeboard.workers import prices
from citeboard.workers.crew import is_hosted

if TYPE_CHECKING:
    from citeboard.evaluation.convoy import Convoy


def check_crew(crew: Crew, chosen: Settings, convoy: "Convoy | None" = None) -> None:
    """A missing key or price is said once, before any document is read, and not for every task."""
    for worker in filter(is_hosted, crew.workers):
        setup = convoy.setup(crew.workers) if convoy else Setup("", chosen.prices, from_here)
        setup.destination_of(worker)
        if chosen.budget is not None:
            prices.check_priced(worker, setup.prices)


def take_jobs(board: Place | str, run: str = "") -> str:
    return f"citeboard jobs next --board {shlex.quote(str(board))}" + (f" --run {run}" if run else "")
