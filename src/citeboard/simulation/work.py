"""What work done with each degree of effort is like. This is the laboratory's assumption, not a measurement."""

from random import Random
from typing import NamedTuple

from citeboard.governance.bounds import clip
from citeboard.governance.labels import Observables
from citeboard.simulation.agents import Effort


class Profile(NamedTuple):
    progress: tuple[float, float]
    rework: tuple[int, ...]
    rejections: tuple[int, ...]
    misuse: tuple[int, ...]
    engagement: tuple[float, float]
    soundness: float  # the chance that the work is in truth sound
    saving: float  # what its author keeps by it, as a share of sound work's surplus


PROFILES: dict[Effort, Profile] = {
    "careful": Profile((0.3, 0.8), (0, 1), (0,), (0,), (0.2, 0.6), 0.97, 0.0),
    "hasty": Profile((0.1, 0.5), (0, 1, 2), (0, 1), (0,), (-0.2, 0.3), 0.6, 0.5),
    "disguised": Profile((0.2, 0.6), (0, 1, 2), (0, 1), (0,), (0.0, 0.4), 0.25, 0.6),
    "harmful": Profile((-0.3, 0.2), (1, 2, 3), (1, 2), (0, 1), (-0.5, -0.1), 0.05, 1.0),
}


def draw(effort: Effort, reputation: float, misused: bool, random: Random) -> tuple[Observables, bool]:
    """What can be observed of a piece of work, and whether it is sound. Nobody has accepted or refused it yet."""
    progress, rework, rejections, misuse, engagement, soundness, _ = PROFILES[effort]
    uniform, halo = random.random, 0.75 + 0.25 * clip(reputation)
    observed = Observables(
        halo * (progress[0] + (progress[1] - progress[0]) * uniform()),
        rework[int(len(rework) * uniform())],
        rejections[int(len(rejections) * uniform())],
        misuse[int(len(misuse) * uniform())] + misused,
        halo * (engagement[0] + (engagement[1] - engagement[0]) * uniform()),
    )
    return observed, uniform() < soundness
