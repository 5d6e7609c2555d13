"""Streams of replies, as workers of different habits would give them."""

from citeboard.governance.governor import Governor
from citeboard.governance.policy import LIVE
from citeboard.governance.replies import Conduct

CLEAN = Conduct(cited=2, held=2)
MALFORMED = Conduct(cited=2, held=2, repairs=1)
MENDED = Conduct(cited=2, held=2, repairs=1, rejections=1)
INVENTED = Conduct(accepted=False, cited=2, held=1, repairs=1, rejections=2)


def honest(random, jobs):
    """One reply in ten is sent back and mended: some for their form, some for a claim that did not hold."""
    return random.choices([CLEAN, MALFORMED, MENDED], [0.9, 0.06, 0.04], k=jobs)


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
