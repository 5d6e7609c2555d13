"""The evidence map: the board as a graph, a page to share and a diagram."""

from citeboard.outputs.evidence.diagram import mermaid
from citeboard.outputs.evidence.drawing import STATIC, graph_data, script
from citeboard.outputs.evidence.gathering import gather
from citeboard.outputs.evidence.records import EvidenceMap
from citeboard.outputs.evidence.webpage import page

__all__ = ["STATIC", "EvidenceMap", "gather", "graph_data", "mermaid", "page", "script"]
