"""Which documents each entry stands on, and so what falls or weakens without one."""

from collections import defaultdict

from citeboard.outputs.evidence.records import EvidenceMap


def trace_sources(map: EvidenceMap) -> None:
    """Fill in each node's sources and each source's dependants. Stale or withdrawn support does not count."""
    nodes = map.nodes
    sources = [{map.quotes[quote].source for quote in node.quotes} for node in nodes]
    above = defaultdict(list)
    for edge in map.edges:
        if edge.relation == "rests_on":
            above[edge.target].append(edge.source)
        elif edge.relation == "supports" and nodes[edge.source].stands and nodes[edge.source].status != "stale":
            above[edge.source].append(edge.target)
    changed = set(above)
    while changed:  # links may run in circles
        lower = changed.pop()
        for upper in above.get(lower, ()):
            if not sources[lower] <= sources[upper]:
                sources[upper] |= sources[lower]
                changed.add(upper)
    for index, (node, own) in enumerate(zip(nodes, sources, strict=True)):
        node.sources = [] if node.role == "question" else sorted(own)  # a question neither falls nor weakens
        is_assertion = node.role not in ("gap", "question") and node.kind != "strategy"
        if is_assertion and not own and {"outside", "corrected"}.isdisjoint(node.flags):
            node.flags.append("ungrounded")
            node.marks.append("Ungrounded: it cites no text")
        for source in node.sources if node.stands else ():
            (map.sources[source].falls if len(own) == 1 else map.sources[source].weakens).append(index)
