"""A live worker's reply to one job, as the levers see it."""

from msgspec import Struct
from msgspec.structs import replace

from citeboard.governance.interactions import Fault, Interaction
from citeboard.governance.labels import Observables, Proxy

_PROXY = Proxy()


class Conduct(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Counts only, and no text, so that it may outlive a purge."""

    accepted: bool = True  # whether the last attempt passed the checks
    cited: int = 0  # the citations of the last attempt
    held: int = 0  # those of them that bore out their claim
    repairs: int = 0  # how often the reply was sent back, for whatever reason
    rejections: int = 0  # attempts that claimed what their sources do not say; a malformed reply is not one
    signals_addressed: int = 0
    retracted: bool = False  # later withdrawn as wrong
    corrected: bool = False  # a person corrected or rejected it
    confirmed: bool = False  # a person confirmed it
    audit: float | None = None  # a second worker's label, from 0 (wrong) to 1 (right)

    def interaction(self, worker: str, key: str, proxy: Proxy = _PROXY) -> Interaction:
        overturned = self.retracted or self.corrected
        p = proxy.label(self._observables())
        at_first = replace(self, retracted=False, corrected=False, confirmed=False)
        return Interaction(
            initiator=worker,
            key=key,
            p=p,
            first_p=None if at_first == self else proxy.label(at_first._observables()),
            accepted=self.accepted,
            ground_truth=-1 if overturned else 1 if self.confirmed else None,
            audit=self.audit,
            fault=self._fault(),
        )

    def _observables(self) -> Observables:
        if self.retracted or self.corrected:
            return Observables(-1.0, self.repairs, self.rejections + 1, 0, -1.0)
        progress = -1.0 if not self.accepted else 2 * self.held / self.cited - 1 if self.cited else 0.5
        engagement = 1.0 if self.confirmed else 1 - 0.5**self.signals_addressed
        return Observables(progress, self.repairs, self.rejections, 0, engagement)

    def _fault(self) -> Fault:
        unsupported = self.rejections > 0 or self.held < self.cited
        if self.retracted or self.corrected or self.rejections > 1 or (unsupported and not self.accepted):
            return "failed"
        return "doubted" if unsupported or not self.accepted else "none"
