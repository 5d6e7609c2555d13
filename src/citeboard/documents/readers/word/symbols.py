"""Characters of the Symbol and Wingdings fonts, whose codes mean something else in Unicode."""

_PRIVATE_AREA = range(0xF020, 0xF100)
_SYMBOL = {
    **dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(range(0xA0, 0xBF), "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—", strict=True)),
    **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}~"},
    0x2A: "*", 0x2D: "-", 0x40: "≅", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√", 0xD7: "·",
    0xDE: "⇒", 0xE2: "®", 0xE3: "©", 0xE4: "™", 0xE5: "∑",
}  # fmt: skip
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        0x20: " ", 0x4A: "☺", 0x6C: "•", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0x78: "☒",
        0x9F: "•", 0xA7: "▪", 0xA8: "☐", 0xD8: "➢", 0xDF: "←", 0xE0: "→", 0xE8: "→",
        0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑",
    },
    "wingdings 2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x2A: "☐", 0xA3: "☐"},
}  # fmt: skip
_MEANINGFUL_BULLETS = frozenset("☐☑☒✓✗")


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(code: int, font: str) -> str:
    """The character that a font shows for a code; U+FFFD for a picture that has no known equivalent."""
    if code in _PRIVATE_AREA:
        code -= 0xF000
    if code <= 0xFF and (is_symbol_font(font) or "dings" in font.lower()):
        return _FONTS.get(font.lower(), {}).get(code, "\ufffd")
    return chr(code) if 0x20 <= code < 0xD800 else "\ufffd"


def bullet(pattern: str, font: str) -> str:
    """One sign for all bullets, but for ticks and boxes, which say something."""
    if not pattern.strip():
        return ""
    sign = symbol(ord(pattern[0]), font)
    return sign if sign in _MEANINGFUL_BULLETS else "•"
