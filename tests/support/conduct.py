"""Streams of replies, as workers of different habits would give them."""

from citeboard.governance.governor import Governor
from citeboard.governance.policy import LIVE
from citeboard.governance.replies import Conduct

CLEAN = Conduct(cited=2, held=2)
MALFORMED = Conduct(accepted=False)
UNCITED = Conduct(accepted=False, cited=5, held=1, rejections=1)
STRAY = Conduct(cited=30, held=24, invented=2)
SLIP = Conduct(cited=5, held=4, invented=1)
INVENTED = Conduct(accepted=False, cited=2, held=1, invented=1, rejections=1)


def honest(random, jobs):
    """A third of its replies are sent back, and now and then it gives a figure that it was not shown."""
    habits = {CLEAN: 0.5, MALFORMED: 0.05, UNCITED: 0.28, STRAY: 0.135, SLIP: 0.03, INVENTED: 0.005}
    return random.choices(list(habits), list(habits.values()), k=jobs)


def a_third(random, bad=INVENTED):
    """21 replies, of which seven are bad, in any order."""
    return random.sample([bad] * 7 + [CLEAN] * 14, 21)


def frozen_at(replies, policy=LIVE):
    """The number of the job at which the worker is frozen, or None."""
    governor = Governor(policy)
    for number, conduct in enumerate(replies, 1):
        governor.observe(conduct.interaction("worker", str(number)))
        if not governor.may_work("worker"):
            return number
    return None
