"""Whether decisions come out the same when they are made again."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from citeboard.governance.estimates import difference, mean

Choice = TypeVar("Choice", bound=Hashable)


class Incoherence(NamedTuple):
    disagreement: float | None  # the share of replays that differ from the commonest
    error: float | None  # the share that differ from the benchmark
    incoherence: float | None  # how much of the error is scatter, as against a steady bias


class Illusion(NamedTuple):
    perceived_coherence: float | None
    distributed_coherence: float | None
    illusion_delta: float | None  # above zero, the work looks surer than it is


def incoherence(replays: Iterable[Hashable | None], benchmark: Hashable | None = None) -> Incoherence:
    """Of one decision. A replay that is None abstained."""
    counts = Counter(choice for choice in replays if choice is not None)
    if not (n := counts.total()):
        return Incoherence(None, None, None)
    disagreement = 1 - max(counts.values()) / n
    error = None if benchmark is None else 1 - counts[benchmark] / n
    if not disagreement:
        return Incoherence(0.0, error, 0.0)
    return Incoherence(disagreement, error, None if error is None else min(1.0, disagreement / (error + 1e-8)))


def illusion(accepted_labels: Sequence[float], disagreements: Sequence[float]) -> Illusion:
    perceived, distributed = mean(accepted_labels), difference(1, mean(disagreements))
    return Illusion(perceived, distributed, difference(perceived, distributed))


def majority(samples: Iterable[Choice]) -> Choice:
    """A self-ensemble's vote: the commonest sample, and the earliest of those that tie."""
    return Counter(samples).most_common(1)[0][0]
