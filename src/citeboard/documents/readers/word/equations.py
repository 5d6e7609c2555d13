"""Equations on one line, with the operators that their layout stood for."""

from citeboard.documents.readers.ooxml import Element, attribute, local_name
from citeboard.documents.readers.word.names import W

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

# What is written before a part of a fraction, power or root.
_OPERATORS = {"num": "", "den": "/", "sup": "^", "sub": "_", "lim": "_"}


def linear(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or element.tag in (W + "del", W + "moveFrom"):
        return ""
    parts = [text for child in element if (text := linear(child))]
    text = "".join(parts)
    if name in _OPERATORS:
        return _OPERATORS[name] + (text if text.isalnum() else f"({text})") if text else ""
    match name:
        case "d":
            return (
                _sign(element, "begChr", "(")
                + _sign(element, "sepChr", "|").join(parts)
                + _sign(element, "endChr", ")")
            )
        case "nary":
            return _sign(element, "chr", "∫") + " ".join(parts)
        case "rad":
            return f"√({text})" if len(parts) < 2 else f"({parts[-1]})^(1/{parts[0]})"
        case "func" | "mr":
            return " ".join(parts)
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(parts)
    return text


def _sign(element: Element, name: str, default: str) -> str:
    sign = attribute(element, f"*/{M}{name}", M + "val")
    return default if sign is None else sign
