"""A long answer as running text, with its sources in numbered notes."""

from collections.abc import Iterator, Sequence

from citeboard.cli.rendering.page import Page, Part
from citeboard.outputs import wording
from citeboard.records.results import Citation, Claim

_HEADINGS = {"title": "bold underline", "heading": "bold", "subheading": "italic"}
_LONGEST_QUOTE = 240


def draw_text(claims: Sequence[Claim], page: Page) -> None:
    notes: dict[tuple[str, int, int], tuple[int, Citation]] = {}

    def parts(claim: Claim, words: str) -> Iterator[Part]:
        yield words
        for citation in claim.citations:
            number, _ = notes.setdefault((citation.document, citation.start, citation.end), (len(notes) + 1, citation))
            yield f"[{number}]", "cyan"
        yield from ((f" ({mark})", "bold yellow") for mark in wording.marks(claim))
        yield " "

    count = 0
    for first, *rest in _blocks(claims):
        count = count + 1 if first.style == "numbered" else 0
        if first.style in _HEADINGS:
            page.line(
                *(
                    (part, _HEADINGS[first.style]) if isinstance(part, str) else part
                    for part in parts(first, first.text)
                )
            )
        elif first.style == "row" and first.text == " | ".join(first.cells):
            for column, cell in zip(first.columns, first.cells, strict=True):
                page.line((f"{column}: ", "dim"), cell, indent=2)
            page.line(("Sources: ", "dim"), *parts(first, ""), indent=2)
        else:
            opening = {"bullet": "• ", "numbered": f"{count}. "}.get(first.style, "")
            page.line(opening, *(part for claim in (first, *rest) for part in parts(claim, wording.statement(claim))))
        page.gap()
    for number, citation in notes.values():
        quote = wording.folded(citation.quote)
        shown = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE].rpartition(' ')[0]} …"
        page.line((f"[{number}] {wording.source(citation)}: ", "cyan"), f"“{shown}”")
    page.gap()


def _blocks(claims: Sequence[Claim]) -> list[list[Claim]]:
    blocks: list[list[Claim]] = []
    for claim in claims:
        if claim.style == "sentence" and blocks and blocks[-1][0].style not in (*_HEADINGS, "row"):
            blocks[-1].append(claim)
        else:
            blocks.append([claim])
    return blocks
