"""Where everything stands on the map. Forces place the clusters; inside each, entries turn towards their links.

Entries never overlap, nor do clusters, and the same map always gives the same picture. One unit is about the distance
between two neighbouring entries.
"""

import math
from collections import Counter, defaultdict
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from citeboard.outputs.evidence.records import EvidenceMap, Node

Floats = NDArray[np.float64]
Kind = Literal["source", "inquiry", "bridge"]
_Key = tuple[Kind, tuple[int, ...]]

_MOST_BRIDGES = 60  # further entries that span documents join their inquiry's cluster
_MOST_BODIES = 300  # forces cost the square of this; further clusters are set in rings outside
_MOST_NAMED = 70  # more clusters than this cannot all be named from afar, so they are set closer
_ROUNDS = 200
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_PITCH = 0.62  # of a sunflower whose seeds are a unit apart
_HUB = 3  # the seeds that give way to the sign at its centre
_WIDE = 1.2  # screens are wider than high


class Cluster(Struct):
    """A document with the entries that rest on it alone; an inquiry; or the entries that span the same documents."""

    kind: Kind
    of: int | None  # its source or inquiry
    x: float
    y: float
    radius: float
    spacing: float  # between its entries


class Layout(NamedTuple):
    clusters: list[Cluster]
    places: list[tuple[int, float, float]]  # each node's cluster, x and y


def lay_out(map: EvidenceMap) -> Layout:
    members = _members(map.nodes)
    if not members:
        return Layout([], [])
    keys = list(members)
    homes = np.zeros(len(map.nodes), dtype=np.intp)
    for cluster, key in enumerate(keys):
        homes[members[key]] = cluster
    spacings = _spacings(members)
    seeds = [spacings[key] * _sunflower(len(members[key]), 0 if key[0] == "bridge" else _HUB) for key in keys]
    radii = np.array(
        [np.hypot(*own.T).max(initial=0.3) + 0.7 * spacings[key] for key, own in zip(keys, seeds, strict=True)]
    )
    radii = np.maximum(radii, [kind != "bridge" and 1.3 for kind, _ in keys])
    numbers = {key: cluster for cluster, key in enumerate(keys)}
    pulls = [(index, numbers["source", (one,)]) for index, node in enumerate(map.nodes) for one in node.sources]
    for edge in map.edges:
        pulls += [(edge.source, int(homes[edge.target])), (edge.target, int(homes[edge.source]))]
    pulled, towards = np.array(pulls, dtype=np.intp).reshape(-1, 2).T

    # A name is written under a cluster, in letters that keep their size however large the map is.
    room = 0.055 * math.sqrt((radii**2).sum()) * min(1, _MOST_NAMED / len(keys)) + 0.7
    padded = radii + np.array([room * (0.5 if kind == "bridge" else 2) for kind, _ in keys])
    centres = _arrange(padded, homes[pulled], towards)

    heading = np.zeros((len(map.nodes), 2))
    np.add.at(heading, pulled, _unit(centres[towards] - centres[homes[pulled]]))
    spots = np.zeros((len(map.nodes), 2))
    for centre, key, own in zip(centres, keys, seeds, strict=True):
        spots[_seated(map.nodes, members[key], own, heading)] = centre + own
    clusters = [
        Cluster(
            kind, None if kind == "bridge" else of[0], round(x, 2), round(y, 2), round(radius, 2), spacings[kind, of]
        )
        for (kind, of), (x, y), radius in zip(keys, centres.tolist(), radii.tolist(), strict=True)
    ]
    return Layout(
        clusters, [(home, x, y) for home, (x, y) in zip(homes.tolist(), spots.round(2).tolist(), strict=True)]
    )


def _members(nodes: list[Node]) -> dict[_Key, list[int]]:
    spans = Counter(tuple(node.sources) for node in nodes if len(node.sources) > 1 and node.role != "claim")
    bridges = {span for span, _ in spans.most_common(_MOST_BRIDGES)}
    members: dict[_Key, list[int]] = defaultdict(list)
    for source in sorted({source for node in nodes for source in node.sources}):
        members["source", (source,)] = []
    for index, node in enumerate(nodes):
        span = tuple(node.sources)
        if node.role == "claim" or (len(span) != 1 and span not in bridges):
            members["inquiry", (node.inquiry,)].append(index)
        else:
            members["source" if len(span) == 1 else "bridge", span].append(index)
    return members


def _spacings(members: dict[_Key, list[int]]) -> dict[_Key, float]:
    """Among thousands of notes, the few answers and entries that span documents are drawn larger."""
    notes = sum(len(own) for (kind, _), own in members.items() if kind == "source")
    others = sum(map(len, members.values())) - notes
    wide = round(min(max(min(math.sqrt(notes / (others + 1)) * 0.7, math.sqrt(notes) / 22), 1), 5), 1)
    return {key: 1 if key[0] == "source" else wide for key in members}


def _sunflower(count: int, hub: int = 0) -> Floats:
    turns = np.arange(hub, hub + count)
    lengths = _PITCH * np.sqrt(turns + 0.5) * (count > 1 or hub > 0)
    return np.column_stack([lengths * np.cos(turns * _GOLDEN_ANGLE), lengths * np.sin(turns * _GOLDEN_ANGLE)])


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None]
    return unit


def _seated(nodes: list[Node], members: list[int], seeds: Floats, heading: Floats) -> list[int]:
    """Who sits on each seed. The superseded sit inside, and the linked outside, on the side that they are pulled to."""

    def band(index: int) -> tuple[bool, bool]:
        return nodes[index].stands, bool(heading[index].any())

    seated: list[int] = []
    for (_, is_pulled), group in groupby(sorted(members, key=band), band):
        guests = np.array(list(group))
        if is_pulled:
            own = seeds[len(seated) : len(seated) + len(guests)]
            seats, wishes = (np.arctan2(vectors[:, 1], vectors[:, 0]) for vectors in (own, heading[guests]))
            by_seat, by_wish = np.argsort(seats, kind="stable"), np.argsort(wishes, kind="stable")
            shifts = range(0, len(guests), len(guests) // 24 + 1)
            best = max(shifts, key=lambda shift: np.cos(seats[by_seat] - np.roll(wishes[by_wish], shift)).sum())
            guests[by_seat] = guests[np.roll(by_wish, best)]
        seated += guests.tolist()
    return seated


def _arrange(radii: Floats, one: NDArray[np.intp], other: NDArray[np.intp]) -> Floats:
    """The centres of discs, of which each `one` is tied to its `other`."""
    ties = np.bincount(np.concatenate([one[one != other], other[one != other]]), minlength=len(radii))
    order = np.lexsort((-radii, ties == 0))
    bodies, rest = order[:_MOST_BODIES], order[_MOST_BODIES:]
    number = np.full(len(radii), -1)
    number[bodies] = np.arange(len(bodies))
    kept = (number[one] >= 0) & (number[other] >= 0) & (one != other)
    springs = np.zeros((len(bodies), len(bodies)))
    np.add.at(springs, (number[one[kept]], number[other[kept]]), 1)
    centres = np.zeros((len(radii), 2))
    centres[bodies] = _apart(_settle(radii[bodies], np.log1p(springs + springs.T)), radii[bodies])
    centres[rest] = _rings(radii[rest], float((np.hypot(*centres[bodies].T) + radii[bodies]).max()))
    return centres


def _settle(radii: Floats, springs: Floats) -> Floats:
    """Springs pull, discs repel, and gravity holds in what nothing is tied to. Discs grow solid as the motion cools."""
    size = math.sqrt((radii**2).sum())
    centres = _sunflower(len(radii)) * 2.5 * size / math.sqrt(len(radii))
    touching = radii[:, None] + radii
    giving = radii**2 / (radii[:, None] ** 2 + radii**2)  # the smaller of two gives way
    springs = springs / np.maximum(springs.sum(axis=1, keepdims=True), 1)
    charge = 0.1 * radii * radii.mean()
    for heat in np.linspace(1, 0.02, _ROUNDS):
        across, down = centres[:, :1] - centres[:, 0], centres[:, 1:] - centres[:, 1]
        distance = np.sqrt(across**2 + down**2) + 1e-6
        slack = distance - touching
        push = heat * (charge / np.maximum(distance, touching) - 0.5 * springs * np.maximum(slack, 0))
        push += (1 - heat) * giving * np.maximum(-slack, 0)
        push /= distance
        move = np.column_stack([(push * across).sum(axis=1), (push * down).sum(axis=1)])
        move -= heat * 0.05 * centres * (1 / _WIDE, _WIDE)
        centres += move * np.minimum(1, 0.2 * size / np.maximum(np.hypot(*move.T), 1e-9))[:, None]
    return np.asarray(centres - centres.mean(axis=0))


def _apart(centres: Floats, radii: Floats) -> Floats:
    """Largest first, each disc takes the nearest place that is free."""
    spiral, order = _sunflower(256) - _sunflower(256)[0], np.argsort(-radii, kind="stable")
    for count, body in enumerate(order[1:], 1):
        placed, reach = order[:count], 0.1 * radii[body]
        while True:
            tried = centres[body] + spiral * reach
            distance = np.hypot(tried[:, :1] - centres[placed, 0], tried[:, 1:] - centres[placed, 1])
            if (free := (distance >= radii[placed] + radii[body]).all(axis=1)).any():
                centres[body] = tried[free.argmax()]
                break
            reach *= 2
    return centres


def _rings(radii: Floats, inner: float) -> Floats:
    centres: list[tuple[float, float]] = []
    while len(centres) < len(radii):
        width = float(radii[len(centres) :].max())
        seats = min(int(math.pi / math.asin(width / (inner + width))), len(radii) - len(centres))
        angles = (2 * math.pi * seat / seats for seat in range(seats))
        centres += [((inner + width) * math.cos(angle), (inner + width) * math.sin(angle)) for angle in angles]
        inner += 2 * width
    return np.array(centres).reshape(-1, 2)
