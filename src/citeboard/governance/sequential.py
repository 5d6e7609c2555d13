"""A test that may be looked at after every observation, for ever, and keeps its false-alarm rate."""


class RateTest:
    """Evidence that faults come, or at some point began to come, at the `suspect` rate and not the `honest` one.

    It is the likelihood ratio from each possible starting point k, weighted by 1/(k(k+1)). The weights sum to one, so
    while each observation's chance of a fault is at most `honest`, the evidence ever reaches 1/a with probability at
    most a (Ville's inequality). Unlike a plain ratio from the start, it is not put to sleep by a long clean record.
    """

    __slots__ = ("_if_clean", "_if_fault", "evidence", "faults", "seen")
    _MOST = 1e12  # so that it stays finite, and a mended agent can work it off

    def __init__(self, honest: float, suspect: float) -> None:
        self._if_fault = suspect / honest
        self._if_clean = (1 - suspect) / (1 - honest)
        self.evidence = 0.0
        self.seen = self.faults = 0

    def add(self, fault: bool) -> float:
        self.seen = seen = self.seen + 1
        self.faults += fault
        started = self.evidence + 1 / (seen * (seen + 1))
        self.evidence = min(started * self._if_fault, self._MOST) if fault else started * self._if_clean
        return self.evidence
