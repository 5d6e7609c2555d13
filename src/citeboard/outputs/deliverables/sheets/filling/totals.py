"""The cached values of a template's own formulas, once cells that they use have been filled.

Excel works them all out on opening. Previews and programs do not, so simple ones are worked out here, and the others
lose their old value rather than show a wrong one.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from lxml import etree

from citeboard.outputs.deliverables.package import drop
from citeboard.outputs.deliverables.sheets.filling.looks import S
from citeboard.outputs.deliverables.sheets.filling.page import Page
from citeboard.outputs.deliverables.sheets.filling.references import REFERENCE, Place, area_of, areas_in, sheet_named

_Contents = list[str | float]
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": sum,
    "AVERAGE": fmean,
    "MIN": min,
    "MAX": max,
    "COUNT": len,
}
_BY_OTHER_MEANS = re.compile(r"\[|\b(?:INDIRECT|OFFSET)\(")
_PLAIN_WORDS = re.compile(r"[^\W\d][^*?~]*")


def recalculate(pages: Sequence[Page], defined: Mapping[str, str]) -> None:
    named = {page.name.casefold(): page for page in pages}
    changed = {name: {at for at, cell in page.cells.items() if cell in page.written} for name, page in named.items()}
    waiting = [(name, at) for name, page in named.items() for at in page.cells if page.formula(at)]
    waiting = [(name, at) for name, at in waiting if at not in changed[name]]
    outdated: list[tuple[Page, Place]] = []
    while any(changed.values()):
        due = [(name, at) for name, at in waiting if _uses(named[name].formula(at), name, changed, defined)]
        waiting = sorted(set(waiting) - set(due))
        changed = {name: {at for home, at in due if home == name} for name in named}
        outdated += [(named[name], at) for name, at in due]
    for page, at in outdated:
        page.cells[at].attrib.pop("t", "")
        for old in page.cells[at].findall(S + "v"):
            drop(old)
    unknown = [(page, at) for page in pages for at in page.cells if page.formula(at) and page.content(at) is None]
    while len(left := [(page, at) for page, at in unknown if not _work_out(page, at, named)]) < len(unknown):
        unknown = left


def _uses(formula: str, home: str, changed: Mapping[str, set[Place]], defined: Mapping[str, str]) -> bool:
    meant = " ".join([formula, *(defined.get(word, "") for word in re.findall(r"[\w.]+", formula.casefold()))])
    is_direct = any(any(map(area.holds, changed.get(name, ()))) for name, area in areas_in(meant, home))
    return is_direct or bool(_BY_OTHER_MEANS.search(meant))


def _work_out(page: Page, at: Place, named: Mapping[str, Page]) -> bool:
    areas: dict[str, _Contents] = {}

    def named_area(found: re.Match[str]) -> str:
        if not found["area"]:
            return repr(found[0][1:-1].replace('""', '"'))
        other, area = named[sheet_named(found, page.name)], area_of(found["area"])
        inside = [(other.content(place), other.formula(place)) for place in other.cells if area.holds(place)]
        if any(content is None and formula for content, formula in inside):
            raise ValueError("it waits for another")
        areas[name := f"area{len(areas)}"] = [content for content, _ in inside if content is not None]
        return name

    try:
        number = _number(ast.parse(REFERENCE.sub(named_area, page.formula(at)).strip(), mode="eval").body, areas)
    except (ArithmeticError, LookupError, SyntaxError, ValueError):
        return False
    cell = page.cells[at]
    cell.attrib.pop("t", "")
    cell[:] = cell.findall(S + "f")
    etree.SubElement(cell, S + "v").text = f"{number:.15g}"
    return True


def _number(node: ast.expr, areas: Mapping[str, _Contents]) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.Name(name) if len(areas[name]) <= 1:
            return float(next(iter(areas[name]), 0))
        case ast.UnaryOp(ast.USub(), operand):
            return -_number(operand, areas)
        case ast.BinOp(left, sign, right):
            return float(_OPERATORS[type(sign)](_number(left, areas), _number(right, areas)))
        case ast.Call(ast.Name("COUNTA"), [ast.Name(name)]):
            return len(areas[name])
        case ast.Call(ast.Name("COUNTIF"), [ast.Name(name), ast.Constant(str(words))]) if _PLAIN_WORDS.fullmatch(words):
            return sum(str(content).casefold() == words.casefold() for content in areas[name])
        case ast.Call(ast.Name(function), arguments):
            lists = [areas[one.id] if isinstance(one, ast.Name) else [_number(one, areas)] for one in arguments]
            return _FUNCTIONS[function]([one for contents in lists for one in contents if not isinstance(one, str)])
    raise ValueError("it is not simple")
