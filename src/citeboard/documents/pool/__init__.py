"""Reads many files at once, in processes that can hang or crash without harm."""

from citeboard.documents.pool.dispatch import Pool, read_files

__all__ = ["Pool", "read_files"]
