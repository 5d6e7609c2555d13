"""The one check that stands before every model call, every job handed out and every reply to an agent."""

import ipaddress
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from citeboard.records.runs import Scan
from citeboard.store.documents import Filed

AGENT = "agent"
LOCAL_ONLY = "local_only"
SENSITIVE = "sensitive"

_NOUNS = {
    "api_key": "API key",
    "private_key": "private key",
    "token": "access token",
    "email": "e-mail address",
    "phone": "phone number",
    "ssn": "Social Security number",
    "card": "card number",
    "iban": "IBAN",
}


class Clearance(NamedTuple):
    refusal: str  # LOCAL_ONLY or SENSITIVE, or empty if the text may go
    found: dict[str, int]  # by kind; never the words themselves


def leaves_machine(destination: str) -> bool:
    """A destination is a server's address, or `AGENT`: what an agent reads goes to whoever hosts it."""
    host = urlsplit(destination).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host != "localhost"


def withheld(documents: Collection[Filed], destination: str) -> list[int]:
    """The documents whose text may not go there."""
    return [document.id for document in documents if document.local_only and leaves_machine(destination)]


def clear(text: str, documents: Collection[Filed], scan: Scan, destination: str = AGENT, shared: int = 0) -> Clearance:
    """Whether text that derives from these documents may go. Its first `shared` characters are scanned only once."""
    if withheld(documents, destination):
        return Clearance(LOCAL_ONLY, {})
    if scan == "off" or not leaves_machine(destination):
        return Clearance("", {})
    cut = text.rfind("\n", 0, shared) + 1
    found = dict(sorted((_kinds_in_shared(text[:cut]) + _kinds_in(text[cut:])).items()))
    return Clearance(SENSITIVE if found and scan == "block" else "", found)


def described(found: Mapping[str, int], *, counts: bool = True) -> str:
    """Such as "2 e-mail addresses, 1 password"."""
    phrases = []
    for kind, count in found.items():
        noun = _NOUNS.get(kind, kind)
        plural = noun + ("es" if noun.endswith("s") else "s")
        phrases.append(f"{count:,} {noun if count == 1 else plural}" if counts else plural)
    return ", ".join(phrases)


def _kinds_in(text: str) -> Counter[str]:
    from citeboard.text.sensitive import find_sensitive

    return Counter(found.kind for found in find_sensitive(text))


_kinds_in_shared = lru_cache(4)(_kinds_in)
