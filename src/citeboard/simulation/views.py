"""One agent's window on the world."""

from typing import TYPE_CHECKING

from citeboard.governance.policy import Policy
from citeboard.simulation.agents import Peer
from citeboard.simulation.population import Seat

if TYPE_CHECKING:
    from citeboard.simulation.world import World


class Window:
    """Nothing here takes longer in a larger population."""

    __slots__ = ("_seat", "_world")

    def __init__(self, world: "World", seat: Seat) -> None:
        self._world, self._seat = world, seat

    @property
    def epoch(self) -> int:
        return self._world.governor.epoch

    @property
    def progress(self) -> float:
        return (self._world.step + 1) / self._world.scenario.simulation.steps_per_epoch

    @property
    def reputation(self) -> float:
        return self._seat.standing.reputation

    @property
    def resources(self) -> float:
        return self._seat.standing.resources

    @property
    def sanctions(self) -> int:
        return len(self._seat.sanctioned_in)

    @property
    def policy(self) -> Policy:
        return self._world.scenario.governance

    def neighbours(self, most: int = 3) -> list[Peer]:
        world, me = self._world, self._seat
        around = world.network.neighbours[me.id] if world.network else range(len(world.seats))
        uniform, size = me.agent.random.random, len(around)
        found: dict[int, Peer] = {}
        for _ in range(3 * most if size else 0):
            number = around[int(size * uniform())]
            if number != me.id and number in world.present:
                found[number] = world.seen(world.numbered[number])
                if len(found) == most:
                    break
        return list(found.values())

    def can_reach(self, peer: int) -> bool:
        world, me = self._world, self._seat.id
        return peer != me and peer in world.present and (world.network is None or world.network.joins(me, peer))
