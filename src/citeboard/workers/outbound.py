"""The one check that stands before every model call and every job handed out."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from citeboard.store.documents import Filed

AGENT = "agent"
LOCAL_ONLY = "local_only"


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
