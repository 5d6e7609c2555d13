"""Names derived from content."""

import hashlib

import msgspec


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_key(*parts: object) -> str:
    """The same for equal parts, in every process and release."""
    return sha256(msgspec.json.encode(parts, order="sorted"))


def short_id(prefix: str, *parts: object) -> str:
    """A content key that a person can type."""
    return prefix + content_key(*parts)[:11]
