"""Failures that are expected, and so get a sentence and no traceback."""


class Error(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
