"""An evidence map as a Mermaid flowchart."""

import re
from collections.abc import Collection, Iterator
from typing import get_args

from citeboard.outputs.evidence.records import EvidenceMap, Node
from citeboard.outputs.wording import counted, folded
from citeboard.records.entries import Status
from citeboard.records.errors import Error

MOST_NODES = 60
DIRECTIONS = ("TD", "TB", "BT", "LR", "RL")
# Mermaid draws no more than 500 edges and 50,000 characters, unless its host says otherwise.
_MOST_EDGES, _MOST_CHARACTERS = 500, 49_000
_LONGEST_LABEL = 110
# "$$" opens a formula and "%%" a directive, and Mermaid looks for "direction TB" even between quotation marks.
_UNSAFE = re.compile(r"[^\w ,.'’“”/?!§€£+=()…$%:-]|_|(?<=\$)\$|(?<=%)%|:(?! )|(?<=direction) ")
_ARROWS = {"contradicts": "x--x", "supersedes": "-.->"}
_SHAPES = {"conclusion": "({})", "gap": "{{{{{}}}}}", "note": "[{}]"}
_STYLES = {
    "source": "fill:#eef0f3,stroke:#39424e",
    "conclusion": "fill:#e2edfb,stroke:#1f5fae",
    "note": "fill:#ffffff,stroke:#8791a0",
    "gap": "fill:#ffffff,stroke:#a35f00,stroke-dasharray:4 3",
    "disputed": "fill:#fde8e6,stroke:#bb2d20",
    "stale": "fill:#fdf2d9,stroke:#a35f00",
    "question": "fill:#f1eafb,stroke:#7444b8",
}


def mermaid(
    map: EvidenceMap,
    *,
    status: str | Collection[str] | None = None,
    most: int = MOST_NODES,
    signals: bool = True,
    direction: str = "TD",
) -> str:
    """Up to `most` entries that stand, or that have a status, with their documents. It says how many it left out."""
    if direction not in DIRECTIONS:
        raise Error(f"A diagram cannot run {direction}. Choose from {', '.join(DIRECTIONS)}.")
    wanted = {status} if isinstance(status, str) else set(status or ())
    if unknown := wanted - {*get_args(Status), "all"}:
        raise Error(f"There is no status {min(unknown)}. Choose from {', '.join(get_args(Status))} or all.")
    if most < 1:
        raise Error(f"A diagram cannot hold {most} entries. Ask for at least one.")
    ranked = [
        index
        for index in _ranked(map)
        if "all" in wanted or (map.nodes[index].status in wanted if wanted else map.nodes[index].stands)
    ]
    while True:
        shown = sorted(ranked[:most])
        boxes, arrows = _drawn(map, shown, most // 4 + 1 if signals else 0)
        remarks = [f"{len(shown):,} of {counted(len(ranked), 'entry', 'entries')} are shown."][: len(ranked) > most]
        remarks += map.notes or ([] if boxes else ["There is nothing to show yet."])
        boxes += [f"remark{number}[{_label(remark, 300)}]" for number, remark in enumerate(remarks)]
        styles = [f"classDef {name} {style},color:#1b2129" for name, style in _STYLES.items()]
        text = f"flowchart {direction}\n" + "".join(f"    {line}\n" for line in (*boxes, *arrows, *styles))
        if most == 1 or (len(arrows) <= _MOST_EDGES and len(text) <= _MOST_CHARACTERS):
            return text
        most = max(min(most, len(ranked)) * 4 // 5, 1)


def _ranked(map: EvidenceMap) -> list[int]:
    """Disputes, then conclusions, then what is linked to something."""
    linked = {end for edge in map.edges for end in (edge.source, edge.target)}

    def rank(index: int) -> tuple[bool, bool, bool, float]:
        node = map.nodes[index]
        return _class(node) != "disputed", "conclusion" not in node.flags, index not in linked, -node.confidence

    return sorted(range(len(map.nodes)), key=rank)


def _drawn(map: EvidenceMap, shown: list[int], most_questions: int) -> tuple[list[str], list[str]]:
    inside, boxes, arrows, sources = set(shown), [], [], set()
    resting = {edge.source for edge in map.edges if edge.relation == "rests_on" and edge.target in inside}
    for index in shown:
        node = map.nodes[index]
        shape = _SHAPES["gap" if node.role == "gap" else "conclusion" if "conclusion" in node.flags else "note"]
        boxes.append(f"e{index}{shape.format(_label(''.join(_words(node))))}:::{_class(node)}")
        places = {map.quotes[quote].source: map.quotes[quote].place for quote in reversed(node.quotes)}
        arrows += [
            f"e{index} -->|{_label(place or 'cites', 40)}| d{source}" for source, place in sorted(places.items())
        ]
        # The entries through which it reaches a document may not have fitted.
        beyond = [] if index in resting else [source for source in node.sources if source not in places]
        arrows += [f"e{index} -.-> d{source}" for source in beyond]
        sources |= {*places, *beyond}
    boxes += [f"d{source}[({_label(map.sources[source].name)})]:::source" for source in sorted(sources)]
    arrows += [
        f"e{edge.source} {_ARROWS.get(edge.relation, '-->')}|{edge.relation.replace('_', ' ')}| e{edge.target}"
        for edge in map.edges
        if edge.source in inside and edge.target in inside
    ]
    for number, question in enumerate(map.questions[:most_questions]):
        boxes.append(f"q{number}>{_label(f'Open, {question.priority}. {question.text}')}]:::question")
        arrows += [f"q{number} -.- e{question.node}"] if question.node in inside else []
    return boxes, arrows


def _words(node: Node) -> Iterator[str]:
    warnings: list[str] = [node.status] if node.status != "active" else []
    warnings += [flag for flag in node.flags if flag in ("ungrounded", "unverified", "rejected")]
    yield from (f"{warning.capitalize()}. " for warning in warnings)
    yield f"{node.label}: {node.text}" if node.label and node.role != "finding" else node.text


def _class(node: Node) -> str:
    if node.status == "disputed" or ("conflict" in node.flags and node.status == "active"):
        return "disputed"
    if node.status == "stale":
        return "stale"
    return "gap" if node.role == "gap" else "conclusion" if "conclusion" in node.flags else "note"


def _label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Anything but letters, digits and harmless marks becomes an entity, so no text can end the label or style it."""
    text = folded(text) or "…"
    if len(text) > longest:  # never in the middle of a figure
        text = (text[: longest + 1].rpartition(" ")[0] or text[:longest]) + " …"
    printable = (character if character.isprintable() else " " for character in text)
    return '"' + _UNSAFE.sub(lambda found: f"#{ord(found[0])};", "".join(printable)) + '"'
