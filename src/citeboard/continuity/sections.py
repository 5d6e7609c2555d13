"""What the writer of one section is told of the section before."""

from collections.abc import Sequence
from dataclasses import dataclass

from citeboard.continuity.sealing import Sealed, check_link, check_seal, sealed
from citeboard.documents.packets import digest, tail
from citeboard.records.errors import Error


@dataclass(frozen=True, kw_only=True)
class SectionPacket(Sealed):
    tail: str
    claims: tuple[str, ...]
    omitted: int  # how many claims did not fit

    def validate(self, previous: "SectionPacket | None" = None, text: str | None = None) -> None:
        """Raise `citeboard.Error` unless this is intact, comes straight after `previous`, and was made from `text`."""
        check_link(self, previous, text)


def section_packet(
    previous_text: str, claims: Sequence[str], previous: SectionPacket | None = None, room: int = 2000
) -> SectionPacket:
    """The end of the section just written and its claims, in `room` characters. `previous` is that section's packet.

    The tail takes a third of the room at most. Claims are kept whole and in order; if some must go, the first do.
    """
    if room < 0:
        raise Error(f"A packet cannot have a room of {room}: give a number of characters, such as 2000.")
    if previous:
        check_seal(previous)
    ending = tail(previous_text.strip(), room // 3)
    room -= len(ending)
    distinct = list(dict.fromkeys(filter(None, [claims] if isinstance(claims, str) else claims)))
    kept = []
    for claim in reversed(distinct):
        if len(claim) <= room:
            kept.append(claim)
            room -= len(claim)
    return sealed(
        SectionPacket(
            index=previous.index + 1 if previous else 0,
            text_hash=digest(previous_text),
            previous=previous.chain if previous else "",
            tail=ending,
            claims=tuple(reversed(kept)),
            omitted=len(distinct) - len(kept),
        )
    )
