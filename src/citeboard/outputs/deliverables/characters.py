"""Text from a document, made harmless in any file."""

import re

_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# What XML forbids, what steers a terminal, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def harmless(words: str) -> str:
    return _CONTROL.sub("\ufffd", _LINE_BREAK.sub("\n", words))
