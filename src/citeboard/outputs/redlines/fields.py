"""Fields, whose code must go when all of their result does, and must not swallow words put in beside them."""

from collections.abc import Iterator

from citeboard.documents.readers.ooxml import Element
from citeboard.documents.readers.word.names import W
from citeboard.outputs.redlines.elements import DELETED, Pen, formatting, made, split_after, split_before, text_node

CODE = (W + "fldChar", W + "instrText")


def fields_in(paragraph: Element, pen: Pen) -> Iterator[list[Element]]:
    """The runs of each field that begins and ends in the paragraph, inner fields first. Form fields are left out."""
    for simple in list(paragraph.iter(W + "fldSimple")):
        _spell_out(simple)
    for code in list(paragraph.iter(*CODE)):
        split_before(code, pen)
        split_after(code, pen)
    runs, opened = list(paragraph.iter(W + "r")), list[int]()
    for index, run in enumerate(runs):
        if (sign := run.find(W + "fldChar")) is not None:
            if sign.get(W + "fldCharType") == "begin":
                opened.append(index)
            elif sign.get(W + "fldCharType") == "end" and opened:
                field = runs[opened.pop() : index + 1]
                if field[0].find(f".//{W}ffData") is None:
                    yield field


def is_struck(run: Element) -> bool:
    return next(run.iterancestors(*DELETED), None) is not None


def _spell_out(simple: Element) -> None:
    """The short form of a field cannot stand inside a deletion. Word shows both forms alike."""
    model = next(simple.iter(W + "r"), simple)

    def run(child: Element) -> Element:
        return made(simple, "r", formatting(model, "rPr"), child)

    begin, separate, end = (run(made(simple, "fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
    for element in (begin, run(text_node(simple, simple.get(W + "instr", ""), "instrText")), separate, *simple, end):
        simple.addprevious(element)
    next(simple.iterancestors()).remove(simple)
