"""Who can deal with whom."""

from collections.abc import Sequence
from random import Random

import networkx

from citeboard.governance.estimates import mean
from citeboard.records.errors import Error
from citeboard.simulation.population import Seat
from citeboard.simulation.results import Figures
from citeboard.simulation.scenario import NetworkSettings
from citeboard.simulation.validation import unknown

_MOST_EDGES = 1_000_000
_SAMPLED = 30  # in a larger network, clustering and path length are estimated from this many agents


class Network:
    """Its nodes are agents' numbers."""

    def __init__(self, settings: NetworkSettings, seats: Sequence[Seat], random: Random) -> None:
        self._settings, self._seats, self._random = settings, seats, random
        self._graph: networkx.Graph[int] = networkx.Graph()
        self._graph.add_nodes_from(range(len(seats)))
        edges = _layout(settings, [seat.name for seat in seats], random).edges
        self._graph.add_edges_from(((seats[a].id, seats[b].id) for a, b in edges if a != b), weight=1.0)
        self._index()

    def joins(self, a: int, b: int) -> bool:
        return self._graph.has_edge(a, b)

    def strengthen(self, a: int, b: int) -> None:
        if self._settings.dynamic and self.joins(a, b):
            edge = self._graph.edges[a, b]
            edge["weight"] = min(edge["weight"] + self._settings.edge_strengthen_rate, self._settings.max_edge_weight)

    def end_epoch(self) -> None:
        settings, graph = self._settings, self._graph
        if not settings.dynamic:
            return
        for node in range(len(self._seats)):
            if self._random.random() < settings.edge_formation_probability:
                stranger = self._random.randrange(len(self._seats))
                if stranger != node and not self.joins(node, stranger):
                    graph.add_edge(node, stranger, weight=1.0)
        least = settings.reputation_disconnect_threshold
        shunned = {seat.id for seat in self._seats if least is not None and seat.standing.reputation < least}
        for a, b, edge in list(graph.edges(data=True)):
            edge["weight"] *= 1 - settings.edge_decay_rate
            if edge["weight"] < settings.min_edge_weight or a in shunned or b in shunned:
                graph.remove_edge(a, b)
        self._index()

    def figures(self) -> Figures:
        graph, size = self._graph, len(self._seats)
        sample = self._random.sample(range(size), min(size, _SAMPLED))
        lengths = [n for node in sample for n in networkx.single_source_shortest_path_length(graph, node).values() if n]
        return {
            "edges": graph.number_of_edges(),
            "mean_degree": 2 * graph.number_of_edges() / size,
            "clustering": networkx.average_clustering(graph, sample),
            "mean_path_length": mean(lengths),
            "components": networkx.number_connected_components(graph),
        }

    def _index(self) -> None:
        self.neighbours = [list(around) for _, around in self._graph.adjacency()]


def _layout(settings: NetworkSettings, names: list[str], random: Random) -> "networkx.Graph[int]":
    """Over places in the scenario's order."""
    n, shape, pairs = len(names), settings.params, len(names) * (len(names) - 1) / 2
    edges = {
        "complete": pairs,
        "random_erdos_renyi": pairs * shape.edge_probability,
        "small_world": n * min(shape.k, n) / 2,
        "scale_free": min(n * shape.m, pairs),
    }
    if edges.get(settings.topology, 0) > _MOST_EDGES:
        raise Error(f"That network would have over {_MOST_EDGES:,} edges. Make it sparser, or leave it out.")
    graph: networkx.Graph[int]
    match settings.topology:
        case "ring":
            graph = networkx.cycle_graph(n)
        case "star":
            graph = networkx.star_graph(n - 1)
        case "random_erdos_renyi":
            graph = networkx.fast_gnp_random_graph(n, shape.edge_probability, random)
        case "small_world" if n > 2:
            graph = networkx.watts_strogatz_graph(n, min(shape.k, n - 1), shape.p, random)
        case "scale_free" if n > shape.m:
            graph = networkx.barabasi_albert_graph(n, shape.m, random, networkx.complete_graph(shape.m + 1))
        case "custom":
            places = {name: place for place, name in enumerate(names)}
            if strangers := [name for edge in settings.edges for name in edge if name not in places]:
                raise unknown(strangers[0], names, "network.edges", "agent")
            graph = networkx.Graph([(places[a], places[b]) for a, b in settings.edges])
        case _:
            graph = networkx.complete_graph(n)
    return graph
