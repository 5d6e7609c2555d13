"""Amounts whose words and figures differ."""

import re
from collections.abc import Iterator

from citeboard.checks.phrasing import MOST_CITATIONS, clipped, like, written
from citeboard.checks.scan import Scan
from citeboard.records.documents import Span
from citeboard.records.findings import Spotted
from citeboard.text.quantities import Quantity

# As on a cheque or an invoice, where the words have a line of their own.
_SPELLED_OUT = re.compile(r"\bin words\b|^\W*say\b|\bonly\W*$|/100\b", re.IGNORECASE)
_REACH = 400


def find_words_against_figures(scan: Scan) -> list[Spotted]:
    return [*_side_by_side(scan), *_apart(scan)]


def _side_by_side(scan: Scan) -> Iterator[Spotted]:
    repeats: dict[str, list[tuple[Quantity, Span]]] = {}
    for passage, figures in scan.passages():
        for figure in figures:
            if figure.words_disagree:
                repeats.setdefault(written(figure).lower(), []).append((figure, scan.span(passage)))
    for places in repeats.values():
        figure = places[0][0]
        assert figure.words_value is not None
        message = (
            f"In “{written(figure)}” the words say {like(figure.words_value, figure)} "
            f"and the figures {like(figure.value, figure)}."
        )
        yield _finding(figure, message, [span for _, span in places])


def _apart(scan: Scan) -> Iterator[Spotted]:
    in_figures = [
        figure
        for _, figures in scan.passages()
        for figure in figures
        if figure.kind in ("money", "number") and not figure.in_words
    ]
    stated = {int(figure.value) for figure in in_figures}  # the words often leave the cents out
    for passage, figures in scan.passages():
        for words in figures:
            is_sum = words.in_words and words.kind in ("money", "number") and words.value >= 100
            if (
                not is_sum
                or int(words.value) in stated
                or not _SPELLED_OUT.search(scan.words(passage.start, passage.end))
            ):
                continue
            near = [one for one in in_figures if abs(one.start - words.start) < _REACH and one.kind == "money"]
            if figure := min(near, key=lambda one: abs(one.value - words.value), default=None):
                message = f"The amount in words is {like(words.value, figure)}, but in figures it is {written(figure)}."
                yield _finding(words, message, [scan.span(passage), scan.around(figure.start, figure.end)])


def _finding(figure: Quantity, message: str, spans: list[Span]) -> Spotted:
    citations = tuple(dict.fromkeys(spans))[:MOST_CITATIONS]
    return Spotted("words_vs_figures", clipped(written(figure)), message, "high", citations)
