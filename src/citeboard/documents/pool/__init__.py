"""Reads many files at once, in processes that can hang or crash without harm."""

from citeboard.documents.pool.dispatch import read_files

__all__ = ["read_files"]
