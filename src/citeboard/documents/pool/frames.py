"""What passes over the pipes between the pool and a reading process."""

from typing import IO

import msgspec

GREETING = b"citeboard reader ready\n"  # whatever precedes it was printed while Python started
_LENGTH_BYTES = 8


class Request(msgspec.Struct):
    name: str
    data: bytes
    lost: dict[str, str]  # members that killed an earlier process, and how
    silent_seconds: float


class Working(msgspec.Struct, tag=True):
    member: str


class Found(msgspec.Struct, tag=True):
    document: msgspec.Raw  # a `Parsed`, which the pool unpacks when it has the room


class Done(msgspec.Struct, tag=True):
    pass


Reply = Working | Found | Done


def send(pipe: IO[bytes], message: Request | Reply) -> None:
    frame = msgspec.msgpack.encode(message)
    pipe.write(len(frame).to_bytes(_LENGTH_BYTES, "big"))
    pipe.write(frame)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next frame. Raises `EOFError` once the other side has gone."""
    return _exactly(pipe, int.from_bytes(_exactly(pipe, _LENGTH_BYTES), "big"))


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
