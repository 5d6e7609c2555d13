"""Why a file was not read. Messages name the cause and the remedy; the caller adds the file's name."""

from citeboard.records.errors import Error


class Unreadable(Error):
    """A file of a kind that is read, but this one cannot be: it is reported as `failed`."""


class Unsupported(Error):
    """A kind of file that is not read on this machine: it is reported as `skipped`."""
