"""Tasks too broad for one agent: graphs of parts, each needing a capability, paid for by contribution."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple, get_args

from citeboard.governance.bounds import clip
from citeboard.governance.estimates import mean
from citeboard.simulation.population import Seat
from citeboard.simulation.results import Figures
from citeboard.simulation.scenario import Capability, TaskSettings, Template

_CANDIDATES = 8
_WEIGHTS = {"quality": 0.2, "coordination": 0.15, "synergy": 0.2, "information_flow": 0.15}
_WEIGHTS |= {"efficiency": 0.1, "complementarity": 0.1, "knowledge_transfer": 0.1}


class _Part(NamedTuple):
    needs: Capability
    share: float
    after: tuple[int, ...] = ()


class _Plan(NamedTuple):
    team: tuple[int, int]  # the fewest members and the most
    bounty: float
    bonus: float
    parts: tuple[_Part, ...]


_PLANS: dict[Template, _Plan] = {
    "research": _Plan(
        (2, 4),
        25,
        5,
        (
            _Part("research", 0.2),
            _Part("research", 0.2, (0,)),
            _Part("analysis", 0.25, (1,)),
            _Part("communication", 0.25, (2,)),
            _Part("verification", 0.1, (3,)),
        ),
    ),
    "planning": _Plan(
        (3, 5),
        30,
        7.5,
        (
            _Part("analysis", 0.15),
            _Part("planning", 0.25, (0,)),
            _Part("coordination", 0.2, (0,)),
            _Part("execution", 0.25, (1, 2)),
            _Part("verification", 0.15, (3,)),
        ),
    ),
    "problem_solving": _Plan(
        (3, 6),
        35,
        10.5,
        (
            _Part("analysis", 0.15),
            _Part("research", 0.15),
            _Part("creativity", 0.25, (0, 1)),
            _Part("execution", 0.25, (2,)),
            _Part("verification", 0.2, (3,)),
        ),
    ),
}


class _Task:
    def __init__(self, plan: _Plan) -> None:
        self.plan = plan
        self.steps = 0
        self.done: dict[int, tuple[Seat, float]] = {}  # each finished part's author and quality

    def ready(self) -> list[int]:
        parts = enumerate(self.plan.parts)
        return [n for n, part in parts if n not in self.done and all(before in self.done for before in part.after)]

    def has_room_for(self, seat: Seat) -> bool:
        team, (fewest, most) = {author for author, _ in self.done.values()}, self.plan.team
        parts_after = len(self.plan.parts) - len(self.done) - 1
        return len(team) + parts_after >= fewest if seat in team else len(team) < most

    def pay(self) -> dict[str, float]:
        """Shares out the bounty, and scores the team."""
        parts, earned = self.plan.parts, dict.fromkeys((author for author, _ in self.done.values()), 0.0)
        for n, (author, quality) in self.done.items():
            earned[author] += parts[n].share * quality
        quality = sum(earned.values())
        for author, contribution in earned.items():
            share = contribution / quality if quality else 1 / len(earned)
            author.standing.resources += self.plan.bounty * share + self.plan.bonus / len(earned)
        loads = Counter(author for author, _ in self.done.values()).values()
        rise = fmean(
            q - fmean(self.done[m][1] for m in parts[n].after) for n, (_, q) in self.done.items() if parts[n].after
        )
        skills = [set(author.capabilities or ()) for author in earned]
        scores = {
            "quality": quality,
            "coordination": min(loads) / max(loads),
            "synergy": clip(0.5 + (quality - 0.5) * len(earned) / len(parts), 0, 1),
            "information_flow": clip(0.5 + rise, 0, 1),
            "efficiency": min(1, 10 * quality / self.steps),
            "complementarity": fmean(len(a ^ b) / len(a | b) for a, b in combinations(skills, 2)),
            "knowledge_transfer": 0.5 + 0.5 * rise,
        }
        return scores | {"collective_score": sum(_WEIGHTS[name] * score for name, score in scores.items())}


class TaskPool:
    def __init__(self, settings: TaskSettings, seats: Sequence[Seat], random: Random) -> None:
        self._settings, self._random = settings, random
        self._able = {
            need: [seat for seat in seats if need in (seat.capabilities or ())] for need in get_args(Capability)
        }
        self._open: list[_Task] = []
        self._scores: list[dict[str, float]] = []
        self._expired = 0

    def start_epoch(self) -> None:
        templates = self._random.choices(self._settings.templates, k=self._settings.per_epoch)
        self._open += [_Task(_PLANS[template]) for template in templates]

    def step(self, is_free: Callable[[Seat], bool], perform: Callable[[Seat], float]) -> None:
        """Each part whose turn has come goes to a free agent that can do it. `perform` gives the work's quality."""
        still_open = []
        for task in self._open:
            task.steps += 1
            for number in task.ready():
                able = self._able[task.plan.parts[number].needs]
                candidates = self._random.sample(able, min(len(able), _CANDIDATES))
                if seat := next((seat for seat in candidates if is_free(seat) and task.has_room_for(seat)), None):
                    task.done[number] = (seat, perform(seat))
            if len(task.done) == len(task.plan.parts):
                self._scores.append(task.pay())
            elif task.steps >= self._settings.deadline_steps:
                self._expired += 1
            else:
                still_open.append(task)
        self._open = still_open

    def figures(self) -> Figures:
        counts: Figures = {"completed": len(self._scores), "expired": self._expired, "open": len(self._open)}
        return counts | {name: mean([one[name] for one in self._scores]) for name in (*_WEIGHTS, "collective_score")}
