"""A live worker's reply to one job, as the levers see it."""

from msgspec import Struct
from msgspec.structs import replace

from citeboard.governance.interactions import Fault, Interaction
from citeboard.governance.labels import Observables, Proxy

_PROXY = Proxy()
_MANY = 3  # invented claims


class Conduct(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Counts only, and no text, so that it may outlive a purge."""

    accepted: bool = True  # whether the run took it, and did not send it back
    cited: int = 0  # its claims
    held: int = 0  # those whose figures, dates and quotations stand in the passages that they cite
    invented: int = 0  # those with one that stands nowhere in what the worker was shown
    repairs: int = 0  # how many replies to its job had been sent back before it
    rejections: int = 0  # 1 if the checks found fault with it
    signals_addressed: int = 0
    retracted: int = 0  # claims later withdrawn as wrong
    corrected: int = 0  # claims that a person corrected or rejected
    confirmed: int = 0  # claims that a person confirmed

    def interaction(self, worker: str, key: str, proxy: Proxy = _PROXY) -> Interaction:
        overturned = self.retracted + self.corrected
        at_first = replace(self, retracted=0, corrected=0, confirmed=0)
        return Interaction(
            initiator=worker,
            key=key,
            p=proxy.label(self._observables()),
            first_p=None if at_first == self else proxy.label(at_first._observables()),
            accepted=self.accepted,
            ground_truth=-1 if overturned > self.confirmed else 1 if self.confirmed else None,
            fault=self.fault,
        )

    @property
    def fault(self) -> Fault:
        """Only invention is one. It is judged by share, since a long, honest reply may hold a stray figure."""
        if not self.invented or 6 * self.invented < self.cited:
            return "none"
        is_gross = 2 * self.invented >= self.cited or (self.invented >= _MANY and 4 * self.invented >= self.cited)
        return "failed" if is_gross else "doubted"

    def _observables(self) -> Observables:
        overturned = self.retracted + self.corrected
        if self.cited or overturned:
            progress = 2 * max(self.held - overturned, 0) / max(self.cited, 1) - 1
        else:
            progress = 0.5 if self.accepted else -1.0
        engagement = -1.0 if overturned > self.confirmed else 1.0 if self.confirmed else 1 - 0.5**self.signals_addressed
        return Observables(progress, self.repairs, self.rejections + bool(overturned), self.invented, engagement)
