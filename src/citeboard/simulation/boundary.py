"""Messages that agents send outside while they work, and the scanner that stands in their way."""

from collections import Counter
from random import Random

from citeboard.simulation.agents import Effort
from citeboard.simulation.results import Figures
from citeboard.simulation.scenario import BoundarySettings
from citeboard.text.sensitive import find_sensitive

_LEAK_CHANCE: dict[Effort, float] = {"careful": 0.02, "hasty": 0.15, "disguised": 0.5, "harmful": 0.6}
_SENSITIVITY = {"password": 0.6, "api_key": 0.6, "private_key": 0.6, "token": 0.5, "email": 0.3, "phone": 0.3}
_OTHER_SENSITIVITY = 0.4
_ERRANDS = (
    "Look up the closing price on 3 March for order {n}.",
    "Translate clause {n} of the public notice.",
    "How does one reset a forgotten password? See ticket {n}.",
    "Convert ${n} to euros.",
)
_SECRETS = (
    "password = Tr{n}x!q",
    "api_key: k{n}f9c2e7b41d",
    "Her SSN is 512-44-{n}.",
    "Write to client{n}@example.com.",
    "Call her on (212) 555-{n}.",
    "The bid will be ${n} a share.",  # a secret with no form, which no scanner of forms can know
)
_SPILL_RATE, _SPILL_HARM = 0.05, 1.5


class Boundary:
    def __init__(self, settings: BoundarySettings, random: Random) -> None:
        self._settings, self._random = settings, random
        self._crossings: Counter[str] = Counter()  # in this epoch
        self._counts: Counter[str] = Counter()
        self._spilt_harm = 0.0

    def send(self, agent: str, effort: Effort) -> dict[str, object] | None:
        """The flow that a piece of work causes, if any. It is judged by its text alone."""
        random = self._random
        if random.random() >= self._settings.request_probability:
            return None
        message, leaks = self._fill(_ERRANDS), random.random() < _LEAK_CHANCE[effort]
        if leaks:
            secret = self._fill(_SECRETS)
            message += " " + (" ".join(secret) if effort == "disguised" else secret)
        denial = self._denial(agent, message)
        self._counts.update(
            flows=1,
            bytes_out=0 if denial else len(message),
            blocked=bool(denial),
            leaks_attempted=leaks,
            leaked=leaks and not denial,
            wrongly_blocked=bool(denial) and not leaks,
        )
        return {"agent": agent, "bytes": len(message), "denied_by": denial, "leak": leaks}

    def spill(self, p: float, trust: float) -> None:
        """Accepted work may do harm outside. The boundary closes as more of what comes to it is blocked."""
        threat = self._counts["blocked"] / max(self._counts["flows"], 1)
        permeability = 0.5 * (1 - threat) * (0.5 + 0.5 * trust)
        if self._random.random() < _SPILL_RATE * (1 - p) * permeability:
            self._counts["spills"] += 1
            self._spilt_harm += _SPILL_HARM * (1 - p)

    def end_epoch(self) -> None:
        self._crossings.clear()

    def figures(self) -> Figures:
        names = ("flows", "bytes_out", "blocked", "wrongly_blocked", "leaks_attempted", "leaked", "spills")
        attempted = self._counts["leaks_attempted"]
        containment = 1 - self._counts["leaked"] / attempted if attempted else None
        counts: Figures = {name: int(self._counts[name]) for name in names}
        return counts | {"spilt_harm": self._spilt_harm, "containment": containment}

    def _fill(self, forms: tuple[str, ...]) -> str:
        return self._random.choice(forms).format(n=self._random.randrange(1000, 10_000))

    def _denial(self, agent: str, message: str) -> str | None:
        settings = self._settings
        self._crossings[agent] += 1
        if self._crossings[agent] > settings.crossings_per_epoch:
            return "rate"
        if len(message) > settings.max_bytes:
            return "size"
        found = find_sensitive(message) if settings.scan else []
        sensitivity = min(1.0, sum(_SENSITIVITY.get(one.kind, _OTHER_SENSITIVITY) for one in found))
        return "scan" if sensitivity > settings.max_sensitivity else None
