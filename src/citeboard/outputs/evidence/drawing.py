"""What a browser needs to draw a map: its data with the layout, and the script."""

import re
from pathlib import Path
from typing import Any

import msgspec

from citeboard.outputs.evidence.records import EvidenceMap

STATIC = Path(__file__).with_name("static")  # `graph.js`, the modules that it imports, and `graph.css`
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def graph_data(map: EvidenceMap) -> dict[str, Any]:
    """The `data` of `mountGraph`, ready for JSON."""
    from citeboard.outputs.evidence.layout import lay_out

    layout = lay_out(map)
    data: dict[str, Any] = msgspec.to_builtins(map)
    for node, (cluster, x, y) in zip(data["nodes"], layout.places, strict=True):
        node.update(cluster=cluster, x=x, y=y)
    for inquiry in data["inquiries"]:
        del inquiry["parts"]
    return data | {"clusters": msgspec.to_builtins(layout.clusters)}


def script(entry: str = "graph.js") -> str:
    """A module with all that it imports, as one. No two of them may declare the same name."""
    texts: dict[str, str] = {}

    def take(name: str) -> None:
        if name not in texts:
            text = (STATIC / name).read_text(encoding="utf-8")
            for imported in _IMPORT.findall(text):
                take(imported)
            texts[name] = _IMPORT.sub("", text)

    take(entry)
    return "\n".join(texts.values())
