"""From bytes to text. An encoding in doubt is refused, since a misread name or sign cannot be seen later."""

import codecs
import re
from collections import Counter

from citeboard.documents.errors import Unreadable

_REMEDY = "Save it as UTF-8 and add it again."
_SAMPLE_BYTES = 65_536
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16's, which it begins with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Programs that declare a narrow character set write its Windows superset.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "iso8859-9": "cp1254"}
# Defaults that programs declare whatever they write, so the bytes decide.
_DEFAULTS = ("ascii", "iso8859-1", "cp1252", "utf-8")

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ESCAPED_BYTE = re.compile(r"[\udc80-\udcff]")
_NOT_WESTERN = re.compile(
    r"""
      [À-ÿ]{4,}                                     # Cyrillic, Greek, Hebrew and Arabic words
    | ([\xa1-\xff])(?!\1)[\xa1-\xff]{5,}            # Chinese, Japanese and Korean
    | [‚ƒ„ˆ‰ŠŒŽ][ -\xff][‚ƒ„ˆ‰ŠŒŽ]                  # Shift JIS
    | (?<=[A-Za-z])[‚ƒ„†‡ˆ‰˜¡¢£¤¥¦¨ª¬¯³¸¹º¼½¾¿](?=[a-z])  # a sign inside a word: DOS, Mac, Central European
    | (?<=[a-z])[À-ÖØ-ÞŠŒŽŸ]                        # a capital after a small letter: Mac
    | (?<!\S)Ò(?=\w)                                # Mac's opening quotation mark
    """,
    re.VERBOSE,
)


class Undecodable(Unreadable):
    """The bytes are not text in any encoding that can be trusted."""


def decode(data: bytes, declared: str = "") -> str:
    """The text of a file, with LF line ends and no byte-order mark. `declared` is the character set it claims."""
    text = _characters(data, declared).removeprefix("\ufeff").rstrip("\0\x1a")  # padding, and DOS's end of file
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def as_utf8(data: bytes, declared: str = "") -> bytes:
    """Text that is wide, or whose encoding is stated outside it, as UTF-8 with a mark. Other bytes are unchanged."""
    encoding = _unicode_encoding(data[:_SAMPLE_BYTES]) or _codec(declared)
    if not encoding or encoding in _DEFAULTS:
        return data
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode("utf-8-sig")
    except UnicodeError:
        return data


def opening(data: bytes) -> str | None:
    """The start of a file, read loosely so that its kind can be told. None if it is not text."""
    sample = data[:_SAMPLE_BYTES]
    text = sample.decode(_unicode_encoding(sample) or "utf-8", "replace").rstrip("\0")
    if not text or len(_CONTROL.findall(text)) > 1 + len(text) // 50:
        return None
    return text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _characters(data: bytes, declared: str) -> str:
    if encoding := _unicode_encoding(data[:_SAMPLE_BYTES]):
        return _strictly(data, encoding)
    codec = _codec(declared)
    if codec and codec not in _DEFAULTS:
        return _strictly(data, codec)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        if declared and not codec:
            raise Undecodable(f"It declares the character set {declared!r}, which is not known. {_REMEDY}") from None
    # Valid UTF-8 sequences hardly ever arise by chance: if they are common here, this is damaged or mixed UTF-8.
    loose = data.decode("utf-8", "surrogateescape")
    strays = len(_ESCAPED_BYTE.findall(loose))
    if (len(_NOT_ASCII.findall(loose)) - strays) * 3 >= strays:
        return _strictly(data, "utf-8")
    return data.decode("cp1252", "replace") if codec in ("iso8859-1", "cp1252") else _western(data)


def _unicode_encoding(sample: bytes) -> str:
    """The encoding that a byte-order mark gives, or the places of the zero bytes do."""
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" not in sample.rstrip(b"\0") or len(sample) < 4:
        return ""
    zeros = [sample[lane::4].count(0) / len(sample[lane::4]) for lane in range(4)]
    if zeros[3] == 1 and zeros[2] > 0.9 and zeros[0] < 0.5:
        return "utf-32-le"
    if zeros[0] == 1 and zeros[1] > 0.9 and zeros[3] < 0.5:
        return "utf-32-be"
    even, odd = (zeros[0] + zeros[2]) / 2, (zeros[1] + zeros[3]) / 2
    if max(even, odd) > 0.05 and max(even, odd) > 4 * min(even, odd) and sample.count(0) > 1:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        # Sound and other measurements have their zeros in the same places, but no words.
        if max(even, odd) > 0.9 or len(sample.decode(encoding, "ignore").split()) > len(sample) / 200:
            return encoding
    return ""


def _codec(declared: str) -> str:
    try:
        name = codecs.lookup(declared.strip().lower().removeprefix("x-").replace("windows-", "cp")).name
        b"a".decode(name, "ignore")  # refuses the codecs that are not character sets
    except (LookupError, ValueError):
        return ""
    if name.startswith(("utf-16", "utf-32", "utf-8")):  # a file that really is wide was told by its bytes
        return "utf-8"
    return "" if "escape" in name or name == "punycode" else _SUPERSETS.get(name, name)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Undecodable(
            f"Its encoding is {encoding.upper()}, but line {line} is not: it is cut off, damaged or pasted in from "
            f"another encoding. Check that line. {_REMEDY}"
        ) from None


def _western(data: bytes) -> str:
    """Windows-1252 accepts nearly any bytes, so the result must also look like a Western European language."""
    text = data.decode("cp1252", "replace")
    sample = text[: _SAMPLE_BYTES * 16]
    signs = Counter(_NOT_ASCII.findall(sample))
    odd = list(_NOT_WESTERN.finditer(sample))
    if "\ufffd" in text:
        at = text.index("\ufffd")
    elif sum(len(match[0]) for match in odd) * 8 > signs.total():
        at = odd[0].start()
    elif _has_eastern_letters(signs):
        at = min(sample.index(letter) for letter in "ýþð" if letter in signs)
    else:
        return text
    line = text.count("\n", 0, at) + 1
    excerpt = " ".join(text[max(0, at - 12) : at + 12].split())
    raise Undecodable(
        f"Its encoding is not UTF-8, UTF-16 or Windows-1252: line {line} would read {excerpt!r}. {_REMEDY}"
    )


def _has_eastern_letters(signs: Counter[str]) -> bool:
    """Czech, Turkish and Baltic letters show as Icelandic ones, but beside others that Icelandic lacks."""
    icelandic, foreign = (sum(signs[letter] for letter in letters) for letters in ("ýþð", "àâãçèëìîùûü"))
    return min(icelandic, foreign) * 20 > signs.total()
