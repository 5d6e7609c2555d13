"""What a reader of the map should see first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, get_args

from citeboard.outputs.evidence.records import EvidenceMap, Inquiry, Part
from citeboard.records.entries import Severity

STRIP = 60  # the stretches into which a document is cut, to show where it is quoted
_SHEETS = (".xlsx", ".csv")
_COMMANDS = ("ask", "blackboard", "compare", "check", "table")


class Block(NamedTuple):
    """Parts that are drawn alike: "text", "item", "row" (an answer's table) or "cell" (a review table)."""

    form: str
    parts: list[Part]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(part.columns[0] for part in self.parts))

    @property
    def rows(self) -> list[tuple[str, dict[str, list[Part]]]]:
        rows: dict[str, dict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
        for part in self.parts:
            rows[part.cells[0]][part.columns[0]].append(part)
        return list(rows.items())


class Result(NamedTuple):
    number: int
    inquiry: Inquiry
    blocks: list[Block]
    conflicts: int  # of its findings, which are shown as disputes
    gaps: list[int]


class Blanks(NamedTuple):
    column: str
    state: str
    documents: list[str]


class Reading(NamedTuple):
    entries: int  # that cite it
    quoted: list[int]  # the stretches of its strip that they cite


class Briefing:
    """Nodes are given by their places in the map."""

    def __init__(self, map: EvidenceMap) -> None:
        self._map = map
        self.standing = [index for index, node in enumerate(map.nodes) if node.stands]
        self.conclusions = self._flagged("conclusion")
        self.conflicts = sorted(self._flagged("conflict"), key=self._pressing)
        self.contradictions = self._contradictions()
        addressed = set(self._flagged("addressed"))
        gaps = (index for index in self.standing if map.nodes[index].role == "gap" and index not in addressed)
        self.gaps = sorted(gaps, key=self._pressing)
        self.results = list(self._results())
        self.readings = self._readings()
        self.authors = Counter(map.nodes[index].author for index in self.standing).most_common()
        self.flags = Counter(flag for node in map.nodes for flag in node.flags if node.stands or flag == "rejected")
        self.statuses = Counter(map.nodes[index].status for index in self.standing)
        self.spans = Counter(min(len(map.nodes[index].sources), 2) for index in self.conclusions)

    def concluded(self, nodes: list[int]) -> list[int]:
        return [index for index in nodes if "conclusion" in self._map.nodes[index].flags]

    @property
    def listed_gaps(self) -> list[int | Blanks]:
        """A table's empty cells are told by column, after the other gaps."""
        gaps, nodes, columns = dict.fromkeys(self.gaps), self._map.nodes, defaultdict(list)
        for part in (part for inquiry in self._map.inquiries for part in inquiry.parts):
            if part.style == "cell" and part.node is not None and part.node in gaps:
                del gaps[part.node]
                columns[part.columns[0], nodes[part.node].text].append(part.cells[0])
        return [*gaps, *(Blanks(*key, documents) for key, documents in columns.items())]

    @property
    def fragile(self) -> list[int]:
        """The sources that anything rests on, the most missed first."""
        sources = self._map.sources
        losses = {
            index: (len(self.concluded(source.falls)), len(self.concluded(source.weakens)), len(source.falls))
            for index, source in enumerate(sources)
            if source.falls or source.weakens
        }
        return sorted(losses, key=losses.__getitem__, reverse=True)

    @property
    def by_trouble(self) -> list[int]:
        """The sources on the board, those that were not wholly read first."""
        sources = self._map.sources
        present = [index for index, source in enumerate(sources) if source.state != "removed"]
        return sorted(present, key=lambda index: sources[index].state == "read")

    def _flagged(self, flag: str) -> list[int]:
        return [index for index in self.standing if flag in self._map.nodes[index].flags]

    def _pressing(self, index: int | None) -> int:
        severity = None if index is None else self._map.nodes[index].severity
        return -get_args(Severity).index(severity) if severity else 1

    def _contradictions(self) -> list[tuple[int, int]]:
        """Pairs of entries that are still at odds. A conflict that was found shows both its sides by itself."""
        pairs = []
        for edge in self._map.edges:
            sides = self._map.nodes[edge.source], self._map.nodes[edge.target]
            if (
                edge.relation == "contradicts"
                and all(side.stands and "conflict" not in side.flags for side in sides)
                and any(side.status == "disputed" for side in sides)
            ):
                pairs.append((edge.target, edge.source))
        return pairs

    def _results(self) -> Iterator[Result]:
        """Answers before checks and tables, and the newest of each first."""
        map, conflicts = self._map, set(self.conflicts)
        asked = [(number, one) for number, one in enumerate(map.inquiries) if one.command in _COMMANDS]
        for number, inquiry in sorted(asked, key=lambda pair: (_COMMANDS.index(pair[1].command), -pair[0])):
            parts = [part for part in inquiry.parts if part.node not in conflicts]
            parts.sort(key=lambda part: (part.file or "").lower().endswith(_SHEETS))  # a memo has the conclusion
            gaps = [index for index in self.gaps if map.nodes[index].inquiry == number]
            blocks = []
            for (_, form, _), group in groupby(parts, lambda part: (part.file, *_form(part))):
                alike = list(group)
                if form == "item":
                    alike.sort(key=lambda part: self._pressing(part.node))
                blocks.append(Block(form, alike))
            if inquiry.parts or gaps:
                yield Result(number, inquiry, blocks, len(inquiry.parts) - len(parts), gaps)

    def _readings(self) -> list[Reading]:
        map, citing, quoted = self._map, Counter[int](), defaultdict[int, set[int]](set)
        for index in self.standing:
            quotes = [map.quotes[quote] for quote in map.nodes[index].quotes]
            citing.update({quote.source for quote in quotes})
            for quote in quotes:
                if not quote.stale and (size := map.sources[quote.source].characters):
                    first, last = (min(at * STRIP // size, STRIP - 1) for at in (quote.start, quote.end - 1))
                    quoted[quote.source].update(range(first, last + 1))
        return [Reading(citing[source], sorted(quoted[source])) for source in range(len(map.sources))]


def _form(part: Part) -> tuple[str, tuple[str, ...]]:
    if part.style == "row" and part.cells:
        return "row", part.columns
    return (part.style if part.style in ("cell", "item") else "text"), ()
