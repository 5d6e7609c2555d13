"""A plainer copy of a text in which every character keeps its offset."""

import re

_PLAIN = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("‐‑‒–−﹣", "-"),
    **dict.fromkeys("‘’ʼ′", "'"),
    **dict.fromkeys("“”„″", '"'),
    **{chr(code): chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width forms
    "⁄": "/",
    "μ": "µ",
    "￥": "¥",
}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]|[^\\D0-9]")


def fold(text: str) -> str:
    """Lower case, with plain digits, spaces, hyphens and quotation marks. The length does not change."""
    lower = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    return lower if lower.isascii() else _FANCY.sub(lambda match: _PLAIN.get(match[0]) or str(int(match[0])), lower)
