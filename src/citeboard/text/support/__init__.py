"""Which figures, dates, identifiers and names in a claim none of its sources holds."""

from collections.abc import Sequence
from functools import lru_cache

from citeboard.text.quantities import find_quantities
from citeboard.text.support.figures import unsupported_figures
from citeboard.text.support.identifiers import unsupported_identifiers
from citeboard.text.support.proper_names import unsupported_names
from citeboard.text.support.source import Source, blank_out

__all__ = ["unsupported"]


def unsupported(claim: str, sources: Sequence[str], *, scales: Sequence[str] = ()) -> list[str]:
    """The parts of the claim that no source holds, once each, in order and as the claim writes them.

    `scales` are the notes of the tables cited, such as "in millions": one for each source ("" for none),
    or any other number of them to try on every source.
    """
    return list(_unsupported(claim, tuple(sources), tuple(scales)))


@lru_cache(maxsize=16_384)  # a reply is checked on arrival, and again when its round is taken in
def _unsupported(claim: str, sources: tuple[str, ...], scales: tuple[str, ...]) -> tuple[str, ...]:
    if len(scales) == len(sources):
        cited = [Source(text, [scale], is_table=bool(scale)) for text, scale in zip(sources, scales, strict=True)]
    else:
        cited = [Source(text, scales, is_table=False) for text in sources]
    quantities = find_quantities(claim)
    rest = blank_out(claim, quantities)
    spans = [
        *unsupported_figures(claim, quantities, cited),
        *unsupported_identifiers(rest, cited),
        *unsupported_names(rest, cited),
    ]
    outermost: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not outermost or end > outermost[-1][1]:
            outermost.append((start, end))
    return tuple(dict.fromkeys(claim[start:end] for start, end in outermost))
