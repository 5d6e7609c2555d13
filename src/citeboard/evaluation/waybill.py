"""What a folder of results remembers of the work that it gave to Temporal's workers."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from citeboard.evaluation.files import read_object, write_object
from citeboard.records.errors import Error

_FILE = "cluster.json"


class Member(NamedTuple):
    sibling: str
    run: int


class Sent(Struct):
    """Work whose results have yet to be written here."""

    id: str  # of its workflow
    command: str  # the hash of what was asked, limits included
    admitted: dict[str, list[Member]]  # by task or trial
    allowance: int | None = None  # the most that these runs and their successors may cost

    @property
    def members(self) -> list[Member]:
        return list(dict.fromkeys(member for members in self.admitted.values() for member in members))


class Waybill(Struct):
    token: str = ""  # in the names of its boards, so that a new folder starts with none
    has_sent: bool = False
    sent: Sent | None = None


def read_waybill(folder: Path) -> Waybill:
    try:
        return msgspec.convert(read_object(file), Waybill) if (file := folder / _FILE).exists() else Waybill()
    except msgspec.ValidationError:
        raise Error(f"{file} is damaged. Put it back as it was, or write the results elsewhere.") from None


def write_waybill(folder: Path, waybill: Waybill) -> None:
    write_object(folder / _FILE, msgspec.to_builtins(waybill))


def check_none_sent(folder: Path) -> None:
    """Without the workers' boards, work would be paid for twice, and the budget spent twice."""
    if read_waybill(folder).has_sent:
        raise Error(f"The work for {folder} was given to Temporal's workers. Add --temporal, or write elsewhere.")
