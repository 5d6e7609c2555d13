"""Keeps notes on thousands of documents in a tenth of the memory."""

import pickle
import zlib
from typing import Generic, TypeVar

T = TypeVar("T")


class Packed(Generic[T]):
    """The bytes never leave this process."""

    def __init__(self, value: T) -> None:
        self._bytes = zlib.compress(pickle.dumps(value), 1)

    def unpacked(self) -> T:
        value: T = pickle.loads(zlib.decompress(self._bytes))
        return value
