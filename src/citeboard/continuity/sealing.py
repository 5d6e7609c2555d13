"""What both kinds of packet share: a version, a hash of all their fields, and a place in a chain."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Self, TypeVar

import msgspec

from citeboard.documents.packets import digest
from citeboard.records.errors import Error

VERSION = 1
_P = TypeVar("_P", bound="Sealed")


@dataclass(frozen=True, kw_only=True)
class Sealed:
    version: int = VERSION
    index: int  # from 0
    text_hash: str
    previous: str  # the `chain` of the packet before; empty for the first
    chain: str = ""  # SHA-256 of every other field, and so of every packet before

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, data: str | bytes) -> Self:
        """Refuses a packet that is damaged, altered or of an unknown version."""
        try:
            fields = json.loads(data)
            if isinstance(fields, dict):
                _check_version(fields.get("version"))
            packet = msgspec.convert(fields, cls)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise Error(f"This is not a {cls.__name__} ({error}): pass what its to_json() gave.") from None
        if fields.keys() != asdict(packet).keys():
            raise Error(f"This {cls.__name__} has fields missing or added: pass what its to_json() gave.")
        check_seal(packet)
        return packet


def sealed(packet: _P) -> _P:
    return replace(packet, chain=_chain(packet))


def check_seal(packet: Sealed) -> None:
    _check_version(packet.version)
    if packet.chain != _chain(packet):
        raise Error(f"Packet {packet.index} was changed after it was made: make it again from the text.")


def check_link(packet: Sealed, previous: Sealed | None, text: str | None) -> None:
    """Refuse a packet that is altered, is not of this text, or does not come straight after `previous`."""
    check_seal(packet)
    expected = previous.index + 1 if previous else 0
    if packet.index != expected:
        fault = "one is missing or out of order" if packet.index > expected else "it is repeated or out of order"
        raise Error(
            f"Packet {packet.index} stands where packet {expected} should, so {fault}: pass each once, in order."
        )
    if packet.previous != (previous.chain if previous else ""):
        raise Error(f"Packet {packet.index} belongs to another chain: make all the packets again from one text.")
    if text is not None and digest(text) != packet.text_hash:
        raise Error(f"The text of packet {packet.index} has changed: make the packets again from the new text.")


def _chain(packet: Sealed) -> str:
    return digest(json.dumps(asdict(packet) | {"chain": ""}, sort_keys=True))


def _check_version(version: object) -> None:
    if version != VERSION:
        raise Error(
            f"The packet has version {str(version)[:20]}, and this Citeboard reads version {VERSION}: "
            "upgrade Citeboard, or make the packet again."
        )
